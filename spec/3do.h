/* The 3DO's ARM60 and cel engine: what each thing costs. */
#ifndef VSK_SPEC_3DO_H
#define VSK_SPEC_3DO_H

#include "spec/isa.h"

struct vsk_3do_spec {
    unsigned hertz;
    enum vsk_source source;
};

#endif
