#include "backends/3do/layout.h"

#include <math.h>
#include <string.h>

#include "backends/3do/cel/ccb.h"
#include "spec/diagnostics/3do.h"

enum {
    LARGEST_COORDINATE = 32767
};

static const struct vsk_loc nowhere;

struct vsk_3do_field vsk_3do_fixed_field(unsigned components, unsigned offset)
{
    return (struct vsk_3do_field){components, 4, true, 16, offset};
}

double vsk_3do_field_low(const struct vsk_3do_field *field)
{
    return field->is_signed ? -ldexp(1, (int)(8 * field->size - 1) - (int)field->fraction_bits) : 0;
}

double vsk_3do_field_high(const struct vsk_3do_field *field)
{
    return ldexp(ldexp(1, (int)(8 * field->size - field->is_signed)) - 1,
                 -(int)field->fraction_bits);
}

static struct vsk_3do_field field_for(const struct vsk_3do_attribute *attribute)
{
    const enum vsk_3do_format format = attribute->format;
    const unsigned components = attribute->components ? attribute->components : 4;

    if (format == VSK_3DO_FIXED)
        return vsk_3do_fixed_field(components, 0);
    return (struct vsk_3do_field){components, format <= VSK_3DO_U16 ? 2 : 1,
                                  format == VSK_3DO_S16 || format == VSK_3DO_S8,
                                  attribute->fraction_bits};
}

static vsk_status set_stride(struct vsk_diags *diags, const char *what, unsigned wanted,
                             unsigned least, unsigned alignment, unsigned *stride)
{
    *stride = wanted ? wanted : (least + alignment - 1) / alignment * alignment;
    if (*stride < least || *stride > VSK_3DO_MAX_STRIDE)
        return vsk_report(diags, VSK_DIAG_ARM_LAYOUT, nowhere,
                          "the stride of %s must be from %u to %u bytes, not %u", what, least,
                          VSK_3DO_MAX_STRIDE, *stride);
    if (*stride % alignment)
        return vsk_report(diags, VSK_DIAG_ARM_LAYOUT, nowhere,
                          "the stride of %s must be a multiple of %u bytes, not %u", what,
                          alignment, *stride);
    return VSK_OK;
}

static unsigned end_of(const struct vsk_3do_field *field)
{
    return field->offset + field->size * field->components;
}

static vsk_status check_place(struct vsk_diags *diags, const char *what,
                              const struct vsk_3do_record *record, unsigned reg)
{
    const struct vsk_3do_field *field = &record->fields[reg];

    if (field->offset % field->size)
        return vsk_report(diags, VSK_DIAG_ARM_LAYOUT, nowhere,
                          "in %s, the offset %u is not a multiple of %u", what, field->offset,
                          field->size);
    for (const struct vsk_3do_field *other = record->fields; other < field; other++)
        if (other->offset < end_of(field) && field->offset < end_of(other))
            return vsk_report(diags, VSK_DIAG_ARM_LAYOUT, nowhere,
                              "in %s, the attributes at offsets %u and %u overlap", what,
                              other->offset, field->offset);
    return VSK_OK;
}

static vsk_status lay_out_record(struct vsk_diags *diags, const char *what, uint32_t registers,
                                 const struct vsk_3do_attribute *attributes, unsigned stride,
                                 struct vsk_3do_record *record)
{
    unsigned alignment = 1;
    unsigned next = 0;
    unsigned size = 0;

    for (unsigned reg = 0; reg < VSK_ATTRIBUTES; reg++) {
        const struct vsk_3do_attribute *attribute = &attributes[reg];
        struct vsk_3do_field *field = &record->fields[reg];

        if (attribute->format > VSK_3DO_ABSENT || attribute->components > 4 ||
            attribute->fraction_bits > 16 || attribute->offset > UINT16_MAX)
            return VSK_BAD_ARGUMENT;
        if (!(registers >> reg & 1) || attribute->format == VSK_3DO_ABSENT)
            continue;
        *field = field_for(attribute);
        field->offset = attribute->is_placed ? attribute->offset
                                             : (next + field->size - 1) / field->size * field->size;
        VSK_TRY(check_place(diags, what, record, reg));
        next = end_of(field);
        size = next > size ? next : size;
        alignment = field->size > alignment ? field->size : alignment;
    }
    return set_stride(diags, what, stride, size, alignment, &record->stride);
}

static vsk_status find_position(struct vsk_diags *diags, const struct vsk_program *program,
                                const struct vsk_entry *entry, uint32_t outputs, unsigned *position)
{
    const struct vsk_profile *profile = program->profile;

    VSK_EACH (output, entry->outputs) {
        for (size_t i = 0; i < profile->semantic_count; i++) {
            if (profile->semantics[i].code == output->semantic &&
                strcmp(profile->semantics[i].name, "position") == 0) {
                *position = output->number;
                return VSK_OK;
            }
        }
    }
    if (entry->outputs.count || !outputs)
        return vsk_report(diags, VSK_DIAG_CEL_POSITION, entry->loc,
                          "the shader has no position output to place cels by");
    *position = (unsigned)__builtin_ctz(outputs);
    return VSK_OK;
}

static vsk_status check_cels(struct vsk_diags *diags, const struct vsk_3do_options *options)
{
    const uint64_t width = (uint64_t)options->columns * options->cel_width;
    const uint64_t height = (uint64_t)options->rows * options->cel_height;

    if (options->micro_cels && (options->output == VSK_3DO_QUADS || options->out_stride))
        return vsk_report(diags, VSK_DIAG_ARM_LAYOUT, nowhere, "micro cels have %s",
                          options->out_stride ? "their own stride"
                                              : "no size words for a quad to set");
    if (options->viewport_width > LARGEST_COORDINATE ||
        options->viewport_height > LARGEST_COORDINATE ||
        !options->viewport_width != !options->viewport_height)
        return vsk_report(diags, VSK_DIAG_ARM_LAYOUT, nowhere,
                          "a viewport's sides must be from 1 to %u pixels", LARGEST_COORDINATE);
    if (options->output == VSK_3DO_SPRITES)
        return VSK_OK;
    if (options->cel_width - 1 >= VSK_CEL_MAX_WIDTH ||
        options->cel_height - 1 >= VSK_CEL_MAX_HEIGHT)
        return vsk_report(diags, VSK_DIAG_KERNEL_CEL_SIZE, nowhere,
                          "a cel cannot be %ux%u: the hardware holds 1x1 to %ux%u",
                          options->cel_width, options->cel_height, VSK_CEL_MAX_WIDTH,
                          VSK_CEL_MAX_HEIGHT);
    if (options->output == VSK_3DO_GRID &&
        (width - 1 >= LARGEST_COORDINATE || height - 1 >= LARGEST_COORDINATE))
        return vsk_report(diags, VSK_DIAG_KERNEL_CEL_SIZE, nowhere,
                          "a grid cannot be %llux%llu pixels: 16.16 holds sides of 1 to %u",
                          (unsigned long long)width, (unsigned long long)height,
                          LARGEST_COORDINATE);
    return VSK_OK;
}

static vsk_status lay_out_cels(struct vsk_diags *diags, const struct vsk_3do_options *options,
                               struct vsk_3do_layout *layout)
{
    const enum vsk_ccb_word after = options->output == VSK_3DO_SPRITES ? VSK_CCB_HDX : VSK_CCB_PIXC;

    VSK_TRY(check_cels(diags, options));
    if (!options->micro_cels)
        return set_stride(diags, "the cel blocks",
                          options->out_stride ? options->out_stride : VSK_CCB_STRUCT_SIZE,
                          4 * after, 4, &layout->out.stride);
    layout->out.stride = VSK_CCB_SHORT_SIZE;
    layout->first_extra = VSK_CCB_FULL_SIZE - VSK_CCB_SHORT_SIZE;
    return VSK_OK;
}

vsk_status vsk_3do_lay_out(struct vsk_diags *diags, const struct vsk_program *program,
                           const struct vsk_entry *entry, const struct vsk_3do_options *options,
                           struct vsk_3do_layout *layout)
{
    struct vsk_usage usage;

    *layout = (struct vsk_3do_layout){0};
    if (options->output > VSK_3DO_GRID || options->cull > VSK_3DO_CULL_NONE)
        return VSK_BAD_ARGUMENT;
    VSK_TRY(vsk_find_usage(program, entry, &usage));
    if (options->output != VSK_3DO_GRID)
        VSK_TRY(lay_out_record(diags, "the input vertices", usage.inputs, options->inputs,
                               options->in_stride, &layout->in));
    if (options->output == VSK_3DO_VERTICES)
        return lay_out_record(diags, "the output vertices", usage.outputs, options->outputs,
                              options->out_stride, &layout->out);
    VSK_TRY(find_position(diags, program, entry, usage.outputs, &layout->position));
    return lay_out_cels(diags, options, layout);
}
