/* A pass carries a change of size downwards at once, but upwards by one instruction only. So a
 * chain of jumps, each pushed out of range by the next, would take as many passes as it has links.
 * A sweep goes through the steps backwards, and lets each instruction see how far the labels below
 * it have moved. It changes only guesses: the next pass still decides.
 *
 * It borrows the machine's drift. A label that the sweep has passed is marked as not yet written,
 * and holds its address less the drift at that moment. */
#include "layout/layout.h"

/* An instruction may be encoded out of turn if that assigns nothing. */
static bool is_pure(const aiki_layout *layout, const aiki_step *step) {
    const aik_shape *shape = &layout->isa->shapes[step->target];
    const uint32_t *code = layout->code.items + step->code;
    for (uint32_t i = 0; i < shape->operand_count; i++)
        for (const uint32_t *end = aiki_skip_code(code); code < end;
             code += aiki_op_words(aiki_code_op(*code)))
            if (aiki_code_op(*code) == AIK_OP_ASSIGN)
                return false;
    return !(shape->flags & (AIK_SHAPE_EFFECTS | AIK_SHAPE_FIXED_SIZE));
}

static aiki_symbol *label_of(aiki_layout *layout, uint32_t index, uint32_t pass) {
    const aiki_step *step = &layout->steps.items[index];
    if (step->kind != AIKI_STEP_LABEL)
        return NULL;
    aiki_symbol *symbol = &layout->machine.symbols.items[step->target];
    return symbol->pass == pass && symbol->step == index ? symbol : NULL;
}

/* The steps from `first` to `end` lie in one region. */
static void sweep_region(aiki_layout *layout, uint32_t first, uint32_t end) {
    aiki_machine *machine = &layout->machine;
    const aiki_location *locations = layout->locations.items;
    aiki_symbol *label;
    machine->region = locations[first].region;
    machine->drift = 0;
    for (uint32_t i = end; i-- > first;) {
        aiki_step *step = &layout->steps.items[i];
        if ((label = label_of(layout, i, machine->symbols.pass)) != NULL) {
            label->pass--;
            label->value.number = aiki_wrapping_subtract(label->value.number, machine->drift);
        } else if (step->kind == AIKI_STEP_INSTRUCTION && locations[i].section != AIKI_SKIPPED &&
                   is_pure(layout, step)) {
            machine->here = locations[i].address;
            aiki_encoder_use(
                &layout->encoder,
                &layout->isa->segments[aiki_section_row(layout, locations[i].section)->segment]);
            if (!aiki_encode_step(layout, step))
                continue;
            int64_t change = (int64_t)layout->encoder.word_count - step->word_count;
            /* Going against the passes could undo their work for ever. */
            if ((change > 0) == layout->pass.grew) {
                machine->drift += change;
                step->word_count = layout->encoder.word_count;
            }
        }
    }
    for (uint32_t i = first; i < end; i++) {
        if ((label = label_of(layout, i, machine->symbols.pass - 1)) != NULL) {
            label->pass++;
            label->value.number =
                aiki_wrap(machine, aiki_wrapping_add(label->value.number, machine->drift));
        }
    }
}

void aiki_sweep(aiki_layout *layout) {
    const aiki_location *locations = layout->locations.items;
    if (!layout->locations.count) {
        /* The next pass will fill them in. */
        aiki_ccol_extend(&layout->locations.any, layout->steps.count);
        return;
    }
    for (uint32_t end = layout->steps.count, first = end; end > 0; end = first) {
        while (first > 0 && locations[first - 1].region == locations[end - 1].region)
            first--;
        sweep_region(layout, first, end);
    }
    aiki_symbols_end_pass(&layout->machine.symbols);
}
