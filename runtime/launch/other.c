#include "runtime/launch/other.h"

#include <string.h>

// A pointer's type is the kernel's own business: the host passes a buffer either way.
static bool parameters_match(const Parameter *a, const Parameter *b)
{
    return (parameter_is_buffer(a) && parameter_is_buffer(b)) ||
           (a->kind == b->kind &&
            (a->kind != PARAMETER_VALUE || a->element.size == b->element.size));
}

bool signatures_match(const Signature *first, const Signature *second)
{
    for (unsigned i = 0; i < MIN(first->count, second->count); i++)
        if (!parameters_match(&first->parameters[i], &second->parameters[i]))
            return false;
    return first->count == second->count;
}

// A host passes arguments by position, so that is the rule unless the section shows otherwise.
static bool goes_by_position(const LaunchSpec *spec, const Signature *first,
                             const Signature *second)
{
    bool shares_names = true;
    for (unsigned i = 0; i < second->count; i++) {
        const char *name = second->parameters[i].name;
        if (signature_find(first, name) < 0 && spec_find(spec, name))
            return false;
        shares_names = shares_names && signature_find(first, name) >= 0;
    }
    return signatures_match(first, second) && !(shares_names && spec_has_other_keys(spec));
}

Pairing pair_parameters(const LaunchSpec *spec, const Signature *first, const Signature *second)
{
    unsigned most = first->count + (second ? second->count : 0) + 1;
    Pairing pairing = {.all = *first, .replaced = g_new0(int, most)};
    pairing.all.parameters = g_new0(Parameter, most);
    for (unsigned i = 0; i < first->count; i++) {
        pairing.all.parameters[i] = first->parameters[i];
        pairing.replaced[i] = -1;
    }
    bool has_keys = spec_has_other_keys(spec);
    bool by_position = second && goes_by_position(spec, first, second);
    if (!second || (by_position && !has_keys))
        return pairing;
    pairing.passed = g_new0(unsigned, second->count + 1);
    for (unsigned i = 0; i < second->count; i++) {
        Parameter own = second->parameters[i];
        int twin = by_position ? (int)i : signature_find(first, own.name);
        g_autofree char *key = g_strconcat(OTHER_PREFIX, own.name, NULL);
        bool is_given = spec_find(spec, key) || (twin < 0 && spec_find(spec, own.name));
        if (!is_given && twin >= 0 && parameters_match(&first->parameters[twin], &own)) {
            pairing.passed[i] = (unsigned)twin;
            continue;
        }
        if (!is_given && !has_keys) {
            g_clear_pointer(&pairing.passed, g_free);
            return pairing;
        }
        if (twin >= 0 || !spec_find(spec, own.name))
            g_strlcpy(own.name, key, NAME_SIZE);
        pairing.replaced[pairing.all.count] = twin;
        pairing.passed[i] = pairing.all.count;
        pairing.all.parameters[pairing.all.count++] = own;
    }
    return pairing;
}

void pairing_clear(Pairing *pairing)
{
    g_free(pairing->all.parameters);
    g_free(pairing->passed);
    g_free(pairing->replaced);
}

void launch_add_other(Launch *launch, const Pairing *pairing, const Signature *second)
{
    for (unsigned i = 0; i < launch->count; i++)
        launch->arguments[i].compared_with = -1;
    for (unsigned i = 0; i < second->count; i++) {
        unsigned passed = pairing->passed[i];
        unsigned owner = launch->arguments[passed].owner;
        int twin = owner < launch->passed_count ? (int)owner : pairing->replaced[owner];
        if (twin < 0 || !argument_owns_memory(&launch->arguments[launch->arguments[twin].owner]))
            continue;
        twin = (int)launch->arguments[twin].owner;
        launch->arguments[owner].compared_with = launch->arguments[twin].compared_with = twin;
    }
    Launch *other = launch->other = launch_new(launch->count);
    other->serial = launch->serial;
    other->name = g_strdup(launch->name);
    other->kernel = g_strdup(second->kernel);
    other->passed_count = second->count;
    g_free(other->passed);
    other->passed = g_memdup2(pairing->passed, (second->count + 1) * sizeof *other->passed);
    for (unsigned i = 0; i < launch->count; i++) {
        other->arguments[i] = launch->arguments[i];
        other->data[i] = launch->data[i] ? g_bytes_ref(launch->data[i]) : NULL;
    }
}
