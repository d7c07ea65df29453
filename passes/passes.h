// What the passes offer to the tool: source in, source and diagnostics out.
//
// The passes and libclang live in a module that the tool loads on demand, so that the commands
// that only run kernels work without libclang. Everything here is plain data, reached through the
// one table that the module exports. wire.c lists the pointers in a result.
#ifndef PASSES_PASSES_H
#define PASSES_PASSES_H

#include "passes/launches.h"
#include "passes/rule_names.h"

#include <glib.h>
#include <stdbool.h>

typedef enum {
    PASS_INSERT_WAITS,
    PASS_MERGE_EVENTS,
    PASS_FUSE_COPIES,
    PASS_WIDEN_COPIES,
    PASS_WIDEN_LOADS,
    PASS_WIDEN_STORES,
    PASS_STAGE_LOCAL,
    PASS_PROMOTE_SCALARS,
    PASS_BATCH_LOADS,
    PASS_REGROUP,
    PASS_COARSEN,
    PASS_COUNT
} PassId;

typedef unsigned PassSet;
#define PASS_BIT(pass) (1U << (pass))
#define PASSES_DEFAULT ((PASS_BIT(PASS_COUNT) - 1) & ~PASS_BIT(PASS_STAGE_LOCAL))

static inline const char *pass_name(PassId pass)
{
    static const char *const names[PASS_COUNT] = {"insert-waits", "merge-events",    "fuse-copies",
                                                  "widen-copies", "widen-loads",     "widen-stores",
                                                  "stage-local",  "promote-scalars", "batch-loads",
                                                  "regroup",      "coarsen"};
    return names[pass];
}

// As a choice's site: each one that offers the choice.
#define EVERY_SITE "all"

enum { SOURCE_SIZE_LIMIT = 64 << 20 };

// The rule of the remark that says which rewrites a C++ wrapper cannot hold.
#define WRAPPER_REMARK "wrapper"

// A traced site prints this, its index in RewriteResult.sites and a newline when it is entered.
#define SITE_TRACE_PREFIX "clrewrite-site "

// What to give in place of the rewritten text.
typedef enum { DUMP_NOTHING, DUMP_TREE, DUMP_ACCESSES, DUMP_PLAN } Dump;

typedef struct {
    const char *path, *text;
    size_t length;
} JoinedFile;

typedef struct {
    const char *path; // names the text in messages, and anchors its #include "..."
    const char *text;
    size_t length;
    const char *const *compiler_options; // NULL-terminated words; vendor flags are skipped
    const JoinedFile *earlier;           // the files that the host puts before this one
    unsigned earlier_count;
    PassSet passes;
    RuleSet disabled_rules;
    bool checks;        // also run the rules that only warn
    bool explains;      // with `checks`: also remark on what makes a kernel slow
    bool only_findings; // nothing else is read, so the passes that only add speed are not run
    bool assume_padded;
    bool widen_all;
    bool inline_includes;
    bool fast_everywhere; // fast paths default to on for every device, as `tune` needs on a CPU
    bool trace_sites;
    Dump dump;
    bool options_are_known;         // the output is built with these very options, as under exec
    bool finds_variables;           // sets RewriteResult.has_variables
    const char *helpers_header;     // to include in place of the helpers; or NULL
    const char *const *choices;     // NULL or NULL-terminated, each "SITE=CHOICE"; see Site
    bool controls_launches;         // the result is to list the kernels whose launch may change
    const VariantRequest *variants; // to write; the result then lists only those that were written
    unsigned variant_count;
} RewriteRequest;

typedef enum { SEVERITY_ERROR, SEVERITY_WARNING, SEVERITY_REMARK, SEVERITY_NOTE } Severity;

// Errors are bad input, warnings are findings, remarks are for --explain. A note belongs to the
// diagnostic before it. Locations are in the input, as the user wrote it.
typedef struct {
    Severity severity;
    char *rule;        // a finding's rule or a remark's pass; otherwise NULL
    char *message;     // may quote the user's text, in any encoding
    char *path;        // NULL if there is no location
    unsigned line;     // from 1; 0 for the file as a whole
    unsigned column;   // in bytes, from 1
    char *source_line; // without its line end; NULL if there is none
    char *insertion;   // of a note: a fix, to be inserted at its place; or NULL
    bool repaired;     // a finding that the output no longer has
} Diagnostic;

// A place that a pass rewrote, or would rewrite if another choice were made.
typedef struct {
    char *name; // "PASS@LINE:COLUMN"
    PassId pass;
    unsigned line, column;
    char *function;
    char **candidates; // NULL-terminated; always holds "off"
    char *choice;
} Site;

typedef struct {
    GString *output;        // NULL if there is an error among the diagnostics
    GPtrArray *diagnostics; // of Diagnostic, in source order
    GPtrArray *sites;       // of Site
    GPtrArray *includes;    // of char *: the user's files that the input includes
    bool has_variables;     // in global memory and not const: at program scope, or static
    GArray *kernels;        // of KernelTraits
} RewriteResult;

// How a kernel uses a parameter. These are hints for choosing launches, not proofs.
typedef struct {
    bool steers;          // its value, or what it points to, reaches an address or a loop's test
    bool indexes, counts; // which of the two
    int bounded_id;       // the dimension of the global id that it is compared with, or -1
    const char *channels; // of an image: "float", "int" or "uint"
    GArray *constants;    // of gint64: what it, or what it points to, is compared with
    char **fields; // of a struct, or a buffer of them: its scalars and vectors, by type; or NULL
} ParameterUse;

typedef struct {
    char *name;
    unsigned dimensions; // 0 if no work-item asks who it is
    bool uses_groups, uses_atomics;
    GArray *group_sizes; // of gint64: what group ids are scaled by, then sizes of local arrays
    GArray *parameters;  // of ParameterUse
    // As declared. Private memory is that of the chain of calls that needs most.
    gint64 private_bytes, local_bytes, constant_bytes;
} KernelDescription;

typedef struct {
    // Of KernelDescription, with CLREWRITE_FAST set to `fast`; NULL if the text does not parse.
    GPtrArray *(*describe)(const RewriteRequest *request, bool fast);
    // The same text as common/model.h lays it out; or NULL.
    GBytes *(*model)(const RewriteRequest *request, bool fast);
    RewriteResult *(*rewrite)(const RewriteRequest *request);
    void (*free_result)(RewriteResult *result);
    char *(*clang_version)(void);  // to be freed with g_free
    char *(*helpers_header)(void); // likewise
} PassesApi;

#define PASSES_MODULE "clrewrite-passes.so"
#define PASSES_SYMBOL "clrewrite_passes"

#endif
