/* The Dreamcast's SH4: what each thing costs. */
#ifndef VSK_SPEC_SH4_H
#define VSK_SPEC_SH4_H

#include "spec/isa.h"

struct vsk_sh4_spec {
    unsigned hertz;
    enum vsk_source source;
};

#endif
