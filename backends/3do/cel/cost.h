/* What a list takes to draw, and how much of that is waste. */
#ifndef VSK_CEL_COST_H
#define VSK_CEL_COST_H

#include "backends/3do/cel/list.h"

/* Gives the clocks. `*has_large_cels` says that they are only a lower bound. */
double vsk_cel_draw_clocks(const struct vsk_cels *cels, bool *has_large_cels);

/* Reports each kind of finding once, at its first cel. */
vsk_status vsk_check_cels(const struct vsk_cels *cels);

#endif
