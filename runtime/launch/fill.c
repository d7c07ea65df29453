#include "runtime/launch/fill.h"

#include <string.h>

// Large buffers are cut into pieces for a pool of threads. A piece holds whole 8-byte words.
enum { PIECE_BYTES = 8 << 20 };

typedef struct {
    const Fill *fill;
    NumberType type;
    guint8 *bytes;
    size_t size;
    size_t start;  // the position of `bytes` in the buffer
    GBytes *picks; // what FILL_PICK picks from
    size_t pick_size;
} Job;

guint64 random_at(guint64 seed, guint64 position)
{
    guint64 z = seed + (position + 1) * 0x9e3779b97f4a7c15U;
    z = (z ^ z >> 30) * 0xbf58476d1ce4e5b9U;
    z = (z ^ z >> 27) * 0x94d049bb133111ebU;
    return z ^ z >> 31;
}

static guint8 *byte_at(const Job *job, size_t position)
{
    return job->bytes + (position - job->start);
}

static void fill_bits(const Job *job, size_t from, size_t to)
{
    guint64 seed = job->fill->seed;
    size_t at = from;
    for (; at + 8 <= to; at += 8)
        memcpy(byte_at(job, at), &(guint64){random_at(seed, at / 8)}, 8);
    memcpy(byte_at(job, at), &(guint64){random_at(seed, at / 8)}, to - at);
}

static void fill_picks(const Job *job, size_t from, size_t to)
{
    size_t size = job->pick_size;
    size_t count = g_bytes_get_size(job->picks) / size;
    const guint8 *picks = g_bytes_get_data(job->picks, NULL);
    for (size_t at = from, part = 0; at < to; at += part) {
        part = MIN(size - at % size, to - at);
        memcpy(byte_at(job, at),
               picks + random_at(job->fill->seed, at / size) % count * size + at % size, part);
    }
}

static guint64 wrapped(Number value)
{
    guint64 bits = 0;
    number_store(NUMBER_ULONG, value, &bits);
    return bits;
}

static void fill_integers(const Job *job, size_t from, size_t to)
{
    const Fill *fill = job->fill;
    size_t width = number_size(job->type);
    guint64 low = wrapped(fill->low);
    guint64 span = wrapped(fill->high - fill->low + 1); // 0 stands for all 2^64 values
    guint64 step = wrapped(fill->step);
    for (size_t i = from / width; i < to / width; i++) {
        guint64 bits = i * step;
        if (fill->kind == FILL_RANGE)
            bits = low + (span ? random_at(fill->seed, i) % span : random_at(fill->seed, i));
        number_store_bits(job->type, bits, byte_at(job, i * width));
    }
}

static void fill_reals(const Job *job, size_t from, size_t to)
{
    const Fill *fill = job->fill;
    size_t width = number_size(job->type);
    double low = (double)fill->low;
    double high = (double)fill->high;
    double step = (double)fill->step;
    for (size_t i = from / width; i < to / width; i++) {
        double share = (double)(random_at(fill->seed, i) >> 11) * 0x1p-53;
        double value =
            fill->kind == FILL_IOTA ? (double)i * step : low * (1 - share) + high * share;
        if (job->type == NUMBER_FLOAT)
            memcpy(byte_at(job, i * width), &(float){(float)value}, sizeof(float));
        else
            number_store(job->type, value, byte_at(job, i * width));
    }
}

static void fill_piece(gpointer start, gpointer data)
{
    const Job *job = data;
    size_t from = job->start + (size_t)((guint8 *)start - job->bytes);
    size_t to = MIN(from + PIECE_BYTES, job->start + job->size);
    if (job->fill->kind == FILL_ZEROS)
        memset(start, 0, to - from);
    else if (job->fill->kind == FILL_BITS)
        fill_bits(job, from, to);
    else if (job->fill->kind == FILL_PICK)
        fill_picks(job, from, to);
    else if (number_is_real(job->type))
        fill_reals(job, from, to);
    else
        fill_integers(job, from, to);
}

static void run_job(Job job)
{
    if (job.size <= PIECE_BYTES) {
        fill_piece(job.bytes, &job);
        return;
    }
    GThreadPool *pool =
        g_thread_pool_new(fill_piece, &job, (int)g_get_num_processors(), TRUE, NULL);
    for (size_t at = 0; at < job.size; at += PIECE_BYTES)
        g_thread_pool_push(pool, job.bytes + at, NULL);
    g_thread_pool_free(pool, FALSE, TRUE);
}

void fill_memory(const Fill *fill, NumberType type, guint8 *bytes, size_t size)
{
    run_job((Job){.fill = fill, .type = type, .bytes = bytes, .size = size});
}

void fill_argument(const Argument *argument, GBytes *data, size_t from, size_t size, guint8 *bytes)
{
    ElementType type = argument->parameter.element;
    if (argument->fill.kind != FILL_DATA) {
        run_job((Job){&argument->fill, type.number, bytes, size, from, data,
                      type.is_struct ? type.size : number_size(type.number)});
        return;
    }
    size_t given = MIN(size, g_bytes_get_size(data) - MIN(from, g_bytes_get_size(data)));
    if (given)
        memcpy(bytes, (const guint8 *)g_bytes_get_data(data, NULL) + from, given);
    memset(bytes + given, 0, size - given);
}
