/* The memory behind a public timeline, for the models that make one. */
#ifndef VSK_CORE_TIMELINE_H
#define VSK_CORE_TIMELINE_H

#include "core/arena.h"
#include "vskit/time.h"

/* An empty timeline, or NULL when out of memory. */
struct vsk_timeline *vsk_timeline_create(const char *target);

/* For its rows, stages and strings. */
struct vsk_arena *vsk_timeline_arena(struct vsk_timeline *timeline);

#endif
