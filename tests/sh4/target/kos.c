/* See include/kos.h. The program is in ROM, so its one variable has a fixed place in RAM. */
#include "include/kos.h"

#include <stdint.h>

#define NEXT (*(unsigned *volatile *)0x8c000800)

enum {
    UNWRITTEN = 0x7e5ac3a5,
    TERMS = 24,
};

int example_main(void);
unsigned c_example(const void *uniforms, const void *in, unsigned *out);

static float series(float angle, float term, int power)
{
    float sum = 0;

    for (; power < TERMS; power += 2) {
        sum += term;
        term *= -angle * angle / (float)((power + 1) * (power + 2));
    }
    return sum;
}

float fsin(float angle)
{
    return series(angle, angle, 1);
}

float fcos(float angle)
{
    return series(angle, 1, 0);
}

void *sq_lock(__attribute__((unused)) void *destination)
{
    return (char *)NEXT + (0xe0000000 - ((uintptr_t)NEXT & 0xfc000000));
}

void sq_unlock(void)
{
    while (*NEXT != UNWRITTEN)
        NEXT += 8;
}

void pvr_prim(const void *data, size_t size)
{
    __builtin_memcpy(NEXT, data, size);
    NEXT += size / sizeof *NEXT;
}

/* Gives the number of 32-byte records. */
unsigned c_example(__attribute__((unused)) const void *uniforms,
                   __attribute__((unused)) const void *in, unsigned *out)
{
    NEXT = out;
    example_main();
    return (unsigned)(NEXT - out) / 8;
}
