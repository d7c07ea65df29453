#include "passes/front/dialects.h"

#include <string.h>

#define UNDECLARED                                                                                 \
    "^(?:use of undeclared identifier|call to undeclared function|implicit "                       \
    "declaration of function) '"

// A built-in that no analysis knows, and so all take as opaque.
#define OPAQUE                                                                                     \
    "#pragma OPENCL EXTENSION __cl_clang_variadic_functions : enable\n"                            \
    "int __clrw_opaque(const __constant void *, ...);\n"                                           \
    "#pragma OPENCL EXTENSION __cl_clang_variadic_functions : disable\n"

// A channel or a program-scope pipe becomes an external constant, which gives reads their type.
#define CHANNELS(vendor)                                                                           \
    "#define read_channel_" vendor "(from) (__clrw_opaque(&(from)), (from))\n"                     \
    "#define read_channel_nb_" vendor "(from, valid) (__clrw_opaque(&(from), valid), (from))\n"    \
    "#define write_channel_" vendor "(to, ...) __clrw_opaque(&(to), __VA_ARGS__)\n"                \
    "#define write_channel_nb_" vendor " write_channel_" vendor "\n"

static const struct {
    const char *error;     // a pattern
    const char *arguments; // separated by spaces
    const char *header;    // may refer to the pattern's groups
} dialects_known[] = {
    // Clang declares these only in its long header, which takes four times as long to read.
    {UNDECLARED "(amd_|intel_sub_group_)", "-cl-no-stdinc -includeopencl-c.h", "// opencl-c.h\n"},
    {UNDECLARED "arm_dot",
     "-Dcl_arm_integer_dot_product_int8 -Dcl_arm_integer_dot_product_accumulate_int8 "
     "-Dcl_arm_integer_dot_product_accumulate_int16 "
     "-Dcl_arm_integer_dot_product_accumulate_saturate_int8",
     "// Arm\n"},
    {"constraint '[=+&]*[lfdhc]' in asm|'__nvvm_",
     "--target=nvptx64-nvidia-nvcl -Xclang -cl-ext=+all", "// PTX\n"},
    {"constraint '[=+&]*([vs]|{.*})' in asm|unknown register name '(vcc|scc|exec|m0|[vs]\\d)|"
     "'__builtin_amdgcn_",
     "--target=amdgcn-amd-amdhsa -mcpu=gfx906 -nogpulib", "// GCN\n"},
    {"unknown type name 'channel'", "",
     OPAQUE "#define channel extern __constant\n#define CLK_CHANNEL_MEM_FENCE 8\n" CHANNELS("intel")
         CHANNELS("altera")},
    {"'(read|write)_pipe(_block)?'|type '.*pipe .*' can only be used as a function parameter", "",
     OPAQUE "#define pipe extern __constant\n"
            "#define read_pipe(from, to) __clrw_opaque(&(from), to)\n"
            "#define write_pipe read_pipe\n#define read_pipe_block read_pipe\n"
            "#define write_pipe_block read_pipe\n"},
    // Xilinx puts hints before a loop's label, and names the arguments of one attribute.
    {"'opencl_unroll_hint' attribute cannot be applied to a declaration", "",
     "#define opencl_unroll_hint xcl_unroll_hint\n"},
    {UNDECLARED "(variable|class|type|direction|distance|dependent)'", "",
     "#define xcl_dependence(...) xcl_dependence\n"},
    // Whatever else bears a vendor's prefix. An int converts to any scalar or vector.
    {UNDECLARED "((?:amd|arm|img|intel|qcom|xcl|__builtin_IB|__builtin_amdgcn|__nvvm)_\\w+)'", "",
     OPAQUE "#define \\1(...) __clrw_opaque(0 __VA_OPT__(,) __VA_ARGS__)\n"}};

// The first remedy for this error that `tried` does not hold.
static void cure(Dialects *dialects, const char *tried, const char *error)
{
    for (size_t i = 0; i < G_N_ELEMENTS(dialects_known); i++) {
        g_autoptr(GRegex) regex = g_regex_new(dialects_known[i].error, G_REGEX_RAW, 0, NULL);
        g_autoptr(GMatchInfo) match = NULL;
        if (!g_regex_match(regex, error, 0, &match))
            continue;
        g_autofree char *header =
            g_match_info_expand_references(match, dialects_known[i].header, NULL);
        if (strstr(tried, header))
            continue;
        if (!strstr(dialects->header->str, header)) {
            g_string_append(dialects->header, header);
            g_autofree char **words = g_strsplit(dialects_known[i].arguments, " ", 0);
            for (char **word = words; *word; word++)
                g_ptr_array_add(dialects->arguments, *word);
        }
        return;
    }
}

bool dialects_extend(Dialects *dialects, const GPtrArray *errors)
{
    g_autofree char *tried = g_strdup(dialects->header->str);
    FOR_EACH (const ParseError, error, errors)
        cure(dialects, tried, error->message);
    return dialects->header->len > strlen(tried);
}
