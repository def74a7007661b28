/* The dynamic slice: which of the executed instructions fed a result.
 *
 * Needs:  every step of one run, recorded in order.
 * Gives:  for each step, whether its result reached the chosen components, through registers,
 *         flags or indices, or it decided that such a step would run.
 */
#ifndef VSK_VM_SLICE_H
#define VSK_VM_SLICE_H

#include "vm/machine.h"

struct vsk_history_step {
    uint32_t decider; /* the innermost flow step that led here, counted from 1; 0 for none */
    uint16_t address;
    uint8_t call_depth; /* both before the step */
    uint8_t loop_depth;
    bool taken;
    bool in_slice;
    uint8_t lanes; /* of its result, that the slice needs */
};

/* Starts zeroed; released with its arena. */
struct vsk_history {
    struct vsk_arena arena;
    VSK_LIST(struct vsk_history_step) steps;
    uint32_t decider; /* of the next step */
    uint8_t call_depth;
    uint8_t loop_depth;
};

vsk_status vsk_history_record(struct vsk_history *history, const struct vsk_machine *machine,
                              const struct vsk_executed *executed);

/* From components of a register at the end; of a geometry shader's output, at each `emit`. */
void vsk_slice_register(struct vsk_history *history, const struct vsk_machine *machine,
                        enum vsk_file file, unsigned number, unsigned components);

/* From some lanes of the last step. */
void vsk_slice_last_step(struct vsk_history *history, const struct vsk_machine *machine,
                         unsigned lanes);

#endif
