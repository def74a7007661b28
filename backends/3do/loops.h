/* The loops of a whole kernel, around the code for one vertex.
 *
 * Needs:  a selector that has just started.
 * Gives:  the emitter's body, which does nothing for a count of 0.
 */
#ifndef VSK_3DO_LOOPS_H
#define VSK_3DO_LOOPS_H

#include "backends/3do/select.h"

/* loops.c: over the input vertices, in batches if there are jobs for the matrix engine. */
vsk_status vsk_select_loops(struct vsk_selector *s);

/* grid.c: over the tiles of a grid. */
vsk_status vsk_select_grid(struct vsk_selector *s);

#endif
