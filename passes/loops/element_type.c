// Names the type of a stream's elements.
#include "passes/loops/fast_path.h"

const char *element_type(FastPath *path G_GNUC_UNUSED, const Access *access)
{
    return access->type->is_signed ? "char" : "uchar";
}
