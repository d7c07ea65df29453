#include "runtime/launch/fill.h"

#include <string.h>

// Large buffers are cut into pieces for a pool of threads. A piece holds whole 8-byte words.
enum { PIECE_BYTES = 8 << 20 };

typedef struct {
    const Fill *fill;
    NumberType type;
    guint8 *bytes;
    size_t size;
} Job;

guint64 random_at(guint64 seed, guint64 position)
{
    guint64 z = seed + (position + 1) * 0x9e3779b97f4a7c15U;
    z = (z ^ z >> 30) * 0xbf58476d1ce4e5b9U;
    z = (z ^ z >> 27) * 0x94d049bb133111ebU;
    return z ^ z >> 31;
}

static void fill_bits(guint64 seed, guint8 *bytes, size_t from, size_t to)
{
    size_t at = from;
    for (; at + 8 <= to; at += 8)
        memcpy(bytes + at, &(guint64){random_at(seed, at / 8)}, 8);
    memcpy(bytes + at, &(guint64){random_at(seed, at / 8)}, to - at);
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
        number_store_bits(job->type, bits, job->bytes + i * width);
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
            memcpy(job->bytes + i * width, &(float){(float)value}, sizeof(float));
        else
            number_store(job->type, value, job->bytes + i * width);
    }
}

static void fill_piece(gpointer start, gpointer data)
{
    const Job *job = data;
    size_t from = (size_t)((guint8 *)start - job->bytes);
    size_t to = MIN(from + PIECE_BYTES, job->size);
    if (job->fill->kind == FILL_ZEROS)
        memset(start, 0, to - from);
    else if (job->fill->kind == FILL_BITS)
        fill_bits(job->fill->seed, job->bytes, from, to);
    else if (number_is_real(job->type))
        fill_reals(job, from, to);
    else
        fill_integers(job, from, to);
}

void fill_memory(const Fill *fill, NumberType type, guint8 *bytes, size_t size)
{
    Job job = {fill, type, bytes, size};
    if (size <= PIECE_BYTES) {
        fill_piece(bytes, &job);
        return;
    }
    GThreadPool *pool =
        g_thread_pool_new(fill_piece, &job, (int)g_get_num_processors(), TRUE, NULL);
    for (size_t at = 0; at < size; at += PIECE_BYTES)
        g_thread_pool_push(pool, bytes + at, NULL);
    g_thread_pool_free(pool, FALSE, TRUE);
}
