/* The geometry stage: vertices in, and the corners of triangles out. */
#ifndef VSK_CLI_GEOMETRY_H
#define VSK_CLI_GEOMETRY_H

#include "cli/data/primitives.h"
#include "cli/trace.h"

extern const struct cli_option cli_geometry_options[];

struct cli_geometry {
    struct cli_tracer *tracer; /* runs it, and passes on its triangles */
    struct vsk_uniforms uniforms;
    struct cli_primitives primitives;
    size_t runs;
};

/* Selects the geometry shader that --geometry names, to follow the selected vertex shader. */
vsk_status cli_select_geometry(struct cli *cli, struct vsk_shader *shader,
                               struct vsk_uniforms *uniforms);

/* Selects the entry point that --entry names again. */
vsk_status cli_select_first_stage(const struct cli *cli, struct vsk_shader *shader);

/* Runs the shader whenever a primitive is whole. */
vsk_status cli_feed_geometry(struct cli_geometry *geometry, const struct vsk_vertex *vertex);

#endif
