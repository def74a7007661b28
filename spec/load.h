/* From XML documents to a spec. The generator and `--spec` both come through here. */
#ifndef VSK_SPEC_LOAD_H
#define VSK_SPEC_LOAD_H

#include "spec/element.h"
#include "spec/spec.h"

struct vsk_spec_sources {
    const struct vsk_document *schemas;
    size_t schema_count;
    const struct vsk_document *tables;
    size_t table_count;
};

/* What `vsk_builtin_spec` was generated from. */
extern const struct vsk_spec_sources vsk_builtin_sources;

/* Loads `sources`, then `changes`. A later document with the same root and name replaces the rows
 * that it names and adds the others. The result lives in `loader`; NULL on failure. */
const struct vsk_spec *vsk_load_spec(struct vsk_loader *loader,
                                     const struct vsk_spec_sources *sources,
                                     const struct vsk_document *changes, size_t change_count);

/* Stores `element` in the struct at `row`, which starts zeroed. `parent` holds its forms. */
struct vsk_layout;
void vsk_fill_row(struct vsk_loader *loader, const struct vsk_layout *layout,
                  const struct vsk_element *element, const struct vsk_element *parent, void *row);

/* The child with this tag and `name` attribute, which is NULL for a child that has none. */
const struct vsk_element **vsk_find_child(const struct vsk_element *parent, const char *tag,
                                          const char *name);

#endif
