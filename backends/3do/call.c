#include "backends/3do/call.h"

#include "core/numeric.h"
#include "spec/diagnostics/3do.h"

uint64_t vsk_3do_output_size(const struct vsk_3do_kernel *kernel, uint32_t count)
{
    const struct vsk_3do_options *options = &kernel->options;

    if (options->output == VSK_3DO_QUADS)
        count /= VSK_3DO_CORNERS;
    if (options->output == VSK_3DO_GRID && count > options->columns * options->rows)
        count = options->columns * options->rows;
    return count ? (uint64_t)count * kernel->layout.out.stride + kernel->layout.first_extra : 0;
}

static vsk_status make_buffer(struct vsk_arena *arena, uint64_t size, struct vsk_arm_buffer *buffer)
{
    if (size > VSK_ARM_LARGEST_BUFFER)
        return VSK_BAD_ARGUMENT;
    *buffer = (struct vsk_arm_buffer){VSK_NEW(arena, uint8_t, size + 1), size};
    return buffer->bytes ? VSK_OK : VSK_NO_MEMORY;
}

vsk_status vsk_3do_make_output(struct vsk_arena *arena, const struct vsk_3do_kernel *kernel,
                               struct vsk_arm_run *run)
{
    return make_buffer(arena, vsk_3do_output_size(kernel, run->count), &run->out);
}

/* To the nearest that the format holds. */
static void encode_field(const struct vsk_3do_field *field, const float *values, uint8_t *record)
{
    for (size_t lane = 0; lane < field->components; lane++) {
        const double value = isnan(values[lane]) ? 0 : values[lane];
        const double held = fmin(fmax(value, vsk_3do_field_low(field)), vsk_3do_field_high(field));

        vsk_write_big_endian(record + field->offset + field->size * lane,
                             (uint32_t)llround(ldexp(held, (int)field->fraction_bits)),
                             field->size);
    }
}

static void encode_uniforms(const struct vsk_uniform_layout *layout,
                            const struct vsk_uniforms *uniforms, uint8_t *bytes)
{
    for (unsigned reg = 0; reg < layout->floats; reg++) {
        const struct vsk_3do_field field = vsk_3do_fixed_field(4, 16 * reg);

        encode_field(&field, uniforms->c[reg], bytes);
    }
    memcpy(bytes + layout->integers_at, uniforms->i, layout->integers * sizeof *uniforms->i);
    vsk_write_big_endian(bytes + layout->booleans_at, uniforms->b, 4);
}

static bool is_reported(const struct vsk_3do_kernel *kernel, vsk_value value, double given)
{
    const struct vsk_ssa_node *node = vsk_ssa_at(kernel->ssa, value);
    const struct vsk_range range = kernel->ranges[value];
    const enum vsk_file file = node->op == VSK_SSA_INPUT ? VSK_FILE_INPUT : VSK_FILE_FLOAT;

    if (given >= range.low - VSK_FIXED_LSB && given <= range.high + VSK_FIXED_LSB)
        return false;
    vsk_report(kernel->diags, VSK_DIAG_OUTSIDE_RANGE, node->loc,
               "`%s.%c` is %g, and the kernel takes it to be from %g to %g",
               vsk_reg_name(kernel->ssa->profile, file, node->reg).text, "xyzw"[node->lane], given,
               range.low, range.high);
    return true;
}

static void check_data(const struct vsk_3do_kernel *kernel, const struct vsk_uniforms *uniforms,
                       const struct vsk_vertex *vertices, size_t count)
{
    for (vsk_value value = 1; value < kernel->ssa->nodes.count; value++) {
        const struct vsk_ssa_node *node = vsk_ssa_at(kernel->ssa, value);

        if (!kernel->needed[value])
            continue;
        if (node->op == VSK_SSA_UNIFORM &&
            is_reported(kernel, value, uniforms->c[node->reg][node->lane]))
            return;
        for (size_t i = 0; node->op == VSK_SSA_INPUT && i < count; i++)
            if (is_reported(kernel, value, vertices[i].reg[node->reg][node->lane]))
                return;
    }
}

vsk_status vsk_3do_encode(struct vsk_arena *arena, const struct vsk_3do_kernel *kernel,
                          const struct vsk_uniforms *uniforms, const struct vsk_vertex *vertices,
                          struct vsk_arm_run *run)
{
    const struct vsk_3do_record *in = &kernel->layout.in;
    const size_t count = vertices && kernel->options.output != VSK_3DO_GRID ? run->count : 0;

    VSK_TRY(make_buffer(arena, kernel->uniforms.size, &run->uniforms));
    if (vertices)
        VSK_TRY(make_buffer(arena, (uint64_t)count * in->stride, &run->in));
    encode_uniforms(&kernel->uniforms, uniforms, run->uniforms.bytes);
    for (size_t i = 0; i < count; i++)
        for (unsigned reg = 0; reg < VSK_ATTRIBUTES; reg++)
            encode_field(&in->fields[reg], vertices[i].reg[reg], run->in.bytes + i * in->stride);
    check_data(kernel, uniforms, vertices, count);
    return vsk_diags_status(kernel->diags);
}

static float decode_component(const struct vsk_3do_field *field, size_t lane, const uint8_t *record)
{
    if (lane >= field->components)
        return lane == 3 ? 1 : 0;

    const int bits = 8 * (int)field->size;
    const uint32_t word =
        vsk_read_big_endian(record + field->offset + field->size * lane, field->size);
    const double sign = field->is_signed && word >> (bits - 1) ? ldexp(1, bits) : 0;

    return (float)ldexp(word - sign, -(int)field->fraction_bits);
}

void vsk_3do_decode(const struct vsk_3do_kernel *kernel, const struct vsk_arm_run *run,
                    struct vsk_vertex *vertices)
{
    const struct vsk_3do_record *out = &kernel->layout.out;

    for (size_t i = 0; i < run->count; i++)
        for (unsigned reg = 0; reg < VSK_ATTRIBUTES; reg++)
            for (unsigned lane = 0; lane < 4; lane++)
                vertices[i].reg[reg][lane] =
                    decode_component(&out->fields[reg], lane, run->out.bytes + i * out->stride);
}

vsk_status vsk_3do_call(const struct vsk_3do_kernel *kernel, struct vsk_arm_run *run)
{
    const vsk_status status = vsk_arm_execute(&kernel->program, kernel->spec, run);

    if (status != VSK_FAULT)
        return status;
    return vsk_report(kernel->diags, VSK_DIAG_ARM_ENDLESS, run->last->loc,
                      "the kernel ran %u instructions without finishing a vertex",
                      VSK_ARM_PATIENCE);
}
