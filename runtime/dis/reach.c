/* Finds the branches that could come out longer if they were written with a label.
 *
 * A branch may reach its target while it is short, and miss it while it is long; so may a group of
 * branches that lie in one another's way. Then two layouts hold, and the assembler may settle in
 * either. A branch keeps its label if it reaches even when all that may grow has grown. The others
 * become doubtful. A distance from `.` does not depend on the layout, so that leaves one. */
#include "dis/job.h"

enum { MAX_ROUNDS = 8 };

typedef struct aiki_branch {
    int64_t address;
    int64_t target;
    uint64_t spare_words;   /* by which its distance may grow */
    uint64_t growth_before; /* of all the earlier ones in the list */
    uint32_t growth_words;
    uint32_t item;
    bool safe;
} branch;

/* ---- How much can grow ---- */

static bool has_one_distance(const aiki_job *job, uint32_t index) {
    uint64_t addresses = job->traits[index].addresses;
    const aik_extract *extracts =
        job->decoder->extracts + job->decoder->encodings[index].first_extract;
    return !(addresses & (addresses - 1)) &&
           (extracts[__builtin_ctzll(addresses)].flags & AIK_EXTRACT_RELATIVE);
}

/* The encodings from `first` to `end` are those of one shape. */
static void learn_shape(aiki_job *job, const aik_shape *shape, uint32_t first, uint32_t end) {
    const aik_encoding *encodings = job->decoder->encodings;
    uint32_t longest = 0;
    uint32_t pattern_count = 0;
    for (uint32_t i = first; i < end; i++) {
        longest = encodings[i].word_count > longest ? encodings[i].word_count : longest;
        pattern_count += i == first || encodings[i].pattern != encodings[i - 1].pattern;
    }
    bool measured = pattern_count == shape->pattern_count;
    for (uint32_t i = first; i < end; i++) {
        aiki_traits *traits = &job->traits[i];
        uint32_t own = encodings[i].word_count;
        if (!traits->addresses || !own || (measured && own == longest))
            continue;
        if (!measured || !job->dotted || !has_one_distance(job, i) ||
            (shape->flags & AIK_SHAPE_EFFECTS)) {
            traits->unproved = traits->addresses;
            continue;
        }
        traits->growth_words = (uint16_t)(longest - own);
        if (job->growth_factor * own < longest)
            job->growth_factor = (longest + own - 1) / own;
    }
}

void aiki_learn_growth(aiki_job *job) {
    const aik_isa *isa = job->isa;
    const aik_decoder *decoder = job->decoder;
    AIKI_OWN(&job->owner, job->branches);
    job->growth_factor = 1;
    /* In other specs the first pass gives each instruction the size that a trial shows. */
    if (!job->dotted && !(isa->dialect.flags & AIK_DIALECT_GNU_SIZES))
        return;
    /* What starts long may also shrink. */
    for (uint32_t i = 0; i < isa->operand_count; i++)
        job->doubtful |=
            isa->operands[i].needs == AIK_NEEDS_KNOWN || isa->operands[i].needs == AIK_NEEDS_BASED;
    for (uint32_t first = 0, end = 0; first < decoder->encoding_count; first = end) {
        uint32_t shape = isa->patterns[decoder->encodings[first].pattern].shape;
        while (end < decoder->encoding_count &&
               isa->patterns[decoder->encodings[end].pattern].shape == shape)
            end++;
        if (!(isa->shapes[shape].flags & AIK_SHAPE_FIXED_SIZE))
            learn_shape(job, &isa->shapes[shape], first, end);
    }
}

/* ---- How far an encoding reaches ---- */

typedef struct {
    aiki_job *job;
    const aik_encoding *encoding;
    int64_t address;
    int64_t values[AIK_MAX_OPERANDS];
    int index; /* of the target among them */
    bool forward;
} reach_trial;

static bool reaches(reach_trial *t, uint64_t distance) {
    const aiki_encoder *encoder = &t->job->trial->encoder;
    t->values[t->index] =
        aiki_wrapping_add(t->address, (int64_t)(t->forward ? distance : -distance));
    return aiki_trial_encode(t->job->trial, t->encoding, t->values, 0, t->address,
                             AIKI_ANY_PATTERN) &&
           encoder->pattern == t->encoding->pattern &&
           encoder->word_count == t->encoding->word_count;
}

/* It reaches `distance`. Tries twice what is wanted, so that it is seldom asked again. */
static void extend_reach(reach_trial *t, aiki_reach *reach, uint64_t distance) {
    uint64_t step = t->job->decoder->step_words;
    uint64_t good = 0;
    uint64_t bad = (2 * distance * t->job->growth_factor / step) + 1;
    reach->final = !reaches(t, distance + (bad * step));
    if (!reach->final)
        good = bad;
    while (good + 1 < bad) {
        uint64_t middle = good + ((bad - good) / 2);
        *(reaches(t, distance + (middle * step)) ? &good : &bad) = middle;
    }
    reach->words = distance + (good * step);
    reach->safe_words = reach->words / t->job->growth_factor;
}

void aiki_note_branch(aiki_job *job, const aik_encoding *encoding, const int64_t *values,
                      int64_t address) {
    aiki_traits *traits = &job->traits[encoding - job->decoder->encodings];
    int index = __builtin_ctzll(traits->addresses);
    int64_t target = values[index];
    bool forward = target > address;
    uint64_t distance = (uint64_t)(forward ? target - address : address - target);
    aiki_reach *reach = &traits->reach[forward];
    if (!reach->final) {
        reach_trial trial = {job, encoding, address, .index = index, .forward = forward};
        memcpy(trial.values, values, encoding->extract_count * sizeof *values);
        extend_reach(&trial, reach, distance);
    }
    branch *added = distance > reach->safe_words ? AIKI_PUSH(job->branches) : NULL;
    if (added)
        *added = (branch){address, target, reach->words > distance ? reach->words - distance : 0,
                          .growth_words = traits->growth_words, .item = job->items.count};
}

/* ---- Which branches are in doubt ---- */

/* Of the branches before `address`. There is one at least in the list. */
static uint64_t growth_before(const branch *first, uint32_t count, int64_t address) {
    for (; count > 1; count -= count / 2)
        first += first[count / 2].address < address ? count / 2 : 0;
    return first->growth_before + (first->address < address ? first->growth_words : 0);
}

/* Keeps those that might miss if all in the list grew. Returns how many. */
static uint32_t drop_safe(branch *branches, uint32_t count) {
    uint64_t growth = 0;
    uint32_t kept = 0;
    for (uint32_t i = 0; i < count; growth += branches[i++].growth_words)
        branches[i].growth_before = growth;
    for (branch *it = branches; it < branches + count; it++) {
        uint64_t before = growth_before(branches, count, it->target);
        growth = it->target > it->address ? before - it->growth_before : it->growth_before - before;
        it->safe = growth <= it->spare_words;
    }
    for (uint32_t i = 0; i < count; i++)
        if (!branches[i].safe)
            branches[kept++] = branches[i];
    return kept;
}

void aiki_doubt_branches(aiki_job *job) {
    branch *branches = job->branches.items;
    uint32_t count = job->report->failed ? 0 : job->branches.count;
    for (uint32_t round = 0, before = 0; round < MAX_ROUNDS && count != before; round++) {
        before = count;
        count = drop_safe(branches, count);
    }
    for (uint32_t i = 0; i < count; i++)
        job->items.items[branches[i].item].kind = AIKI_ITEM_DOUBTFUL;
    aiki_ccol_truncate(&job->branches.any, 0);
}
