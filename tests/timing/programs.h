/* Random programs that give the optimiser work: copies, repeats and chains of dependence. */
#ifndef VSK_TESTS_TIMING_PROGRAMS_H
#define VSK_TESTS_TIMING_PROGRAMS_H

#include "tests/support/random.h"

enum redundant_kind {
    REDUNDANT_VERTEX,
    REDUNDANT_GEOMETRY, /* it emits, and reads what its last run left */
    REDUNDANT_FRAGMENT,
};

struct vsk_shader *redundant_shader(struct vsk_context *context, struct random *random,
                                    enum redundant_kind kind, unsigned features, unsigned size);

/* `count` times VSK_TEST_SCALE. */
unsigned scaled_count(unsigned count);

#endif
