/* Builds a decision tree over the fixed bits of encodings.
 *
 * A node looks at the bit that the most of them fix, and do not all agree on, and at its neighbours
 * that as many fix. An encoding that leaves those bits open goes down every branch. Once the
 * first 64 places tell no more, the tree goes on with the next 64 that do. */
#include "decode/builder.h"

enum { MAX_NODE_BITS = 8, MAX_ROWS = 1 << 21 }; /* past that many rows, leaves just grow longer */

/* Encodings that are still to be told apart, by the 64 places from 64 * `block` on. */
typedef struct {
    const uint32_t *members;
    uint32_t count;
    uint32_t block;
    uint64_t seen; /* the bits of the block that are settled */
} group;

AIKI_INLINE gen_fixed_bits fixed_in(const gen_decoder_builder *builder, const group *it,
                                    uint32_t member) {
    const gen_opcode *opcode = &builder->opcodes.items[it->members[member]];
    size_t offset = (size_t)it->block * 8;
    if (offset >= opcode->size_bytes)
        return (gen_fixed_bits){0, 0};
    return (gen_fixed_bits){aiki_load(opcode->mask + offset), aiki_load(opcode->bits + offset)};
}

/* Returns a node of width 0 if no bit of the block tells them apart. */
static aik_node choose_bits(const gen_decoder_builder *builder, const group *it) {
    uint32_t count = it->count;
    uint64_t zeros = 0;
    uint64_t ones = 0;
    uint64_t by_all = UINT64_MAX;
    for (uint32_t i = 0; i < count; i++) {
        gen_fixed_bits fixed = fixed_in(builder, it, i);
        zeros |= fixed.mask & ~fixed.bits;
        ones |= fixed.bits;
        by_all &= fixed.mask;
    }
    uint64_t telling = zeros & ones & ~it->seen;
    if (!telling)
        return (aik_node){0};
    uint32_t fixing[64] = {0};
    for (uint64_t rest = by_all; rest; rest &= rest - 1)
        fixing[__builtin_ctzll(rest)] = count;
    for (uint32_t i = 0; i < count; i++)
        for (uint64_t rest = fixed_in(builder, it, i).mask & ~by_all; rest; rest &= rest - 1)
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

/* The next block in which some bit tells them apart, or 0. */
static uint32_t later_block(const gen_decoder_builder *builder, group it) {
    uint32_t size_bytes = 0;
    for (uint32_t i = 0; i < it.count; i++)
        if (builder->opcodes.items[it.members[i]].size_bytes > size_bytes)
            size_bytes = builder->opcodes.items[it.members[i]].size_bytes;
    for (it.seen = 0; ++it.block <= UINT8_MAX && it.block * 8 < size_bytes;)
        if (choose_bits(builder, &it).width)
            return it.block;
    return 0;
}

/* For each branch of the node that a member goes down, puts it at `next[branch]`, unless `members`
   is NULL, and counts that on. */
static void deal(const gen_decoder_builder *builder, const group *it, aik_node node, uint32_t *next,
                 uint32_t *members) {
    uint32_t all = (1U << node.width) - 1;
    for (uint32_t i = 0; i < it->count; i++) {
        gen_fixed_bits fixed = fixed_in(builder, it, i);
        uint32_t open = (uint32_t)(~fixed.mask >> node.place) & all;
        uint32_t some = 0;
        do {
            uint32_t at = next[((uint32_t)(fixed.bits >> node.place) & all) | some]++;
            if (members)
                members[at] = it->members[i];
        } while ((some = (some - open) & open) != 0);
    }
}

static void build(gen_decoder_builder *builder, uint32_t index, group it) {
    bool room = it.count > 1 && builder->nodes.count + builder->candidates.count < MAX_ROWS;
    aik_node node = room ? choose_bits(builder, &it) : (aik_node){0};
    if (!node.width && room)
        node.place = (uint8_t)later_block(builder, it);
    if (!node.width && !node.place) {
        node.count = it.count < UINT16_MAX ? (uint16_t)it.count : UINT16_MAX;
        node.first = it.count ? gen_append(&builder->candidates.any, it.members, node.count) : 0;
        builder->nodes.items[index] = node;
        return;
    }
    node.first = builder->nodes.count;
    builder->nodes.items[index] = node;
    for (uint32_t value = 0; value < 1U << node.width; value++)
        gen_append(&builder->nodes.any, &(aik_node){0}, 1);
    if (!node.width) {
        build(builder, node.first, (group){it.members, it.count, node.place, 0});
        return;
    }
    uint32_t ends[(1U << MAX_NODE_BITS) + 2] = {0}; /* from 1 on: of each branch in `dealt` */
    uint32_t branch_count = 1U << node.width;
    AIKI_COLUMN(uint32_t) dealt = {AIKI_CCOL(uint32_t, &builder->spec->failed)};
    deal(builder, &it, node, ends + 2, NULL);
    for (uint32_t i = 2; i < branch_count + 2; i++)
        ends[i] += ends[i - 1];
    uint32_t *members = aiki_ccol_extend(&dealt.any, ends[branch_count + 1]);
    if (!members)
        gen_out_of_memory();
    deal(builder, &it, node, ends + 1, members);
    it.seen |= (uint64_t)(branch_count - 1) << node.place % 64;
    for (uint32_t i = 0; i < branch_count; i++)
        build(builder, node.first + i,
              (group){members + ends[i], ends[i + 1] - ends[i], it.block, it.seen});
    aiki_ccol_free(&dealt.any);
}

void gen_build_tree(gen_decoder_builder *builder, uint32_t root, const uint32_t *encodings,
                    uint32_t count) {
    build(builder, root, (group){encodings, count, 0, 0});
    gen_point_at_columns(builder);
}
