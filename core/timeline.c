#include "core/timeline.h"

#include <stdlib.h>

struct owned_timeline {
    struct vsk_timeline timeline;
    struct vsk_arena arena;
};

struct vsk_timeline *vsk_timeline_create(const char *target)
{
    struct owned_timeline *owned = calloc(1, sizeof *owned);

    if (owned)
        owned->timeline.target = target;
    return (struct vsk_timeline *)owned;
}

struct vsk_arena *vsk_timeline_arena(struct vsk_timeline *timeline)
{
    return &((struct owned_timeline *)timeline)->arena;
}

void vsk_timeline_destroy(struct vsk_timeline *timeline)
{
    if (timeline)
        vsk_arena_release(vsk_timeline_arena(timeline));
    free(timeline);
}
