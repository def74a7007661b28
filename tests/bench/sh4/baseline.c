/* The baselines for GCC, with a kernel's arguments and layouts. */
#include <stdint.h>

/* There is no C library. These are inlined, and no more exact than vskit's own. */
#define exp2f fast_exp2
#define log2f fast_log2
#define sqrtf __builtin_sqrtf

union word {
    float real;
    int32_t bits;
};

static inline float fast_exp2(float x)
{
    const int32_t whole = (int32_t)(x + 127);
    const float f = x - (float)(whole - 127);

    return (union word){.bits = whole << 23}.real *
           (1.0000026f +
            f * (0.69300383f + f * (0.24144275f + f * (0.05201146f + f * 0.01353417f))));
}

static inline float fast_log2(float x)
{
    const int32_t bits = (union word){x}.bits;
    const float m = (union word){.bits = (bits & 0x7fffff) | 0x3f800000}.real - 1;

    return (float)((bits >> 23) - 127) +
           m * (1.4425449f +
                m * (-0.7181452f +
                     m * (0.4575485f + m * (-0.2779042f + m * (0.1217970f - m * 0.0258411f)))));
}

#include "tests/bench/plain.h"

struct uniforms {
    struct vec c[96];
    unsigned char i[1][4];
    unsigned b;
};

#define LOOP(name, inputs, outputs, tinted)                                                        \
    for (; count; count--, in += (inputs), out += (outputs))                                       \
    name##_kernel((struct plain_arrays){uniforms->c, in, in + 1, in + 2, in + 3, in + 4, out,      \
                                        out + 1, out + 2, 1, uniforms->i[0], tinted})

/* The boolean is tested outside the loop. Inside, Debian's GCC 12.2 drops the test. */
#define BASELINE(name, inputs, outputs)                                                            \
    __attribute__((flatten)) void c_##name(const struct uniforms *restrict uniforms,               \
                                           const struct vec *restrict in,                          \
                                           struct vec *restrict out, unsigned count)               \
    {                                                                                              \
        if (uniforms->b & 1)                                                                       \
            LOOP(name, inputs, outputs, true);                                                     \
        else                                                                                       \
            LOOP(name, inputs, outputs, false);                                                    \
    }

BASELINE(transform, 2, 2)
BASELINE(lit, 3, 3)
BASELINE(skin, 5, 3)
BASELINE(branchy, 3, 2)
