/* Chains of names that are each computed from one further down: `a = b + 1`, then `b = c + 1`.
 *
 * A pass carries a value up such a chain by one link only. So in a program that has them, a pass
 * notes what each assignment reads and which step wrote that, and afterwards the assignments are
 * worked out again, each after those that it reads. That changes only guesses: the next pass still
 * decides. */
#include "layout/layout.h"

#include <stdlib.h>

/* A name as an assignment found it. */
typedef struct aiki_name_read {
    aiki_value value;
    uint32_t symbol;
    uint32_t writer; /* the step */
    bool guessed;
} name_read;

typedef struct aiki_assignment {
    aiki_value value; /* the location counter; once it is done, the result */
    uint32_t step;
    uint32_t first_read;
    uint32_t end_read;
    uint32_t next_read; /* whose writer may have to go first */
    uint32_t waiting;   /* the assignment that this one goes before; itself if there is none */
    bool begun;
    bool done;
} assignment;

void aiki_chains_init(aiki_layout *layout) {
    AIKI_OWN(&layout->owner, layout->assignments);
    AIKI_OWN(&layout->owner, layout->reads);
}

static aiki_value value_of(const aiki_symbols *symbols, const aiki_symbol *symbol) {
    aiki_value value = symbol->value;
    if (!(symbol->flags & AIKI_SYMBOL_DEFINED) || symbol->pass < symbols->pass - 1)
        value.region = AIKI_UNKNOWN_REGION;
    return value;
}

static void set_value(aiki_symbol *symbol, aiki_value value) {
    symbol->value = value;
    symbol->flags &= ~(uint32_t)AIKI_SYMBOL_DEFINED;
    symbol->flags |= aiki_is_known(value) ? AIKI_SYMBOL_DEFINED : 0;
}

void aiki_note_assignment(aiki_layout *layout, const uint32_t *code) {
    const aiki_symbols *symbols = &layout->machine.symbols;
    uint32_t first = layout->reads.count;
    for (uint32_t before = 0; *code; before = *code, code += aiki_op_words(aiki_code_op(*code))) {
        if (aiki_code_op(*code) != AIK_OP_SYMBOL ||
            (aiki_code_op(before) == AIK_OP_ASSIGN && aiki_replaces((aik_op)(before >> 8))))
            continue;
        const aiki_symbol *symbol = &symbols->items[*code >> 8];
        if (!(symbol->flags & AIKI_SYMBOL_LABEL))
            AIKI_APPEND(layout->reads, (name_read){value_of(symbols, symbol), *code >> 8,
                                                   symbol->step, symbol->pass < symbols->pass});
    }
    AIKI_APPEND(layout->assignments,
                (assignment){aiki_address(&layout->machine, layout->machine.here), symbols->step,
                             first, layout->reads.count, first, 0, false, false});
}

static int compare_step(const void *step, const void *candidate) {
    uint32_t theirs = ((const assignment *)candidate)->step;
    return *(const uint32_t *)step < theirs ? -1 : *(const uint32_t *)step > theirs;
}

/* NULL if the value came from anything but an assignment to that name. */
static assignment *writer_of(const aiki_layout *layout, const name_read *read) {
    assignment *found = bsearch(&read->writer, layout->assignments.items, layout->assignments.count,
                                sizeof *found, compare_step);
    return found && layout->steps.items[found->step].target == read->symbol ? found : NULL;
}

static void work_out(aiki_layout *layout, assignment *next) {
    aiki_machine *machine = &layout->machine;
    aiki_symbols *symbols = &machine->symbols;
    const aiki_step *step = &layout->steps.items[next->step];
    for (uint32_t i = next->first_read; i < next->end_read; i++) {
        const name_read *read = &layout->reads.items[i];
        const assignment *writer = writer_of(layout, read);
        symbols->items[read->symbol].pass = symbols->pass - read->guessed;
        set_value(&symbols->items[read->symbol],
                  writer && writer->done ? writer->value : read->value);
    }
    machine->here = next->value.number;
    machine->region = next->value.region;
    aiki_evaluate(machine, layout->code.items + step->code);
    next->value = value_of(symbols, &symbols->items[step->target]);
    next->done = true;
}

/* Depth first, with no recursion: a chain may have a million links. */
static void work_out_with_writers(aiki_layout *layout, uint32_t first) {
    assignment *all = layout->assignments.items;
    all[first].waiting = first;
    for (assignment *next = &all[first]; !next->done;) {
        next->begun = true;
        if (next->next_read == next->end_read) {
            work_out(layout, next);
            next = &all[next->waiting];
            continue;
        }
        assignment *writer = writer_of(layout, &layout->reads.items[next->next_read++]);
        if (writer && !writer->begun) {
            writer->waiting = (uint32_t)(next - all);
            next = writer;
        }
    }
}

/* The work is done on a copy of the symbols, and only each name's last value comes back. */
void aiki_follow_chains(aiki_layout *layout) {
    aiki_symbols *symbols = &layout->machine.symbols;
    aiki_symbol *real = symbols->items;
    aiki_qcol copy = aiki_qcol_new(&layout->report->failed);
    if (!aiki_qcol_append(&copy, real, symbols->count * sizeof *real))
        return;
    symbols->items = (aiki_symbol *)(void *)copy.data;
    layout->machine.drift = 0;
    for (uint32_t i = 0; i < layout->assignments.count; i++)
        work_out_with_writers(layout, i);
    aiki_symbols_end_pass(symbols);
    symbols->items = real;
    aiki_qcol_free(&copy);
    layout->work += symbols->count + 4 * (uint64_t)layout->reads.count;
    for (uint32_t i = 0; i < layout->assignments.count; i++) {
        const assignment *done = &layout->assignments.items[i];
        aiki_symbol *target = &real[layout->steps.items[done->step].target];
        if (target->step == done->step)
            set_value(target, done->value);
    }
}
