#include "runtime/device/process.h"

#include <errno.h>
#include <glib-unix.h>
#include <poll.h>
#include <signal.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

enum { PRINTED_LIMIT = 16 << 20, POLL_LIMIT_MS = 60000 };

void process_init(Process *process)
{
    *process = (Process){.printed = {g_string_new(NULL), g_string_new(NULL)}};
}

void process_clear(Process *process)
{
    process_stop(process);
    g_string_free(process->printed[0], TRUE);
    g_string_free(process->printed[1], TRUE);
}

static void lead_own_group(gpointer unused G_GNUC_UNUSED)
{
    setpgid(0, 0);
}

bool process_start(Process *process, char **command, char **environment, GError **error)
{
    int ends[2];
    if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends) != 0)
        return FAIL(error, RUNTIME_ERROR_NO_DEVICE, "cannot make a socket: %s", g_strerror(errno));
    g_autoptr(GError) cause = NULL;
    bool started = g_spawn_async_with_pipes_and_fds(
        NULL, (const char *const *)command, (const char *const *)environment,
        G_SPAWN_DO_NOT_REAP_CHILD, lead_own_group, NULL, -1, -1, -1, &ends[1],
        (int[]){WORKER_CHANNEL}, 1, &process->pid, NULL, &process->pipes[0], &process->pipes[1],
        &cause);
    close(ends[1]);
    if (!started) {
        close(ends[0]);
        process->pid = 0;
        return FAIL(error, RUNTIME_ERROR_NO_DEVICE, "%s", cause->message);
    }
    process->socket = ends[0];
    g_unix_set_fd_nonblocking(process->pipes[0], TRUE, NULL);
    g_unix_set_fd_nonblocking(process->pipes[1], TRUE, NULL);
    return true;
}

// Returns the wait status.
static int reap(Process *process)
{
    int status = 0;
    kill(-process->pid, SIGKILL);
    while (waitpid(process->pid, &status, 0) < 0 && errno == EINTR)
        continue;
    close(process->socket);
    close(process->pipes[0]);
    close(process->pipes[1]);
    process->pid = 0;
    return status;
}

void process_stop(Process *process)
{
    if (process->pid)
        reap(process);
}

// Reads what waits in the pipes, but no more than a pipe holds, in case the writer never stops.
static void drain(Process *process)
{
    char block[64 << 10];
    for (int i = 0; i < 2; i++) {
        ssize_t count = read(process->pipes[i], block, sizeof block);
        if (count > 0 && process->printed[i]->len < PRINTED_LIMIT)
            g_string_append_len(process->printed[i], block, count);
    }
}

static bool await_reply(Process *process, double seconds, GError **error)
{
    double deadline = now_ms() + seconds * 1000;
    for (;;) {
        struct pollfd watched[] = {{process->socket, POLLIN, 0},
                                   {process->pipes[0], POLLIN, 0},
                                   {process->pipes[1], POLLIN, 0}};
        poll(watched, 3, (int)CLAMP(deadline - now_ms() + 1, 0, POLL_LIMIT_MS));
        drain(process);
        if (watched[0].revents)
            return true;
        if (process->flood_bytes && process->printed[1]->len >= process->flood_bytes)
            return FAIL(error, RUNTIME_ERROR_FLOOD, "draws more reports than can be read");
        if (now_ms() >= deadline)
            return FAIL(error, RUNTIME_ERROR_HANG, "does not finish within %.3g s", seconds);
    }
}

static void report_death(Process *process, GError **error)
{
    drain(process);
    int status = reap(process);
    if (WIFSIGNALED(status))
        g_set_error(error, RUNTIME_ERROR, RUNTIME_ERROR_CRASH, "crashes (%s)",
                    g_strsignal(WTERMSIG(status)));
    else
        g_set_error(error, RUNTIME_ERROR, RUNTIME_ERROR_CRASH, "crashes (exit status %d)",
                    WEXITSTATUS(status));
}

Message *process_call(Process *process, const Message *request, double seconds, GError **error)
{
    g_string_truncate(process->printed[0], 0);
    g_string_truncate(process->printed[1], 0);
    bool sent = message_send(process->socket, request);
    if (sent && !await_reply(process, seconds, error)) {
        process_stop(process);
        return NULL;
    }
    g_autoptr(Message) reply = sent ? message_receive(process->socket) : NULL;
    if (!reply) {
        report_death(process, error);
        return NULL;
    }
    if (reply->kind == REPLY_DONE)
        return g_steal_pointer(&reply);
    int code = MESSAGE_PART(int, reply, 0);
    g_set_error_literal(error, RUNTIME_ERROR, code, message_part(reply, 1));
    if (code == RUNTIME_ERROR_CRASH)
        process_stop(process);
    return NULL;
}
