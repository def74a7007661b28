/* What the 3DO's cel engine takes to draw, in processor clocks. */
#ifndef VSK_SPEC_CELS_H
#define VSK_SPEC_CELS_H

#include "spec/isa.h"

struct vsk_cel_costs {
    double cel;          /* with the shortest block, and a share of the frame's fixed cost */
    unsigned texels;     /* of the cels that `cel` was fitted to */
    double block_word;   /* each word that LDSIZE, LDPRS and LDPPMP add */
    double palette_word; /* each word that LDPLUT fetches */
    double window_row;   /* each row of a cel that is a window on a wider picture */
    enum vsk_source source;
};

#endif
