// What the tool and its worker say to each other. They are built together, so a message is a list
// of parts, each a string, a block of data or a struct as it lies in memory.
#ifndef RUNTIME_DEVICE_PROTOCOL_H
#define RUNTIME_DEVICE_PROTOCOL_H

#include "runtime/launch/compare.h"
#include "runtime/launch/launch.h"

#define WORKER_NAME "clrewrite-worker"
enum { WORKER_CHANNEL = 3 }; // the worker's descriptor for its socket

typedef enum {
    //                 the parts of the request -> those of the reply
    REQUEST_DEVICES,   // -> DeviceInfo[]
    REQUEST_OPEN,      // unsigned device ->
    REQUEST_BUILD,     // source, options -> unsigned program, kernel names with ';', log
    REQUEST_SIGNATURE, // unsigned program, kernel -> KernelLimits, Parameter[]
    REQUEST_LOAD,      // Argument[], the data of each argument -> LoadTimes
    REQUEST_RUN,       // RunRequest, kernel, Grid, unsigned[] of the arguments passed -> RunReply
    REQUEST_READ,      // ReadRequest -> bytes of the results that were kept
    REQUEST_ADDRESSES, // -> guint64[]: where the device put each argument's buffer
    REPLY_DONE,
    REPLY_FAILED, // RuntimeError, message
} MessageKind;

typedef enum { DEVICE_GPU, DEVICE_CPU, DEVICE_ACCELERATOR, DEVICE_SIMULATOR } DeviceKind;

typedef struct {
    char name[NAME_SIZE], platform[NAME_SIZE], version[NAME_SIZE], driver[NAME_SIZE];
    DeviceKind kind;
    unsigned compute_units;
    guint64 local_bytes, constant_bytes, global_bytes, largest_buffer;
    size_t largest_group, largest_sizes[MAX_DIMENSIONS];
    bool little_endian, byte_stores, images, doubles, halves, nvidia_options;
} DeviceInfo;

typedef struct {
    double fill_ms, upload_ms;
} LoadTimes;

typedef enum {
    RUN_KEEP,    // from the first contents; keep the results
    RUN_COMPARE, // from the first contents; compare with the results that were kept
    RUN_TIME,    // on whatever the buffers hold; transfer nothing
} RunMode;

typedef struct {
    unsigned program;
    RunMode mode;
    Tolerance tolerance;
} RunRequest;

typedef struct {
    double kernel_ms, download_ms;
    bool wrote; // some buffer no longer holds its first contents
    Difference difference;
} RunReply;

typedef struct {
    unsigned argument;
    size_t offset, size;
} ReadRequest;

typedef struct {
    MessageKind kind;
    GPtrArray *parts; // of GBytes
} Message;

Message *message_new(MessageKind kind);
void message_free(Message *message);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Message, message_free)

void message_add(Message *message, const void *data, size_t size);
void message_add_text(Message *message, const char *text);
// `bytes` may be NULL, for an empty part.
void message_add_bytes(Message *message, GBytes *bytes);
#define MESSAGE_ADD(message, value) message_add(message, &(value), sizeof(value))

// A received part is followed by a NUL, so text can be used as it is.
const void *message_part(const Message *message, unsigned index);
size_t message_part_size(const Message *message, unsigned index);
#define MESSAGE_PART(Type, message, index) (*(const Type *)message_part(message, index))

// These fail only when the other end has gone.
bool message_send(int socket, const Message *message);
Message *message_receive(int socket);

// A steady clock, in milliseconds.
double now_ms(void);

#endif
