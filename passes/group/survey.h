// Finds the group shape that a kernel's author meant, by rehearsing the usual ones.
//
// A dimension whose local id is never asked for has size 1, and the group fits the arrays that its
// ids index. Where several shapes remain, a fault counts only if none of them is free of it.
#ifndef PASSES_GROUP_SURVEY_H
#define PASSES_GROUP_SURVEY_H

#include "passes/group/rehearsal.h"

typedef struct {
    Arena *arena;
    Decl *entry;
    bool is_required;  // by reqd_work_group_size, so there is one shape
    GArray *shapes;    // of Shape: the candidates, likeliest first
    guint usual_count; // those after these are suggested by the kernel itself
    // The first group of the likeliest shape, and then any other that may behave otherwise.
    GPtrArray *groups;
    GPtrArray *rehearsals; // all so far
} Survey;

Survey *survey_new(Arena *arena, Decl *entry);
// A sample of its work-items. NULL once the survey has taken too long.
Rehearsal *survey_rehearse(Survey *survey, Shape shape);
// The same, with a likely value for an integer parameter. survey_excuse() then tries others too.
Rehearsal *survey_guess(Survey *survey, Shape shape, const Decl *parameter);
long survey_steps(const Survey *survey);

typedef struct {
    bool (*is_innocent)(const Rehearsal *rehearsal, void *data);
    void *data;
    int64_t least_volume;      // of the usual shapes that an author may have meant
    bool needs_all_dimensions; // a group that is one row high does not count
    int witness;               // a work-item that a smaller group would lack, or 0
} Suspicion;

// An innocent shape that suits the kernel as well as that of `faulty`; `faulty` itself if that
// could not be settled; or NULL.
Rehearsal *survey_excuse(Survey *survey, Rehearsal *faulty, Suspicion suspicion);

#endif
