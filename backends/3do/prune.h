/* Joins the two sections, without the instructions whose results nothing needs.
 *
 * Needs:  the emitter's virtual registers.
 * Keeps:  stores, branches, labels and system calls, and the order of what stays.
 * Gives:  the prologue and then the body, which starts at `*body`.
 */
#ifndef VSK_3DO_PRUNE_H
#define VSK_3DO_PRUNE_H

#include "backends/3do/emit.h"

vsk_status vsk_arm_prune(const struct vsk_emitter *e, struct vsk_arm_code *code, uint32_t *body);

#endif
