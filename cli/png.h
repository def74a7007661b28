/* Pictures, and PNG files. */
#ifndef VSK_CLI_PNG_H
#define VSK_CLI_PNG_H

#include "cli/cli.h"

enum {
    CLI_MAX_IMAGE_SIDE = 4096
};

/* Rows run from the top, with no gap. A pixel is red, green, blue and alpha, not premultiplied. */
struct cli_image {
    unsigned width;
    unsigned height;
    uint8_t (*pixels)[4];
};

vsk_status cli_read_png(struct cli *cli, const char *path, struct cli_image *image);
vsk_status cli_write_png(struct cli *cli, const char *path, const struct cli_image *image);

#endif
