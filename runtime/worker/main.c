// The worker's loop: reads a request from the tool, serves it and replies.
#include "runtime/worker/worker.h"

#include <signal.h>
#include <stdio.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <unistd.h>

static Handler *const handlers[] = {
    [REQUEST_DEVICES] = serve_devices, [REQUEST_OPEN] = serve_open,
    [REQUEST_BUILD] = serve_build,     [REQUEST_SIGNATURE] = serve_signature,
    [REQUEST_LOAD] = serve_load,       [REQUEST_RUN] = serve_run,
    [REQUEST_READ] = serve_read,       [REQUEST_ADDRESSES] = serve_addresses,
};

static Message *answer(Worker *worker, const Message *request)
{
    g_autoptr(Message) reply = message_new(REPLY_DONE);
    g_autoptr(GError) error = NULL;
    if (handlers[request->kind](worker, request, reply, &error))
        return g_steal_pointer(&reply);
    Message *failure = message_new(REPLY_FAILED);
    MESSAGE_ADD(failure, error->code);
    message_add_text(failure, error->message);
    return failure;
}

int main(void)
{
    // A kernel that never ends must not outlive the tool, nor a crash leave a core file.
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    setrlimit(RLIMIT_CORE, &(struct rlimit){0, 0});
    Worker worker = {.programs = g_ptr_array_new()};
    for (;;) {
        g_autoptr(Message) request = message_receive(WORKER_CHANNEL);
        if (!request || request->kind >= G_N_ELEMENTS(handlers))
            break;
        g_autoptr(Message) reply = answer(&worker, request);
        // What the request printed must be in the pipes before its reply arrives.
        (void)fflush(NULL);
        if (!message_send(WORKER_CHANNEL, reply))
            break;
    }
    _exit(0); // drivers' exit handlers can hang
}
