#include "spec/3do.h"

#include "spec/layout.h"

/* clang-format off */
const struct vsk_layout vsk_3do_spec_layout = VSK_LAYOUT(vsk_3do_spec,
    VSK_FIELD(NUMBER, vsk_3do_spec, hertz, "hertz"),
    VSK_SOURCE(vsk_3do_spec));
/* clang-format on */
