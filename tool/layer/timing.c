// Events are kept, and read when the host has just waited or when many have gathered. A callback
// for each would arrive late on some drivers, or never if the host exits.
#include "tool/layer/timing.h"

#include <fcntl.h>
#include <pthread.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <unistd.h>

enum {
    COLLECT_EVERY = 256,  // launches
    EARLIEST_START = 1000 // ns; a driver with no clock numbers an event's stages from 0
};

typedef struct {
    cl_event event;
    Tally *tally;
} Pending;

static GMutex lock;
static GQueue pending = G_QUEUE_INIT; // oldest first
static GHashTable *tallies;           // by path; mapped for the life of the process

// Returns false if the launch has yet to end.
static bool read_time(const Pending *launch)
{
    cl_int state = CL_COMPLETE;
    next.clGetEventInfo(launch->event, CL_EVENT_COMMAND_EXECUTION_STATUS, sizeof state, &state,
                        NULL);
    if (state > CL_COMPLETE)
        return false;
    cl_ulong start = 0;
    cl_ulong end = 0;
    next.clGetEventProfilingInfo(launch->event, CL_PROFILING_COMMAND_START, sizeof start, &start,
                                 NULL);
    next.clGetEventProfilingInfo(launch->event, CL_PROFILING_COMMAND_END, sizeof end, &end, NULL);
    if (start >= EARLIEST_START && end >= start) {
        launch->tally->nanoseconds += end - start;
        launch->tally->timed_launches++;
    }
    next.clReleaseEvent(launch->event);
    return true;
}

static Pending *take_oldest(void)
{
    g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&lock);
    return g_queue_pop_head(&pending);
}

// The driver is called with no lock held, since its callbacks may come back into the layer.
static void collect_times(void)
{
    Pending *launch = NULL;
    while (settings.tallies && (launch = take_oldest()) && read_time(launch))
        g_free(launch);
    if (launch) {
        g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&lock);
        g_queue_push_head(&pending, launch);
    }
}

void collect_all_times(void)
{
    for (Pending *launch; (launch = take_oldest()); g_free(launch))
        read_time(launch);
}

static void leave_to_parent(void)
{
    g_mutex_init(&lock);
    g_queue_init(&pending);
}

static Tally *map_tally(const char *path, const Kernel *kernel)
{
    int file = open(path, O_RDWR | O_CREAT | O_CLOEXEC, 0600);
    if (file < 0)
        return NULL; // this process has outlived exec
    Tally *tally = posix_fallocate(file, 0, sizeof *tally) == 0
                       ? mmap(NULL, sizeof *tally, PROT_READ | PROT_WRITE, MAP_SHARED, file, 0)
                       : MAP_FAILED;
    close(file);
    if (tally == MAP_FAILED)
        return NULL;
    g_strlcpy(tally->program, kernel->build->id, sizeof tally->program);
    g_strlcpy(tally->kernel, kernel->name, sizeof tally->kernel);
    return tally;
}

// Call with the lock held.
static Tally *find_tally(const Kernel *kernel)
{
    if (!tallies) {
        tallies = g_hash_table_new(g_str_hash, g_str_equal);
        // Registered after the driver's own handlers, so run before them.
        (void)atexit(collect_all_times);
        pthread_atfork(NULL, NULL, leave_to_parent);
    }
    g_autofree char *name = g_compute_checksum_for_string(G_CHECKSUM_MD5, kernel->name, -1);
    g_autofree char *path = g_strconcat(settings.tallies, "/", kernel->build->id, name, NULL);
    Tally *tally = g_hash_table_lookup(tallies, path);
    if (!tally && (tally = map_tally(path, kernel)))
        g_hash_table_insert(tallies, g_steal_pointer(&path), tally);
    return tally;
}

void time_launch(Kernel *kernel, cl_event event, bool is_rewritten)
{
    g_mutex_lock(&lock);
    Tally *tally = kernel->tally = kernel->tally ? kernel->tally : find_tally(kernel);
    g_mutex_unlock(&lock);
    if (!tally)
        return;
    tally->launches++;
    tally->rewritten_launches += is_rewritten;
    next.clRetainEvent(event);
    g_mutex_lock(&lock);
    g_queue_push_tail(&pending, g_memdup2(&(Pending){event, tally}, sizeof(Pending)));
    bool are_many = pending.length % COLLECT_EVERY == 0;
    g_mutex_unlock(&lock);
    if (are_many)
        collect_times();
}

static cl_int after_waiting(cl_int status)
{
    collect_times();
    return status;
}

cl_int CL_API_CALL finish_queue(cl_command_queue queue)
{
    return after_waiting(next.clFinish(queue));
}

cl_int CL_API_CALL wait_for_events(cl_uint count, const cl_event *events)
{
    return after_waiting(next.clWaitForEvents(count, events));
}

cl_int CL_API_CALL read_buffer(cl_command_queue queue, cl_mem buffer, cl_bool blocks, size_t offset,
                               size_t size, void *bytes, cl_uint wait_count, const cl_event *waits,
                               cl_event *event)
{
    cl_int status = next.clEnqueueReadBuffer(queue, buffer, blocks, offset, size, bytes, wait_count,
                                             waits, event);
    return blocks ? after_waiting(status) : status;
}
