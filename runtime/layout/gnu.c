/* The layout that GNU as ends in, for a spec with `.dialect sizes gnu`.
 *
 * A branch may reach its target while it is short, and miss it while it is long. Either layout
 * holds, and which one GNU as gives depends on its passes: it starts with every label at the start
 * of its section, and reads those further down as the last pass left them. So where a branch comes
 * near the end of its reach, we go through those passes too. */
#include "layout/layout.h"

enum {
    NEAR_THE_EDGE_WORDS = 96,
    /* GNU as needs more passes the larger a program is. Past this size we only start as it does,
       with each label so far back that a branch is long, yet a jump still reaches. */
    EXACT_BYTES = 128 << 10,
    BEHIND_WORDS = 8 << 10,
    MOST_PASSES = 100,
};

bool aiki_retrace_gnu(aiki_layout *layout) {
    aiki_symbols *symbols = &layout->machine.symbols;
    if (layout->encoder.margin >= NEAR_THE_EDGE_WORDS)
        return false;
    bool exact = layout->pass.image_bytes <= EXACT_BYTES;
    uint32_t passes = exact ? MOST_PASSES : 0;
    for (uint32_t i = 0; i < symbols->written.count; i++) {
        aiki_value *value = &symbols->items[symbols->written.items[i]].value;
        uint32_t section = value->region - AIKI_FIRST_REGION;
        if (section >= layout->sections.count)
            continue;
        int64_t base = layout->sections.items[section].base;
        bool near = exact || aiki_wrapping_subtract(value->number, base) < BEHIND_WORDS;
        value->number = near ? base : aiki_wrapping_subtract(value->number, BEHIND_WORDS);
    }
    layout->pinning = false;
    do
        aiki_run_pass(layout, (aiki_pass){0}, false);
    while (aiki_symbols_end_pass(symbols) && passes-- > 0 && !layout->report->failed);
    return true;
}
