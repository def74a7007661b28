#include "config.h"

#include "cli/png.h"

#include <png.h>

#include "cli/library.h"

struct libpng {
    __typeof__(png_image_begin_read_from_stdio) *begin_read;
    __typeof__(png_image_finish_read) *finish_read;
    __typeof__(png_image_write_to_stdio) *write;
    __typeof__(png_image_free) *release;
};

static vsk_status open_libpng(const struct cli *cli, const char *path, struct libpng *libpng)
{
    void *library = dlopen(VSK_LIBPNG_SONAME, RTLD_LAZY | RTLD_LOCAL);

    if (cli_find_function(library, "png_image_begin_read_from_stdio", &libpng->begin_read) &&
        cli_find_function(library, "png_image_finish_read", &libpng->finish_read) &&
        cli_find_function(library, "png_image_write_to_stdio", &libpng->write) &&
        cli_find_function(library, "png_image_free", &libpng->release))
        return VSK_OK;
    cli_error(cli, (struct vsk_place){path}, "bad-picture", "install libpng", "cannot load %s",
              VSK_LIBPNG_SONAME);
    return VSK_BAD_INPUT;
}

static vsk_status refuse(const struct cli *cli, const char *path, const png_image *png)
{
    return cli_error(cli, (struct vsk_place){path}, "bad-picture", NULL,
                     "cannot read the file as a PNG picture: %s", png->message);
}

static vsk_status read_pixels(struct cli *cli, const struct libpng *libpng, const char *path,
                              png_image *png, struct cli_image *image)
{
    if (png->width > CLI_MAX_IMAGE_SIDE || png->height > CLI_MAX_IMAGE_SIDE)
        return cli_error(cli, (struct vsk_place){path}, "bad-picture", "scale it down",
                         "the picture is %u by %u, past the limit of %d pixels a side", png->width,
                         png->height, CLI_MAX_IMAGE_SIDE);
    *image = (struct cli_image){png->width, png->height};
    CLI_TRY(cli_alloc(cli, (size_t)png->width * png->height, 4, &image->pixels));
    png->format = PNG_FORMAT_RGBA;
    png->flags |= PNG_IMAGE_FLAG_16BIT_sRGB; /* or untagged 16-bit files would be taken as linear */
    return libpng->finish_read(png, NULL, image->pixels, 0, NULL) ? VSK_OK : refuse(cli, path, png);
}

vsk_status cli_read_png(struct cli *cli, const char *path, struct cli_image *image)
{
    png_image png = {.version = PNG_IMAGE_VERSION};
    struct libpng libpng;
    FILE *stream;

    CLI_TRY(open_libpng(cli, path, &libpng));
    CLI_TRY(cli_open_input(cli, path, &stream));

    const vsk_status status = libpng.begin_read(&png, stream)
                                  ? read_pixels(cli, &libpng, path, &png, image)
                                  : refuse(cli, path, &png);

    libpng.release(&png);
    return status;
}

vsk_status cli_write_png(struct cli *cli, const char *path, const struct cli_image *image)
{
    png_image png = {.version = PNG_IMAGE_VERSION,
                     .width = image->width,
                     .height = image->height,
                     .format = PNG_FORMAT_RGBA};
    struct libpng libpng;
    FILE *stream;

    CLI_TRY(open_libpng(cli, path, &libpng));
    CLI_TRY(cli_open_output(cli, path, &stream));
    if (libpng.write(&png, stream, 0, image->pixels, 0, NULL))
        return VSK_OK;
    return cli_error(cli, (struct vsk_place){path}, "cannot-write", NULL,
                     "cannot write the picture: %s", png.message);
}
