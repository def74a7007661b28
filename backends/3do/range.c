#include "backends/3do/range.h"

#include <float.h>

#include "backends/3do/kernel.h"
#include "core/numeric.h"
#include "spec/diagnostics/3do.h"

#define FUNCTION_ERROR 0x1p-15 /* relative; more than any of the tables has */

static struct vsk_range between(double low, double high, unsigned fraction, bool is_loose)
{
    return (struct vsk_range){floor(low * VSK_FIXED_ONE) * VSK_FIXED_LSB,
                              ceil(high * VSK_FIXED_ONE) * VSK_FIXED_LSB,
                              fraction < 16 ? fraction : 16, is_loose};
}

/* -32768 itself is let through, so that a 16-bit integer needs no declared range. */
static bool overflows(struct vsk_range range)
{
    return range.low < -32768 || range.high > VSK_FIXED_LIMIT;
}

static struct vsk_range clamped(struct vsk_range range)
{
    const double least = range.is_loose ? -VSK_FIXED_LIMIT : -32768;

    range.is_loose |= overflows(range);
    range.low = fmin(fmax(range.low, least), VSK_FIXED_LIMIT);
    range.high = fmin(fmax(range.high, least), VSK_FIXED_LIMIT);
    return range;
}

struct vsk_range vsk_constant_range(double value)
{
    struct vsk_range range =
        isnan(value) ? between(0, 0, 0, true) : between(value, value, 0, false);

    range = clamped(range);
    while (range.fraction < 16 &&
           (range.low != range.high || fmod(ldexp(range.low, (int)range.fraction), 1) != 0))
        range.fraction++;
    return range;
}

static struct vsk_range either(struct vsk_range a, struct vsk_range b)
{
    return between(fmin(a.low, b.low), fmax(a.high, b.high),
                   a.fraction > b.fraction ? a.fraction : b.fraction, a.is_loose || b.is_loose);
}

static struct vsk_range with_bounds(struct vsk_range range, double low, double high)
{
    return between(low, high, range.fraction, range.is_loose);
}

static struct vsk_range sum(struct vsk_range a, struct vsk_range b)
{
    return with_bounds(either(a, b), a.low + b.low, a.high + b.high);
}

static struct vsk_range negative(struct vsk_range a)
{
    return with_bounds(a, -a.high, -a.low);
}

static struct vsk_range format_range(const struct vsk_3do_kernel *kernel, unsigned reg,
                                     unsigned lane)
{
    const struct vsk_3do_options *options = &kernel->options;
    const struct vsk_3do_field *field = &kernel->layout.in.fields[reg];

    if (options->output == VSK_3DO_GRID)
        return between(0,
                       lane ? (double)options->rows * options->cel_height
                            : (double)options->columns * options->cel_width,
                       0, false);
    if (field->size == 4)
        return vsk_unknown_range();
    return between(vsk_3do_field_low(field), vsk_3do_field_high(field), field->fraction_bits,
                   false);
}

struct vsk_range vsk_3do_declared_range(const struct vsk_3do_kernel *kernel,
                                        enum vsk_register_kind kind, unsigned reg, unsigned lane)
{
    const struct vsk_range held =
        kind == VSK_INPUT_REGISTER ? format_range(kernel, reg, lane) : vsk_unknown_range();

    for (size_t i = kernel->options.range_count; i--;) {
        const struct vsk_3do_range *declared = &kernel->options.ranges[i];
        const double low = fmin(fmax(declared->low, held.low), held.high);
        const double high = fmax(fmin(declared->high, held.high), held.low);

        if (declared->kind == kind && reg - declared->first < declared->count &&
            declared->components >> lane & 1)
            return low == high ? vsk_constant_range(low) : between(low, high, held.fraction, false);
    }
    return held;
}

static struct vsk_range indexed_range(const struct vsk_3do_kernel *kernel,
                                      const struct vsk_ssa_node *node)
{
    const struct vsk_ssa *ssa = kernel->ssa;
    const struct vsk_indexing *indexing = ssa->profile->indexing;
    const struct vsk_range offsets = kernel->ranges[node->args[0]];
    struct vsk_range range = {INFINITY, -INFINITY};

    for (int offset = (int)offsets.low; offset <= (int)offsets.high; offset++) {
        const unsigned reg = vsk_indexed_register(indexing, node->reg, (unsigned)offset);

        if (reg >= vsk_file_size(ssa->profile, VSK_FILE_FLOAT))
            range = either(range, vsk_constant_range(indexing->outside));
        else if (ssa->own.has_float[reg])
            range = either(range, vsk_constant_range(ssa->own.values.c[reg][node->lane]));
        else
            range =
                either(range, vsk_3do_declared_range(kernel, VSK_FLOAT_REGISTER, reg, node->lane));
    }
    return range;
}

/* Whether `scale` is the rsq of a sum of squares, one of which is that of `part`. */
static bool normalises(const struct vsk_ssa *ssa, vsk_value scale, vsk_value part)
{
    const struct vsk_ssa_node *root = vsk_ssa_at(ssa, scale);
    const struct vsk_ssa_node *dot = vsk_ssa_at(ssa, root->args[0]);
    const unsigned terms = dot->arg_count / 2;
    bool is_among = false;

    if (root->op != VSK_SSA_RSQ || dot->op != VSK_SSA_DOT)
        return false;
    for (unsigned i = 0; i < terms; i++) {
        if (dot->args[i] != dot->args[terms + i])
            return false;
        is_among |= dot->args[i] == part;
    }
    return is_among;
}

static struct vsk_range product(const struct vsk_3do_kernel *kernel, vsk_value x, vsk_value y)
{
    const struct vsk_range a = kernel->ranges[x];
    const struct vsk_range b = kernel->ranges[y];
    const double low =
        fmin(fmin(a.low * b.low, a.low * b.high), fmin(a.high * b.low, a.high * b.high));
    const double high =
        fmax(fmax(a.low * b.low, a.low * b.high), fmax(a.high * b.low, a.high * b.high));

    /* Not 1: the square of a very small part is rounded down by up to half. */
    if (normalises(kernel->ssa, x, y) || normalises(kernel->ssa, y, x))
        return between(-1.5, 1.5, 16, true);
    return between(x == y ? fmax(low, 0) : low, high, a.fraction + b.fraction,
                   a.is_loose || b.is_loose);
}

static struct vsk_range dot_range(const struct vsk_3do_kernel *kernel,
                                  const struct vsk_ssa_node *node)
{
    const unsigned terms = node->arg_count / 2;
    struct vsk_range range = {0};

    for (unsigned i = 0; i < terms; i++)
        range = sum(range, product(kernel, node->args[i], node->args[terms + i]));
    return range;
}

static struct vsk_range inexact(double low, double high, bool is_loose)
{
    return between(low >= 0 ? fmax(low * (1 - FUNCTION_ERROR) - VSK_FIXED_LSB, 0)
                            : low * (1 + FUNCTION_ERROR) - VSK_FIXED_LSB,
                   high + fabs(high) * FUNCTION_ERROR + VSK_FIXED_LSB, 16, is_loose);
}

/* An argument that may be zero gives a bound that says little about the real values. */
static struct vsk_range function_range(enum vsk_ssa_op op, struct vsk_range a)
{
    const double least = op == VSK_SSA_RCP ? VSK_FIXED_LEAST_DIVISOR : VSK_FIXED_LSB;
    const double low = fmax(a.low, least);
    const double high = fmax(a.high, least);
    const bool is_loose = a.is_loose || a.low < least;

    switch (op) {
    case VSK_SSA_RCP:
        if (a.high < 0)
            return negative(function_range(op, negative(a)));
        return inexact(a.low < 0 ? -1 / least : 1 / high, 1 / low, is_loose);
    case VSK_SSA_RSQ:
        return inexact(1 / sqrt(high), 1 / sqrt(low), is_loose);
    case VSK_SSA_LG2:
        return inexact(a.low > 0 ? log2(low) - VSK_FIXED_LSB : VSK_FIXED_LG2_OF_ZERO, log2(high),
                       is_loose);
    default:
        return inexact(exp2(fmin(a.low, 15)), exp2(fmin(a.high, 64)), a.is_loose);
    }
}

/* An offset is kept signed, and it is trusted only if nothing undeclared feeds it. */
static struct vsk_range offset_range(const struct vsk_indexing *indexing, struct vsk_range index)
{
    const double reach = indexing->reach;

    return index.is_loose || index.low < -reach || index.high >= reach
               ? between(-reach, reach - 1, 0, true)
               : index;
}

static struct vsk_range node_range(const struct vsk_3do_kernel *kernel,
                                   const struct vsk_ssa_node *node)
{
    const struct vsk_range a = kernel->ranges[node->args[0]];
    const struct vsk_range b = kernel->ranges[node->args[1]];

    switch (node->op) {
    case VSK_SSA_CONSTANT:
        return vsk_constant_range(node->type == VSK_SSA_FLOAT ? (double)node->real : node->integer);
    case VSK_SSA_UNIFORM:
        return vsk_3do_declared_range(kernel, VSK_FLOAT_REGISTER, node->reg, node->lane);
    case VSK_SSA_INPUT:
        return vsk_3do_declared_range(kernel, VSK_INPUT_REGISTER, node->reg, node->lane);
    case VSK_SSA_INDEXED:
        return indexed_range(kernel, node);
    case VSK_SSA_NEG:
        return negative(a);
    case VSK_SSA_ADD:
        return sum(a, b);
    case VSK_SSA_SUB:
        return sum(a, negative(b));
    case VSK_SSA_MUL:
    case VSK_SSA_DOT:
        return dot_range(kernel, node);
    case VSK_SSA_MIN:
        return with_bounds(either(a, b), fmin(a.low, b.low), fmin(a.high, b.high));
    case VSK_SSA_MAX:
        return with_bounds(either(a, b), fmax(a.low, b.low), fmax(a.high, b.high));
    case VSK_SSA_FLOOR:
        return between(floor(a.low), floor(a.high), 0, a.is_loose);
    case VSK_SSA_TRUNCATE:
        return between(trunc(a.low), trunc(a.high), 0, a.is_loose);
    case VSK_SSA_OFFSET:
        return offset_range(kernel->ssa->profile->indexing, a);
    case VSK_SSA_RCP:
    case VSK_SSA_RSQ:
    case VSK_SSA_EX2:
    case VSK_SSA_LG2:
        return function_range(node->op, a);
    case VSK_SSA_SELECT:
    case VSK_SSA_PHI:
        return either(b, kernel->ranges[node->args[2]]);
    case VSK_SSA_EXIT:
        return a;
    default:
        return vsk_unknown_range();
    }
}

static double extreme(struct vsk_range range, double low)
{
    return range.low < low ? range.low : range.high;
}

/* Saturating is harmless to a bound or a comparison, and is what FLT_MAX is there to ask for. */
static void check_constants(const struct vsk_3do_kernel *kernel, const struct vsk_ssa_node *user)
{
    if (user->op == VSK_SSA_MIN || user->op == VSK_SSA_MAX || user->type == VSK_SSA_BOOL)
        return;
    for (unsigned i = 0; i < user->arg_count; i++) {
        const struct vsk_ssa_node *node = vsk_ssa_at(kernel->ssa, user->args[i]);

        if (node->op == VSK_SSA_CONSTANT && node->type == VSK_SSA_FLOAT &&
            !(node->real >= -32768 && node->real < 32768) && fabsf(node->real) != FLT_MAX) {
            vsk_report(kernel->diags, VSK_DIAG_FIXED_OVERFLOW, user->loc,
                       "the constant %g does not fit in 16.16, and becomes %g", (double)node->real,
                       trunc(vsk_fixed_decode(vsk_fixed_encode(node->real))));
            vsk_help(kernel->diags, "scale the shader's units so that it lies within +-32768");
        }
    }
}

static void check_output(const struct vsk_3do_kernel *kernel, const struct vsk_ssa_node *output)
{
    const struct vsk_3do_field *field = &kernel->layout.out.fields[output->reg];
    const struct vsk_range range = kernel->ranges[output->args[0]];
    const double low = vsk_3do_field_low(field);

    check_constants(kernel, output);
    if (field->components && !range.is_loose &&
        (range.low < low ||
         range.high >= vsk_3do_field_high(field) + ldexp(1, -(int)field->fraction_bits)))
        vsk_report(kernel->diags, VSK_DIAG_FIXED_OVERFLOW, output->loc,
                   "`%s` can reach %g, which its format does not hold",
                   vsk_reg_name(kernel->ssa->profile, VSK_FILE_OUTPUT, output->reg).text,
                   extreme(range, low));
}

vsk_status vsk_3do_find_ranges(struct vsk_3do_kernel *kernel)
{
    const struct vsk_ssa *ssa = kernel->ssa;

    kernel->ranges = VSK_NEW(&kernel->arena, struct vsk_range, ssa->nodes.count);
    if (!kernel->ranges)
        return VSK_NO_MEMORY;
    for (vsk_value value = 1; value < ssa->nodes.count; value++) {
        const struct vsk_ssa_node *node = vsk_ssa_at(ssa, value);

        if (node->op == VSK_SSA_OUTPUT && kernel->results[node->reg][node->lane])
            check_output(kernel, node);
        if (!kernel->needed[value])
            continue;

        const struct vsk_range range = node_range(kernel, node);

        check_constants(kernel, node);
        if (overflows(range) && !range.is_loose)
            vsk_report(kernel->diags, VSK_DIAG_FIXED_OVERFLOW, node->loc,
                       "this can reach %g, and 16.16 ends at +-32768", extreme(range, -32768));
        kernel->ranges[value] = clamped(range);
    }
    return vsk_diags_status(kernel->diags);
}
