/* Register allocation and the stack frame.
 *
 * Pinned registers stay put. All others are in the frame at a label, and between labels the one
 * whose next use is furthest makes way. An `ldm` costs about a quarter as much a word as an `ldr`,
 * so invariants are loaded in lists: the body is allocated first and lays each list out in the
 * frame as it comes to need it, and the prologue then fills them.
 *
 * Needs:  lifetimes, and arguments that are mentioned only in the prologue.
 * Keeps:  the APCS, and r10.
 * Gives:  a whole function, and an estimate of its clocks by the instructions' weights; or
 *         VSK_UNSUPPORTED if the pins that `slack` allows leave a list no room.
 */
#ifndef VSK_3DO_ALLOCATE_H
#define VSK_3DO_ALLOCATE_H

#include "backends/3do/lifetime.h"

enum {
    VSK_ARM_NO_PINS = 1000 /* as a slack, which never fails */
};

/* Choices that change only the speed. */
struct vsk_arm_tactics {
    unsigned slack; /* see vsk_arm_choose_pins */
    unsigned near;  /* an invariant not wanted within this many instructions makes way for a list */
};

vsk_status vsk_arm_allocate(struct vsk_arena *arena, const struct vsk_emitter *e,
                            const struct vsk_arm_lifetimes *lifetimes,
                            struct vsk_arm_tactics tactics, struct vsk_arm_program *program,
                            double *cost);

#endif
