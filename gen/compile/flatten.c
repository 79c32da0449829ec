/* Flattens patterns into forms: see form.h.
 *
 * A pattern with modes gives a form for each way to choose among their lines. The choices are the
 * digits of a counter: each walk over the pattern reads them in the order in which it meets modes,
 * and notes which line would come next. An optional operand is a choice too. A mode that is entered
 * is none: its lines are flattened by themselves, into pieces that end in outputs. */
#include "compile/flatten.h"

#include "analyse/facts.h"
#include "encode/phrase.h"

enum { MAX_PIECES = 8192, MAX_CALLS = 255 };

typedef gen_flattener flattener;
typedef struct scope scope;

/* What an operand's name stands for: a slot, a line of a mode with the names in that, a mode that
   is entered, or a default. */
typedef struct local {
    const struct local *next;
    uint32_t name;
    uint32_t slot;
    const scope *mode;
    uint32_t first_element; /* of the form */
    uint32_t element_count;
    gen_entry *entry;
    const gen_item *omitted;
} local;

struct scope {
    flattener *f;
    const gen_pattern *pattern;
    const local *locals; /* the last first, since the later of two with one name wins */
    bool top;
};

void gen_flatten_fail(flattener *f, aiki_code code, aiki_span span, const char *format, ...) {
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
        if (found->name == owner && (found->mode || found->entry)) {
            *part = (aiki_label){dot + 1, (uint32_t)(text.text + text.length - dot - 1), 0};
            return found;
        }
    }
    return NULL;
}

/* Gives the first field of a mode's part, which runs to the next PART. */
static bool has_part(const scope *mode, aiki_label part, const gen_field **first) {
    const gen_field *field = *first = mode->pattern->fields;
    if (!part.length)
        return field && field->kind != GEN_FIELD_PART;
    while (field &&
           (field->kind != GEN_FIELD_PART || !gen_same_part(mode->f->spec, field->text, part)))
        field = field->next;
    *first = field ? field->next : NULL;
    return field;
}

static const gen_field *find_part(const scope *mode, aiki_label part, aiki_span use) {
    const gen_field *field;
    if (has_part(mode, part, &field))
        return field;
    if (!mode->f->faulty) {
        gen_flatten_fail(mode->f, AIKI_PATTERN, use,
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
    gen_flatten_fail(mode->f, AIKI_PATTERN, use,
                     "only a part that is one field can be used as a value");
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

/* A default may be a name of the operand's class, or another operand. */
static const gen_expr *resolve_default(const scope *in, const gen_item *item) {
    flattener *f = in->f;
    aiki_label part;
    const gen_expr *value = item->expr;
    for (const gen_member *member = item->type->members.first;
         member && value->op == AIK_OP_SYMBOL && !find_local(in, value, &part);
         member = member->next)
        if (member->name == value->value)
            return gen_constant(f->spec, member->value, value->span);
    if (f->default_depth == AIK_MAX_OPERANDS)
        gen_flatten_fail(f, AIKI_PATTERN, item->span,
                         "the default of this operand depends on itself");
    if (f->faulty)
        return gen_constant(f->spec, 0, item->span);
    f->default_depth++;
    value = resolve(in, value);
    f->default_depth--;
    return gen_as_operand(f->spec, item->type, value);
}

static const gen_expr *resolve_after(const scope *in, const gen_expr *leaf) {
    flattener *f = in->f;
    if (in->pattern != f->alternative->pattern)
        gen_flatten_fail(f, AIKI_PATTERN, f->alternative->pattern->span,
                         "a part that reads .after must be a field by itself, outside any le() or "
                         "be() that has others");
    f->form.reads_after = true;
    return gen_node(f->spec, (gen_expr){.op = AIK_OP_NEXT, .span = leaf->span});
}

static const gen_expr *resolve_leaf(gen_spec *spec, const gen_expr *leaf, bool assigned,
                                    const void *user) {
    const scope *in = user;
    flattener *f = in->f;
    aiki_label part;
    const local *found = find_local(in, leaf, &part);
    if (found && leaf->op == AIK_OP_DEFINED)
        return gen_constant(spec, 1, leaf->span);
    if (found && found->omitted && !assigned)
        return resolve_default(in, found->omitted);
    if (found && found->entry && !assigned)
        return gen_use_value(f, found->entry, part, leaf->span);
    if (found && !found->mode && !found->entry && !found->omitted)
        return gen_node(spec,
                        (gen_expr){.op = AIK_OP_SLOT, .value = found->slot, .span = leaf->span});
    if (found && !assigned)
        return part_value(found->mode, part, leaf->span);
    if (found)
        gen_flatten_fail(f, AIKI_PATTERN, leaf->span, "%s cannot be assigned",
                         found->omitted ? "an optional operand" : "a mode");
    if (leaf->op != AIK_OP_SYMBOL || assigned)
        return resolve_global(spec, leaf, assigned, NULL);
    if (!in->top && gen_is_after(spec, leaf))
        return resolve_after(in, leaf);
    const gen_binding *bound = find_binding(in, leaf);
    if (bound)
        return gen_constant(spec, bound->value, leaf->span);
    if (leaf->value == AIK_NAME_THIS && !gen_name_at(spec, AIK_NAME_THIS)->assigned) {
        if (f->mode && !f->mode->type->is_instruction)
            f->mode->reads_this = true;
        return gen_constant(spec, gen_value_of(spec, f->mnemonic), leaf->span);
    }
    return resolve_global(spec, leaf, assigned, NULL);
}

static const gen_expr *resolve(const scope *in, const gen_expr *expr) {
    gen_spec *spec = in->f->spec;
    if (!expr || gen_is_constant(expr) || !gen_afford(spec, expr->size / 8, expr->span))
        return expr;
    in->f->reads_next |= expr->traits & GEN_HAS_NEXT;
    expr = gen_rewrite(spec, expr, resolve_leaf, in);
    in->f->form.traits |= expr->traits;
    return expr;
}

/* For an expression that the form itself works out. */
static const gen_expr *resolve_own(const scope *in, const gen_expr *expr) {
    return gen_settle_parts(in->f, resolve(in, expr));
}

/* ---- Operands ---- */

static bool ends_in_name_and_plus(const flattener *f) {
    if (f->elements.count < 2)
        return false;
    const gen_element *last = f->elements.items + f->elements.count - 2;
    return last[1].takes == AIK_TOKEN_PLUS &&
           (last[0].takes == AIK_TOKEN_WORD || last[0].takes == AIK_TOKEN_DOT);
}

static void add_operand(flattener *f, gen_operand operand, aiki_span span) {
    bool word = operand.row.kind >= AIK_OPERAND_CLASS;
    gen_element element = {word ? AIK_TOKEN_WORD : AIK_EDGE_EXPRESSION, (uint8_t)f->operands.count};
    element.takes = operand.row.kind == AIK_OPERAND_MODE ? AIK_EDGE_MODE : element.takes;
    if (f->operands.count + f->part_count >= AIK_MAX_OPERANDS) {
        gen_flatten_fail(f, AIKI_LIMIT, span, "a pattern may have %d operands at most",
                         AIK_MAX_OPERANDS);
        return;
    }
    GEN_APPEND(f->operands, operand);
    /* In `ix + d` and `. + d` the plus is the sign of d, and a minus will do as well. */
    if (element.takes == AIK_EDGE_EXPRESSION && ends_in_name_and_plus(f))
        f->elements.items[f->elements.count - 1] = (gen_element){AIK_EDGE_SIGNED, element.operand};
    else
        GEN_APPEND(f->elements, element);
}

static const scope *walk_items(flattener *f, const gen_pattern *pattern, uint32_t depth);

/* Reads the next digit, whose values are a list of lines. */
static const gen_pattern *choose(flattener *f, const gen_pattern *first) {
    uint32_t digit = f->choice_count++;
    if (digit >= f->chosen)
        f->choices[digit] = first;
    f->made[digit] = (gen_choice){NULL, f->choice_count};
    return f->choices[digit];
}

/* The pattern's items, without the optional ones that this form leaves out. */
static const gen_item *choose_items(flattener *f, const gen_pattern *pattern) {
    uint64_t omitted = 0;
    uint32_t count = 0;
    for (const gen_item *item = pattern->items; item; item = item->next) {
        if (!gen_is_optional(item))
            continue;
        if (f->choice_count == GEN_MAX_CHOICES) {
            gen_flatten_fail(f, AIKI_LIMIT, item->span, "a pattern may have %d operands at most",
                             AIK_MAX_OPERANDS);
            break;
        }
        omitted |= (uint64_t)(choose(f, &f->presence[0]) == &f->presence[1]) << count++;
    }
    f->form.omits |= omitted != 0;
    return omitted ? gen_omit_operands(f->spec, pattern->items, omitted) : pattern->items;
}

static const scope *choose_mode(flattener *f, const gen_item *item, uint32_t depth) {
    if (f->choice_count == GEN_MAX_CHOICES || depth == GEN_MAX_MODE_DEPTH) {
        gen_flatten_fail(f, AIKI_LIMIT, item->span,
                         "modes nest more than %d deep; does one contain itself?",
                         GEN_MAX_MODE_DEPTH);
        return NULL;
    }
    gen_choice *made = &f->made[f->choice_count];
    const scope *in = walk_items(f, choose(f, item->type->patterns.first), depth + 1);
    *made = (gen_choice){in->pattern, f->choice_count};
    return in;
}

static gen_entry *enter_mode(flattener *f, const gen_item *item) {
    if (f->entry_count == AIK_MAX_OPERANDS) {
        gen_flatten_fail(f, AIKI_LIMIT, item->span, "a pattern may have %d operands at most",
                         AIK_MAX_OPERANDS);
        return f->entries;
    }
    gen_entry *entry = &f->entries[f->entry_count++];
    if (!f->measured)
        *entry = (gen_entry){.absent = item->omitted, .slot = f->operands.count % AIK_MAX_OPERANDS};
    entry->item = item;
    entry->use_count = 0;
    if (item->list && !f->measured)
        gen_find_mode(f, entry);
    aik_operand row = {INT64_MIN, INT64_MAX, .multiple = 1,
                       .target = entry->mode ? entry->mode->index : 0, .kind = AIK_OPERAND_MODE};
    if (!entry->absent)
        add_operand(f, (gen_operand){row, item->type, item->span, .entered = entry->mode},
                    item->span);
    f->form.enters |= !entry->absent;
    return entry;
}

/* They follow the operands that are written. */
static void add_outputs(flattener *f, const gen_entry *entry) {
    for (uint32_t i = 0; i < entry->mode->output_count && !entry->absent; i++) {
        const gen_output *output = &entry->mode->outputs[i];
        gen_operand operand = {{INT64_MIN, INT64_MAX, .multiple = 1, .kind = AIK_OPERAND_OUTPUT},
                               .name = entry->item->span,
                               .entered = entry->mode,
                               .owner = (uint8_t)entry->slot,
                               .output = (uint8_t)i};
        if (output->kind != GEN_OUTPUT_VALUE && output->width_bits >= 0 &&
            output->width_bits < 64) {
            operand.row.min = 0;
            operand.row.max = (int64_t)aiki_mask((uint32_t)output->width_bits);
        }
        GEN_APPEND(f->operands, operand);
    }
}

/* A pattern's comment speaks of `x:V` as x, whatever the mode V calls its register. */
static void give_role(flattener *f, uint32_t first_operand, aiki_span role) {
    gen_operand *only = NULL;
    for (uint32_t i = first_operand; i < f->operands.count; i++) {
        gen_operand *operand = &f->operands.items[i];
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
    local added = {locals, item->name, f->operands.count % AIK_MAX_OPERANDS,
                   .first_element = f->elements.count};
    if (type && type->kind != GEN_TYPE_NUMBER && gen_is_entered(f, item)) {
        added.entry = enter_mode(f, item);
    } else if (item->omitted) {
        added.omitted = item;
    } else if (type && type->kind == GEN_TYPE_MODE) {
        added.mode = choose_mode(f, item, depth);
        give_role(f, added.slot, item->span);
    } else {
        aik_operand any = {.min = INT64_MIN, .max = INT64_MAX, .multiple = 1};
        add_operand(f, (gen_operand){type ? type->row : any, type, .name = item->span}, item->span);
    }
    added.element_count = f->elements.count - added.first_element;
    local *kept = gen_need(aiki_arena_take(&f->scopes, sizeof added));
    *kept = added;
    return kept;
}

/* Conditions are resolved last, since one may stand before the operand that it tests. */
/* A default must be a value of its operand's type, as one that is written must. */
static void test_default(const scope *in, const gen_item *item) {
    flattener *f = in->f;
    const gen_expr *value = gen_settle_parts(f, resolve_default(in, item));
    if (f->faulty || (value->op == AIK_OP_SLOT && value->value < f->operands.count &&
                      f->operands.items[value->value].type == item->type))
        return;
    const gen_expr *test = gen_type_test(f->spec, item->type, value);
    if (!gen_is_constant(test))
        GEN_APPEND(f->conditions, (gen_condition){test, item->span, f->elements.count, true});
    else if (!test->value && gen_is_constant(item->expr))
        gen_flatten_fail(f, AIKI_PATTERN, item->span, "this default is no value of its type");
    else
        f->impossible |= !test->value;
}

static const scope *walk_items(flattener *f, const gen_pattern *pattern, uint32_t depth) {
    scope *in = gen_need(aiki_arena_take(&f->scopes, sizeof *in));
    *in = (scope){f, pattern, NULL, depth == 0};
    uint32_t first_condition = f->conditions.count;
    for (const gen_item *item = choose_items(f, pattern); item && !f->faulty; item = item->next) {
        aik_operand literal = {.kind = AIK_OPERAND_LITERAL, .target = item->name, .multiple = 1};
        if (item->kind == GEN_ITEM_MARK) {
            gen_append(&f->elements.any, &(gen_element){item->token, 0}, 1);
        } else if (item->kind == GEN_ITEM_OPERAND) {
            in->locals = walk_operand(f, item, in->locals, depth);
        } else if (item->kind == GEN_ITEM_CONDITION) {
            gen_append(&f->conditions.any,
                       &(gen_condition){NULL, item->span, f->elements.count, false}, 1);
        } else {
            if (item->kind == GEN_ITEM_NUMBER)
                literal = (aik_operand){item->expr->value, item->expr->value, .multiple = 1};
            add_operand(f, (gen_operand){.row = literal}, item->span);
        }
        if (f->elements.count > GEN_MAX_ELEMENTS || f->conditions.count > GEN_MAX_ELEMENTS)
            gen_flatten_fail(f, AIKI_LIMIT, item->span, "a pattern may have %d items at most",
                             GEN_MAX_ELEMENTS);
    }
    gen_condition *conditions = f->conditions.items;
    for (const gen_item *item = pattern->items; item && !f->faulty; item = item->next) {
        if (item->kind != GEN_ITEM_CONDITION)
            continue;
        while (conditions[first_condition].test)
            first_condition++;
        const gen_expr *test = conditions[first_condition].test = resolve_own(in, item->expr);
        f->impossible |= f->spec->extended && gen_is_constant(test) && !test->value;
    }
    for (const local *operand = in->locals; operand && !f->faulty; operand = operand->next)
        if (operand->omitted)
            test_default(in, operand->omitted);
    return in;
}

/* ---- Fields ---- */

/* The width of a word if every segment has the same, or else 0. */
static uint32_t common_word_bits(const gen_spec *spec) {
    const gen_segment *segments = spec->segments.items;
    for (uint32_t i = 1; i < spec->segments.count; i++)
        if (segments[i].row.word_bits != segments[0].row.word_bits)
            return 0;
    return segments[0].row.word_bits;
}

static void add_piece(flattener *f, gen_piece piece) {
    if (f->pieces.count < MAX_PIECES)
        GEN_APPEND(f->pieces, piece);
    else
        gen_flatten_fail(f, AIKI_LIMIT, piece.span, "a pattern may have %d fields at most",
                         MAX_PIECES);
}

int64_t gen_written_width(const gen_piece *piece) {
    if (piece->kind != GEN_FIELD_BITS)
        return 0;
    if (!piece->width || !gen_is_constant(piece->width))
        return -1;
    int64_t width = piece->width->value;
    return width < 0 ? 0 : width > AIK_MAX_INSTRUCTION_BITS ? AIK_MAX_INSTRUCTION_BITS + 1 : width;
}

/* Adds the bits from `low` up to `high` of some joined pieces, whose widths are constant. */
static void add_cut(flattener *f, const gen_piece *pieces, uint32_t count, int64_t low,
                    int64_t high) {
    gen_spec *spec = f->spec;
    int64_t top = 0;
    for (uint32_t i = 0; i < count; i++)
        top += gen_written_width(&pieces[i]);
    for (uint32_t i = 0; i < count; top -= gen_written_width(&pieces[i++])) {
        gen_piece cut = pieces[i];
        int64_t bottom = top - gen_written_width(&cut);
        int64_t from = bottom > low ? bottom : low;
        int64_t to = top < high ? top : high;
        if (cut.kind != GEN_FIELD_BITS && !low)
            add_piece(f, cut);
        if (from >= to)
            continue;
        cut.value = gen_operation(spec, AIK_OP_SHIFT_RIGHT, cut.value,
                                  gen_constant(spec, from - bottom, cut.span), cut.span);
        cut.width = gen_constant(spec, to - from, cut.span);
        add_piece(f, cut);
    }
}

/* Cuts the pieces from `first` on into words, and puts those in the opposite order. */
static void reverse_words(flattener *f, uint32_t first, aiki_span span) {
    gen_spec *spec = f->spec;
    int64_t word_bits = gen_ordered_word_bits(spec, f->mnemonic);
    uint32_t count = f->pieces.count - first;
    int64_t total = 0;
    if (!count)
        return;
    const gen_piece *pieces = gen_keep(spec, f->pieces.items + first, count * sizeof *pieces);
    for (uint32_t i = 0; i < count; i++) {
        if (gen_written_width(&pieces[i]) <= 0 ||
            (pieces[i].value->traits & (GEN_HAS_EFFECT | GEN_HAS_SLOT_EFFECT)))
            gen_flatten_fail(
                f, AIKI_PATTERN, pieces[i].span,
                "a field that has a byte order needs a constant width, and cannot assign");
        total += gen_written_width(&pieces[i]);
    }
    if (total % word_bits || total > AIK_MAX_INSTRUCTION_BITS)
        gen_flatten_fail(f, AIKI_PATTERN, span,
                         "fields that have a byte order must fill whole words");
    aiki_ccol_truncate(&f->pieces.any, first);
    for (int64_t low = 0; low < total && !f->faulty; low += word_bits)
        add_cut(f, pieces, count, low, low + word_bits);
}

/* With .lowfirst set, the whole instruction is reversed later. */
static void put_in_order(flattener *f, uint32_t first, bool little, aiki_span span) {
    if (little == (gen_value_of(f->spec, AIK_NAME_LOWFIRST) != 0))
        return;
    for (uint32_t i = first; i < f->pieces.count; i++)
        f->must_inline |= f->entering && f->pieces.items[i].spliced;
    if (f->must_inline || (f->entry_count && !f->measured))
        return;
    reverse_words(f, first, span);
    f->form.ordered = !common_word_bits(f->spec);
}

/* Whether there are zeros above its 64 bits, whatever the top one is. As in C, what is computed
   from such a value is one too. */
static bool is_unsigned(const flattener *f, const gen_expr *value) {
    if (value->op == AIK_OP_SLOT && value->value < f->operands.count) {
        const gen_type *type = f->operands.items[value->value].type;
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
        value->right->value > 0 && gen_written_width(&piece) > 64 &&
        value->right->value < width->value) {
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
    int64_t width = gen_written_width(&piece);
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

/* For `.byteorder little`. The pieces from `first` on are one field of this width. */
static void apply_byte_order(flattener *f, uint32_t first, int64_t width, aiki_span span) {
    const gen_spec *spec = f->spec;
    int64_t word_bits = gen_ordered_word_bits(spec, f->mnemonic);
    if (width < 0 || is_several_words(width, word_bits))
        put_in_order(f, first, true, span);
    for (uint32_t i = 0; i < spec->segments.count; i++) {
        int64_t other_bits = spec->segments.items[i].row.word_bits;
        f->form.ordered |= other_bits != word_bits && is_several_words(width, other_bits);
    }
}

/* An output with no bits has no place among fields that are put in order. */
static void add_output_piece(flattener *f, gen_piece piece) {
    if (!gen_is_zero_width(&piece))
        add_piece(f, piece);
}

/* Adds a field whose names are resolved, in the spec's byte order. `field` may be NULL. */
static void place_bits(flattener *f, const gen_field *field, gen_piece piece, bool ordered) {
    gen_spec *spec = f->spec;
    if (AIKI_UNLIKELY(f->part_count)) {
        if (gen_lift_piece(f, &piece, ordered)) {
            add_output_piece(f, piece);
            return;
        }
        piece.value = gen_settle_parts(f, piece.value);
        piece.width = gen_settle_parts(f, piece.width);
    }
    uint32_t first = f->pieces.count;
    if (field && field->kind == GEN_FIELD_WIDE)
        add_wide(f, field, piece);
    else
        add_bits(f, piece);
    if (!ordered && !piece.widthless && (spec->isa.dialect.flags & AIK_DIALECT_LITTLE))
        apply_byte_order(f, first, gen_written_width(&piece), piece.span);
}

/* The bits of a part of a mode that is entered. Those of a list are one number. */
static void splice(flattener *f, gen_entry *entry, aiki_label part, gen_output use) {
    use.kind = GEN_OUTPUT_PART;
    use.part_count = 1;
    use.parts = gen_keep(f->spec, &part, sizeof part);
    gen_piece piece = gen_use_bits(f, entry, use);
    if (!entry->item->list || gen_is_zero_width(&piece)) {
        add_output_piece(f, piece);
        return;
    }
    const gen_output *outputs = entry->mode->outputs;
    int32_t lowest = gen_list_output(f, entry->mode, part, piece.span);
    int32_t top = lowest;
    uint32_t first = f->pieces.count;
    while ((uint32_t)top + 1 < entry->mode->output_count && outputs[top + 1].low_bit)
        top++;
    for (int32_t i = top; i >= lowest; i--)
        add_bits(f, gen_output_piece(f, entry, (uint32_t)i, piece.span));
    if (!use.ordered && (f->spec->isa.dialect.flags & AIK_DIALECT_LITTLE))
        apply_byte_order(f, first, outputs[top].low_bit + outputs[top].width_bits, piece.span);
}

static void walk_bits(const scope *in, const gen_field *field, bool ordered) {
    flattener *f = in->f;
    aiki_label part;
    const local *found = field->width ? NULL : find_local(in, field->value, &part);
    if (found && found->mode) {
        walk_fields(found->mode, find_part(found->mode, part, field->span), ordered);
        return;
    }
    if (found && found->entry) {
        splice(f, found->entry, part, (gen_output){.field.span = field->span, .ordered = ordered});
        return;
    }
    gen_piece piece = {GEN_FIELD_BITS, resolve(in, field->value), resolve(in, field->width),
                       !field->width && !field->value->slice_bits, .span = field->span};
    uint32_t implied = piece.widthless ? common_word_bits(f->spec) : field->value->slice_bits;
    if (!piece.width && implied)
        piece.width = gen_constant(f->spec, implied, field->span);
    place_bits(f, field, piece, ordered);
}

/* Where le() or be() has nothing but a part, each line can put that in order, however long it is.
 */
static void walk_ordered(const scope *in, const gen_field *field) {
    flattener *f = in->f;
    const gen_field *only = field->inner;
    bool little = field->kind == GEN_FIELD_LITTLE;
    uint32_t first = f->pieces.count;
    aiki_label part;
    const local *found = only->kind == GEN_FIELD_BITS && !only->next && !only->width
                             ? find_local(in, only->value, &part)
                             : NULL;
    if (found && found->entry && !found->entry->item->list) {
        splice(f, found->entry, part,
               (gen_output){.field.span = field->span,
                            .ordered = true,
                            .order = little ? AIK_ORDER_LITTLE : AIK_ORDER_BIG});
        return;
    }
    walk_fields(in, field->inner, true);
    put_in_order(f, first, little, field->span);
}

static void walk_fields(const scope *in, const gen_field *field, bool ordered) {
    flattener *f = in->f;
    for (; in_part(field) && !f->faulty && gen_afford(f->spec, 1, field->span);
         field = field->next) {
        if (field->kind == GEN_FIELD_BITS || field->kind == GEN_FIELD_WIDE) {
            walk_bits(in, field, ordered);
        } else if (field->kind == GEN_FIELD_LITTLE || field->kind == GEN_FIELD_BIG) {
            walk_ordered(in, field);
        } else {
            add_piece(f, (gen_piece){field->kind, resolve_own(in, field->value),
                                     .text = field->text, .span = field->span});
        }
    }
}

/* ---- The outputs of a line ---- */

typedef struct {
    const scope *in;
    const gen_output *output;
} asker;

static const gen_expr *fill_part(gen_spec *spec, const gen_expr *leaf, bool assigned,
                                 const void *user) {
    (void)spec;
    (void)assigned;
    const asker *it = user;
    return leaf->op == AIK_OP_SLOT ? part_value(it->in, it->output->parts[leaf->value], leaf->span)
                                   : leaf;
}

static void walk_output(const scope *in, uint32_t index) {
    flattener *f = in->f;
    const gen_output *output = &f->mode->outputs[index];
    gen_piece piece = output->field;
    gen_piece end = {GEN_FIELD_PART, gen_constant(f->spec, 0, piece.span), .span = piece.span};
    const gen_field *field;
    uint32_t first = f->pieces.count;
    f->reads_next |= piece.value && (piece.value->traits & GEN_HAS_NEXT);
    if (f->mode->list && !has_part(in, *output->parts, &field))
        return;
    if (output->kind == GEN_OUTPUT_VALUE) {
        end.value = gen_settle_parts(f, part_value(in, *output->parts, piece.span));
    } else if (output->kind == GEN_OUTPUT_FIELD) {
        piece.value = gen_rewrite(f->spec, piece.value, fill_part, &(asker){in, output});
        piece.width = gen_rewrite(f->spec, piece.width, fill_part, &(asker){in, output});
        f->form.traits |= piece.value->traits | (piece.width ? piece.width->traits : 0);
        place_bits(f, NULL, piece, output->ordered);
    } else {
        walk_fields(in, find_part(in, *output->parts, piece.span), output->ordered);
        if (output->order)
            put_in_order(f, first, output->order == AIK_ORDER_LITTLE, piece.span);
    }
    if (output->is_cut && f->pieces.count > first && (f->measured || !f->entry_count)) {
        uint32_t count = f->pieces.count - first;
        const gen_piece *whole = gen_keep(f->spec, f->pieces.items + first, count * sizeof *whole);
        aiki_ccol_truncate(&f->pieces.any, first);
        add_cut(f, whole, count, output->low_bit, output->low_bit + 64);
    }
    add_piece(f, end);
    for (; first < f->pieces.count; first++)
        f->pieces.items[first].output = (uint8_t)index;
}

/* ---- Calls ---- */

static void add_argument(flattener *f, gen_argument argument) {
    GEN_APPEND(f->arguments, argument);
}

/* Hands on what the program wrote for an operand. */
static void pass_on(flattener *f, const local *operand, bool grouped) {
    const gen_operand *operands = f->operands.items;
    if (!operand->mode && !operand->entry) {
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
        gen_element element = f->elements.items[operand->first_element + i];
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
    if (found && found->omitted)
        return found->omitted->type->kind == GEN_TYPE_CLASS;
    if (found)
        return !found->mode && !found->entry &&
               in->f->operands.items[found->slot].row.kind == AIK_OPERAND_CLASS;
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
    bool bracketed =
        in->f->arguments.count && AIKI_LAST(in->f->arguments).takes == AIK_TOKEN_OPEN_BRACKET;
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
                                       .expr = resolve_own(in, expr), .pool = item->pool});
    } else if (found && found->omitted) {
        gen_item fallback = *item;
        gen_expr *value = gen_copy(f->spec, found->omitted->expr);
        value->grouped = expr->grouped;
        fallback.expr = value;
        resolve_default(in, found->omitted);
        if (!f->faulty)
            walk_argument(in, &fallback);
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
        gen_flatten_fail(f, AIKI_PATTERN, item->span,
                         "this would compute with a register's number; put the operator in quotes");
    } else {
        add_argument(f, (gen_argument){AIK_EDGE_EXPRESSION,
                                       AIK_ARGUMENT_CODE,
                                       0,
                                       resolve_own(in, expr),
                                       expr->grouped,
                                       {0}});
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
        if (f->mode && gen_name_at(f->spec, flat.mnemonic)->label.length)
            add_argument(f,
                         (gen_argument){.takes = AIK_TOKEN_WORD, AIK_ARGUMENT_NAME, flat.mnemonic});
        for (const gen_item *item = call->items; item; item = item->next)
            walk_argument(in, item);
        flat.arguments = keep_column(f->spec, &f->arguments.any, &flat.argument_count);
        if (GEN_APPEND(f->calls, flat) == MAX_CALLS)
            gen_flatten_fail(f, AIKI_LIMIT, call->span,
                             "a pattern may expand to %d instructions at most", MAX_CALLS);
    }
}

/* ---- Forms ---- */

static void walk_once(flattener *f) {
    gen_spec *spec = f->spec;
    const gen_pattern *pattern = f->alternative->pattern;
    bool instruction = !f->mode || f->mode->type->is_instruction;
    aiki_ccol *columns[] = {&f->elements.any, &f->operands.any, &f->conditions.any, &f->pieces.any,
                            &f->calls.any};
    for (size_t i = 0; i < AIKI_LENGTH(columns); i++)
        aiki_ccol_truncate(columns[i], 0);
    f->form = (gen_form){f->mode ? 0 : f->mnemonic, f->forms.count, f->alternative->rank,
                         .pattern = pattern, .mode = f->mode};
    f->choice_count = f->entry_count = f->part_count = 0;
    aiki_arena_recycle(&f->scopes);
    f->impossible = f->reads_next = false;
    if (f->mode && instruction && gen_name_at(spec, f->mnemonic)->label.length)
        add_operand(f,
                    (gen_operand){
                        .row = {.multiple = 1, .target = f->mnemonic, .kind = AIK_OPERAND_LITERAL}},
                    pattern->span);
    const scope *in = walk_items(f, pattern, !instruction);
    if (f->impossible)
        return;
    for (uint32_t i = 0; i < f->entry_count && f->measured; i++)
        add_outputs(f, &f->entries[i]);
    if (!f->mode)
        walk_fields(in, pattern->fields, false);
    for (uint32_t i = 0; f->mode && !pattern->calls && i < f->mode->output_count; i++)
        walk_output(in, i);
    walk_calls(in);
}

/* Finds the modes that the first walk has asked for, and gives their outputs slots. */
static void measure_entries(flattener *f) {
    uint32_t slot = f->operands.count;
    for (gen_entry *entry = f->entries; entry < f->entries + f->entry_count && !f->faulty;
         entry++) {
        if (!entry->item->list)
            gen_find_mode(f, entry);
        entry->first_output = slot;
        slot += entry->mode && !entry->absent ? entry->mode->output_count : 0;
    }
    if (slot + f->part_count > AIK_MAX_OPERANDS)
        gen_run_out_of_slots(f, f->alternative->pattern->span);
}

static bool is_going_well(const flattener *f) {
    return !f->impossible && !f->faulty && !f->must_inline;
}

static void walk(flattener *f) {
    gen_spec *spec = f->spec;
    const gen_pattern *pattern = f->alternative->pattern;
    gen_form *form = &f->form;
    f->measured = false;
    walk_once(f);
    if (f->entry_count && is_going_well(f))
        measure_entries(f);
    if (f->entry_count && is_going_well(f)) {
        f->measured = true;
        walk_once(f);
    }
    if (form->reads_after && f->reads_next)
        gen_flatten_fail(
            f, AIKI_PATTERN, pattern->span,
            "a line of a mode may measure from .after or from .next, but not from both");
    if (!is_going_well(f))
        return;
    for (const gen_entry *entry = f->entries; entry < f->entries + f->entry_count; entry++)
        if (entry->item->list && !entry->absent)
            gen_limit_list(f, entry);
    form->bindings = f->alternative->bindings;
    form->choice_count = f->choice_count;
    form->choices = gen_keep(spec, f->made, f->choice_count * sizeof *f->made);
    form->elements = keep_column(spec, &f->elements.any, &form->element_count);
    form->operands = keep_column(spec, &f->operands.any, &form->operand_count);
    form->conditions = keep_column(spec, &f->conditions.any, &form->condition_count);
    form->pieces = keep_column(spec, &f->pieces.any, &form->piece_count);
    form->calls = keep_column(spec, &f->calls.any, &form->call_count);
    for (uint32_t i = 0; i < form->piece_count && form->width_bits >= 0; i++)
        form->width_bits = gen_written_width(&form->pieces[i]) < 0
                               ? -1
                               : form->width_bits + gen_written_width(&form->pieces[i]);
    if (form->width_bits > AIK_MAX_INSTRUCTION_BITS)
        gen_flatten_fail(f, AIKI_LIMIT, pattern->span, "an instruction may have %d bits at most",
                         AIK_MAX_INSTRUCTION_BITS);
    if (form->enters && gen_least_operands(form) >= AIKI_MAX_PHRASE_OPERANDS)
        gen_flatten_fail(f, AIKI_LIMIT, pattern->span,
                         "a statement may have %d operands at most, with those of its modes",
                         AIKI_MAX_PHRASE_OPERANDS);
    bool silent = f->mode && f->mode->type->is_instruction && f->mode->output_count &&
                  !form->width_bits && !form->call_count;
    if (!f->faulty && !silent)
        GEN_APPEND(f->forms, gen_keep(spec, form, sizeof *form));
}

static bool next_choices(flattener *f) {
    for (f->chosen = f->choice_count; f->chosen > 0; f->chosen--)
        if ((f->choices[f->chosen - 1] = f->choices[f->chosen - 1]->next) != NULL)
            return true;
    return false;
}

void gen_flatten_alternative(gen_flattener *f) {
    const gen_pattern *pattern = f->alternative->pattern;
    uint32_t first = f->forms.count;
    f->entering =
        f->inline_limit != UINT64_MAX && gen_count_forms(f->spec, pattern) > f->inline_limit;
    do {
        aiki_ccol_truncate(&f->forms.any, first);
        f->must_inline = false;
        f->chosen = 0;
        while (!f->faulty && !f->must_inline && gen_afford(f->spec, 8, pattern->span) &&
               (walk(f), next_choices(f)))
            continue;
        f->entering = false;
    } while (f->must_inline);
}

void gen_flattener_begin(gen_flattener *f, gen_spec *spec) {
    bool *failed = &spec->failed;
    *f = (flattener){.spec = spec, .scopes = aiki_arena_new(failed), .owner.failed = failed};
    AIKI_OWN(&f->owner, f->forms);
    AIKI_OWN(&f->owner, f->elements);
    AIKI_OWN(&f->owner, f->operands);
    AIKI_OWN(&f->owner, f->conditions);
    AIKI_OWN(&f->owner, f->pieces);
    AIKI_OWN(&f->owner, f->calls);
    AIKI_OWN(&f->owner, f->arguments);
    f->presence[0].next = &f->presence[1];
}

void gen_flattener_end(gen_flattener *f) {
    aiki_owner_free(&f->owner);
    aiki_arena_free(&f->scopes);
}

void gen_flatten(gen_spec *spec) {
    flattener f;
    gen_flattener_begin(&f, spec);
    f.inline_limit = gen_inline_limit(spec);
    const gen_pattern *last_faulty = NULL;
    for (uint32_t i = 0; i < spec->mnemonics.count; i++) {
        f.mnemonic = spec->mnemonics.items[i];
        for (f.alternative = gen_name_at(spec, f.mnemonic)->alternatives.first; f.alternative;
             f.alternative = f.alternative->next) {
            f.faulty = f.alternative->pattern == last_faulty;
            gen_flatten_alternative(&f);
            last_faulty = f.faulty ? f.alternative->pattern : last_faulty;
        }
    }
    for (uint32_t i = 0; i < f.forms.count; i++)
        gen_append(f.forms.items[i]->enters ? &spec->entered.any : &spec->forms.any,
                   (const void *)&f.forms.items[i], 1);
    for (uint32_t i = 0; i < spec->modes.count; i++)
        gen_append(&spec->entered.any, (const void *)spec->modes.items[i]->lines,
                   spec->modes.items[i]->line_count);
    gen_flattener_end(&f);
}
