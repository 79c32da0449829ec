/* A tree of boxes for each large shape: see rivals.h. */
#include "analyse/rivals.h"

#include <stdlib.h>

enum { SMALL_SHAPE = 32, SIDES = 6 }; /* a box is about so many of the first operands */

typedef struct {
    gen_bounds sides[SIDES];
    uint32_t first_form; /* of those within it */
    uint32_t right;      /* the box of its second half; the first follows it. 0 for a single form */
} box;

struct gen_rivals {
    gen_spec *spec;
    uint32_t *roots; /* for each shape: its first box, or 0 */
    AIKI_COLUMN(box) boxes;
    AIKI_COLUMN(uint32_t) found;
};

typedef struct {
    int64_t key;
    const box *own;
} entry;

static gen_bounds side_of(gen_spec *spec, uint32_t index, uint32_t slot) {
    const gen_form *form = gen_form_at(spec, index);
    if (slot >= form->operand_count)
        return GEN_ANY_VALUE;
    const aik_operand *row = &spec->isa.operands[spec->isa.patterns[index].first_operand + slot];
    if (row->kind == AIK_OPERAND_LITERAL)
        return (gen_bounds){row->target, row->target};
    if (row->kind == AIK_OPERAND_CLASS)
        return (gen_bounds){row->first_name, (int64_t)row->first_name + row->name_count - 1};
    if (row->kind != AIK_OPERAND_VALUE || row->wrap_bits || row->needs == AIK_NEEDS_BASED)
        return GEN_ANY_VALUE;
    return form->condition_count && !(form->traits & GEN_HAS_NAME)
               ? gen_facts_of(spec, index)->operands[slot].limits.range
               : (gen_bounds){row->min, row->max};
}

static int compare_entries(const void *left_entry, const void *right_entry) {
    const entry *left = left_entry;
    const entry *right = right_entry;
    if (left->key != right->key)
        return left->key < right->key ? -1 : 1;
    return left->own->first_form < right->own->first_form ? -1 : 1;
}

/* The next side, from `side` on, along which they do not all start alike. */
static uint32_t next_side(const entry *entries, uint32_t count, uint32_t side) {
    for (uint32_t turn = 0; turn < SIDES; turn++, side = (side + 1) % SIDES)
        for (uint32_t i = 1; i < count; i++)
            if (entries[i].own->sides[side].min != entries->own->sides[side].min)
                return side;
    return side;
}

static uint32_t add_boxes(gen_rivals *rivals, entry *entries, uint32_t count, uint32_t side) {
    uint32_t index = GEN_APPEND(rivals->boxes, *entries->own);
    if (count == 1)
        return index;
    side = next_side(entries, count, side);
    for (uint32_t i = 0; i < count; i++)
        entries[i].key = entries[i].own->sides[side].min;
    qsort(entries, count, sizeof *entries, compare_entries);
    add_boxes(rivals, entries, count / 2, (side + 1) % SIDES);
    uint32_t right = add_boxes(rivals, entries + count / 2, count - count / 2, (side + 1) % SIDES);
    box both = rivals->boxes.items[index + 1];
    const box *other = &rivals->boxes.items[right];
    for (uint32_t i = 0; i < SIDES; i++) {
        gen_bounds *it = &both.sides[i];
        it->min = other->sides[i].min < it->min ? other->sides[i].min : it->min;
        it->max = other->sides[i].max > it->max ? other->sides[i].max : it->max;
    }
    both.first_form = other->first_form < both.first_form ? other->first_form : both.first_form;
    both.right = right;
    rivals->boxes.items[index] = both;
    return index;
}

/* What an alternative assigns before it fails is seen by the next, so none may be passed over. */
static bool fails_cleanly(const aik_shape *shape, const gen_form *form) {
    bool clean = !form->call_count;
    for (uint32_t i = 0; i < form->condition_count; i++)
        clean &= !(form->conditions[i].test->traits & GEN_HAS_EFFECT);
    return clean || !(shape->flags & AIK_SHAPE_EFFECTS);
}

static uint32_t add_tree(gen_rivals *rivals, const aik_shape *shape) {
    gen_spec *spec = rivals->spec;
    box *own = gen_zeroed(spec, shape->pattern_count * sizeof *own);
    entry *entries = gen_zeroed(spec, shape->pattern_count * sizeof *entries);
    for (uint32_t i = 0; i < shape->pattern_count; i++) {
        own[i].first_form = shape->first_pattern + i;
        if (!fails_cleanly(shape, gen_form_at(spec, own[i].first_form)))
            return 0;
        for (uint32_t slot = 0; slot < SIDES; slot++)
            own[i].sides[slot] = side_of(spec, own[i].first_form, slot);
        entries[i].own = &own[i];
    }
    return add_boxes(rivals, entries, shape->pattern_count, 0);
}

gen_rivals *gen_find_rivals(gen_spec *spec) {
    gen_rivals *rivals = gen_zeroed(spec, sizeof *rivals);
    rivals->spec = spec;
    rivals->roots = gen_zeroed(spec, spec->isa.shape_count * sizeof *rivals->roots);
    AIKI_OWN(&spec->owner, rivals->boxes);
    AIKI_OWN(&spec->owner, rivals->found);
    GEN_APPEND(rivals->boxes, (box){.right = 0});
    for (uint32_t i = 0; i < spec->isa.shape_count; i++)
        if (spec->isa.shapes[i].pattern_count > SMALL_SHAPE)
            rivals->roots[i] = add_tree(rivals, &spec->isa.shapes[i]);
    return rivals;
}

static void collect(gen_rivals *rivals, uint32_t index, const gen_form *form,
                    const int64_t *operands) {
    const box *it = &rivals->boxes.items[index];
    if (it->first_form >= form->index || rivals->found.count > SMALL_SHAPE)
        return;
    for (uint32_t slot = 0; slot < SIDES && slot < form->operand_count; slot++)
        if (operands[slot] < it->sides[slot].min || operands[slot] > it->sides[slot].max)
            return;
    if (!it->right) {
        GEN_APPEND(rivals->found, it->first_form);
        return;
    }
    collect(rivals, index + 1, form, operands);
    collect(rivals, it->right, form, operands);
}

static int compare_forms(const void *left, const void *right) {
    return *(const uint32_t *)left < *(const uint32_t *)right ? -1 : 1;
}

bool gen_list_rivals(gen_rivals *rivals, uint32_t form, const int64_t *operands,
                     const uint32_t **forms, uint32_t *count) {
    const gen_form *own = gen_form_at(rivals->spec, form);
    if (!rivals->roots[own->shape])
        return false;
    aiki_ccol_truncate(&rivals->found.any, 0);
    collect(rivals, rivals->roots[own->shape], own, operands);
    /* So many are tried more quickly in one go, and the first of them is likely to take them. */
    if (rivals->found.count > SMALL_SHAPE)
        return false;
    if (rivals->found.count > 1)
        qsort(rivals->found.items, rivals->found.count, sizeof(uint32_t), compare_forms);
    *forms = rivals->found.items;
    *count = rivals->found.count;
    return true;
}
