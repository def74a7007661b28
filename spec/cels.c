#include "spec/cels.h"

#include "spec/layout.h"

/* clang-format off */
const struct vsk_layout vsk_cel_costs_layout = VSK_LAYOUT(vsk_cel_costs,
    VSK_FIELD(REAL, vsk_cel_costs, cel, "cel"),
    VSK_FIELD(NUMBER, vsk_cel_costs, texels, "texels"),
    VSK_FIELD(REAL, vsk_cel_costs, block_word, "block-word"),
    VSK_FIELD(REAL, vsk_cel_costs, palette_word, "palette-word"),
    VSK_FIELD(REAL, vsk_cel_costs, window_row, "window-row"),
    VSK_SOURCE(vsk_cel_costs));
/* clang-format on */
