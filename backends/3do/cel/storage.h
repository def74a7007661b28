/* The ways into and out of a list of cels. A reader starts with the file in `cels->data`. */
#ifndef VSK_CEL_STORAGE_H
#define VSK_CEL_STORAGE_H

#include "backends/3do/cel/list.h"

/* tiles.c */
vsk_status vsk_cut_tiles(struct vsk_cels *cels, struct vsk_loc loc, const struct vsk_image *image,
                         const struct vsk_tiling *tiling);

/* memory.c */
vsk_status vsk_read_cel_memory(struct vsk_cels *cels, uint32_t file,
                               struct vsk_cel_addresses addresses);
enum vsk_cel_layout vsk_cel_memory_layout(const struct vsk_cels *cels);
void vsk_write_cel_memory(const struct vsk_cels *cels, struct vsk_text *out);

/* chunks.c. The writer stops once it has passed VSK_CEL_MAX_BYTES. */
bool vsk_is_cel_file(const void *data, size_t size);
vsk_status vsk_read_cel_file(struct vsk_cels *cels, uint32_t file);
void vsk_write_cel_file(const struct vsk_cels *cels, struct vsk_text *out);

#endif
