/* A lit ring turning above a floor that runs under the camera. NOT RUN ON A CONSOLE: the tests
 * execute it in MAME, with a stand-in for KallistiOS.
 *
 * The ring is always in view, so its kernel sends it straight through the store queues. The floor
 * crosses the near plane, so it is shaded into memory, and cut where it has to be. */
#include <kos.h>
#include <string.h>

#include "shade_floor.h"
#include "shade_ring.h"

#ifndef FRAMES
#define FRAMES 3600
#endif

enum {
    SEGMENTS = 24,
    RING_VERTICES = 2 * (SEGMENTS + 1),
    ROWS = 4,
    FLOOR_VERTICES = 2 * (ROWS + 1),
};

#define ALIGNED __attribute__((aligned(32)))

/* As the Makefile's --in-layout options describe them. */
struct ring_vertex {
    float position[3];
    float normal[3];
};

struct floor_vertex {
    float position[3];
    unsigned argb;
};

static void make_ring(struct ring_vertex *ring)
{
    for (int i = 0; i < RING_VERTICES; i++) {
        const float angle = (float)(i >> 1) * (2 * F_PI / SEGMENTS);
        const float x = fcos(angle), z = fsin(angle);

        ring[i] = (struct ring_vertex){{x, i & 1 ? 0.25f : -0.25f, z}, {x, 0, z}};
    }
}

static void make_floor(struct floor_vertex *strip)
{
    for (int i = 0; i < FLOOR_VERTICES; i++)
        strip[i] = (struct floor_vertex){{i & 1 ? 3 : -3, -1, (float)(4 * (i >> 1) - 6)},
                                         i & 2 ? 0xff204080 : 0xff80c0ff};
}

/* Turns about x, moves 4 away and projects. Rows, as the shader's `dp4`s take them. */
static void set_camera(float rows[][4], float angle)
{
    const float sine = fsin(angle), cosine = fcos(angle);
    const float camera[4][4] = {
        {1.5f, 0, 0, 0},
        {0, 2 * cosine, -2 * sine, 0},
        {0, 0, 0, 0}, /* the PowerVR takes its depth from w */
        {0, sine, cosine, 4},
    };

    memcpy(rows, camera, sizeof camera);
}

static void draw_ring(const struct ring_vertex *ring, float angle)
{
    const float light[4] = {0, -fsin(angle), -fcos(angle), 0}; /* from the camera */
    const float colour[4] = {0.8f, 0.6f, 0.2f, 0}, ambient[4] = {0.2f, 0.2f, 0.2f, 1};
    struct shade_ring_uniforms uniforms;

    set_camera(uniforms.c + shade_ring_UNIFORM_mvp, angle);
    memcpy(uniforms.c[shade_ring_UNIFORM_lightDir], light, sizeof light);
    memcpy(uniforms.c[shade_ring_UNIFORM_lightClr], colour, sizeof colour);
    memcpy(uniforms.c[shade_ring_UNIFORM_ambient], ambient, sizeof ambient);
    shade_ring(&uniforms, ring, sq_lock((void *)PVR_TA_INPUT), RING_VERTICES);
    sq_unlock();
}

static void draw_floor(const struct floor_vertex *strip)
{
    struct shade_floor_vertex shaded[FLOOR_VERTICES] ALIGNED;
    struct shade_floor_vertex cut[4 * (FLOOR_VERTICES - 2)] ALIGNED;
    struct shade_floor_uniforms uniforms;

    set_camera(uniforms.c + shade_floor_UNIFORM_mvp, 0);

    const unsigned behind = shade_floor(&uniforms, strip, shaded, FLOOR_VERTICES);

    if (behind == 0) {
        pvr_prim(shaded, sizeof shaded);
    } else if (behind < FLOOR_VERTICES) {
        shade_floor_undivided(&uniforms, strip, shaded, FLOOR_VERTICES);
        pvr_prim(cut, shade_floor_clip(shaded, FLOOR_VERTICES, cut) * sizeof *cut);
    }
}

int main(void)
{
    struct ring_vertex ring[RING_VERTICES] ALIGNED;
    struct floor_vertex strip[FLOOR_VERTICES] ALIGNED;
    pvr_poly_cxt_t context;
    pvr_poly_hdr_t header;

    make_ring(ring);
    make_floor(strip);
    pvr_init_defaults();
    pvr_poly_cxt_col(&context, PVR_LIST_OP_POLY);
    context.gen.culling = PVR_CULLING_NONE;
    pvr_poly_compile(&header, &context);
    for (int frame = 0; frame < FRAMES; frame++) {
        pvr_wait_ready();
        pvr_scene_begin();
        pvr_list_begin(PVR_LIST_OP_POLY);
        pvr_prim(&header, sizeof header);
        draw_ring(ring, (float)frame / 60);
        draw_floor(strip);
        pvr_list_finish();
        pvr_scene_finish();
    }
    return 0;
}
