#include "backends/3do/cel/cost.h"

#include "backends/3do/cel/pixels.h"
#include "spec/cels.h"
#include "spec/diagnostics/cels.h"

/* The cels that have one fault. */
struct finding {
    size_t count;
    double clocks;
    struct vsk_loc first;
};

struct survey {
    const struct vsk_cel_costs *costs;
    struct vsk_cel_state state;
    double clocks;
    bool has_large_cels;
    struct finding windows;
    struct finding palette_loads;
    struct finding repeated_loads;
    struct finding bad_pointers;
    struct finding unset_state;
};

static void note(struct finding *finding, const struct vsk_cel *cel, double clocks)
{
    if (!finding->count++)
        finding->first = cel->loc;
    finding->clocks += clocks;
}

static unsigned words_added(uint32_t flags)
{
    return (vsk_ccb_offset(flags, VSK_CCB_PRE0) - vsk_ccb_offset(0, VSK_CCB_PRE0)) / 4;
}

/* The load flags whose words the engine holds already. */
static uint32_t needless_loads(const struct vsk_cel_state *state, const struct vsk_cel *cel)
{
    static const uint32_t groups[] = {VSK_CCB_LDSIZE, VSK_CCB_LDPRS, VSK_CCB_LDPPMP};
    uint32_t needless = cel->words[VSK_CCB_FLAGS] & state->loaded & VSK_CCB_LOAD_ALL;

    for (size_t i = 0; i < VSK_COUNT(groups); i++)
        for (enum vsk_ccb_word word = VSK_CCB_HDX; word <= VSK_CCB_PIXC; word++)
            if (vsk_ccb_has(groups[i], word) && cel->words[word] != state->words[word])
                needless &= ~groups[i];

    /* With perspective, the last cel may have left other size words than it loaded. */
    if (state->words[VSK_CCB_HDDX] || state->words[VSK_CCB_HDDY])
        needless &= ~VSK_CCB_LDSIZE;
    return needless;
}

static void survey_cel(struct survey *survey, const struct vsk_cel *cel)
{
    const struct vsk_cel_costs *costs = survey->costs;
    const struct vsk_cel_shape shape = vsk_cel_shape(cel);
    const uint32_t needless = needless_loads(&survey->state, cel);
    const uint32_t needed = VSK_CCB_LOAD_ALL | (shape.is_coded ? VSK_CCB_LDPLUT : 0);

    survey->clocks += costs->cel + costs->block_word * words_added(cel->words[VSK_CCB_FLAGS]);
    survey->has_large_cels |= shape.width * shape.height > costs->texels;
    if (!shape.is_packed && shape.height > 1 && shape.stride > vsk_cel_tight_stride(&shape))
        note(&survey->windows, cel, costs->window_row * shape.height);
    if (needless)
        note(&survey->repeated_loads, cel, costs->block_word * words_added(needless));
    if (vsk_cel_is(cel, VSK_CCB_LDPLUT)) {
        const double clocks = costs->palette_word * vsk_cel_palette_words(&shape);

        survey->clocks += clocks;
        if (!shape.is_coded)
            note(&survey->palette_loads, cel, clocks);
    }
    vsk_cel_load(&survey->state, cel);
    if (needed & ~survey->state.loaded)
        note(&survey->unset_state, cel, 0);
}

static struct survey survey_cels(const struct vsk_cels *cels)
{
    struct survey survey = {cels->diags->spec->cels, vsk_cel_plain_state()};

    VSK_EACH (cel, cels->list) {
        /* A skipped cel may still fetch its palette. */
        if (vsk_cel_is(cel, VSK_CCB_LDPLUT) && !cel->palette.size)
            note(&survey.bad_pointers, cel, 0);
        if (!vsk_cel_is(cel, VSK_CCB_SKIP))
            survey_cel(&survey, cel);
    }
    survey.clocks += survey.windows.clocks;
    return survey;
}

double vsk_cel_draw_clocks(const struct vsk_cels *cels, bool *has_large_cels)
{
    const struct survey survey = survey_cels(cels);

    *has_large_cels = survey.has_large_cels;
    return survey.clocks;
}

static void report(const struct vsk_cels *cels, const char *kind, const struct finding *finding,
                   const char *fault)
{
    const char *noun = finding->count == 1 ? "cel" : "cels";

    if (finding->clocks > 0)
        vsk_report(cels->diags, kind, finding->first,
                   "%s in %zu %s: about %.1f clocks a cel, %.0f a frame", fault, finding->count,
                   noun, finding->clocks / (double)finding->count, finding->clocks);
    else if (finding->count)
        vsk_report(cels->diags, kind, finding->first, "%s in %zu %s", fault, finding->count, noun);
}

vsk_status vsk_check_cels(const struct vsk_cels *cels)
{
    const struct survey survey = survey_cels(cels);

    report(cels, VSK_DIAG_CEL_PALETTE_POINTER, &survey.bad_pointers,
           "LDPLUT with no palette behind PLUTPtr, which can freeze the console,");
    report(cels, VSK_DIAG_CEL_UNSET_STATE, &survey.unset_state,
           "size, perspective, PIXC or palette used before it is loaded");
    report(cels, VSK_DIAG_CEL_WINDOW, &survey.windows, "a WOFFSET window");
    report(cels, VSK_DIAG_CEL_REPEATED_LOAD, &survey.repeated_loads,
           "LDSIZE, LDPRS or LDPPMP for unchanged words");
    report(cels, VSK_DIAG_CEL_PALETTE_LOAD, &survey.palette_loads, "LDPLUT with uncoded pixels");
    return vsk_diags_status(cels->diags);
}
