/* A pointer that walks an array of vertices, and the loads and stores through it.
 *
 * A pass of a loop covers one vertex, or the four of a quad. The stream knows how far the pointer
 * has moved within the pass, so lists of words can move it as they go.
 */
#ifndef VSK_3DO_STREAM_H
#define VSK_3DO_STREAM_H

#include "backends/3do/emit.h"
#include "backends/3do/layout.h"

enum {
    VSK_VERTEX_WORDS = 4 * VSK_ATTRIBUTES
};

struct vsk_stream {
    vsk_arm_reg pointer;
    unsigned stride;
    unsigned vertices; /* in a pass */
    int32_t origin;    /* the pointer's offset when a pass starts */
    int32_t position;  /* and now */
    uint64_t wanted;   /* the words of a vertex that will be read, a bit each */
    uint64_t starts;   /* those that begin an attribute */
    vsk_arm_reg loaded[VSK_3DO_CORNERS][VSK_VERTEX_WORDS];
};

void vsk_stream_open(struct vsk_emitter *e, struct vsk_stream *stream, struct vsk_arm_value address,
                     unsigned stride, unsigned vertices, int32_t origin);
void vsk_stream_want(struct vsk_stream *stream, const struct vsk_3do_field *field, unsigned lane);

/* One component as 16.16. Up to `span` words are loaded with it; a `span` of 0 moves and remembers
 * nothing, for code that may not run. */
struct vsk_arm_value vsk_stream_read(struct vsk_emitter *e, struct vsk_stream *stream,
                                     unsigned vertex, const struct vsk_3do_field *field,
                                     unsigned lane, unsigned span);

void vsk_stream_write_words(struct vsk_emitter *e, struct vsk_stream *stream, int32_t offset,
                            const struct vsk_arm_value *words, unsigned count);
/* Narrow formats round down. */
void vsk_stream_write(struct vsk_emitter *e, struct vsk_stream *stream,
                      const struct vsk_3do_field *field, const struct vsk_arm_value *components);

/* Ends a pass. */
void vsk_stream_advance(struct vsk_emitter *e, struct vsk_stream *stream);

#endif
