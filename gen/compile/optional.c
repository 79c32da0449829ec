/* Leaves optional operands out of a pattern. With one go the marks and words that lead up to it,
 * and a comma, if nothing else is left for that to separate. */
#include "compile/flatten.h"

static bool is_mark(const gen_item *item, uint8_t token) {
    return item && item->kind == GEN_ITEM_MARK && item->token == token;
}

static bool opens(const gen_item *item) {
    return is_mark(item, AIK_TOKEN_OPEN) || is_mark(item, AIK_TOKEN_OPEN_BRACKET) ||
           is_mark(item, AIK_TOKEN_OPEN_BRACE);
}

static bool closes(const gen_item *item) {
    return is_mark(item, AIK_TOKEN_CLOSE) || is_mark(item, AIK_TOKEN_CLOSE_BRACKET) ||
           is_mark(item, AIK_TOKEN_CLOSE_BRACE);
}

typedef struct {
    gen_item *items;
    bool *dropped;
    int32_t count;
} line;

/* The nearest item that a program writes, going by `step`; or NULL. */
static gen_item *neighbour(const line *all, int32_t index, int32_t step) {
    for (index += step; index >= 0 && index < all->count; index += step)
        if (!all->dropped[index] && !all->items[index].omitted &&
            all->items[index].kind != GEN_ITEM_CONDITION)
            return &all->items[index];
    return NULL;
}

static void omit(const line *all, int32_t index) {
    gen_item *before;
    all->items[index].omitted = true;
    while ((before = neighbour(all, index, -1)) && before->kind != GEN_ITEM_OPERAND &&
           !is_mark(before, AIK_TOKEN_COMMA) && !opens(before) && !closes(before))
        all->dropped[before - all->items] = true;
    const gen_item *after = neighbour(all, index, 1);
    if (is_mark(before, AIK_TOKEN_COMMA) &&
        (!after || closes(after) || is_mark(after, AIK_TOKEN_COMMA)))
        all->dropped[before - all->items] = true;
    else if ((!before || opens(before)) && is_mark(after, AIK_TOKEN_COMMA))
        all->dropped[after - all->items] = true;
}

const gen_item *gen_omit_operands(gen_spec *spec, const gen_item *items, uint64_t omitted) {
    line all = {0};
    for (const gen_item *item = items; item; item = item->next)
        all.count++;
    all.items = gen_zeroed(spec, (size_t)all.count * sizeof *all.items);
    all.dropped = gen_zeroed(spec, (size_t)all.count * sizeof *all.dropped);
    for (int32_t i = 0; items; items = items->next)
        all.items[i++] = *items;
    for (int32_t i = 0; i < all.count; i++) {
        if (!gen_is_optional(&all.items[i]))
            continue;
        if (omitted & 1)
            omit(&all, i);
        omitted >>= 1;
    }
    gen_item *first = NULL;
    for (int32_t i = all.count; i-- > 0;) {
        all.items[i].next = first;
        first = all.dropped[i] ? first : &all.items[i];
    }
    return first;
}
