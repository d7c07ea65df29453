// Brings the layer into a program whose OpenCL loader knows no layers, as the CUDA toolkit's.
//
// This library is in LD_PRELOAD, so a program that links a loader finds the layer's calls here
// first, and one that opens a loader gets them from our dlsym. All other calls, and so the list of
// platforms, stay the loader's. Every process under exec loads it, so it needs only the C library,
// and does nothing before the first of those calls.
#include "tool/layer/calls.h"
#include "tool/layer/session.h"

#include <dlfcn.h>
#include <link.h>
#include <pthread.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

typedef void *LookUp(void *library, const char *name);

static cl_icd_dispatch loader;
static const cl_icd_dispatch *route = &loader;
static _Atomic bool loader_is_nameless;

static LookUp *real_dlsym(void)
{
    // The version of all processors since glibc 2.34, and before it those of x86-64 and AArch64.
    static const char *const versions[] = {"GLIBC_2.34", "GLIBC_2.2.5", "GLIBC_2.17"};
    static LookUp *_Atomic real;
    for (size_t i = 0; !real && i < sizeof versions / sizeof *versions; i++)
        real = __extension__(LookUp *) dlvsym(RTLD_NEXT, "dlsym", versions[i]);
    return real;
}

// Wheels add a digest to the name.
static bool lies_in_loader(const void *address)
{
    Dl_info place;
    return dladdr(address, &place) &&
           strncmp(basename(place.dli_fname), "libOpenCL", strlen("libOpenCL")) == 0;
}

static void take_functions(void *library)
{
#define OPENCL_FUNCTION(name)                                                                      \
    if (!loader.name)                                                                              \
        *(void **)&loader.name = real_dlsym()(library, #name);
#include "opencl_functions.h"
}

typedef struct {
    char **paths;
    size_t count;
} Libraries;

static int list_library(struct dl_phdr_info *library, size_t size, void *data)
{
    (void)size;
    Libraries *all = data;
    char **longer = realloc((void *)all->paths, (all->count + 1) * sizeof *longer);
    if (longer) {
        all->paths = longer;
        all->paths[all->count++] = strdup(library->dlpi_name);
    }
    return 0;
}

// Any loader can serve any driver's objects, so the first will do where a process has several.
static void find_loader(bool by_name)
{
    Libraries all = {0};
    dl_iterate_phdr(list_library, &all);
    for (size_t i = 0; i < all.count; i++) {
        void *library = dlopen(all.paths[i], RTLD_LAZY | RTLD_NOLOAD);
        void *sample = library ? real_dlsym()(library, "clBuildProgram") : NULL;
        // The executable's handle stands for every global library, this one too.
        bool is_ours = !*all.paths[i] || sample == __extension__(void *) clBuildProgram;
        if (sample && !is_ours && (by_name ? lies_in_loader(sample) : !loader.clBuildProgram))
            take_functions(library);
        else if (library)
            dlclose(library);
        free(all.paths[i]);
    }
    free((void *)all.paths);
}

static void choose_route(void)
{
    find_loader(true);
    loader_is_nameless = !loader.clBuildProgram;
    if (loader_is_nameless)
        find_loader(false);
    if (!loader.clGetPlatformIDs) {
        (void)fputs("clrewrite: error: the program calls OpenCL, but has loaded no OpenCL\n",
                    stderr);
        abort();
    }
    // A loader that knows layers has loaded ours by the end of this call.
    loader.clGetPlatformIDs(0, NULL, &(cl_uint){0});
    const char *path = getenv(ENV_LAYER);
    void *layer = path ? dlopen(path, RTLD_LAZY) : NULL;
    if (layer)
        route = (__extension__(LayerAttach *) real_dlsym()(layer, LAYER_ATTACH_SYMBOL))(&loader);
    else if (path)
        (void)fprintf(stderr, "clrewrite: warning: the layer did not load: %s\n", dlerror());
    dlerror(); // the failures above are not the program's
}

static const cl_icd_dispatch *routed(void)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, choose_route);
    return route;
}

// NOLINTBEGIN(bugprone-macro-parentheses,readability-inconsistent-declaration-parameter-name)
#define FORWARD(handler, result, name, parameters, arguments)                                      \
    EXPORTED result CL_API_CALL name parameters                                                    \
    {                                                                                              \
        return routed()->name arguments;                                                           \
    }
LAYER_CALLS(FORWARD)
// NOLINTEND(bugprone-macro-parentheses,readability-inconsistent-declaration-parameter-name)

static void *our_function(const char *wanted)
{
#define MATCH(handler, result, name, parameters, arguments)                                        \
    if (strcmp(wanted, #name) == 0)                                                                \
        return __extension__(void *)(name);
    LAYER_CALLS(MATCH)
    return NULL;
}

// A library that we forward to must get the real functions, or the calls would go round for ever.
static void *look_up_call(void *library, const char *name, const void *caller)
{
    void *found = real_dlsym()(library, name);
    bool is_for_host = !loader_is_nameless && !lies_in_loader(caller);
    return found && is_for_host && lies_in_loader(found) ? our_function(name) : found;
}

// NOLINTNEXTLINE(readability-inconsistent-declaration-parameter-name)
EXPORTED void *dlsym(void *restrict library, const char *restrict name)
{
    if (library != RTLD_NEXT && library != RTLD_DEFAULT && name[0] == 'c' && our_function(name))
        return look_up_call(library, name, __builtin_return_address(0));
    // This must compile to a jump: dlsym searches from the library that it will return to.
    return real_dlsym()(library, name);
}
