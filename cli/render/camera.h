/* A camera for a shader that has been given none. */
#ifndef VSK_CLI_RENDER_CAMERA_H
#define VSK_CLI_RENDER_CAMERA_H

#include "cli/mesh/mesh.h"
#include "cli/render/raster.h"

/* If every matrix on the way to the position is zero, fills them so that the mesh is in view: the
 * last with a projection, the first with a view, and any others with the identity. */
vsk_status cli_place_camera(const struct cli *cli, const struct vsk_shader *shader,
                            const struct cli_mesh *mesh, const struct cli_raster *raster,
                            struct vsk_uniforms *uniforms);

/* Whether the colour needs nothing that is still zero, as lights are when no file sets them. */
vsk_status cli_has_colour(const struct cli *cli, const struct vsk_shader *shader,
                          const struct vsk_uniforms *uniforms, bool *has_colour);

#endif
