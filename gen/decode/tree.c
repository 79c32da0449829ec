/* Builds a decision tree over the fixed bits of encodings.
 *
 * A node looks at the bit that the most of them fix, and do not all agree on, and at its neighbours
 * that as many fix. An encoding that leaves those bits open goes down every branch. */
#include "decode/builder.h"

enum { MAX_NODE_BITS = 8, MAX_ROWS = 1 << 21 }; /* past that many rows, leaves just grow longer */

/* Returns a node of width 0 if no bit tells them apart. `seen` has the bits that are settled. */
static aik_node choose_bits(const aik_encoding *encodings, const uint32_t *members, uint32_t count,
                            uint64_t seen) {
    uint32_t fixing[64] = {0};
    uint64_t zeros = 0;
    uint64_t ones = 0;
    for (uint32_t i = 0; i < count; i++) {
        zeros |= encodings[members[i]].mask & ~encodings[members[i]].bits;
        ones |= encodings[members[i]].bits;
    }
    uint64_t telling = zeros & ones & ~seen;
    if (!telling)
        return (aik_node){0};
    for (uint32_t i = 0; i < count; i++)
        for (uint64_t rest = encodings[members[i]].mask; rest; rest &= rest - 1)
            fixing[__builtin_ctzll(rest)]++;
    uint32_t best = (uint32_t)__builtin_ctzll(telling);
    for (uint32_t place = best; place < 64; place++)
        if ((telling >> place & 1) && fixing[place] > fixing[best])
            best = place;
    uint32_t last = best;
    for (uint32_t place = best + 1;
         place < 64 && place - best < MAX_NODE_BITS && fixing[place] >= fixing[best] &&
         (1U << (place - best)) < 2 * count;
         place++)
        last = telling >> place & 1 ? place : last;
    return (aik_node){.place = (uint8_t)best, .width = (uint8_t)(last - best + 1)};
}

static void build(gen_decoder_builder *builder, uint32_t index, const uint32_t *members,
                  uint32_t count, uint64_t seen) {
    const aik_encoding *encodings = builder->encodings.items;
    aik_node node = {0};
    if (builder->nodes.count + builder->candidates.count < MAX_ROWS)
        node = choose_bits(encodings, members, count, seen);
    if (!node.width) {
        node.count = count < UINT16_MAX ? (uint16_t)count : UINT16_MAX;
        node.first = count ? gen_append(&builder->candidates.any, members, node.count) : 0;
        builder->nodes.items[index] = node;
        return;
    }
    uint32_t place = node.place % 64U;
    uint64_t field = aiki_mask(node.width) << place;
    aiki_ccol branch = AIKI_CCOL(uint32_t, &builder->spec->failed);
    node.first = builder->nodes.count;
    builder->nodes.items[index] = node;
    for (uint32_t value = 0; value < 1U << node.width; value++)
        gen_append(&builder->nodes.any, &(aik_node){0}, 1);
    for (uint32_t value = 0; value < 1U << node.width; value++) {
        aiki_ccol_truncate(&branch, 0);
        for (uint32_t i = 0; i < count; i++) {
            const aik_encoding *encoding = &encodings[members[i]];
            if (!((encoding->bits ^ (uint64_t)value << place) & encoding->mask & field))
                gen_append(&branch, &members[i], 1);
        }
        build(builder, node.first + value, AIKI_ITEMS(branch, uint32_t), branch.count,
              seen | field);
    }
    aiki_ccol_free(&branch);
}

void gen_build_tree(gen_decoder_builder *builder, uint32_t root, const uint32_t *encodings,
                    uint32_t count) {
    build(builder, root, encodings, count, 0);
    gen_point_at_columns(builder);
}
