/* When each virtual register lives, and which of them keep one real register for all that time.
 *
 * Needs:  pruned code, in which loops nest and every register is set before the loops that
 *         carry it.
 * Gives:  lifetimes in positions of the code, next uses within blocks, and pins.
 */
#ifndef VSK_3DO_LIFETIME_H
#define VSK_3DO_LIFETIME_H

#include "backends/3do/emit.h"

#define VSK_ARM_NEVER UINT32_MAX

/* Sets of real registers have a bit each. */
#define VSK_ARM_BIT(reg) (UINT32_C(1) << (reg))
#define VSK_ARM_GENERAL                                                                            \
    ((VSK_ARM_BIT(VSK_ARM_PC) - VSK_ARM_BIT(VSK_ARM_R0)) &                                         \
     ~(VSK_ARM_BIT(VSK_ARM_SL) | VSK_ARM_BIT(VSK_ARM_SP)))
#define VSK_ARM_CALLEE_SAVED (VSK_ARM_GENERAL & (VSK_ARM_BIT(VSK_ARM_IP) - VSK_ARM_BIT(VSK_ARM_R4)))

struct vsk_arm_lifetime {
    bool is_used;
    bool is_global;   /* it lives across a label, or the end of the prologue */
    bool is_listed;   /* an `ldm` sets it, and so must be free to choose its register */
    uint32_t first;   /* position */
    uint32_t last;    /* at least the end of each loop that it is carried round */
    uint32_t settled; /* its last write */
    float weight;     /* of all its uses */
    float heaviest;   /* of one */
    vsk_arm_reg hint; /* where an `stm` would like to find it */
};

struct vsk_arm_lifetimes {
    struct vsk_arm_code code;
    uint32_t body;
    const struct vsk_arm_virtual *virtuals;
    size_t count;                    /* of those */
    struct vsk_arm_lifetime *of;     /* by register */
    uint32_t (*next)[VSK_ARM_SLOTS]; /* for each operand, its next mention before a label */
    uint32_t *pressure;              /* at each position, the live registers that are not global */
};

vsk_status vsk_arm_find_lifetimes(const struct vsk_emitter *e, struct vsk_arm_lifetimes *lifetimes);

/* Fills `pins`, by virtual register, from the real registers in `usable`. Where a candidate is used
 * most, `slack` registers beyond the pressure stay free for loading invariants in lists. */
vsk_status vsk_arm_choose_pins(struct vsk_arena *arena, const struct vsk_arm_lifetimes *lifetimes,
                               uint32_t usable, unsigned slack, vsk_arm_reg *pins);

#endif
