/* The PICA200's pipeline: stage rows, and the rules that order them. */
#ifndef VSK_SPEC_TIMING_H
#define VSK_SPEC_TIMING_H

#include "spec/isa.h"

struct vsk_timing_stage {
    const char *name;
    unsigned adders; /* in use during this clock */
};

/* A stage a clock, from `read` on. The latency is one less than their number. */
struct vsk_timing_row {
    const char *name;
    unsigned operations; /* a bit per enum vsk_operation */
    const struct vsk_timing_stage *stages;
    size_t stage_count;
    enum vsk_source source;
};

/* A number or a switch. Those that nobody has measured have the source `assumed`. */
struct vsk_timing_rule {
    const char *name;
    unsigned value;
    const char *summary;
    enum vsk_source source;
};

struct vsk_timing {
    const struct vsk_timing_row *rows;
    size_t row_count;
    const struct vsk_timing_rule *rules;
    size_t rule_count;
};

#endif
