/* The interpreter, compiled once for each width. Define INTERPRET, its name, and what vector.h
 * asks for. Every loop over a tile is unrolled, so that the accumulator can stay in registers. */
#include "backends/simd/steps.h"
#include "backends/simd/vector.h"

#define UNROLLED _Pragma("GCC unroll 8")
#define TILE(offset) ((reals *)(workspace + (offset)))

enum {
    BLOCK = LANES * VSK_TILE_VECTORS,
    VERTEX_SIZE = sizeof(float[4]),
};

/* From vectors of whole vec4s to the tiles of their components. */
INLINE void spread(reals v[4], char *workspace, const uint32_t quad[4], unsigned vector)
{
    transpose(v);
    UNROLLED for (unsigned lane = 0; lane < 4; lane++) if (quad[lane]) TILE(quad[lane])[vector] =
        v[lane];
}

INLINE void read_input(struct vsk_simd_step step, char *workspace, const char *vertices)
{
    for (unsigned i = 0; i < VSK_TILE_VECTORS; i++) {
        reals v[4];

        UNROLLED for (unsigned j = 0; j < 4; j++, vertices += sizeof *v)
            memcpy(&v[j], vertices, sizeof *v);
        spread(v, workspace, step.quad, i);
    }
}

INLINE void fetch_rows(struct vsk_simd_step step, char *workspace, const float *table)
{
    const row *base = (const row *)table + step.number;
    const uint32_t *offsets = (const uint32_t *)TILE(step.a);

    for (unsigned i = 0; i < VSK_TILE_VECTORS; i++, offsets += LANES) {
        reals v[4];

        UNROLLED for (unsigned j = 0; j < 4; j++)
        {
            row rows[LANES / 4];

            UNROLLED for (unsigned group = 0; group < LANES / 4; group++) rows[group] =
                base[offsets[4 * group + j]];
            v[j] = JOIN(rows);
        }
        spread(v, workspace, step.quad, i);
    }
}

INLINE void write_output(struct vsk_simd_step step, const char *workspace, char *vertices)
{
    for (unsigned i = 0; i < VSK_TILE_VECTORS; i++) {
        reals v[4];

        UNROLLED for (unsigned lane = 0; lane < 4; lane++) v[lane] =
            ((const reals *)(workspace + step.quad[lane]))[i];
        transpose(v);
        UNROLLED for (unsigned j = 0; j < 4; j++, vertices += sizeof *v)
            memcpy(vertices, &v[j], sizeof *v);
    }
}

INLINE void pass_through(char *to, const char *from)
{
    for (size_t i = 0; i < (size_t)BLOCK * VERTEX_SIZE; i += sizeof(reals)) {
        reals v;

        memcpy(&v, from + i, sizeof v);
        memcpy(to + i, &v, sizeof v);
    }
}

INLINE ints index_offset(const struct vsk_indexing *indexing, words value)
{
    const ints in_range = value + indexing->reach < 2 * indexing->reach;

    return (ints)choose(in_range, (reals)(value & (indexing->period - 1)),
                        splat_bits(indexing->fallback));
}

INLINE bool any_in_tile(const reals *tile)
{
    ints all = {0};

    UNROLLED for (unsigned i = 0; i < VSK_TILE_VECTORS; i++) all |= (ints)tile[i];
    return any((reals)all);
}

#define ACCUMULATE(operand, result)                                                                \
    UNROLLED for (unsigned i = 0; i < VSK_TILE_VECTORS; i++)                                       \
    {                                                                                              \
        __attribute__((unused)) const reals x = accumulator[i], b = operand;                       \
        accumulator[i] = (reals)(result);                                                          \
    }                                                                                              \
    break

#define UNARY(op, result)                                                                          \
    case VSK_STEP_##op:                                                                            \
        ACCUMULATE(x, result)

#define BINARY(op, result)                                                                         \
    case VSK_STEP_##op:                                                                            \
        ACCUMULATE(TILE(step->b)[i], result);                                                      \
    case VSK_STEP_##op + VSK_STEP_SCALAR:                                                          \
        ACCUMULATE(splat_bits(*(const uint32_t *)(workspace + step->b)), result)

#define ARITHMETIC                                                                                 \
    BINARY(LOAD, b);                                                                               \
    BINARY(ADD, x + b);                                                                            \
    BINARY(SUB, x - b);                                                                            \
    BINARY(MUL, (x * b));                                                                          \
    BINARY(GUARDED_MUL, guarded_product(x, b));                                                    \
    BINARY(MIN, minimum(x, b));                                                                    \
    BINARY(MAX, maximum(x, b));                                                                    \
    BINARY(EQ, x == b);                                                                            \
    BINARY(LT, x < b);                                                                             \
    BINARY(LE, x <= b);                                                                            \
    BINARY(AND, (ints)x &(ints)b);                                                                 \
    BINARY(OR, (ints)x | (ints)b);                                                                 \
    BINARY(INT_ADD, (words)x + (words)b);                                                          \
    BINARY(INT_LT, (ints)x < (ints)b);                                                             \
    BINARY(ADD_PRODUCT, x + TILE(step->a)[i] * b);                                                 \
    BINARY(BLEND, choose((ints)TILE(step->a)[i], b, x));                                           \
    UNARY(NEG, -x);                                                                                \
    UNARY(FLOOR, round_down(x));                                                                   \
    UNARY(RCP, 1 / x);                                                                             \
    UNARY(RSQ, 1 / square_root(x));                                                                \
    UNARY(EX2, ex2(x));                                                                            \
    UNARY(LG2, lg2(x));                                                                            \
    UNARY(CUT, cut(x));                                                                            \
    UNARY(NOT, ~(ints)x);                                                                          \
    UNARY(TRUNCATE, to_integer(x));                                                                \
    UNARY(OFFSET, index_offset(indexing, (words)x));                                               \
    UNARY(SIGN_EXTEND, ((words)x ^ 0x80) - 0x80);                                                  \
    UNARY(PICK, splat(batch->table[4 * *(const uint32_t *)TILE(step->a) + step->number]))

/* False if a vertex faults. `start` is where the block lies in each array, in bytes. */
INLINE bool run_block(const struct vsk_simd_step *steps, const struct vsk_indexing *indexing,
                      const struct vsk_host_batch *batch, size_t start)
{
    char *const workspace = batch->workspace;
    reals accumulator[VSK_TILE_VECTORS] = {0};

    for (const struct vsk_simd_step *next = steps;;) {
        const struct vsk_simd_step *step = next++;

        switch (step->op) {
            ARITHMETIC;
        case VSK_STEP_STORE: {
            reals *tile = TILE(step->a);

            UNROLLED for (unsigned i = 0; i < VSK_TILE_VECTORS; i++) tile[i] = accumulator[i];
            break;
        }
        case VSK_STEP_READ:
            read_input(*step, workspace, (const char *)batch->inputs[step->number] + start);
            break;
        case VSK_STEP_FETCH:
            fetch_rows(*step, workspace, batch->table);
            break;
        case VSK_STEP_WRITE:
            write_output(*step, workspace, (char *)batch->outputs[step->number] + start);
            break;
        case VSK_STEP_PASS:
            pass_through((char *)batch->outputs[step->number] + start,
                         (const char *)batch->inputs[step->from] + start);
            break;
        case VSK_STEP_SKIP:
            next = any_in_tile(accumulator) ? next : steps + step->number;
            break;
        case VSK_STEP_REPEAT:
            next = any_in_tile(accumulator) ? steps + step->number : next;
            break;
        case VSK_STEP_FAULT:
            return !any_in_tile(accumulator);
        default:
            return true;
        }
    }
}

TARGET size_t INTERPRET(const struct vsk_simd_step *steps, const struct vsk_indexing *indexing,
                        const struct vsk_host_batch *batch)
{
    size_t done = 0;

    while (done < batch->count && run_block(steps, indexing, batch, done * VERTEX_SIZE))
        done += BLOCK;
    return done;
}
