/* The PICA200's pipeline: stage rows, and the rules that order them. */
#ifndef VSK_SPEC_TIMING_H
#define VSK_SPEC_TIMING_H

#include "spec/isa.h"

enum {
    VSK_MAX_STAGES = 16
};

enum vsk_timing_name {
    VSK_TIMING_MEGAHERTZ,
    VSK_TIMING_PROCESSORS,
    VSK_TIMING_ADDERS,
    VSK_TIMING_SKIP_CLOCKS,
    VSK_TIMING_JUMP_CLOCKS,
    VSK_TIMING_REGISTER_DEPENDENCE, /* the switches start here */
    VSK_TIMING_ADDER_CONFLICT,
    VSK_TIMING_WRITE_CONFLICT,
    VSK_TIMING_WRITES_OVERTAKE,
    VSK_TIMING_MOVA_ALWAYS_STALLS,
};
enum {
    VSK_TIMING_FIRST_SWITCH = VSK_TIMING_REGISTER_DEPENDENCE,
    VSK_TIMING_RULES = VSK_TIMING_MOVA_ALWAYS_STALLS + 1,
};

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
    enum vsk_timing_name name;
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

extern const char *const vsk_timing_words[];

#endif
