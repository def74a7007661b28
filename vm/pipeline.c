#include "vm/pipeline.h"

static void index_row(struct vsk_pipeline_model *model, const struct vsk_timing_row *row,
                      enum vsk_operation operation)
{
    model->rows[operation] = row;
    model->latencies[operation] = (uint8_t)(row->stage_count - 1);
    model->adding_stages[operation] = 0;
    for (size_t i = 0; i < row->stage_count; i++)
        model->adding_stages[operation] |= (uint16_t)((row->stages[i].adders > 0) << i);
}

void vsk_pipeline_model_init(struct vsk_pipeline_model *model, const struct vsk_timing *timing)
{
    *model = (struct vsk_pipeline_model){0};
    for (size_t i = 0; i < timing->row_count; i++)
        for (unsigned operation = 0; operation < VSK_OPERATIONS; operation++)
            if (timing->rows[i].operations >> operation & 1)
                index_row(model, &timing->rows[i], operation);
    for (size_t i = 0; i < timing->rule_count; i++) {
        const struct vsk_timing_rule *rule = &timing->rules[i];

        model->rules[rule->name] = rule->value;
        model->assumed |= (unsigned)(rule->source == VSK_SOURCE_ASSUMED) << rule->name;
    }
}

static void add_read(struct vsk_demand *demand, unsigned cell, unsigned mask)
{
    if (demand->read_count < VSK_COUNT(demand->reads))
        demand->reads[demand->read_count++] = (struct vsk_access){(uint16_t)cell, (uint8_t)mask};
}

static void add_write(struct vsk_demand *demand, unsigned cell, unsigned mask)
{
    demand->writes[demand->write_count++] = (struct vsk_access){(uint16_t)cell, (uint8_t)mask};
}

static void add_source(struct vsk_demand *demand, const struct vsk_insn *insn, enum vsk_slot slot)
{
    const struct vsk_operand *source = &insn->operands[slot];

    if (source->file == VSK_FILE_TEMP)
        add_read(demand, VSK_CELL_TEMPS + source->number, vsk_components_read(insn, slot));
    else if (vsk_is_indexed(source) && source->index == VSK_INDEX_AL)
        add_read(demand, VSK_CELL_COUNTER, 1);
    else if (vsk_is_indexed(source))
        add_read(demand, VSK_CELL_ADDRESS, 1u << (source->index - VSK_INDEX_A0_X));
}

struct vsk_demand vsk_demand_of(const struct vsk_insn *insn)
{
    const struct vsk_operand *dst = &insn->operands[VSK_SLOT_DST];
    struct vsk_demand demand = {insn->op->operation};

    for (enum vsk_slot slot = VSK_SLOT_SRC0; slot <= VSK_SLOT_SRC2; slot++)
        add_source(&demand, insn, slot);
    if (insn->op->test == VSK_TEST_FLAGS)
        add_read(&demand, VSK_CELL_FLAGS, vsk_flags_read(insn));
    if (dst->file == VSK_FILE_TEMP) {
        add_write(&demand, VSK_CELL_TEMPS + dst->number, dst->mask);
    } else if (dst->file == VSK_FILE_ADDRESS) {
        add_write(&demand, VSK_CELL_ADDRESS, dst->mask);
    } else if (dst->file == VSK_FILE_OUTPUT) {
        add_write(&demand, VSK_CELL_OUTPUTS + dst->number, dst->mask);
        add_read(&demand, VSK_CELL_EMITTER, 1);
    }
    if (vsk_sets_flags(insn))
        add_write(&demand, VSK_CELL_FLAGS, 3);
    else if (demand.operation == VSK_OP_SETEMIT || demand.operation == VSK_OP_EMIT)
        add_write(&demand, VSK_CELL_EMITTER, 1);
    return demand;
}

/* The register that `demand` needs from `flight`, or -1. */
static int awaited_cell(const struct vsk_pipeline_model *model, const struct vsk_flight *flight,
                        const struct vsk_demand *demand)
{
    const bool per_register = model->rules[VSK_TIMING_REGISTER_DEPENDENCE];

    for (unsigned i = 0; i < demand->read_count; i++) {
        const struct vsk_access read = demand->reads[i];

        if (read.cell == flight->cell && (per_register || read.mask & flight->mask))
            return read.cell;
        if (read.cell == VSK_CELL_FLAGS && flight->operation == VSK_OP_LITP)
            return read.cell;
    }
    return demand->operation == VSK_OP_EMIT && flight->cell < VSK_CELL_ADDRESS ? flight->cell : -1;
}

static struct vsk_stall wait_for_sources(const struct vsk_pipeline *pipeline,
                                         const struct vsk_pipeline_model *model,
                                         const struct vsk_demand *demand)
{
    struct vsk_stall wait = {pipeline->bubble, pipeline->bubble_kind, pipeline->issued - 1};

    for (unsigned i = 0; i < pipeline->flight_count; i++) {
        const struct vsk_flight *flight = &pipeline->flights[i];
        const unsigned clocks = flight->write - pipeline->clock - 1;
        const int cell = clocks >= wait.clocks ? awaited_cell(model, flight, demand) : -1;

        if (cell >= 0)
            wait = (struct vsk_stall){clocks, VSK_STALL_DEPENDENCE, flight->serial, (unsigned)cell};
    }
    return wait;
}

/* The instruction that holds the adders, if one whose row starts at `start` cannot have them. */
static const struct vsk_flight *adder_holder(const struct vsk_pipeline *pipeline,
                                             const struct vsk_pipeline_model *model,
                                             enum vsk_operation operation, unsigned start)
{
    for (unsigned stages = model->adding_stages[operation]; stages; stages &= stages - 1) {
        const unsigned stage = (unsigned)__builtin_ctz(stages);
        unsigned adders = model->rows[operation]->stages[stage].adders;

        for (unsigned i = pipeline->flight_count; i-- > 0;) {
            const struct vsk_flight *flight = &pipeline->flights[i];
            const unsigned its_stage =
                start + stage + model->latencies[flight->operation] - flight->write;

            if (its_stage >= VSK_MAX_STAGES ||
                !(model->adding_stages[flight->operation] >> its_stage & 1))
                continue;
            adders += model->rows[flight->operation]->stages[its_stage].adders;
            if (adders > model->rules[VSK_TIMING_ADDERS])
                return flight;
        }
    }
    return NULL;
}

/* The instruction in the way of `entering`, which has the clocks that it would like. */
static const struct vsk_flight *find_conflict(const struct vsk_pipeline *pipeline,
                                              const struct vsk_pipeline_model *model,
                                              const struct vsk_flight *entering,
                                              enum vsk_stall_kind *kind)
{
    const unsigned start = entering->write - model->latencies[entering->operation];
    const struct vsk_flight *flight =
        model->rules[VSK_TIMING_ADDER_CONFLICT]
            ? adder_holder(pipeline, model, entering->operation, start)
            : NULL;

    *kind = VSK_STALL_ADDERS;
    if (flight)
        return flight;
    for (flight = pipeline->flights; flight < pipeline->flights + pipeline->flight_count;
         flight++) {
        *kind = VSK_STALL_WRITE_PORT;
        if (flight->write == entering->write && model->rules[VSK_TIMING_WRITE_CONFLICT])
            return flight;
        *kind = VSK_STALL_WRITE_ORDER;
        if (!model->rules[VSK_TIMING_WRITES_OVERTAKE] && flight->write >= entering->write &&
            flight->cell == entering->cell && flight->mask & entering->mask)
            return flight;
    }
    return NULL;
}

/* Delays `entering` until nothing is in its way. The first conflict takes the blame. */
static struct vsk_stall hold_for_units(const struct vsk_pipeline *pipeline,
                                       const struct vsk_pipeline_model *model,
                                       struct vsk_flight *entering)
{
    struct vsk_stall hold = {0};
    const struct vsk_flight *holder;
    enum vsk_stall_kind kind;

    for (; (holder = find_conflict(pipeline, model, entering, &kind)); entering->write++)
        if (!hold.clocks++)
            hold = (struct vsk_stall){1, kind, holder->serial, holder->cell};
    return hold;
}

/* A read may share its clock with the write that it needs, so such a write is as good as done. */
static void retire(struct vsk_pipeline *pipeline)
{
    unsigned kept = 0;

    for (unsigned i = 0; i < pipeline->flight_count; i++)
        if (pipeline->flights[i].write > pipeline->clock + pipeline->bubble + 1)
            pipeline->flights[kept++] = pipeline->flights[i];
    pipeline->flight_count = (uint16_t)kept;
}

struct vsk_passage vsk_pipeline_issue(struct vsk_pipeline *pipeline,
                                      const struct vsk_pipeline_model *model,
                                      const struct vsk_demand *demand)
{
    const unsigned latency = model->latencies[demand->operation];
    struct vsk_passage passage = {.wait = wait_for_sources(pipeline, model, demand)};

    passage.issue = pipeline->clock + 1 + passage.wait.clocks;
    passage.write = passage.issue + latency;
    if (latency && demand->write_count) {
        struct vsk_flight entering = {passage.write, pipeline->issued, demand->writes[0].cell,
                                      demand->writes[0].mask, (uint8_t)demand->operation};

        passage.hold = hold_for_units(pipeline, model, &entering);
        passage.write = entering.write;
        pipeline->flights[pipeline->flight_count++] = entering;
    }
    if (demand->write_count && passage.write > pipeline->total)
        pipeline->total = passage.write;
    pipeline->issued++;
    pipeline->clock = passage.issue + passage.hold.clocks;
    pipeline->bubble = 0;
    pipeline->bubble_kind = VSK_STALL_MOVA;
    if (demand->operation == VSK_OP_MOVA && latency && model->rules[VSK_TIMING_MOVA_ALWAYS_STALLS])
        pipeline->bubble = (uint8_t)(latency - 1);
    retire(pipeline);
    return passage;
}

void vsk_pipeline_move(struct vsk_pipeline *pipeline, const struct vsk_pipeline_model *model,
                       int distance)
{
    const unsigned clocks =
        model->rules[distance == 2 ? VSK_TIMING_SKIP_CLOCKS : VSK_TIMING_JUMP_CLOCKS];

    if (distance == 1 || clocks - 1 <= pipeline->bubble)
        return;
    pipeline->bubble = (uint8_t)(clocks - 1);
    pipeline->bubble_kind = VSK_STALL_BRANCH;
    retire(pipeline);
}

void vsk_pipeline_shift(struct vsk_pipeline *pipeline, uint32_t clocks)
{
    pipeline->clock += clocks;
    pipeline->total += clocks;
    for (unsigned i = 0; i < pipeline->flight_count; i++)
        pipeline->flights[i].write += clocks;
}

struct vsk_pipeline vsk_pipeline_rebased(const struct vsk_pipeline *pipeline)
{
    struct vsk_pipeline rebased = {pipeline->clock, pipeline->total, .bubble = pipeline->bubble,
                                   .flight_count = pipeline->flight_count};

    for (unsigned i = 0; i < pipeline->flight_count; i++) {
        rebased.flights[i] = pipeline->flights[i];
        rebased.flights[i].serial = 0;
    }
    vsk_pipeline_shift(&rebased, -pipeline->clock);
    return rebased;
}
