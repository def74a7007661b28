/* The 3DO's ARM60 and its system calls: what each thing costs. */
#ifndef VSK_SPEC_3DO_H
#define VSK_SPEC_3DO_H

#include "spec/isa.h"

/* Sequential, non-sequential and internal. */
struct vsk_arm_cycles {
    unsigned s, n, i;
    enum vsk_source source;
};

/* The multiplier stops once the rest of Rs, read as unsigned, is zero. */
struct vsk_arm_multiplier {
    unsigned bits_a_cycle;
    unsigned most_cycles;
    enum vsk_source source;
};

/* (destination, source, matrix, count) in r0 to r3. */
struct vsk_3do_routine {
    const char *name;
    unsigned swi;
    unsigned first; /* clocks for one vector */
    unsigned further;
    enum vsk_source source;
};

struct vsk_3do_amount {
    unsigned value;
    enum vsk_source source;
};

/* 3do.xml says what each is. */
struct vsk_3do_spec {
    unsigned hertz;
    const struct vsk_arm_cycles *lengths;
    const struct vsk_arm_cycles *alu, *register_shift, *skipped, *load, *store, *branch;
    const struct vsk_arm_cycles *further_register, *write_pc;
    const struct vsk_arm_multiplier *multiply;
    const struct vsk_3do_routine *matrix3, *matrix4;
    const struct vsk_3do_amount *dispatch, *semaphore, *stack;
    enum vsk_source source;
};

#endif
