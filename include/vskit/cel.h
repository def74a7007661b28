/* Lists of 3DO cels: building, reading, checking and drawing. Include <vskit.h>, not this file. */
#ifndef VSKIT_CEL_H
#define VSKIT_CEL_H

#include "vskit/assemble.h"

struct vsk_cels;

/* Rows from the top, with no gaps; four bytes a pixel: red, green, blue and alpha. */
struct vsk_image {
    uint8_t *pixels;
    unsigned width;
    unsigned height;
};

/* What makes small cels slow. */
enum vsk_cel_waste {
    VSK_CEL_WINDOWS = 1 << 0,        /* a tile is a window on the whole picture */
    VSK_CEL_REPEATED_LOADS = 1 << 1, /* every block holds the size, perspective and PIXC words */
    VSK_CEL_PALETTE_LOADS = 1 << 2,  /* an uncoded cel fetches a palette */
};

/* All zero gives one cel. */
struct vsk_tiling {
    unsigned width; /* of a tile; those at the right and the bottom may be smaller */
    unsigned height;
    unsigned wastes; /* to leave in, for comparison */
};

enum vsk_cel_format {
    VSK_CEL_FILE,   /* the chunks of a .cel file */
    VSK_CEL_MEMORY, /* as the engine reads it */
};

/* Where a piece of the console's memory lies. All zero suits what vskit writes. */
struct vsk_cel_addresses {
    uint32_t start;       /* of its first byte, for absolute pointers */
    uint32_t first_block; /* 0 for `start` */
};

/* How VSK_CEL_MEMORY spaces a list's blocks. */
enum vsk_cel_layout {
    VSK_CEL_STRUCTS, /* each loads everything, and they are 68 bytes apart */
    VSK_CEL_MICRO,   /* 60 bytes, then 32 each */
    VSK_CEL_MIXED,   /* each as long as its flags make it */
};

struct vsk_cel_summary {
    size_t count;
    enum vsk_cel_layout layout;
    unsigned cel_width; /* of the first */
    unsigned cel_height;
    unsigned width; /* of the smallest picture from (0, 0) that holds every cel */
    unsigned height;
};

/* A model fitted to one published demo. */
struct vsk_cel_frame {
    double draw_clocks;
    double processor_clocks;
    double frames_per_second;
    bool is_upper_bound; /* some cels are larger than those that the model was fitted to */
};

/* Makes uncoded 16-bit cels, row by row. `name` is for diagnostics. */
VSK_API vsk_status vsk_cels_from_image(struct vsk_context *context, const char *name,
                                       const struct vsk_image *image,
                                       const struct vsk_tiling *tiling, struct vsk_cels **cels);

/* Reads either format, told apart by content. */
VSK_API vsk_status vsk_cels_read(struct vsk_context *context, const struct vsk_input *input,
                                 struct vsk_cel_addresses addresses, struct vsk_cels **cels);
VSK_API void vsk_cels_destroy(struct vsk_cels *cels);

/* Memory starts with the blocks, in order. Its pointers are relative: it works at any address. */
VSK_API vsk_status vsk_cels_write(const struct vsk_cels *cels, enum vsk_cel_format format,
                                  struct vsk_buffer *bytes);

/* Reports each waste with its cost, and what would freeze the console. */
VSK_API vsk_status vsk_cels_check(const struct vsk_cels *cels);

VSK_API struct vsk_cel_summary vsk_cels_summary(const struct vsk_cels *cels);

/* Draws over what `image` holds. */
VSK_API vsk_status vsk_cels_draw(const struct vsk_cels *cels, const struct vsk_image *image);

/* A frame in which the processor works for `processor_clocks` and the list is then drawn. */
VSK_API struct vsk_cel_frame vsk_cels_frame(const struct vsk_cels *cels, double processor_clocks);

/* The same for `count` small cels whose blocks each hold `block_words` of the seven words that
 * LDSIZE, LDPRS and LDPPMP add. */
VSK_API struct vsk_cel_frame vsk_cel_frame_estimate(const struct vsk_context *context, size_t count,
                                                    unsigned block_words, double processor_clocks);

#endif
