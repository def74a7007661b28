#include "backends/3do/cels.h"

#include "backends/3do/cel/ccb.h"
#include "backends/3do/functions.h"
#include "core/numeric.h"

enum {
    POSITION = 4 * VSK_CCB_XPOS,
    FACING_BITS = 3, /* below the point: a diagonal of 4096 pixels still fits when squared */
};

static struct vsk_arm_value times(struct vsk_emitter *e, struct vsk_arm_value value, double by)
{
    /* Rounded up, so that a cel never falls short of its last pixel. */
    return vsk_emit_product(e, (struct vsk_factor){value, vsk_unknown_range()},
                            vsk_constant_factor(by, true));
}

struct vsk_3do_point vsk_select_point(struct vsk_selector *s, unsigned corner)
{
    const struct vsk_3do_options *options = &s->kernel->options;
    const vsk_value *position = s->kernel->results[s->kernel->layout.position];
    const double halves[2] = {options->viewport_width / 2.0, options->viewport_height / -2.0};
    struct vsk_3do_point point = {.w = vsk_arm_constant(1)};
    struct vsk_emitter *e = s->e;
    struct vsk_factor parts[3];

    vsk_select_vertex(s, corner);
    for (unsigned i = 0; i < 3; i++) {
        const vsk_value value = position[i < 2 ? i : 3];

        parts[i] = (struct vsk_factor){vsk_select_value(s, value), s->kernel->ranges[value]};
    }

    /* A shader for flat drawing may never write w. */
    const bool divides = parts[2].range.low != parts[2].range.high ||
                         (parts[2].range.low != 0 && parts[2].range.low != 1);

    if (divides) {
        vsk_emit_divide(e, parts[2], parts, 2);
        point.w = parts[2].value;
    }
    for (unsigned i = 0; i < 2; i++) {
        point.at[i] = parts[i].value;
        if (options->viewport_width)
            point.at[i] = vsk_emit_offset(e, times(e, point.at[i], halves[i]),
                                          vsk_fixed_encode(fabs(halves[i])));
    }
    return point;
}

void vsk_cels_open(struct vsk_selector *s, struct vsk_stream *blocks)
{
    const struct vsk_3do_layout *layout = &s->kernel->layout;

    vsk_stream_open(s->e, blocks, vsk_emit_offset(s->e, s->out, (int32_t)layout->first_extra),
                    layout->out.stride, 1, POSITION);
}

void vsk_cels_write_quad(struct vsk_selector *s, struct vsk_stream *blocks,
                         const struct vsk_3do_point *corners)
{
    const double width = s->kernel->options.cel_width;
    const double height = s->kernel->options.cel_height;
    struct vsk_emitter *e = s->e;
    struct vsk_arm_value words[VSK_CCB_WORDS];

    for (unsigned i = 0; i < 2; i++) {
        const struct vsk_arm_value origin = corners[0].at[i];
        const struct vsk_arm_value top = vsk_emit_op(e, VSK_ARM_SUB, corners[1].at[i], origin);
        const struct vsk_arm_value bottom =
            vsk_emit_op(e, VSK_ARM_SUB, corners[2].at[i], corners[3].at[i]);
        const struct vsk_arm_value left = vsk_emit_op(e, VSK_ARM_SUB, corners[3].at[i], origin);

        words[VSK_CCB_XPOS + i] = origin;
        words[VSK_CCB_VDX + i] = vsk_arm_in(vsk_emit_register(e, times(e, left, 1 / height)));
        words[VSK_CCB_HDDX + i] = vsk_arm_in(vsk_emit_register(
            e, times(e, vsk_emit_op(e, VSK_ARM_SUB, bottom, top), 16 / (width * height))));
        words[VSK_CCB_HDX + i] = vsk_arm_in(vsk_emit_register(e, times(e, top, 16 / width)));
    }
    vsk_stream_write_words(e, blocks, POSITION, words + VSK_CCB_XPOS, VSK_CCB_PIXC - VSK_CCB_XPOS);
}

/* a * b + sum, with the signs of both turned if that spares the multiplier a negative b. */
static struct vsk_arm_value signed_product(struct vsk_emitter *e, struct vsk_arm_value a,
                                           struct vsk_arm_value b, struct vsk_arm_value sum)
{
    const vsk_arm_reg rm = vsk_emit_copy(e, vsk_emit_scale(e, a, FACING_BITS - 16));
    const vsk_arm_reg rs = vsk_emit_fresh(e);

    vsk_emit_with(e, (struct vsk_arm_insn){VSK_ARM_MOV, .rd = rs, .sets_flags = true},
                  vsk_emit_scale(e, b, FACING_BITS - 16));
    vsk_emit_update(e, VSK_ARM_MI, VSK_ARM_RSB, rs, vsk_arm_constant(0));
    vsk_emit_update(e, VSK_ARM_MI, VSK_ARM_RSB, rm, vsk_arm_constant(0));
    return vsk_emit_multiply(e, vsk_arm_in(rm), vsk_arm_in(rs), sum);
}

/* The cross product of the diagonals: negative if the corners wind the way that is culled. */
static struct vsk_arm_value facing(struct vsk_selector *s, const struct vsk_3do_point *corners)
{
    const unsigned x = s->kernel->options.cull == VSK_3DO_CULL_FRONT;
    struct vsk_arm_value sum = {0};

    for (unsigned i = 0; i < 2; i++) {
        const unsigned axis = x ^ i;
        const struct vsk_arm_value first =
            vsk_emit_op(s->e, VSK_ARM_SUB, corners[2].at[axis], corners[0].at[axis]);
        const struct vsk_arm_value second = vsk_emit_op(s->e, i ? VSK_ARM_RSB : VSK_ARM_SUB,
                                                        corners[3].at[!axis], corners[1].at[!axis]);

        sum = signed_product(s->e, first, second, sum);
    }
    return sum;
}

/* Copies the sign of `hidden` to the SKIP flag, which is the sign of the flags word. That seldom
 * changes from one frame to the next, so it is stored only then. */
static void write_skip(struct vsk_emitter *e, const struct vsk_stream *blocks,
                       struct vsk_arm_value hidden)
{
    struct vsk_arm_insn transfer = {VSK_ARM_LDR, .rd = vsk_emit_fresh(e), .rn = blocks->pointer,
                                    .value = 4 * VSK_CCB_FLAGS - blocks->position};
    const struct vsk_arm_insn differs = {VSK_ARM_EOR, .rd = vsk_emit_fresh(e), .rn = transfer.rd,
                                         .sets_flags = true};

    vsk_emit(e, transfer);
    vsk_emit_with(e, differs, hidden);
    vsk_emit_update(e, VSK_ARM_MI, VSK_ARM_EOR, transfer.rd,
                    vsk_arm_constant((int32_t)VSK_CCB_SKIP));
    transfer.op = VSK_ARM_STR;
    transfer.condition = VSK_ARM_MI;
    vsk_emit(e, transfer);
}

void vsk_cels_select(struct vsk_selector *s, struct vsk_stream *blocks)
{
    const struct vsk_3do_options *options = &s->kernel->options;
    const bool is_quad = options->output == VSK_3DO_QUADS;
    struct vsk_3do_point corners[VSK_3DO_CORNERS];
    struct vsk_arm_value hidden = {0};
    struct vsk_emitter *e = s->e;

    for (unsigned i = 0; i < (is_quad ? VSK_3DO_CORNERS : 1); i++) {
        corners[i] = vsk_select_point(s, i);
        hidden = vsk_emit_op(e, VSK_ARM_ORR, hidden, vsk_emit_offset(e, corners[i].w, -1));
    }
    if (is_quad && options->cull != VSK_3DO_CULL_NONE)
        hidden = vsk_emit_op(e, VSK_ARM_ORR, hidden, facing(s, corners));
    /* The first micro cel loads what the others share, so it must never be skipped. */
    if ((hidden.reg || hidden.constant < 0) && !options->micro_cels)
        write_skip(e, blocks, hidden);
    if (is_quad)
        vsk_cels_write_quad(s, blocks, corners);
    else
        vsk_stream_write_words(e, blocks, POSITION, corners[0].at, 2);
}

static void transfer(struct vsk_selector *s, enum vsk_arm_op op, vsk_arm_reg reg, unsigned offset)
{
    vsk_emit(s->e,
             (struct vsk_arm_insn){op, .rd = reg, .rn = s->out.reg, .value = (int32_t)offset});
}

struct vsk_3do_borrowed vsk_cels_borrow(struct vsk_selector *s)
{
    struct vsk_3do_borrowed borrowed = {0};

    for (unsigned i = 0; i < 2 && s->kernel->options.micro_cels; i++) {
        borrowed.words[i] = vsk_emit_fresh(s->e);
        transfer(s, VSK_ARM_LDR, borrowed.words[i],
                 s->kernel->layout.first_extra + POSITION + 4 * i);
    }
    return borrowed;
}

void vsk_cels_restore(struct vsk_selector *s, struct vsk_3do_borrowed borrowed)
{
    for (unsigned i = 0; i < 2 && s->kernel->options.micro_cels; i++) {
        const unsigned offset = s->kernel->layout.first_extra + POSITION + 4 * i;
        const vsk_arm_reg word = vsk_emit_fresh(s->e);

        transfer(s, VSK_ARM_LDR, word, offset);
        transfer(s, VSK_ARM_STR, word, POSITION + 4 * i);
        transfer(s, VSK_ARM_STR, borrowed.words[i], offset);
    }
}
