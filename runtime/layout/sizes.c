/* Makes the sizes of instructions settle. Each section goes its own way, by what happened in it
 * alone, so nothing that grows in one changes the code of another.
 *
 * Most settle in a few passes by themselves. The longer one takes, the firmer the means:
 *
 *   sweeps    where sizes keep changing in one direction, to carry that up a whole chain at once
 *   pins      where they go up and down: an instruction that grows stays that long
 *   slack     after that, nothing shrinks, and every other pass takes the labels further down to be
 *             a little further, twice as much each time. So whatever is near the end of its reach
 *             grows at once, and the passes are few however the branches depend on one another */
#include "layout/layout.h"

enum {
    PASSES_BEFORE_SWEEPS = 8,  /* in a row, in one direction */
    SHRINKING_BEFORE_PINS = 8, /* passes that shrink after one that grew */
    PASSES_BEFORE_SLACK = 32,
    MOST_SLACK_PASSES = 40,
};

/* Returns whether the pass came nearer to an end that is sure to come. */
static bool steer(aiki_sizing *sizing, int64_t most_passes) {
    bool resized = sizing->grew || sizing->shrank;
    /* Instructions can neither grow nor shrink for ever. */
    bool one_way = sizing->grew != sizing->shrank && !(sizing->shrank && sizing->grew_before);
    sizing->passes += resized;
    sizing->shrinking += sizing->shrank && !one_way;
    sizing->streak = one_way || (!resized && sizing->refilled) ? sizing->streak + 1 : 0;
    sizing->grew_before = sizing->grew || (sizing->grew_before && !sizing->shrank);
    sizing->never_shrinks = sizing->passes >= PASSES_BEFORE_SLACK;
    sizing->pins = sizing->shrinking >= SHRINKING_BEFORE_PINS ||
                   (sizing->shrinking && 4 * (int64_t)sizing->shrinking >= most_passes);
    sizing->sweeps = sizing->streak > PASSES_BEFORE_SWEEPS && !sizing->never_shrinks;
    if (sizing->slack || !sizing->never_shrinks || !sizing->grew ||
        sizing->slack_passes == MOST_SLACK_PASSES) {
        bool had_slack = sizing->slack != 0;
        sizing->slack = 0;
        return one_way || had_slack;
    }
    sizing->slack = (int64_t)1 << sizing->slack_passes++;
    return true;
}

aiki_progress aiki_steer_sizes(aiki_layout *layout, int64_t most_passes) {
    aiki_progress progress = aiki_follow_gnu(layout);
    bool sweeps = false;
    for (uint32_t i = 0; i < layout->sections.count; i++) {
        aiki_sizing *sizing = &layout->sections.items[i].sizing;
        if (sizing->gnu != AIKI_GNU_EXACT && steer(sizing, most_passes) && !progress)
            progress = AIKI_NEARER;
        sweeps |= sizing->sweeps;
        /* The next pass fills these in, for the sweep after it. */
        if (sizing->streak == PASSES_BEFORE_SWEEPS && !layout->locations.count)
            aiki_ccol_extend(&layout->locations.any, layout->steps.count);
    }
    if (sweeps)
        aiki_sweep(layout);
    return progress;
}
