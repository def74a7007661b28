/* Random numbers and data. */
#include "tests/support/random.h"

#include <float.h>

#include "core/numeric.h"

unsigned random_below(struct random *random, unsigned bound)
{
    random->state = random->state * 6364136223846793005u + 1442695040888963407u;

    const uint32_t mixed =
        (uint32_t)((random->state ^ random->state >> 29) * 0xbf58476d1ce4e5b9u >> 32);

    return (unsigned)((uint64_t)mixed * bound >> 32);
}

/* One value in `rarity` is special. */
static float random_float(struct random *random, bool tame, unsigned rarity)
{
    static const float special[] = {0,      -0.0f,   1,       -1,     INFINITY, -INFINITY,
                                    NAN,    FLT_MAX, FLT_MIN, 1e-42f, 1e-19f,   3e19f,
                                    127.5f, -128.5f, 200,     -3e9f,  90};

    if (tame || !random_below(random, 4))
        return ((float)random_below(random, 65) - 32) / 16;
    if (!random_below(random, rarity))
        return special[random_below(random, VSK_COUNT(special))];
    return ((float)random_below(random, 1 << 24) - (1 << 23)) / 0x1.8p21f;
}

void random_uniforms(struct random *random, bool tame, struct vsk_uniforms *uniforms)
{
    const unsigned rarity = random_below(random, 2) ? 16 : 1000;

    for (size_t reg = 0; reg < VSK_COUNT(uniforms->c); reg++)
        for (unsigned lane = 0; lane < 4; lane++)
            uniforms->c[reg][lane] = random_float(random, tame, rarity);
    for (size_t reg = 0; reg < VSK_COUNT(uniforms->i); reg++) {
        uniforms->i[reg][0] = (uint8_t)random_below(random, 4);
        for (unsigned lane = 1; lane < 4; lane++)
            uniforms->i[reg][lane] =
                (uint8_t)random_below(random, random_below(random, 8) ? 4 : 256);
    }
    uniforms->b = random_below(random, 1 << 16);
}

void random_vertex(struct random *random, bool tame, struct vsk_vertex *vertex)
{
    const unsigned rarity = random_below(random, 4) ? 1000 : 4;

    for (unsigned reg = 0; reg < VSK_ATTRIBUTES; reg++)
        for (unsigned lane = 0; lane < 4; lane++)
            vertex->reg[reg][lane] = random_float(random, tame, rarity);
}
