#include "spec/sh4.h"

#include "spec/layout.h"

/* clang-format off */
const struct vsk_layout vsk_sh4_spec_layout = VSK_LAYOUT(vsk_sh4_spec,
    VSK_FIELD(NUMBER, vsk_sh4_spec, hertz, "hertz"),
    VSK_SOURCE(vsk_sh4_spec));
/* clang-format on */
