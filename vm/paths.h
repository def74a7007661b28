/* The slowest and the fastest path through an entry point.
 *
 * Needs:  a PICA200 program. Targets and lengths may point anywhere.
 * Gives:  a path that no vertex passes, in bounded time. Tests are decided where constants and the
 *         given uniforms decide them, a boolean or a flag keeps its value along a path, and a loop
 *         whose count is not known makes the most or the fewest passes.
 */
#ifndef VSK_VM_PATHS_H
#define VSK_VM_PATHS_H

#include "vm/knowledge.h"
#include "vm/pipeline.h"
#include "vskit/time.h"

/* The addresses that a vertex runs, in order. */
struct vsk_route {
    VSK_LIST(uint16_t) addresses;
};

/* A flow instruction whose outcome the search had to choose. */
struct vsk_choice {
    unsigned address;
    unsigned times;
    unsigned times_taken;
    uint32_t unknown; /* what it depends on, as in vm/knowledge.h */
};

enum vsk_search_outcome {
    VSK_PATH_FOUND,
    VSK_PATH_TOO_LONG,  /* it passes the step limit at `address` */
    VSK_PATH_UNBOUNDED, /* the jump at `address` may repeat for ever */
    VSK_PATH_HANGS,     /* every path does, one of them at `address` */
    VSK_PATH_TOO_MANY,
};

struct vsk_found_path {
    enum vsk_search_outcome outcome;
    unsigned address;
    struct vsk_route route;
    VSK_LIST(struct vsk_choice) choices; /* in the order that the path meets them */
};

/* The result lives in `arena`. Fails only with VSK_NO_MEMORY. */
vsk_status vsk_find_path(struct vsk_arena *arena, const struct vsk_program *program,
                         const struct vsk_entry *entry, const struct vsk_pipeline_model *model,
                         const struct vsk_time_options *options, enum vsk_path which,
                         struct vsk_found_path *found);

#endif
