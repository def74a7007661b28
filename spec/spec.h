/* All the tables together. */
#ifndef VSK_SPEC_SPEC_H
#define VSK_SPEC_SPEC_H

#include "spec/isa.h"

enum vsk_gravity {
    VSK_GRAVITY_ERROR,
    VSK_GRAVITY_HAZARD, /* encodes well, but freezes or misleads the hardware */
    VSK_GRAVITY_WARNING,
    VSK_GRAVITY_NOTE,
};

/* One kind of diagnostic. Its message is made where it is reported, under the compiler's eye. */
struct vsk_diag_kind {
    const char *name;
    enum vsk_gravity gravity;
    const char *summary;
    const char *help;
    const char *explanation;
    const char *command; /* what reads the examples: NULL for `check`, or `bash` */
    const char *wrong;
    const char *right;
    unsigned sources; /* a bit per enum vsk_source; none for a rule of our own */
};

struct vsk_diag_table {
    const struct vsk_diag_kind *kinds;
    size_t kind_count;
};

struct vsk_spec {
    const struct vsk_profile *profiles;
    size_t profile_count;
    const struct vsk_diag_table *diagnostics;
    const struct vsk_timing *timing;    /* spec/timing.h */
    const struct vsk_sh4_spec *sh4;     /* spec/sh4.h */
    const struct vsk_3do_spec *threedo; /* spec/3do.h */
    const struct vsk_cel_costs *cels;   /* spec/cels.h */
};

/* Written by the generator. */
extern const struct vsk_spec vsk_builtin_spec;

extern const char *const vsk_gravity_words[];

const struct vsk_profile *vsk_find_profile(const struct vsk_spec *spec, const char *name);
const struct vsk_diag_kind *vsk_find_diag_kind(const struct vsk_spec *spec, const char *name);

static inline const struct vsk_profile *vsk_pica200(const struct vsk_spec *spec)
{
    return vsk_find_profile(spec, "pica200");
}

#endif
