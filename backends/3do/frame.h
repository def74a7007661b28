/* The stack frame: spilled values and lists of invariants from sp up, then the scratch, then the
 * saved registers.
 */
#ifndef VSK_3DO_FRAME_H
#define VSK_3DO_FRAME_H

#include "backends/3do/lifetime.h"

/* Words count from 1, so that 0 is none. */
struct vsk_arm_word {
    vsk_arm_reg owner;
    bool is_lasting; /* never passed on to another owner */
    uint32_t twin;   /* the next word that holds the same invariant */
};

struct vsk_arm_frame {
    struct vsk_arena *arena;
    const struct vsk_arm_lifetimes *lifetimes;
    VSK_LIST(struct vsk_arm_word) words;
    VSK_LIST(uint32_t) passing; /* the words that are not lasting */
    uint32_t *home;             /* by virtual register: its first word */
};

static inline int32_t vsk_arm_word_offset(uint32_t word)
{
    return 4 * (int32_t)(word - 1);
}

/* Gives `reg` a home if it has none: one whose owner died before `position`, where that is safe. */
vsk_status vsk_arm_frame_house(struct vsk_arm_frame *frame, vsk_arm_reg reg, uint32_t position);

/* Consecutive words for these invariants. `*first` is 0 past the reach of one `add` from sp. */
vsk_status vsk_arm_frame_list(struct vsk_arm_frame *frame, const vsk_arm_reg *regs, unsigned count,
                              uint32_t *first);

/* Puts the entry and the return around allocated code, and fills in the frame's size. */
vsk_status vsk_arm_frame_enclose(const struct vsk_arm_frame *frame, unsigned scratch_size,
                                 const struct vsk_arm_code *prologue,
                                 const struct vsk_arm_code *body, struct vsk_arm_program *program);

#endif
