/* The life of a layout, and the passes that settle it. */
#include "layout/layout.h"

enum {
    SYMBOL_TAG = 1,
    /* So many passes may shrink an instruction before we take it for a cycle. */
    FREE_SHRINKING_PASSES = 8,
    /* After so many passes in a row that resize in one direction, it may be a long chain. */
    PASSES_BEFORE_SWEEPS = 8,
    /* AIK's result comes from its third pass, which we must repeat exactly where it is right. */
    AIK_PASSES = 3,
    /* What takes about as long as running a step. */
    CODE_WORDS_IN_A_STEP = 4,
    BYTES_IN_A_STEP = 128,
};

void aiki_layout_init(aiki_layout *layout, const aik_isa *isa, aiki_report *report) {
    aiki_owner *owner = &layout->owner;
    memset(layout, 0, offsetof(aiki_layout, machine));
    layout->isa = isa;
    layout->report = report;
    layout->retraces = isa->dialect.flags & AIK_DIALECT_GNU_SIZES;
    layout->texts = aiki_arena_new(owner->failed = &report->failed);
    AIKI_OWN_COL(owner, layout->sections);
    AIKI_OWN(owner, layout->order);
    AIKI_OWN(owner, layout->steps);
    AIKI_OWN(owner, layout->details);
    AIKI_OWN(owner, layout->locations);
    AIKI_OWN(owner, layout->code);
    AIKI_OWN(owner, layout->blobs);
    AIKI_OWN(owner, layout->extents);
    aiki_own(owner, &layout->pool);
    aiki_own(owner, &layout->warned);
    aiki_machine_init(&layout->machine, isa, owner);
    layout->machine.user = layout;
    layout->machine.symbols.any.tag = SYMBOL_TAG;
    layout->machine.symbols.any.fold = isa->dialect.flags & AIK_DIALECT_FOLD_SYMBOLS;
}

void aiki_layout_free(aiki_layout *layout) {
    for (uint32_t i = 0; i < layout->sections.count; i++)
        aiki_qcol_free(&layout->sections.items[i].bytes);
    aiki_owner_free(&layout->owner);
    aiki_arena_free(&layout->texts);
}

void aiki_layout_begin(aiki_layout *layout, bool detail) {
    const aik_isa *isa = layout->isa;
    aiki_symbols *symbols = &layout->machine.symbols;
    uint32_t generation = symbols->any.generation;
    aiki_layout_free(layout);
    aiki_layout_init(layout, isa, layout->report);
    symbols->any.generation = generation + 1;
    layout->detail = detail;
    layout->pass.reading = true;
    aiki_encoder_init(&layout->encoder, &layout->machine);
    layout->encoder.pattern = 0;
    layout->encoder.quiet = true;
    if (!aiki_symbols_add_names(symbols, isa) ||
        !aiki_col_add_blanks(&layout->sections.any, isa->section_count))
        return;
    symbols->items[AIK_NAME_THIS].flags &= ~(uint32_t)AIKI_SYMBOL_FINAL;
    for (uint32_t i = 0; i < isa->section_count; i++)
        aiki_section_init(layout, i, i);
    aiki_sections_rewind(layout);
}

/* Returns whether the pass has settled. If a symbol is to blame, it goes to *wrong. */
static bool end_pass(aiki_layout *layout, uint32_t *wrong) {
    bool moved = aiki_sections_place(layout);
    *wrong = aiki_symbols_end_pass(&layout->machine.symbols);
    return !moved && !*wrong && !layout->machine.drifted;
}

void aiki_run_pass(aiki_layout *layout, aiki_pass pass, bool uses_drift) {
    aiki_machine *machine = &layout->machine;
    layout->pass = pass;
    aiki_symbols_begin_pass(&machine->symbols, layout->isa);
    machine->uses_drift = uses_drift && (!machine->narrow || machine->symbols.pass > AIK_PASSES);
    machine->drifted = machine->faulted = false;
    machine->complain = pass.reporting ? aiki_complain : NULL;
    layout->encoder.quiet = !pass.reporting;
    layout->encoder.margin = UINT64_MAX;
    aiki_sections_rewind(layout);
    aiki_run_steps(layout);
    layout->work += layout->steps.count + layout->sections.count +
                    layout->code.count / CODE_WORDS_IN_A_STEP +
                    layout->pass.image_bytes / BYTES_IN_A_STEP;
}

/* Returns false if the layout does not settle; in detail, after a message. */
static bool converge(aiki_layout *layout) {
    uint32_t wrong;
    int64_t counted = 0;
    int64_t shrinking = 0;
    uint32_t streak = 0;
    bool grew_before = false;
    while (!layout->report->failed) {
        aiki_run_pass(layout, (aiki_pass){0}, true);
        bool settled = end_pass(layout, &wrong);
        if (layout->retraces && aiki_retrace_gnu(layout)) {
            layout->retraces = grew_before = false;
            continue;
        }
        if (settled)
            break;
        int64_t most = layout->machine.symbols.items[AIK_NAME_PASSES].value.number;
        most = most < AIKI_MAX_PASSES ? most : AIKI_MAX_PASSES;
        /* Instructions can neither grow nor shrink for ever, so a pass that goes on doing only one
           of those is free. */
        bool one_way =
            layout->pass.grew != layout->pass.shrank && !(layout->pass.shrank && grew_before);
        counted += !one_way;
        shrinking += layout->pass.shrank && !one_way;
        streak = one_way ? streak + 1 : 0;
        grew_before = layout->pass.grew || (grew_before && !layout->pass.shrank);
        if (streak >= PASSES_BEFORE_SWEEPS)
            aiki_sweep(layout);
        layout->pinning =
            shrinking >= FREE_SHRINKING_PASSES || (shrinking && 4 * shrinking >= most);
        if (counted > most || layout->work > AIKI_MAX_PASS_WORK) {
            if (layout->detail)
                aiki_say_unsettled(layout, wrong,
                                   counted > most ? most : layout->machine.symbols.pass - 1);
            return false;
        }
    }
    return true;
}

bool aiki_layout_settle(aiki_layout *layout) {
    aiki_machine *machine = &layout->machine;
    const bool *failed = &layout->report->failed;
    uint32_t wrong;
    machine->symbols.read_marks = AIKI_SYMBOL_READ | AIKI_SYMBOL_REFERENCED;
    end_pass(layout, &wrong);
    if (!converge(layout))
        return layout->detail;
    if (machine->faulted && !layout->detail)
        return *failed;
    if ((machine->faulted || layout->pass.postponed) && !*failed) {
        aiki_run_pass(layout, (aiki_pass){.reporting = true}, false);
        end_pass(layout, &wrong);
        aiki_say_unresolved(layout);
    }
    return *failed || !aiki_find_overlaps(layout) || layout->detail;
}
