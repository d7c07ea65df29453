#include "runtime/device/protocol.h"

#include <errno.h>
#include <string.h>
#include <sys/socket.h>

Message *message_new(MessageKind kind)
{
    Message *message = g_new(Message, 1);
    message->kind = kind;
    message->parts = g_ptr_array_new_with_free_func((GDestroyNotify)g_bytes_unref);
    return message;
}

void message_free(Message *message)
{
    g_ptr_array_unref(message->parts);
    g_free(message);
}

void message_add(Message *message, const void *data, size_t size)
{
    g_ptr_array_add(message->parts, g_bytes_new(data, size));
}

void message_add_text(Message *message, const char *text)
{
    message_add(message, text, strlen(text));
}

void message_add_bytes(Message *message, GBytes *bytes)
{
    g_ptr_array_add(message->parts, bytes ? g_bytes_ref(bytes) : g_bytes_new(NULL, 0));
}

const void *message_part(const Message *message, unsigned index)
{
    g_assert(index < message->parts->len);
    return g_bytes_get_data(g_ptr_array_index(message->parts, index), NULL);
}

size_t message_part_size(const Message *message, unsigned index)
{
    return g_bytes_get_size(g_ptr_array_index(message->parts, index));
}

static bool send_all(int socket, const void *data, size_t size)
{
    for (size_t done = 0; done < size;) {
        ssize_t count = send(socket, (const char *)data + done, size - done, MSG_NOSIGNAL);
        if (count < 0 && errno != EINTR)
            return false;
        done += (size_t)MAX(count, 0);
    }
    return true;
}

static bool receive_all(int socket, void *data, size_t size)
{
    for (size_t done = 0; done < size;) {
        ssize_t count = recv(socket, (char *)data + done, size - done, 0);
        if (count == 0 || (count < 0 && errno != EINTR))
            return false;
        done += (size_t)MAX(count, 0);
    }
    return true;
}

bool message_send(int socket, const Message *message)
{
    unsigned header[2] = {message->kind, message->parts->len};
    bool sent = send_all(socket, header, sizeof header);
    for (unsigned i = 0; sent && i < message->parts->len; i++) {
        size_t size = message_part_size(message, i);
        sent = send_all(socket, &size, sizeof size) &&
               send_all(socket, message_part(message, i), size);
    }
    return sent;
}

Message *message_receive(int socket)
{
    unsigned header[2];
    if (!receive_all(socket, header, sizeof header))
        return NULL;
    g_autoptr(Message) message = message_new((MessageKind)header[0]);
    for (unsigned i = 0; i < header[1]; i++) {
        size_t size = 0;
        g_autofree char *data =
            receive_all(socket, &size, sizeof size) ? g_try_malloc(size + 1) : NULL;
        if (!data || !receive_all(socket, data, size))
            return NULL;
        data[size] = '\0';
        g_ptr_array_add(message->parts, g_bytes_new_take(g_steal_pointer(&data), size));
    }
    return g_steal_pointer(&message);
}

double now_ms(void)
{
    return (double)g_get_monotonic_time() / 1000;
}
