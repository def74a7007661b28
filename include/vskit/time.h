/* Modelled timing. Include <vskit.h>, not this file. */
#ifndef VSKIT_TIME_H
#define VSKIT_TIME_H

#include "vskit/shader.h"

#define VSK_NO_ROW SIZE_MAX

struct vsk_stage {
    const char *name;
    unsigned clock;
};

/* One executed instruction. Clocks count from 1. */
struct vsk_timeline_row {
    const char *text;
    struct vsk_place place; /* the source that it came from */
    unsigned issue;
    unsigned write;
    unsigned stall;    /* clocks lost before it could go on */
    const char *cause; /* NULL without a stall */
    size_t waits_for;  /* the row that caused the stall, or VSK_NO_ROW */
    const struct vsk_stage *stages;
    size_t stage_count;
};

/* A figure that belongs with a timeline, such as the cycles a vertex of a console loop. */
struct vsk_figure {
    const char *key; /* lower case, with underscores */
    const char *label;
    double value;
};

/* The same for every target, so that one table and one picture serve them all. */
struct vsk_timeline {
    const char *target;
    unsigned clocks;
    const struct vsk_timeline_row *rows;
    size_t row_count;
    const struct vsk_figure *figures;
    size_t figure_count;
    const char *const *assumptions; /* the unverified rules that the result depends on */
    size_t assumption_count;
};

VSK_API void vsk_timeline_destroy(struct vsk_timeline *timeline);

#endif
