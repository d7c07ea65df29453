// The reads of local memory that no store of a rehearsal may precede.
#ifndef PASSES_GROUP_UNSET_LOCAL_H
#define PASSES_GROUP_UNSET_LOCAL_H

#include "passes/group/rehearsal.h"

typedef struct {
    const Touch *touch;
    bool is_all_unset; // nothing has been stored anywhere in the object
} UnsetRead;

// Of UnsetRead, to be freed before more work-items run. It is right only once all of them have.
GArray *unset_local_reads(const Rehearsal *rehearsal);

#endif
