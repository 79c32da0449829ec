/* Flattens patterns into forms: see form.h.
 *
 * A pattern with modes gives a form for each way to choose among their lines. The choices are the
 * digits of a counter: each walk over the pattern reads them in the order in which it meets modes,
 * and notes which line would come next. */
#include "analyse/facts.h"

enum { MAX_CHOICES = 64, MAX_MODE_DEPTH = 16, MAX_PIECES = 8192, MAX_CALLS = 255 };

typedef struct scope scope;

/* What an operand's name stands for: a slot, or a line of a mode with the names in that. */
typedef struct local {
    const struct local *next;
    uint32_t name;
    uint32_t slot;
    const scope *mode;
    uint32_t first_element; /* of the form */
    uint32_t element_count;
} local;

typedef struct {
    gen_spec *spec;
    uint32_t mnemonic;
    const gen_alternative *alternative;
    const gen_pattern *choices[MAX_CHOICES];
    uint32_t chosen; /* how many choices are fixed for this walk */
    uint32_t choice_count;
    bool impossible; /* a condition is false whatever the operands */
    bool faulty;
    gen_form form;
    aiki_ccol elements, operands, conditions, pieces, calls, arguments;
} flattener;

struct scope {
    flattener *f;
    const gen_pattern *pattern;
    const local *locals; /* the last first, since the later of two with one name wins */
    bool top;
};

static void fail(flattener *f, aiki_code code, aiki_span span, const char *format, ...)
    AIKI_PRINTF(4);

/* One message for a line is enough, however many forms it has. */
static void fail(flattener *f, aiki_code code, aiki_span span, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    if (!f->faulty)
        aiki_vsay(f->spec->report, code, span, format, arguments);
    va_end(arguments);
    f->faulty = true;
}

/* ---- Names ---- */

/* Finds the operand that a name means. For `m.kind` that is m, and *part is "kind". */
static const local *find_local(const scope *in, const gen_expr *leaf, aiki_label *part) {
    const gen_spec *spec = in->f->spec;
    if (leaf->global || (leaf->op != AIK_OP_SYMBOL && leaf->op != AIK_OP_DEFINED))
        return NULL;
    aiki_label text = gen_name_at(spec, (uint32_t)leaf->value)->label;
    const char *dot = memchr(text.text + 1, '.', text.length - 1);
    uint32_t owner = dot ? gen_find(spec, text.text, (uint32_t)(dot - text.text)) : 0;
    for (const local *found = in->locals; found; found = found->next) {
        if (found->name == leaf->value) {
            *part = (aiki_label){"", 0, 0};
            return found;
        }
        if (found->name == owner && found->mode) {
            *part = (aiki_label){dot + 1, (uint32_t)(text.text + text.length - dot - 1), 0};
            return found;
        }
    }
    return NULL;
}

/* Gives the first field of a mode's part, which runs to the next PART. */
static const gen_field *find_part(const scope *mode, aiki_label part, aiki_span use) {
    const gen_field *field = mode->pattern->fields;
    if (!part.length && field && field->kind != GEN_FIELD_PART)
        return field;
    for (; field && part.length; field = field->next)
        if (field->kind == GEN_FIELD_PART && field->text.length == part.length &&
            aiki_same_text(field->text.text, part.text, part.length, mode->f->spec->names.fold))
            return field->next;
    if (!mode->f->faulty) {
        fail(mode->f, AIKI_PATTERN, use,
             part.length ? "a line of the mode has no part '%.*s'"
                         : "a line of the mode has no fields but its named parts%.*s",
             GEN_TEXT(part));
        aiki_note(mode->f->spec->report, mode->pattern->span, "it is this one");
    }
    return NULL;
}

static bool in_part(const gen_field *field) {
    return field && field->kind != GEN_FIELD_PART;
}

static const gen_expr *resolve(const scope *in, const gen_expr *expr);

static const gen_expr *part_value(const scope *mode, aiki_label part, aiki_span use) {
    const gen_field *field = find_part(mode, part, use);
    if (in_part(field) && field->kind == GEN_FIELD_BITS && !in_part(field->next))
        return resolve(mode, field->value);
    fail(mode->f, AIKI_PATTERN, use, "only a part that is one field can be used as a value");
    return gen_constant(mode->f->spec, 0, use);
}

static const gen_expr *resolve_global(gen_spec *spec, const gen_expr *leaf, bool assigned,
                                      const void *user) {
    (void)user;
    uint32_t index = (uint32_t)leaf->value;
    if (leaf->op == AIK_OP_SLOT)
        return leaf;
    gen_name *name = gen_name_at(spec, index);
    if (leaf->op == AIK_OP_SYMBOL && !assigned && name->member && !gen_is_defined(spec, index)) {
        if (name->ambiguous)
            aiki_say(spec->report, AIKI_PATTERN, leaf->span,
                     "'%.*s' has different numbers in different classes", GEN_TEXT(name->label));
        name->ambiguous = false;
        return gen_constant(spec, name->member->value, leaf->span);
    }
    if (leaf->op == AIK_OP_SYMBOL && name->role == AIK_ROLE_MNEMONIC && !name->assigned)
        return gen_constant(spec, gen_value_of(spec, index), leaf->span);
    if (name->role != AIK_ROLE_PLAIN && name->role != AIK_ROLE_MNEMONIC &&
        !(name->flags & AIK_NAME_SYMBOL))
        aiki_say(spec->report, AIKI_RESERVED, leaf->span, "'%.*s' has no value",
                 GEN_TEXT(name->label));
    name->flags |= AIK_NAME_SYMBOL;
    return leaf;
}

const gen_expr *gen_resolve_globals(gen_spec *spec, const gen_expr *expr) {
    return gen_rewrite(spec, expr, resolve_global, NULL);
}

/* The part of the family's mnemonic that a name means, or NULL. */
static const gen_binding *find_binding(const scope *in, const gen_expr *leaf) {
    const gen_binding *bound = in->top && !leaf->global ? in->f->alternative->bindings : NULL;
    while (bound && bound->name != leaf->value)
        bound = bound->next;
    return bound;
}

static const gen_expr *resolve_leaf(gen_spec *spec, const gen_expr *leaf, bool assigned,
                                    const void *user) {
    const scope *in = user;
    flattener *f = in->f;
    aiki_label part;
    const local *found = find_local(in, leaf, &part);
    if (found && leaf->op == AIK_OP_DEFINED)
        return gen_constant(spec, 1, leaf->span);
    if (found && !found->mode)
        return gen_node(spec,
                        (gen_expr){.op = AIK_OP_SLOT, .value = found->slot, .span = leaf->span});
    if (found && !assigned)
        return part_value(found->mode, part, leaf->span);
    if (found)
        fail(f, AIKI_PATTERN, leaf->span, "a mode cannot be assigned");
    if (leaf->op != AIK_OP_SYMBOL || assigned)
        return resolve_global(spec, leaf, assigned, NULL);
    const gen_binding *bound = find_binding(in, leaf);
    if (bound)
        return gen_constant(spec, bound->value, leaf->span);
    if (leaf->value == AIK_NAME_THIS && !gen_name_at(spec, AIK_NAME_THIS)->assigned)
        return gen_constant(spec, gen_value_of(spec, f->mnemonic), leaf->span);
    return resolve_global(spec, leaf, assigned, NULL);
}

static const gen_expr *resolve(const scope *in, const gen_expr *expr) {
    gen_spec *spec = in->f->spec;
    if (!expr || !gen_afford(spec, expr->size / 8, expr->span))
        return expr;
    expr = gen_rewrite(spec, expr, resolve_leaf, in);
    in->f->form.traits |= expr->traits;
    return expr;
}

/* ---- Operands ---- */

static gen_element *last_elements(const flattener *f, uint32_t count) {
    return f->elements.count >= count
               ? AIKI_ITEMS(f->elements, gen_element) + f->elements.count - count
               : NULL;
}

static void add_operand(flattener *f, gen_operand operand, aiki_span span) {
    bool word = operand.row.kind >= AIK_OPERAND_CLASS;
    gen_element element = {word ? AIK_TOKEN_WORD : AIK_EDGE_EXPRESSION, (uint8_t)f->operands.count};
    gen_element *before = last_elements(f, 2);
    if (f->operands.count == AIK_MAX_OPERANDS) {
        fail(f, AIKI_LIMIT, span, "a pattern may have %d operands at most", AIK_MAX_OPERANDS);
        return;
    }
    gen_append(&f->operands, &operand, 1);
    /* In `ix + d` and `. + d` the plus is the sign of d, and a minus will do as well. */
    if (!word && before && before[1].takes == AIK_TOKEN_PLUS &&
        (before[0].takes == AIK_TOKEN_WORD || before[0].takes == AIK_TOKEN_DOT))
        before[1] = (gen_element){AIK_EDGE_SIGNED, element.operand};
    else
        gen_append(&f->elements, &element, 1);
}

static const scope *walk_items(flattener *f, const gen_pattern *pattern, uint32_t depth);

static const scope *choose_mode(flattener *f, const gen_item *item, uint32_t depth) {
    if (f->choice_count == MAX_CHOICES || depth == MAX_MODE_DEPTH) {
        fail(f, AIKI_LIMIT, item->span, "modes nest more than %d deep; does one contain itself?",
             MAX_MODE_DEPTH);
        return NULL;
    }
    uint32_t digit = f->choice_count++;
    if (digit >= f->chosen)
        f->choices[digit] = item->type->patterns.first;
    return walk_items(f, f->choices[digit], depth + 1);
}

/* A pattern's comment speaks of `x:V` as x, whatever the mode V calls its register. */
static void give_role(flattener *f, uint32_t first_operand, aiki_span role) {
    gen_operand *only = NULL;
    for (uint32_t i = first_operand; i < f->operands.count; i++) {
        gen_operand *operand = &AIKI_ITEMS(f->operands, gen_operand)[i];
        if (operand->name.at && only)
            return;
        only = operand->name.at ? operand : only;
    }
    if (only)
        only->role = role;
}

static const local *walk_operand(flattener *f, const gen_item *item, const local *locals,
                                 uint32_t depth) {
    const gen_type *type = item->type;
    local added = {locals, item->name,        f->operands.count % AIK_MAX_OPERANDS,
                   NULL,   f->elements.count, 0};
    if (type && type->kind == GEN_TYPE_MODE) {
        added.mode = choose_mode(f, item, depth);
        give_role(f, added.slot, item->span);
    } else {
        aik_operand any = {.min = INT64_MIN, .max = INT64_MAX, .multiple = 1};
        add_operand(f, (gen_operand){type ? type->row : any, type, .name = item->span}, item->span);
    }
    added.element_count = f->elements.count - added.first_element;
    return gen_keep(f->spec, &added, sizeof added);
}

/* Conditions are resolved last, since one may stand before the operand that it tests. */
static const scope *walk_items(flattener *f, const gen_pattern *pattern, uint32_t depth) {
    scope *in = gen_keep(f->spec, &(scope){f, pattern, NULL, depth == 0}, sizeof *in);
    uint32_t first_condition = f->conditions.count;
    for (const gen_item *item = pattern->items; item && !f->faulty; item = item->next) {
        aik_operand literal = {.kind = AIK_OPERAND_LITERAL, .target = item->name, .multiple = 1};
        if (item->kind == GEN_ITEM_MARK) {
            gen_append(&f->elements, &(gen_element){item->token, 0}, 1);
        } else if (item->kind == GEN_ITEM_OPERAND) {
            in->locals = walk_operand(f, item, in->locals, depth);
        } else if (item->kind == GEN_ITEM_CONDITION) {
            gen_append(&f->conditions, &(gen_condition){NULL, item->span, f->elements.count}, 1);
        } else {
            if (item->kind == GEN_ITEM_NUMBER)
                literal = (aik_operand){item->expr->value, item->expr->value, .multiple = 1};
            add_operand(f, (gen_operand){.row = literal}, item->span);
        }
        if (f->elements.count > GEN_MAX_ELEMENTS || f->conditions.count > GEN_MAX_ELEMENTS)
            fail(f, AIKI_LIMIT, item->span, "a pattern may have %d items at most",
                 GEN_MAX_ELEMENTS);
    }
    gen_condition *conditions = AIKI_ITEMS(f->conditions, gen_condition);
    for (const gen_item *item = pattern->items; item && !f->faulty; item = item->next) {
        if (item->kind != GEN_ITEM_CONDITION)
            continue;
        while (conditions[first_condition].test)
            first_condition++;
        const gen_expr *test = conditions[first_condition].test = resolve(in, item->expr);
        f->impossible |= f->spec->extended && gen_is_constant(test) && !test->value;
    }
    return in;
}

/* ---- Fields ---- */

/* The width of a word if every segment has the same, or else 0. */
static uint32_t common_word_bits(const gen_spec *spec) {
    const gen_segment *segments = AIKI_ITEMS(spec->segments, gen_segment);
    for (uint32_t i = 1; i < spec->segments.count; i++)
        if (segments[i].row.word_bits != segments[0].row.word_bits)
            return 0;
    return segments[0].row.word_bits;
}

static void add_piece(flattener *f, gen_piece piece) {
    if (f->pieces.count < MAX_PIECES)
        gen_append(&f->pieces, &piece, 1);
    else
        fail(f, AIKI_LIMIT, piece.span, "a pattern may have %d fields at most", MAX_PIECES);
}

/* Returns -1 if it is computed, or depends on the segment. */
static int64_t width_of(const gen_piece *piece) {
    if (piece->kind != GEN_FIELD_BITS)
        return 0;
    if (!piece->width || !gen_is_constant(piece->width))
        return -1;
    int64_t width = piece->width->value;
    return width < 0 ? 0 : width > AIK_MAX_INSTRUCTION_BITS ? AIK_MAX_INSTRUCTION_BITS + 1 : width;
}

/* Cuts the pieces from `first` on into words, and puts those in the opposite order. */
static void reverse_words(flattener *f, uint32_t first, aiki_span span) {
    gen_spec *spec = f->spec;
    int64_t word_bits = gen_ordered_word_bits(spec, f->mnemonic);
    uint32_t count = f->pieces.count - first;
    int64_t total = 0;
    if (!count)
        return;
    const gen_piece *pieces =
        gen_keep(spec, AIKI_ITEMS(f->pieces, gen_piece) + first, count * sizeof *pieces);
    for (uint32_t i = 0; i < count; i++) {
        if (width_of(&pieces[i]) <= 0 ||
            (pieces[i].value->traits & (GEN_HAS_EFFECT | GEN_HAS_SLOT_EFFECT)))
            fail(f, AIKI_PATTERN, pieces[i].span,
                 "a field that has a byte order needs a constant width, and cannot assign");
        total += width_of(&pieces[i]);
    }
    if (total % word_bits || total > AIK_MAX_INSTRUCTION_BITS)
        fail(f, AIKI_PATTERN, span, "fields that have a byte order must fill whole words");
    aiki_ccol_truncate(&f->pieces, first);
    for (int64_t low = 0; low < total && !f->faulty; low += word_bits) {
        int64_t top = total;
        for (uint32_t i = 0; i < count; top -= width_of(&pieces[i++])) {
            gen_piece cut = pieces[i];
            int64_t bottom = top - width_of(&cut);
            int64_t from = bottom > low ? bottom : low;
            int64_t to = top < low + word_bits ? top : low + word_bits;
            if (from >= to)
                continue;
            cut.value = gen_operation(spec, AIK_OP_SHIFT_RIGHT, cut.value,
                                      gen_constant(spec, from - bottom, cut.span), cut.span);
            cut.width = gen_constant(spec, to - from, cut.span);
            add_piece(f, cut);
        }
    }
}

/* With .lowfirst set, the whole instruction is reversed later. */
static void put_in_order(flattener *f, uint32_t first, bool little, aiki_span span) {
    if (little == (gen_value_of(f->spec, AIK_NAME_LOWFIRST) != 0))
        return;
    reverse_words(f, first, span);
    f->form.ordered = !common_word_bits(f->spec);
}

/* Whether there are zeros above its 64 bits, whatever the top one is. As in C, what is computed
   from such a value is one too. */
static bool is_unsigned(const flattener *f, const gen_expr *value) {
    if (value->op == AIK_OP_SLOT && value->value < f->operands.count) {
        const gen_type *type = AIKI_ITEMS(f->operands, gen_operand)[value->value].type;
        return type && type->is_unsigned;
    }
    if (!value->right || value->op == AIK_OP_UNLESS || value->op == AIK_OP_ASSIGN)
        return value->is_unsigned;
    /* Whether a difference is negative shows only when it is worked out. */
    return value->op != AIK_OP_SUBTRACT &&
           (is_unsigned(f, value->left) || is_unsigned(f, value->right));
}

/* A field that reaches past the 64 bits of the arithmetic becomes several that need not. */
static void add_bits(flattener *f, gen_piece piece) {
    gen_spec *spec = f->spec;
    const gen_expr *value = piece.value;
    const gen_expr *width = piece.width;
    static const gen_expr zero = {.size = 1, .op = AIK_OP_SMALL};
    gen_piece zeros = {GEN_FIELD_BITS, &zero, .span = piece.span};
    uint32_t shift;
    const gen_expr *whole = gen_unshifted(value, &shift);
    bool divisible = spec->extended && width &&
                     !((value->traits | width->traits) & (GEN_HAS_EFFECT | GEN_HAS_SLOT_EFFECT));
    if (divisible && value->op == AIK_OP_SHIFT_LEFT && gen_is_constant(value->right) &&
        value->right->value > 0 && width_of(&piece) > 64 && value->right->value < width->value) {
        zeros.width = value->right;
        add_bits(f,
                 (gen_piece){GEN_FIELD_BITS, value->left,
                             gen_operation(spec, AIK_OP_SUBTRACT, width, zeros.width, piece.span),
                             .span = piece.span});
        add_piece(f, zeros);
    } else if (divisible && (!gen_is_constant(width) || width->value > 64 - shift) &&
               is_unsigned(f, whole)) {
        const gen_expr *own = gen_constant(spec, 64 - shift, piece.span);
        zeros.width = gen_operation(spec, AIK_OP_SUBTRACT, width, own, piece.span);
        add_piece(f, zeros);
        if (shift < 64)
            add_piece(f, (gen_piece){GEN_FIELD_BITS, value,
                                     gen_operation(spec, AIK_OP_MINIMUM, width, own, piece.span),
                                     .span = piece.span});
    } else {
        add_piece(f, piece);
    }
}

static void add_wide(flattener *f, const gen_field *field, gen_piece piece) {
    gen_spec *spec = f->spec;
    const aiki_wide *wide = &spec->wide_numbers.items[field->wide];
    int64_t width = width_of(&piece);
    if (width < 0)
        aiki_say_wide(spec->report, field->value->span, true);
    f->faulty |= width < 0 || !aiki_wide_fits(spec->report, field->value->span, wide, width);
    for (uint32_t left = (uint32_t)width; left && !f->faulty;) {
        aiki_wide_piece part = aiki_wide_take(wide, &left);
        piece.value = gen_constant(spec, part.value, field->value->span);
        piece.width = gen_constant(spec, part.width_bits, field->span);
        add_piece(f, piece);
    }
}

static void walk_fields(const scope *in, const gen_field *field, bool ordered);

static bool is_several_words(int64_t width_bits, int64_t word_bits) {
    return width_bits > word_bits && width_bits % word_bits == 0;
}

static void walk_bits(const scope *in, const gen_field *field, bool ordered) {
    flattener *f = in->f;
    gen_spec *spec = f->spec;
    aiki_label part;
    const local *found = field->width ? NULL : find_local(in, field->value, &part);
    if (found && found->mode) {
        walk_fields(found->mode, find_part(found->mode, part, field->span), ordered);
        return;
    }
    gen_piece piece = {GEN_FIELD_BITS, resolve(in, field->value), resolve(in, field->width),
                       !field->width && !field->value->slice_bits, .span = field->span};
    uint32_t implied = piece.widthless ? common_word_bits(spec) : field->value->slice_bits;
    if (!piece.width && implied)
        piece.width = gen_constant(spec, implied, field->span);
    uint32_t first = f->pieces.count;
    if (field->kind == GEN_FIELD_WIDE)
        add_wide(f, field, piece);
    else
        add_bits(f, piece);
    int64_t word_bits = gen_ordered_word_bits(spec, f->mnemonic);
    int64_t width = width_of(&piece);
    if (ordered || !(spec->isa.dialect.flags & AIK_DIALECT_LITTLE) || piece.widthless)
        return;
    if (width < 0 || is_several_words(width, word_bits))
        put_in_order(f, first, true, field->span);
    for (uint32_t i = 0; i < spec->segments.count; i++) {
        int64_t other_bits = AIKI_ITEMS(spec->segments, gen_segment)[i].row.word_bits;
        f->form.ordered |= other_bits != word_bits && is_several_words(width, other_bits);
    }
}

static void walk_fields(const scope *in, const gen_field *field, bool ordered) {
    flattener *f = in->f;
    for (; in_part(field) && !f->faulty && gen_afford(f->spec, 1, field->span);
         field = field->next) {
        uint32_t first = f->pieces.count;
        if (field->kind == GEN_FIELD_BITS || field->kind == GEN_FIELD_WIDE) {
            walk_bits(in, field, ordered);
        } else if (field->kind == GEN_FIELD_LITTLE || field->kind == GEN_FIELD_BIG) {
            walk_fields(in, field->inner, true);
            put_in_order(f, first, field->kind == GEN_FIELD_LITTLE, field->span);
        } else {
            add_piece(f, (gen_piece){field->kind, resolve(in, field->value), .text = field->text,
                                     .span = field->span});
        }
    }
}

/* ---- Calls ---- */

static void add_argument(flattener *f, gen_argument argument) {
    gen_append(&f->arguments, &argument, 1);
}

/* Hands on what the program wrote for an operand. */
static void pass_on(flattener *f, const local *operand, bool grouped) {
    const gen_operand *operands = AIKI_ITEMS(f->operands, gen_operand);
    if (!operand->mode) {
        bool word = operands[operand->slot].row.kind >= AIK_OPERAND_CLASS;
        add_argument(f, (gen_argument){word ? AIK_TOKEN_WORD : AIK_EDGE_EXPRESSION,
                                       AIK_ARGUMENT_OPERAND,
                                       operand->slot,
                                       NULL,
                                       grouped,
                                       {0}});
        return;
    }
    if (grouped)
        add_argument(f, (gen_argument){.takes = AIK_TOKEN_OPEN});
    for (uint32_t i = 0; i < operand->element_count; i++) {
        gen_element element = AIKI_ITEMS(f->elements, gen_element)[operand->first_element + i];
        if (element.takes == AIK_EDGE_SIGNED)
            add_argument(f, (gen_argument){.takes = AIK_TOKEN_PLUS});
        add_argument(f, (gen_argument){element.takes == AIK_EDGE_SIGNED ? AIK_EDGE_EXPRESSION
                                                                        : element.takes,
                                       AIK_ARGUMENT_OPERAND,
                                       element.operand,
                                       NULL,
                                       false,
                                       {0}});
    }
    if (grouped)
        add_argument(f, (gen_argument){.takes = AIK_TOKEN_CLOSE});
}

static bool is_register(const scope *in, const gen_expr *expr) {
    aiki_label part;
    const local *found = find_local(in, expr, &part);
    if (found)
        return !found->mode &&
               AIKI_ITEMS(in->f->operands, gen_operand)[found->slot].row.kind == AIK_OPERAND_CLASS;
    return expr->op == AIK_OP_SYMBOL && gen_name_at(in->f->spec, (uint32_t)expr->value)->member &&
           !gen_is_defined(in->f->spec, (uint32_t)expr->value) && !find_binding(in, expr);
}

static bool has_register_term(const scope *in, const gen_expr *expr) {
    if (expr->op != AIK_OP_ADD && expr->op != AIK_OP_SUBTRACT)
        return is_register(in, expr);
    return has_register_term(in, expr->left) || has_register_term(in, expr->right);
}

/* `(ix + 1)` and `[sp + 1]` are meant as addressing modes, but have been parsed as sums. */
static bool is_mistaken_mode(const scope *in, const gen_expr *expr) {
    const aiki_ccol *earlier = &in->f->arguments;
    bool bracketed =
        earlier->count &&
        AIKI_ITEMS(*earlier, gen_argument)[earlier->count - 1].takes == AIK_TOKEN_OPEN_BRACKET;
    return (expr->grouped || bracketed) && expr->left &&
           (is_register(in, expr->left) || has_register_term(in, expr));
}

static void walk_argument(const scope *in, const gen_item *item) {
    flattener *f = in->f;
    const gen_expr *expr = item->expr;
    aiki_label part = {0};
    const local *found = expr && expr->op == AIK_OP_SYMBOL ? find_local(in, expr, &part) : NULL;
    if (item->kind == GEN_ITEM_MARK) {
        add_argument(f, (gen_argument){.takes = item->token});
    } else if (!expr) {
        add_argument(
            f, (gen_argument){AIK_TOKEN_WORD, AIK_ARGUMENT_NAME, item->name, NULL, false, {0}});
    } else if (item->pool.item_bits) {
        f->form.traits |= GEN_HAS_EFFECT;
        add_argument(f, (gen_argument){AIK_EDGE_EXPRESSION, AIK_ARGUMENT_POOL,
                                       .expr = resolve(in, expr), .pool = item->pool});
    } else if (found && !part.length) {
        pass_on(f, found, expr->grouped);
    } else if (is_register(in, expr)) {
        add_argument(f, (gen_argument){AIK_TOKEN_WORD,
                                       AIK_ARGUMENT_NAME,
                                       (uint32_t)expr->value,
                                       NULL,
                                       expr->grouped,
                                       {0}});
    } else if (is_mistaken_mode(in, expr)) {
        fail(f, AIKI_PATTERN, item->span,
             "this would compute with a register's number; put the operator in quotes");
    } else {
        add_argument(
            f,
            (gen_argument){
                AIK_EDGE_EXPRESSION, AIK_ARGUMENT_CODE, 0, resolve(in, expr), expr->grouped, {0}});
    }
}

static const void *keep_column(gen_spec *spec, aiki_ccol *column, uint32_t *count) {
    const void *copy = gen_keep(spec, column->range.data, column->range.length);
    *count = column->count;
    aiki_ccol_truncate(column, 0);
    return copy;
}

static void walk_calls(const scope *in) {
    flattener *f = in->f;
    for (const gen_call *call = in->pattern->calls; call && !f->faulty; call = call->next) {
        gen_flat_call flat = {.mnemonic = call->mnemonic,
                              .span = call->span,
                              .highest_rank = call->plain ? f->form.rank : UINT32_MAX};
        f->faulty = !gen_spell_call(f->spec, &flat.mnemonic, f->alternative->bindings, call->span);
        for (const gen_item *item = call->items; item; item = item->next)
            walk_argument(in, item);
        flat.arguments = keep_column(f->spec, &f->arguments, &flat.argument_count);
        if (gen_append(&f->calls, &flat, 1) == MAX_CALLS)
            fail(f, AIKI_LIMIT, call->span, "a pattern may expand to %d instructions at most",
                 MAX_CALLS);
    }
}

/* ---- Forms ---- */

static void walk(flattener *f) {
    gen_spec *spec = f->spec;
    const gen_pattern *pattern = f->alternative->pattern;
    gen_form *form = &f->form;
    *form = (gen_form){f->mnemonic, spec->forms.count, f->alternative->rank, .pattern = pattern};
    f->choice_count = 0;
    f->impossible = false;
    const scope *in = walk_items(f, pattern, 0);
    if (!f->impossible) {
        walk_fields(in, pattern->fields, false);
        walk_calls(in);
    }
    form->elements = keep_column(spec, &f->elements, &form->element_count);
    form->operands = keep_column(spec, &f->operands, &form->operand_count);
    form->conditions = keep_column(spec, &f->conditions, &form->condition_count);
    form->pieces = keep_column(spec, &f->pieces, &form->piece_count);
    form->calls = keep_column(spec, &f->calls, &form->call_count);
    for (uint32_t i = 0; i < form->piece_count && form->width_bits >= 0; i++)
        form->width_bits =
            width_of(&form->pieces[i]) < 0 ? -1 : form->width_bits + width_of(&form->pieces[i]);
    if (form->width_bits > AIK_MAX_INSTRUCTION_BITS)
        fail(f, AIKI_LIMIT, pattern->span, "an instruction may have %d bits at most",
             AIK_MAX_INSTRUCTION_BITS);
    if (!f->impossible && !f->faulty) {
        gen_form *kept = gen_keep(spec, form, sizeof *form);
        gen_append(&spec->forms, &kept, 1);
    }
}

static bool next_choices(flattener *f) {
    for (f->chosen = f->choice_count; f->chosen > 0; f->chosen--)
        if ((f->choices[f->chosen - 1] = f->choices[f->chosen - 1]->next) != NULL)
            return true;
    return false;
}

void gen_flatten(gen_spec *spec) {
    bool *failed = &spec->failed;
    flattener f = {.spec = spec,
                   .elements = AIKI_CCOL(gen_element, failed),
                   .operands = AIKI_CCOL(gen_operand, failed),
                   .conditions = AIKI_CCOL(gen_condition, failed),
                   .pieces = AIKI_CCOL(gen_piece, failed),
                   .calls = AIKI_CCOL(gen_flat_call, failed),
                   .arguments = AIKI_CCOL(gen_argument, failed)};
    const gen_pattern *last_faulty = NULL;
    for (uint32_t i = 0; i < spec->mnemonics.count; i++) {
        f.mnemonic = AIKI_ITEMS(spec->mnemonics, uint32_t)[i];
        for (f.alternative = gen_name_at(spec, f.mnemonic)->alternatives.first; f.alternative;
             f.alternative = f.alternative->next) {
            const gen_pattern *pattern = f.alternative->pattern;
            f.chosen = 0;
            f.faulty = pattern == last_faulty;
            while (!f.faulty && gen_afford(spec, 8, pattern->span) && (walk(&f), next_choices(&f)))
                continue;
            last_faulty = f.faulty ? pattern : last_faulty;
        }
    }
    aiki_ccol *columns[] = {&f.elements, &f.operands, &f.conditions,
                            &f.pieces,   &f.calls,    &f.arguments};
    for (size_t i = 0; i < AIKI_LENGTH(columns); i++)
        aiki_ccol_free(columns[i]);
}
