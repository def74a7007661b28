/* Uniform files and vertex tables, as --uniforms and --inputs name them. */
#ifndef VSK_CLI_DATA_H
#define VSK_CLI_DATA_H

#include "cli/cli.h"

extern const struct cli_option cli_data_options[];

/* The shader's defaults, under the file that --uniforms names, if it is given. */
vsk_status cli_load_uniforms(struct cli *cli, const struct vsk_shader *shader,
                             struct vsk_uniforms *uniforms);

/* Streams the vertices that --inputs names. */
struct cli_vertices;

vsk_status cli_open_vertices(struct cli *cli, const struct vsk_shader *shader,
                             struct cli_vertices **vertices);

/* `*count` is less than `capacity` only at the end. */
vsk_status cli_read_vertices(struct cli_vertices *vertices, struct vsk_vertex *batch,
                             size_t capacity, size_t *count);

#endif
