#include "runtime/launch/launch.h"

#include <string.h>

void signature_free(Signature *signature)
{
    g_free(signature->kernel);
    g_free(signature->parameters);
    g_free(signature);
}

int signature_find(const Signature *signature, const char *name)
{
    for (unsigned i = 0; i < signature->count; i++)
        if (strcmp(signature->parameters[i].name, name) == 0)
            return (int)i;
    guint64 index = 0;
    bool by_position =
        g_str_has_prefix(name, POSITION_PREFIX) &&
        g_ascii_string_to_unsigned(name + strlen(POSITION_PREFIX), 10, 0, G_MAXINT, &index, NULL);
    return by_position && index < signature->count ? (int)index : -1;
}

const char *parameter_name_as_written(const char *reported)
{
    return reported + (g_str_has_prefix(reported, BUILT_IN_PREFIX) ? strlen(BUILT_IN_PREFIX) : 0);
}

Launch *launch_new(unsigned count)
{
    static guint64 serial;
    Launch *launch = g_new0(Launch, 1);
    launch->serial = ++serial;
    launch->count = count;
    launch->arguments = g_new0(Argument, count);
    launch->data = g_new0(GBytes *, count);
    launch->passed_count = count;
    launch->passed = g_new0(unsigned, count + 1);
    for (unsigned i = 0; i < count; i++) {
        launch->passed[i] = i;
        launch->arguments[i].compared_with = (int)i;
    }
    return launch;
}

void launch_free(Launch *launch)
{
    for (unsigned i = 0; i < launch->count; i++)
        g_bytes_unref(launch->data[i]);
    g_clear_pointer(&launch->other, launch_free);
    g_free(launch->passed);
    g_free(launch->data);
    g_free(launch->arguments);
    g_strfreev(launch->options);
    g_free(launch->kernel);
    g_free(launch->name);
    g_free(launch);
}

bool launch_passes_buffer(const Launch *launch, unsigned owner)
{
    for (unsigned i = 0; i < launch->passed_count; i++)
        if (launch->arguments[launch->passed[i]].owner == owner)
            return true;
    return false;
}

bool parameter_is_buffer(const Parameter *parameter)
{
    return parameter->kind == PARAMETER_GLOBAL || parameter->kind == PARAMETER_CONSTANT;
}

bool parameter_is_integer(const Parameter *parameter)
{
    return parameter->kind == PARAMETER_VALUE && !parameter->element.is_struct &&
           !number_is_real(parameter->element.number);
}

bool argument_owns_memory(const Argument *argument)
{
    return (parameter_is_buffer(&argument->parameter) ||
            argument->parameter.kind == PARAMETER_IMAGE) &&
           argument->fill.kind != FILL_SAME && argument->fill.kind != FILL_NULL;
}

guint64 launch_bytes(const Launch *launch)
{
    guint64 bytes = 0;
    for (unsigned i = 0; i < launch->count; i++)
        if (argument_owns_memory(&launch->arguments[i]))
            bytes += launch->arguments[i].size;
    return bytes;
}

guint64 sizes_product(const size_t *sizes, unsigned dimensions)
{
    guint64 product = 1;
    for (unsigned d = 0; d < dimensions; d++)
        product *= MAX(sizes[d], 1);
    return product;
}
