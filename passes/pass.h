// What a pass works with, and the entry point of each.
#ifndef PASSES_PASS_H
#define PASSES_PASS_H

#include "passes/edit/helpers.h"
#include "passes/passes.h"

typedef struct Report Report;

// A place in the input whose new code did not compile in an earlier attempt.
typedef struct {
    const char *path;
    unsigned offset;
    const char *error;
} Failure;

typedef struct {
    PassId id;
    const RewriteRequest *request;
    Unit *unit; // parsed with the fast paths off
    const Text *text;
    Edits *edits;
    Report *report;
    const GPtrArray *failures; // of Failure
    bool is_finished;          // set by a pass that would find nothing more in the edited text
} Pass;

bool pass_enabled(const Pass *pass, PassId id);

// Whether `span` meets a `// clrewrite off` region or a Failure, where nothing may be edited.
bool pass_protected(const Pass *pass, Span span);
// Whether --disable, `// NOLINT(rule)` or a protected region silences a finding, and so its repair.
bool pass_silenced(const Pass *pass, Span span, const char *rule);

// A diagnostic that repeats an earlier one's place and rule (a remark's: its text) is dropped,
// with its notes, so a pass may run more than once. Silenced findings are dropped too.
void pass_finding(Pass *pass, Span span, const char *rule, bool repaired, const char *format, ...)
    G_GNUC_PRINTF(5, 6);
void pass_remark(Pass *pass, PassId id, Span span, const char *format, ...) G_GNUC_PRINTF(4, 5);
void pass_note(Pass *pass, Span span, const char *format, ...) G_GNUC_PRINTF(3, 4);
// A remark that belongs to no pass, but to a rule or another topic.
void pass_advice(Pass *pass, Span span, const char *topic, const char *format, ...)
    G_GNUC_PRINTF(4, 5);
// A note that offers to mend the finding by inserting text at the start of `span`.
void pass_fix(Pass *pass, Span span, const char *insertion, const char *message);

// Records a site where a rewrite is legal, and returns it with its `choice` made: the user's, if
// there is one, else `preferred`. `candidates` is NULL-terminated and leaves out "off".
const Site *pass_site(Pass *pass, PassId id, const Node *node, const char *const *candidates,
                      const char *preferred);
bool site_is_off(const Site *site);
// A statement for the start of a site's fast path, or NULL if sites are not traced.
const char *pass_trace(Pass *pass, const Site *site);

// The name to put after `#if` for a fast path that by default is on where `usual` says.
const char *pass_switch(Pass *pass, const char *usual);

void change_launches(Pass *pass);
void check_rules(Pass *pass);
void insert_waits(Pass *pass);
void fuse_copies(Pass *pass);
void merge_events(Pass *pass);
void fuse_merged_copies(Pass *pass);
void widen_copies(Pass *pass);
void rewrite_loops(Pass *pass);
void widen_all(Pass *pass);

#endif
