/* The built-in mesh: a torus about the z axis, in the colours of the rainbow. */
#include <math.h>
#include <string.h>

#include "cli/mesh/mesh.h"

enum {
    RINGS = 64,
    SIDES = 32,
};

static const float ring_radius = 1.4f;
static const float tube_radius = 0.6f;
static const float turn = 6.2831853f;

static struct cli_mesh_vertex vertex_at(float u, float v)
{
    const float outward[] = {cosf(turn * u), sinf(turn * u)};
    const float normal[] = {outward[0] * cosf(turn * v), outward[1] * cosf(turn * v),
                            sinf(turn * v)};
    struct cli_mesh_vertex vertex = cli_plain_vertex;

    for (unsigned axis = 0; axis < 3; axis++) {
        vertex.attributes[CLI_POSITION][axis] =
            (axis < 2 ? ring_radius * outward[axis] : 0) + tube_radius * normal[axis];
        vertex.attributes[CLI_NORMAL][axis] = normal[axis];
        vertex.attributes[CLI_COLOR][axis] =
            (0.6f + 0.4f * cosf(turn * (u - (float)axis / 3))) * (0.7f + 0.3f * normal[2]);
    }
    memcpy(vertex.attributes[CLI_TANGENT], (const float[]){-outward[1], outward[0]},
           sizeof outward);
    memcpy(vertex.attributes[CLI_TEXCOORD], (const float[]){u, v}, sizeof outward);
    return vertex;
}

/* The seams are doubled, for the sake of the texture coordinates. */
vsk_status cli_make_torus(struct cli *cli, struct cli_mesh *mesh)
{
    CLI_TRY(cli_alloc(cli, (RINGS + 1) * (SIDES + 1), sizeof *mesh->vertices, &mesh->vertices));
    CLI_TRY(cli_alloc(cli, 2 * RINGS * SIDES, sizeof *mesh->triangles, &mesh->triangles));
    for (unsigned ring = 0; ring <= RINGS; ring++) {
        for (unsigned side = 0; side <= SIDES; side++) {
            const uint32_t here = (uint32_t)mesh->vertex_count++;
            const uint32_t across = here + SIDES + 1;
            const uint32_t quad[2][3] = {{here, across, across + 1}, {here, across + 1, here + 1}};

            mesh->vertices[here] = vertex_at((float)ring / RINGS, (float)side / SIDES);
            if (ring == RINGS || side == SIDES)
                continue;
            memcpy(mesh->triangles + mesh->triangle_count, quad, sizeof quad);
            mesh->triangle_count += 2;
        }
    }
    return VSK_OK;
}
