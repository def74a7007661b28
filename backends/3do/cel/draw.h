/* The projector: walks a list and maps each texel forward onto a picture.
 *
 * Assumed, since nobody has published them: a texel covers the pixels whose top left corners lie
 * in its quad, a skipped cel loads nothing, and inherited size words are as they were loaded.
 */
#ifndef VSK_CEL_DRAW_H
#define VSK_CEL_DRAW_H

#include "backends/3do/cel/list.h"

vsk_status vsk_draw_cels(const struct vsk_cels *cels, const struct vsk_image *image);
void vsk_measure_cels(const struct vsk_cels *cels, unsigned *width, unsigned *height);

#endif
