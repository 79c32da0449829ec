/* The sizes that GNU as ends in, for a spec with `.dialect sizes gnu`.
 *
 * A branch may reach its target while it is short, and miss it while it is long. Either layout
 * holds, and which one GNU as gives depends on its passes: it starts with every label at the start
 * of its section, and reads those further down as the last pass left them. So a section in which a
 * branch comes near the end of its reach goes through those passes too. If they go on for long, it
 * starts again from the short forms, as for any other spec. */
#include "layout/layout.h"

enum {
    NEAR_THE_EDGE_WORDS = 96,
    /* GNU as needs more passes the larger a section is. Past this size we only start as it does,
       with each label so far back that a branch is long, yet a jump still reaches. */
    EXACT_WORDS = 128 << 10,
    BEHIND_WORDS = 8 << 10,
    MOST_EXACT_PASSES = 100,
    MOST_ROUGH_PASSES = 24,
};

/* Returns whether the section starts afresh. */
static bool take_next_stage(aiki_section *section) {
    aiki_sizing *sizing = &section->sizing;
    bool resized = sizing->grew || sizing->shrank;
    aiki_gnu_stage next = AIKI_GNU_DONE;
    if (sizing->gnu == AIKI_GNU_WAITING && sizing->margin < NEAR_THE_EDGE_WORDS) {
        next = section->word_count <= EXACT_WORDS ? AIKI_GNU_EXACT : AIKI_GNU_ROUGH;
    } else if (sizing->gnu == AIKI_GNU_EXACT && !resized && sizing->gnu_passes) {
        sizing->gnu = AIKI_GNU_DONE;
        return false;
    } else if (sizing->gnu == AIKI_GNU_WAITING || sizing->gnu == AIKI_GNU_DONE ||
               ++sizing->gnu_passes <
                   (sizing->gnu == AIKI_GNU_EXACT ? MOST_EXACT_PASSES : MOST_ROUGH_PASSES) ||
               !resized) {
        return false;
    }
    *sizing = (aiki_sizing){.gnu = (uint8_t)next, .restarts = true};
    return true;
}

/* The next pass adds the section's drift to what is left here. */
static void restart(const aiki_section *section, aiki_symbol *symbol) {
    int64_t start = aiki_wrapping_subtract(section->base, section->drift);
    int64_t *number = &symbol->value.number;
    if (section->sizing.gnu == AIKI_GNU_DONE)
        symbol->flags &= ~(uint32_t)AIKI_SYMBOL_DEFINED;
    else if (section->sizing.gnu == AIKI_GNU_EXACT ||
             aiki_wrapping_subtract(*number, start) < BEHIND_WORDS)
        *number = start;
    else
        *number = aiki_wrapping_subtract(*number, BEHIND_WORDS);
}

aiki_progress aiki_follow_gnu(aiki_layout *layout) {
    aiki_symbols *symbols = &layout->machine.symbols;
    bool restarted = false;
    bool following = false;
    for (uint32_t i = 0; layout->follows_gnu && i < layout->sections.count; i++) {
        restarted |= take_next_stage(&layout->sections.items[i]);
        following |= layout->sections.items[i].sizing.gnu == AIKI_GNU_EXACT;
    }
    for (uint32_t i = 0; restarted && i < symbols->written.count; i++) {
        aiki_symbol *symbol = &symbols->items[symbols->written.items[i]];
        uint32_t section = symbol->value.region - AIKI_FIRST_REGION;
        if (section < layout->sections.count && layout->sections.items[section].sizing.restarts)
            restart(&layout->sections.items[section], symbol);
    }
    return restarted ? AIKI_RESTARTED : following ? AIKI_NEARER : AIKI_NO_NEARER;
}
