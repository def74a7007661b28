#include "backends/3do/timing.h"

#include <math.h>

#include "backends/3do/call.h"
#include "backends/3do/cel/ccb.h"
#include "backends/3do/print.h"
#include "core/timeline.h"
#include "vskit/cel.h"

enum {
    USUAL_PASSES = 256,
    USUAL_COORDINATE = 128,
};

struct recorder {
    const struct vsk_3do_kernel *kernel;
    struct vsk_timeline *timeline;
    VSK_LIST(struct vsk_timeline_row) rows;
    bool is_recording; /* the pass `shown`; or else looking for it */
    bool shows_all;
    uint64_t pass, shown;
    uint64_t clocks, most;
    vsk_status status;
};

static unsigned vertices_a_pass(const struct vsk_3do_kernel *kernel)
{
    return kernel->options.output == VSK_3DO_QUADS ? VSK_3DO_CORNERS : 1;
}

/* Within `range`; or if that says nothing, within `reach` of 0. */
static float stand_in(uint32_t *seed, struct vsk_range range, double reach)
{
    *seed = *seed * 1664525 + 1013904223;
    if (range.is_loose)
        range = (struct vsk_range){-reach, reach};
    return (float)(range.low + (range.high - range.low) * ldexp(*seed >> 8, -24));
}

/* Random ones would tilt a grid that is meant to lie flat, so that gets the least in range. */
static void invent_uniforms(const struct vsk_3do_kernel *kernel, struct vsk_uniforms *uniforms)
{
    const double reach = kernel->motion == VSK_3DO_STEPS_IF_FLAT ? 0 : 1;
    uint32_t seed = 1;

    vsk_default_uniforms(kernel->entry, uniforms);
    for (unsigned i = 0; i < 4 * kernel->uniforms.floats; i++) {
        struct vsk_range range = vsk_3do_declared_range(kernel, VSK_FLOAT_REGISTER, i / 4, i % 4);

        if (reach == 0)
            range.low = range.high = fmin(fmax(0, range.low), range.high);
        uniforms->c[i / 4][i % 4] = stand_in(&seed, range, reach);
    }
}

static void invent_vertex(const struct vsk_3do_kernel *kernel, uint32_t *seed,
                          struct vsk_vertex *vertex)
{
    for (unsigned i = 0; i < 4 * VSK_ATTRIBUTES; i++) {
        const struct vsk_range range =
            vsk_3do_declared_range(kernel, VSK_INPUT_REGISTER, i / 4, i % 4);

        vertex->reg[i / 4][i % 4] =
            i % 4 == 3 && range.is_loose ? 1 : stand_in(seed, range, USUAL_COORDINATE);
    }
}

/* Fewer vertices than make two passes are repeated. */
static vsk_status prepare(struct vsk_arena *arena, const struct vsk_3do_kernel *kernel,
                          const struct vsk_uniforms *uniforms, const struct vsk_vertex *vertices,
                          size_t count, struct vsk_arm_run *run)
{
    const size_t pass = vertices_a_pass(kernel);
    struct vsk_vertex *made = NULL;
    struct vsk_uniforms invented;
    uint32_t seed = 2;

    if (kernel->options.output == VSK_3DO_GRID) {
        run->count = kernel->options.columns * kernel->options.rows;
    } else {
        run->count = (uint32_t)(!count ? USUAL_PASSES * pass : count < 2 * pass ? 2 * pass : count);
        if (!(made = VSK_NEW(arena, struct vsk_vertex, run->count)))
            return VSK_NO_MEMORY;
    }
    for (size_t i = 0; made && i < run->count; i++) {
        if (vertices && count)
            made[i] = vertices[i % count];
        else
            invent_vertex(kernel, &seed, &made[i]);
    }
    if (!uniforms)
        invent_uniforms(kernel, &invented);
    VSK_TRY(vsk_3do_encode(arena, kernel, uniforms ? uniforms : &invented, made, run));
    return vsk_3do_make_output(arena, kernel, run);
}

static const char *spell(struct vsk_arena *arena, const struct vsk_arm_insn *insn)
{
    struct vsk_text text = {0};

    vsk_arm_print_insn(&text, insn, VSK_3DO_GNU);

    const char *copy = text.failed ? NULL : vsk_arena_string(arena, text.data, text.size);

    vsk_text_release(&text);
    return copy;
}

/* The time spent inside a system call shows as a stall. */
static vsk_status add_row(struct recorder *r, const struct vsk_arm_step *step, unsigned own)
{
    const struct vsk_arm_cycles *lengths = r->kernel->spec->lengths;
    const unsigned n = step->cycles.n * lengths->n;
    const unsigned i = step->cycles.i * lengths->i;
    struct vsk_arena *arena = vsk_timeline_arena(r->timeline);
    struct vsk_stage *stages = VSK_NEW(arena, struct vsk_stage, own + 1);
    const struct vsk_timeline_row row = {
        .text = spell(arena, step->insn),
        .place = vsk_sources_place(&r->kernel->diags->sources, step->insn->loc),
        .issue = (unsigned)r->clocks + 1,
        .write = (unsigned)(r->clocks + own + step->system_clocks),
        .stall = (unsigned)step->system_clocks,
        .cause = step->system_clocks ? "system call" : NULL,
        .waits_for = VSK_NO_ROW,
        .stages = stages,
        .stage_count = own,
    };

    if (!stages || !row.text)
        return VSK_NO_MEMORY;
    for (unsigned clock = 0; clock < own; clock++)
        stages[clock] = (struct vsk_stage){clock < n       ? "Nonsequential"
                                           : clock < n + i ? "Internal"
                                                           : "Sequential",
                                           row.issue + clock + (clock + 1 == own ? row.stall : 0)};
    return VSK_APPEND(arena, r->rows, row);
}

static void observe(void *observer, const struct vsk_arm_step *step)
{
    struct recorder *r = observer;
    const unsigned own = vsk_arm_clocks(r->kernel->spec, step->cycles);
    const bool is_shown = r->is_recording && r->pass == r->shown;

    if (is_shown && step->insn->op != VSK_ARM_LABEL && r->status == VSK_OK) {
        if (r->rows.count < VSK_MAX_ROWS)
            r->status = add_row(r, step, own);
        else
            r->timeline->omitted_rows++;
    }
    r->clocks += own + step->system_clocks;
    if (is_shown)
        r->timeline->clocks = (unsigned)r->clocks;
    if (!step->insn->ends_pass || r->shows_all)
        return;
    if (!r->is_recording && r->pass && r->clocks > r->most) {
        r->most = r->clocks;
        r->shown = r->pass;
    }
    r->pass++;
    r->clocks = 0;
}

static size_t code_size(const struct vsk_arm_program *program)
{
    size_t size = 0;

    VSK_EACH (insn, program->code.insns)
        size += insn->op == VSK_ARM_LABEL ? 0 : 4;
    VSK_EACH (table, program->tables)
        size += 4 * (size_t)table->count;
    return size;
}

static vsk_status add_figures(const struct vsk_3do_kernel *kernel, const struct vsk_arm_run *run,
                              struct vsk_timeline *timeline)
{
    const bool has_cels = kernel->options.output != VSK_3DO_VERTICES;
    const uint32_t passes = run->count / vertices_a_pass(kernel);
    const double each = (double)run->clocks / passes;
    const struct vsk_figure figures[] = {
        {"count", has_cels ? "cels in the call" : "vertices in the call", passes},
        {"call_clocks", "clocks for the whole call", (double)run->clocks},
        {has_cels ? "clocks_per_cel" : "clocks_per_vertex",
         has_cels ? "clocks a cel, the call included" : "clocks a vertex, the call included", each},
        {"code_bytes", "bytes of code and tables", (double)code_size(&kernel->program)},
        {"stack_bytes", "bytes of stack", kernel->program.stack_size},
        !has_cels
            ? (struct vsk_figure){"vertices_per_second", "vertices a second",
                                  kernel->spec->hertz / each}
            : (struct vsk_figure){"frames_per_second",
                                  "frames a second (a model fitted to one published demo of 4x4 "
                                  "cels)",
                                  vsk_cel_frame_estimate(
                                      kernel->context, passes,
                                      kernel->options.micro_cels ? 0 : VSK_CCB_PRE0 - VSK_CCB_HDX,
                                      (double)run->clocks)
                                      .frames_per_second},
    };

    timeline->figure_count = VSK_COUNT(figures);
    timeline->figures =
        vsk_arena_copy(vsk_timeline_arena(timeline), figures, VSK_COUNT(figures), sizeof *figures);
    return timeline->figures ? VSK_OK : VSK_NO_MEMORY;
}

static vsk_status add_assumptions(const struct vsk_3do_kernel *kernel, bool invents_data,
                                  struct vsk_timeline *timeline)
{
    const char **names = VSK_NEW(vsk_timeline_arena(timeline), const char *, 4);

    if (!names)
        return VSK_NO_MEMORY;
    timeline->assumptions = names;
    if (kernel->spec->lengths->source == VSK_SOURCE_ASSUMED)
        names[timeline->assumption_count++] = "length of an N cycle";
    if (kernel->engine.job_count)
        names[timeline->assumption_count++] = "matrix engine never busy";
    if (kernel->engine.job_count && kernel->spec->semaphore->source == VSK_SOURCE_ASSUMED)
        names[timeline->assumption_count++] = "cost of the semaphore";
    if (invents_data)
        names[timeline->assumption_count++] = "stand-in data";
    return VSK_OK;
}

static vsk_status record(const struct vsk_3do_kernel *kernel, struct vsk_arm_run *run,
                         struct vsk_timeline *timeline)
{
    struct recorder r = {kernel, timeline, .shows_all = kernel->engine.job_count};

    run->observe = observe;
    run->observer = &r;
    VSK_TRY(vsk_3do_call(kernel, run));
    VSK_TRY(add_figures(kernel, run, timeline));
    r = (struct recorder){kernel, timeline, .is_recording = true, .shows_all = r.shows_all,
                          .shown = r.shown};
    if (r.shows_all)
        run->count = vertices_a_pass(kernel);
    VSK_TRY(vsk_3do_call(kernel, run));
    timeline->rows = r.rows.items;
    timeline->row_count = r.rows.count;
    return r.status;
}

vsk_status vsk_3do_fill_timeline(const struct vsk_3do_kernel *kernel,
                                 const struct vsk_uniforms *uniforms,
                                 const struct vsk_vertex *vertices, size_t count,
                                 struct vsk_timeline *timeline)
{
    const bool invents_data = !uniforms || !(vertices || kernel->options.output == VSK_3DO_GRID);
    struct vsk_arena arena = {0};
    struct vsk_arm_run run = {0};
    vsk_status status = prepare(&arena, kernel, uniforms, vertices, count, &run);

    if (status == VSK_OK)
        status = record(kernel, &run, timeline);
    vsk_arena_release(&arena);
    return status == VSK_OK ? add_assumptions(kernel, invents_data, timeline) : status;
}
