/* What can be known of a vertex's registers without its inputs, and perhaps without the uniforms.
 *
 * The interpreter works out every value. Beside each is the set of unknown things that it came
 * from, and it means something only while that set is empty.
 */
#ifndef VSK_VM_KNOWLEDGE_H
#define VSK_VM_KNOWLEDGE_H

#include "vm/machine.h"

/* The bits of such a set. The lower ones are the input registers. */
enum {
    VSK_UNKNOWN_UNIFORM = 1 << VSK_MAX_ATTRIBUTES,
    VSK_UNKNOWN_LEFTOVER = VSK_UNKNOWN_UNIFORM << 1, /* a register that was never set */
    VSK_UNKNOWN_PATH = VSK_UNKNOWN_LEFTOVER << 1,    /* earlier branches set it differently */
    VSK_UNKNOWN_PRIMITIVE = VSK_UNKNOWN_PATH << 1,
};

struct vsk_knowledge {
    float temps[VSK_MAX_TEMPS][4];
    int32_t address[4];
    int32_t counters[VSK_MAX_LOOP_DEPTH];
    int32_t remaining[VSK_MAX_LOOP_DEPTH];
    bool flags[2];
    struct {
        uint32_t temps[VSK_MAX_TEMPS][4];
        uint32_t address[4];
        uint32_t counter;
        uint32_t flags[2];
    } unknown;
};

void vsk_knowledge_start(struct vsk_knowledge *knowledge);

/* Copy the values to the machine and back. */
void vsk_knowledge_load(const struct vsk_knowledge *knowledge, struct vsk_machine *machine);
void vsk_knowledge_save(struct vsk_knowledge *knowledge, const struct vsk_machine *machine);

/* Follows an instruction that the machine has just run. */
void vsk_knowledge_follow(struct vsk_knowledge *knowledge, const struct vsk_machine *machine,
                          const struct vsk_executed *executed, bool has_uniforms);

/* Keeps only what `other` agrees with. */
void vsk_knowledge_meet(struct vsk_knowledge *knowledge, const struct vsk_knowledge *other);

#endif
