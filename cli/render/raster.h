/* Clipped, depth-tested triangles with smoothly varying colour. Both faces are drawn. */
#ifndef VSK_CLI_RENDER_RASTER_H
#define VSK_CLI_RENDER_RASTER_H

#include "cli/png.h"

struct cli_corner {
    float position[4]; /* in clip space, y up */
    float colour[3];   /* from 0 to 1 */
};

struct cli_raster {
    struct cli_image image;
    float *nearness;   /* of each pixel drawn */
    float depths[2];   /* the lowest and highest z / w that are kept */
    bool greater_wins; /* the depth test */

    size_t drawn;         /* triangles that reach the picture */
    size_t outside_depth; /* those lost to the depth range alone */
    size_t pixels;
};

/* Clears a picture of the size that `raster->image` has. */
vsk_status cli_open_raster(struct cli *cli, struct cli_raster *raster);

/* A triangle with a coordinate that is not finite is left out. */
void cli_draw_triangle(struct cli_raster *raster, const struct cli_corner corners[3]);

#endif
