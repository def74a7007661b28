#include "spec/spec.h"

#include <string.h>

#include "spec/layout.h"
#include "spec/verify.h"

const char *const vsk_gravity_words[] = {"error", "hazard", "warning", "note", NULL};

/* clang-format off */
static const struct vsk_layout diag_kind = VSK_LAYOUT(vsk_diag_kind,
    VSK_FIELD(TEXT, vsk_diag_kind, name, "name"),
    VSK_WORD(vsk_diag_kind, gravity, "severity", vsk_gravity_words),
    VSK_FIELD(PROSE, vsk_diag_kind, summary, "summary"),
    VSK_FIELD(PROSE, vsk_diag_kind, help, "help"),
    VSK_FIELD(PROSE, vsk_diag_kind, explanation, "explanation"),
    VSK_FIELD(TEXT, vsk_diag_kind, command, "command"),
    VSK_FIELD(PROSE, vsk_diag_kind, wrong, "wrong"),
    VSK_FIELD(PROSE, vsk_diag_kind, right, "right"),
    VSK_WORDS(vsk_diag_kind, sources, "source", vsk_source_words));

static const struct vsk_layout diag_table = VSK_LAYOUT(vsk_diag_table,
    VSK_ROWS(vsk_diag_table, kinds, kind_count, "diagnostic", diag_kind));

const struct vsk_layout vsk_spec_layout = VSK_CHECKED_LAYOUT(vsk_spec, vsk_verify_spec,
    VSK_ROWS(vsk_spec, profiles, profile_count, "profile", vsk_profile_layout),
    VSK_ROW(vsk_spec, diagnostics, "diagnostics", diag_table),
    VSK_ROW(vsk_spec, timing, "timing", vsk_timing_layout),
    VSK_ROW(vsk_spec, sh4, "sh4", vsk_sh4_spec_layout),
    VSK_ROW(vsk_spec, threedo, "threedo", vsk_3do_spec_layout),
    VSK_ROW(vsk_spec, cels, "cels", vsk_cel_costs_layout));
/* clang-format on */

const struct vsk_profile *vsk_find_profile(const struct vsk_spec *spec, const char *name)
{
    for (size_t i = 0; i < spec->profile_count; i++)
        if (vsk_same_word(spec->profiles[i].name, name))
            return &spec->profiles[i];
    return NULL;
}

const struct vsk_diag_kind *vsk_find_diag_kind(const struct vsk_spec *spec, const char *name)
{
    for (size_t i = 0; i < spec->diagnostics->kind_count; i++)
        if (strcmp(spec->diagnostics->kinds[i].name, name) == 0)
            return &spec->diagnostics->kinds[i];
    return NULL;
}
