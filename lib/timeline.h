/* From a path through a PICA200 shader to the public timeline. */
#ifndef VSK_LIB_TIMELINE_H
#define VSK_LIB_TIMELINE_H

#include "lib/objects.h"
#include "vm/paths.h"

vsk_status vsk_timeline_of_route(const struct vsk_shader *shader, const struct vsk_entry *entry,
                                 const struct vsk_route *route, struct vsk_timeline **timeline);

/* NULL when out of memory. */
const char *vsk_insn_text(struct vsk_arena *arena, const struct vsk_shader *shader,
                          unsigned address);

/* Vertices, or runs of a geometry shader, with every processor that can take them at work. */
double vsk_runs_per_second(const struct vsk_pipeline_model *model,
                           const struct vsk_program *program, const struct vsk_entry *entry,
                           double clocks);

/* The step limit, lowered where need be so that no count of clocks can overflow. */
unsigned vsk_timed_steps(unsigned max_steps);

static inline bool vsk_is_pica200(const struct vsk_shader *shader)
{
    return shader->program->profile->container == VSK_CONTAINER_SHBIN;
}

#endif
