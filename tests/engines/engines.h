/* What the tests of the engines share. */
#ifndef VSK_TESTS_ENGINES_H
#define VSK_TESTS_ENGINES_H

#include "tests/support/random.h"

/* The reference, then every other engine and width. A machine that lacks one runs a narrower one
 * again. */
extern const struct vsk_runner_options engines_all[6];

/* Arrays of vec4 for every register, and a draw that points at them. */
struct engines_draw {
    struct vsk_draw draw;
    struct vsk_uniforms uniforms;
    float (*inputs[VSK_ATTRIBUTES])[4];
    float (*outputs[VSK_ATTRIBUTES])[4];
    vsk_status status;
    struct vsk_fault fault;
};

/* The data depends only on the seed. Each array has exactly `count` vertices. */
struct engines_draw *engines_draw_create(const struct vsk_shader *shader, uint64_t seed, bool tame,
                                         size_t count);
void engines_draw_destroy(struct engines_draw *draw);

/* Compiles and runs, and gives the engine that was used. */
enum vsk_engine engines_run(const struct vsk_shader *shader, struct vsk_runner_options options,
                            struct engines_draw *draw);

/* The same fault, and the same bits for each vertex before it. `what` names the case. */
void engines_assert_same(const struct engines_draw *expected, const struct engines_draw *got,
                         const char *what);

#endif
