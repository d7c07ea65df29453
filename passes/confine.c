#include "passes/confine.h"

#include "passes/front/unit.h"

#include <errno.h>
#include <fcntl.h>
#include <malloc.h>
#include <poll.h>
#include <pthread.h>
#include <signal.h>
#include <stdio.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

enum { MIB = 1 << 20 };
// Only the pages that are touched take memory.
enum { STACK_SIZE = 256 * MIB, STACK_GUARD_SIZE = MIB, SIGNAL_STACK_SIZE = 64 << 10 };
enum { BASE_MIB = 1024, MIB_PER_MIB = 256, BASE_SECONDS = 20, SECONDS_PER_MIB = 20 };
enum { TICK_MS = 50, IDLE_SECONDS = 5 };
enum { EXIT_STACK_OVERFLOW = 100 };

typedef struct {
    ConfinedWork *work;
    const void *argument;
    int pipe;
} Job;

typedef struct {
    pid_t child;
    double mib_limit, seconds_limit; // of memory beyond the parent's, and of processor time
    double inherited_mib, seconds;
    int idle_ticks; // counted, not timed, so that a suspended build is not taken for a stuck one
} Watch;

void *run_on_large_stack(void *(*work)(void *), const void *argument)
{
    // On a thread of its own, libclang would have a stack too small for deep expressions.
    g_setenv("LIBCLANG_NOTHREADS", "1", TRUE);
    g_setenv("LIBCLANG_DISABLE_CRASH_RECOVERY", "1", TRUE);
    pthread_attr_t attributes;
    pthread_attr_init(&attributes);
    pthread_attr_setstacksize(&attributes, STACK_SIZE);
    pthread_attr_setguardsize(&attributes, STACK_GUARD_SIZE);
    pthread_t thread;
    void *result = NULL;
    int failure = pthread_create(&thread, &attributes, work, (void *)argument);
    if (failure)
        g_error("cannot start a thread: %s", g_strerror(failure));
    pthread_join(thread, &result);
    pthread_attr_destroy(&attributes);
    return result;
}

static uintptr_t stack_start;
static struct sigaction usual_fault_action;

// Any other fault happens again on return, and then takes its usual course.
static void on_fault(int number, siginfo_t *fault, void *context G_GNUC_UNUSED)
{
    if (stack_start - (uintptr_t)fault->si_addr < STACK_SIZE + STACK_GUARD_SIZE)
        _exit(EXIT_STACK_OVERFLOW);
    sigaction(number, &usual_fault_action, NULL);
}

static void catch_stack_overflow(void)
{
    static char signal_stack[SIGNAL_STACK_SIZE];
    stack_start = (uintptr_t)__builtin_frame_address(0);
    sigaltstack(&(stack_t){.ss_sp = signal_stack, .ss_size = sizeof signal_stack}, NULL);
    struct sigaction action = {.sa_sigaction = on_fault, .sa_flags = SA_SIGINFO | SA_ONSTACK};
    sigaction(SIGSEGV, &action, &usual_fault_action);
}

// The reply ends with its own length, which tells the parent that it is whole.
static void *do_job(void *argument)
{
    const Job *job = argument;
    catch_stack_overflow();
    GByteArray *reply = g_byte_array_new();
    job->work(job->argument, reply);
    guint length = reply->len;
    g_byte_array_append(reply, (const guint8 *)&length, sizeof length);
    FILE *pipe = fdopen(job->pipe, "wb");
    if (!pipe)
        _exit(1);
    fwrite(reply->data, 1, reply->len, pipe);
    _exit(fclose(pipe) != 0);
}

static bool take_length(GByteArray *reply)
{
    guint length = 0;
    if (reply->len < sizeof length)
        return false;
    memcpy(&length, reply->data + reply->len - sizeof length, sizeof length);
    return g_byte_array_set_size(reply, reply->len - sizeof length)->len == length;
}

static double resident_mib(pid_t process)
{
    g_autofree char *path = g_strdup_printf("/proc/%d/statm", process);
    g_autofree char *sizes = NULL;
    if (!g_file_get_contents(path, &sizes, NULL, NULL))
        return 0;
    return g_ascii_strtod(sizes + strcspn(sizes, " "), NULL) * getpagesize() / MIB;
}

static double processor_seconds(pid_t process)
{
    clockid_t clock = 0;
    struct timespec used = {0};
    if (clock_getcpuclockid(process, &clock) == 0)
        clock_gettime(clock, &used);
    return (double)used.tv_sec + (double)used.tv_nsec / 1e9;
}

static char *passed_limit(Watch *watch)
{
    double seconds = processor_seconds(watch->child);
    watch->idle_ticks = seconds > watch->seconds ? 0 : watch->idle_ticks + 1;
    watch->seconds = seconds;
    if (resident_mib(watch->child) - watch->inherited_mib > watch->mib_limit)
        return g_strdup_printf("this file needs more memory than the limit of %.0f MiB; does a "
                               "macro or an #include expand without end?",
                               watch->mib_limit);
    if (seconds > watch->seconds_limit)
        return g_strdup_printf("this file needs more processor time than the limit of %.0f s",
                               watch->seconds_limit);
    if (watch->idle_ticks * TICK_MS > IDLE_SECONDS * 1000)
        return g_strdup_printf("reading has stalled for the limit of %d s; does an #include name "
                               "a pipe or a terminal?",
                               IDLE_SECONDS);
    return NULL;
}

// Reads until the child ends or passes a limit, and then says which.
static char *collect_reply(Watch *watch, int pipe, GByteArray *reply)
{
    for (char *failure = NULL;;) {
        if (poll(&(struct pollfd){.fd = pipe, .events = POLLIN}, 1, TICK_MS) <= 0) {
            if ((failure = passed_limit(watch)))
                return failure;
            continue;
        }
        guint8 chunk[1 << 16];
        ssize_t count = read(pipe, chunk, sizeof chunk);
        if (count <= 0)
            return NULL;
        g_byte_array_append(reply, chunk, (guint)count);
    }
}

static char *explain_death(int status)
{
    if (WIFEXITED(status) && WEXITSTATUS(status) == EXIT_STACK_OVERFLOW)
        return g_strdup_printf("statements, operators or macros nest too deeply; the limit is %d",
                               TREE_DEPTH_LIMIT);
    return g_strdup_printf("the rewriter died (%s); unless memory ran out, this is an internal "
                           "error, please report it",
                           WIFSIGNALED(status) ? g_strsignal(WTERMSIG(status)) : "it gave up");
}

GByteArray *run_confined(ConfinedWork *work, const void *argument, size_t input_size,
                         char **failure)
{
    double input_mib = (double)input_size / MIB;
    Watch watch = {.mib_limit = BASE_MIB + MIB_PER_MIB * input_mib,
                   .seconds_limit = BASE_SECONDS + SECONDS_PER_MIB * input_mib,
                   .inherited_mib = resident_mib(getpid())};
    int ends[2];
    if (pipe2(ends, O_CLOEXEC) != 0 || (watch.child = fork()) < 0) {
        *failure = g_strdup_printf("cannot start a process: %s", g_strerror(errno));
        return NULL;
    }
    if (watch.child == 0) {
        prctl(PR_SET_PDEATHSIG, SIGKILL);
        setrlimit(RLIMIT_CORE, &(struct rlimit){0});
        mallopt(M_ARENA_MAX, 1); // a thread's own heap grows by a system call for every few pages
        close(ends[0]);
        run_on_large_stack(do_job, &(Job){work, argument, ends[1]});
    }
    close(ends[1]);
    g_autoptr(GByteArray) reply = g_byte_array_new();
    *failure = collect_reply(&watch, ends[0], reply);
    close(ends[0]);
    if (*failure)
        kill(watch.child, SIGKILL);
    int status = 0;
    waitpid(watch.child, &status, 0);
    if (!*failure && !take_length(reply))
        *failure = explain_death(status);
    return *failure ? NULL : g_steal_pointer(&reply);
}
