/* The benchmark shaders as a C programmer would write them. The compiler may vectorise and fuse.
 * They are built for the SH4 too, where there is no C library: whoever includes this declares
 * sqrtf, exp2f and log2f. */
#ifndef VSK_TESTS_BENCH_PLAIN_H
#define VSK_TESTS_BENCH_PLAIN_H

#include <stdbool.h>
#include <stddef.h>

struct vec {
    float x, y, z, w;
};

/* Passed by value, so that the compiler knows that the arrays do not overlap. */
struct plain_arrays {
    const struct vec *restrict c;
    const struct vec *restrict v0, *restrict v1, *restrict v2, *restrict v3, *restrict v4;
    struct vec *restrict o0, *restrict o1, *restrict o2;
    size_t count;
    const unsigned char *loop;
    bool tinted;
};

static inline float dot3(struct vec a, struct vec b)
{
    return a.x * b.x + a.y * b.y + a.z * b.z;
}

static inline float dot4(struct vec a, struct vec b)
{
    return dot3(a, b) + a.w * b.w;
}

static inline float at_least(float floor, float value)
{
    return floor > value ? floor : value;
}

static inline struct vec point(struct vec v)
{
    return (struct vec){v.x, v.y, v.z, 1};
}

static inline struct vec transform(const struct vec *rows, struct vec v)
{
    return (struct vec){dot4(rows[0], v), dot4(rows[1], v), dot4(rows[2], v), dot4(rows[3], v)};
}

static inline struct vec rotate(const struct vec *rows, struct vec v)
{
    return (struct vec){dot3(rows[0], v), dot3(rows[1], v), dot3(rows[2], v), 0};
}

/* Leaves w alone. */
static inline struct vec add_scaled(struct vec sum, float scale, struct vec v)
{
    return (struct vec){sum.x + scale * v.x, sum.y + scale * v.y, sum.z + scale * v.z, sum.w};
}

static inline struct vec normalise(struct vec v)
{
    const float scale = 1 / sqrtf(dot3(v, v));

    return (struct vec){scale * v.x, scale * v.y, scale * v.z, 0};
}

static inline struct vec product(struct vec a, struct vec b)
{
    return (struct vec){a.x * b.x, a.y * b.y, a.z * b.z, a.w * b.w};
}

static inline struct vec saturate(struct vec v)
{
    return (struct vec){1 < v.x ? 1 : v.x, 1 < v.y ? 1 : v.y, 1 < v.z ? 1 : v.z, 1 < v.w ? 1 : v.w};
}

static inline void transform_kernel(struct plain_arrays a)
{
    for (size_t i = 0; i < a.count; i++) {
        a.o0[i] = transform(a.c, a.v0[i]);
        a.o1[i] = a.v1[i];
    }
}

static inline void lit_kernel(struct plain_arrays a)
{
    for (size_t i = 0; i < a.count; i++) {
        const struct vec normal = normalise(rotate(a.c + 4, a.v1[i]));
        const struct vec scaled = product(a.c[17], a.v2[i]);
        struct vec colour = a.c[16];

        for (int light = 0; light < 2; light++) {
            const float diffuse = at_least(0, dot3(a.c[8 + light], normal));
            const float facing = at_least(0.0625f, dot3(a.c[10 + light], normal));
            const float specular = (float)(diffuse > 0) * exp2f(a.c[14 + light].w * log2f(facing));

            colour = add_scaled(colour, diffuse, a.c[12 + light]);
            colour = add_scaled(colour, specular, a.c[14 + light]);
        }
        a.o0[i] = transform(a.c, transform(a.c + 4, point(a.v0[i])));
        a.o1[i] = saturate(colour);
        a.o2[i] = add_scaled(scaled, 1, a.c[18]);
        a.o2[i].w += a.c[18].w;
    }
}

static inline void skin_kernel(struct plain_arrays a)
{
    for (size_t i = 0; i < a.count; i++) {
        const float bones[] = {a.v3[i].x, a.v3[i].y, a.v3[i].z, a.v3[i].w};
        const float weights[] = {a.v4[i].x, a.v4[i].y, a.v4[i].z, a.v4[i].w};
        const struct vec position = point(a.v0[i]);
        struct vec eye = {0, 0, 0, 1};
        struct vec normal = {0};

        for (int k = 0; k < 4; k++) {
            const struct vec *rows = a.c + 4 + (int)(3 * bones[k]);
            const struct vec moved = {dot4(rows[0], position), dot4(rows[1], position),
                                      dot4(rows[2], position), 0};

            eye = add_scaled(eye, weights[k], moved);
            normal = add_scaled(normal, weights[k], rotate(rows, a.v1[i]));
        }
        normal = normalise(normal);
        a.o0[i] = transform(a.c, eye);
        a.o1[i] = saturate(add_scaled(add_scaled(a.c[78], (1 + normal.y) / 2, a.c[79]),
                                      at_least(0, dot3(a.c[76], normal)), a.c[77]));
        a.o2[i] = a.v2[i];
    }
}

static inline void branchy_kernel(struct plain_arrays a)
{
    for (size_t i = 0; i < a.count; i++) {
        const struct vec eye = transform(a.c + 4, point(a.v0[i]));
        const struct vec normal = normalise(rotate(a.c + 4, a.v1[i]));
        struct vec colour = a.c[16];

        for (int pass = 0; pass <= a.loop[0]; pass++) {
            const struct vec *light = a.c + 8 + a.loop[1] + pass * a.loop[2];
            const struct vec way = add_scaled(*light, -1, eye);
            const float square = dot3(way, way);

            if (light->w > square) {
                const float fade = 1 - light[4].w * square;
                const float facing = at_least(0, dot3(normal, way) / sqrtf(square));

                colour = add_scaled(colour, facing * fade * fade, light[4]);
            }
        }
        a.o0[i] = transform(a.c, eye);
        a.o1[i] = saturate(a.tinted ? product(colour, a.v2[i]) : colour);
    }
}

#endif
