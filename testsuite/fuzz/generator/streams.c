#include "testsuite/fuzz/generator/streams.h"

void open_kernel(Draft *draft, const Stream parameters[STREAM_COUNT], bool has_restrict)
{
    const char *promise = has_restrict ? "restrict " : "";
    line(draft, "__kernel void %s(%s *%sin, %s *key, %s *%sout,", draft->sample->name,
         parameters[STREAM_IN].type, promise, parameters[STREAM_KEY].type,
         parameters[STREAM_OUT].type, promise);
    line(draft, "    __global uint *totals, int n, int pitch, int a, int b, int stride)");
    line(draft, "{");
    line(draft, "`int$uint$size_t` id = get_global_id(0);");
    line(draft, "__global uint *sums = totals + id;");
    line(draft, "uint h = id + %du;", between(draft, 1, 9999));
}

void declare_stream(Draft *draft, Stream *stream, const char *buffer, const char *offset,
                    bool as_pointer)
{
    if (as_pointer || chance(draft, 50)) {
        line(draft, "%s *%s = %s + `$(size_t)`(%s);", stream->type, stream->pointer, buffer,
             offset);
        return;
    }
    if (chance(draft, 60)) {
        const char *name = text(draft, "%s_at", stream->pointer);
        line(draft, "`int$uint$size_t$const int` %s = %s;", name, offset);
        offset = name;
    }
    stream->pointer = buffer;
    stream->offset = offset;
}

const char *start_of(Draft *draft, const Stream *stream)
{
    return stream->offset ? text(draft, "(%s + %s)", stream->pointer, stream->offset)
                          : stream->pointer;
}

const char *element_of(Draft *draft, const Stream *stream, const char *index)
{
    const char *start = start_of(draft, stream);
    switch (between(draft, 0, 29)) {
    case 0:
        return text(draft, "(*(%s + (%s)))", start, index);
    case 1:
        define(draft, "#define AT@(p, i) (p)[i]");
        return text(draft, "AT@(%s, %s)", start, index);
    case 2:
        return text(draft, "%s[%s]", start, index);
    case 3:
        return text(draft, "((%s)[%s])", index, start);
    case 4:
        return text(draft, "(&%s[3])[(long)(%s) - 3]", start, index);
    default:
        return stream->offset ? text(draft, "%s[%s + (%s)]", stream->pointer, stream->offset, index)
                              : text(draft, "%s[%s]", stream->pointer, index);
    }
}
