/* Instruction selection: one vertex's SSA as ARM instructions.
 *
 * Needs:  the kernel's slice, ranges and matrices.
 * Gives:  virtual registers. Inputs and constant registers are loaded where they are first used,
 *         comparisons are made where they are tested, and an attribute is stored once it is whole.
 */
#ifndef VSK_3DO_SELECT_H
#define VSK_3DO_SELECT_H

#include "backends/3do/kernel.h"
#include "backends/3do/multiply.h"
#include "backends/3do/stream.h"

enum {
    VSK_3DO_LOOP_WEIGHT = 64,
    VSK_3DO_REMEMBERED_ROWS = 8,
};

/* Choices that change only the speed. */
struct vsk_3do_style {
    bool by_columns; /* a matrix's rows advance together, rather than one after another */
    unsigned span;   /* input words loaded at once */
    unsigned copies; /* of a pass in its loop */
};

/* A value that is read rather than computed. */
struct vsk_3do_source {
    struct vsk_stream *stream;
    struct vsk_3do_field field;
    unsigned lane;
};

struct vsk_3do_sink {
    struct vsk_stream *stream;
    struct vsk_3do_field field;
    vsk_value values[4]; /* none is stored as 0 */
};

/* The address of an indexed constant register. */
struct vsk_3do_row {
    vsk_value offset;
    unsigned reg;
    unsigned block;
    struct vsk_arm_value address;
};

struct vsk_selector {
    struct vsk_emitter *e;
    const struct vsk_3do_kernel *kernel;
    struct vsk_3do_style style;
    struct vsk_arm_value uniforms, in, out, count; /* the arguments */
    struct vsk_arm_value varying;                  /* stands in for a value not yet loaded */
    struct vsk_arm_value *values;

    /* What vsk_select_vertex does. An input with no source has what the caller put in `values`. */
    const bool *needed;
    struct vsk_3do_source *sources;
    struct vsk_3do_sink sinks[VSK_ATTRIBUTES];
    unsigned sink_count;

    unsigned corner; /* the vertex's place in its pass */
    unsigned depth;  /* of IFs and LOOPs */
    struct vsk_3do_row rows[VSK_3DO_REMEMBERED_ROWS];
    unsigned row_count;
};

/* Selects the SSA's prologue, and stays in the emitter's. */
vsk_status vsk_select_start(struct vsk_selector *s, struct vsk_emitter *e,
                            const struct vsk_3do_kernel *kernel, struct vsk_3do_style style);
void vsk_select_vertex(struct vsk_selector *s, unsigned corner);

/* A value of the prologue, or of the vertex selected last. These may change the flags. */
struct vsk_arm_value vsk_select_value(struct vsk_selector *s, vsk_value value);
struct vsk_factor vsk_select_factor(struct vsk_selector *s, vsk_value value);

/* Sets the flags, and gives the condition under which a BOOL is true. */
enum vsk_arm_condition vsk_select_test(struct vsk_selector *s, vsk_value value);

/* control.c: IF, ELSE, ENDIF, LOOP and REPEAT, each with the nodes that follow it directly. */
void vsk_select_control(struct vsk_selector *s, vsk_value value);

/* indexing.c */
struct vsk_arm_value vsk_select_offset(struct vsk_selector *s, vsk_value value);
struct vsk_arm_value vsk_select_indexed(struct vsk_selector *s, const struct vsk_ssa_node *node);

#endif
