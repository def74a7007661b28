#include "backends/3do/cel/list.h"

#include "backends/3do/cel/pixels.h"
#include "spec/diagnostics/cels.h"

vsk_status vsk_cels_append(struct vsk_cels *cels, const struct vsk_cel *cel)
{
    const struct vsk_cel_shape shape = vsk_cel_shape(cel);

    cels->texels += (uint64_t)(vsk_cel_width(cels, cel) + 1) * shape.height +
                    (shape.is_packed ? cel->pixels.size : 0);
    if (cels->list.count < VSK_CEL_MAX_COUNT && cels->texels <= VSK_CEL_MAX_TEXELS)
        return VSK_APPEND(&cels->arena, cels->list, *cel);
    vsk_report(cels->diags, VSK_DIAG_CEL_TOO_LARGE, cel->loc,
               "the list is past the limit of %d cels and %d texels", VSK_CEL_MAX_COUNT,
               VSK_CEL_MAX_TEXELS);
    vsk_help(cels->diags, "use larger tiles, or a smaller picture");
    return vsk_diags_status(cels->diags);
}

struct vsk_cel_state vsk_cel_plain_state(void)
{
    return (struct vsk_cel_state){
        {[VSK_CCB_HDX] = 1 << 20, [VSK_CCB_VDY] = 1 << 16, [VSK_CCB_PIXC] = VSK_CCB_PLAIN_PIXC}};
}

void vsk_cel_load(struct vsk_cel_state *state, const struct vsk_cel *cel)
{
    const uint32_t flags = cel->words[VSK_CCB_FLAGS];

    for (enum vsk_ccb_word word = VSK_CCB_XPOS; word <= VSK_CCB_PIXC; word++)
        if (word <= VSK_CCB_YPOS ? flags & VSK_CCB_YOXY : vsk_ccb_has(flags, word))
            state->words[word] = cel->words[word];
    state->loaded |= flags & (VSK_CCB_LOAD_ALL | VSK_CCB_LDPLUT);
}
