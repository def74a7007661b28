/* Affine analysis: whether the tiles of a grid lie at equal steps, so that additions can place
 * them.
 *
 * Needs:  the slice for the position.
 * Gives:  the kernel's `motion`; an error if the position needs more than one input, and a warning
 *         if micro cels will share a size that does not fit them all.
 */
#ifndef VSK_3DO_AFFINE_H
#define VSK_3DO_AFFINE_H

#include "vskit/3do.h"

enum vsk_3do_motion {
    VSK_3DO_STEPS,
    VSK_3DO_STEPS_IF_FLAT, /* x, y and w are affine, and w may turn out the same for all tiles */
    VSK_3DO_FREE,
};

vsk_status vsk_3do_find_motion(struct vsk_3do_kernel *kernel);

#endif
