/* Works out what is left to test in an instruction: see bounds.h. */
#include "export/bounds.h"

#include "encode/encode.h"

typedef struct {
    const gen_description *d;
    const gen_form *form;
    int64_t word_count;
    gen_bounds slots[AIK_MAX_OPERANDS];
    const gen_expr *wraps[AIK_MAX_OPERANDS]; /* what a slot holds, if its type may wrap it */
    aiki_ccol *tests;
    gen_verdict verdict;
} tester;

/* ---- Bounds ---- */

/* In a plain AIK spec, values wrap at 32 bits. */
static gen_bounds wrapped(const tester *t, gen_bounds bounds) {
    bool fits = t->d->spec->extended || (bounds.min >= INT32_MIN && bounds.max <= INT32_MAX);
    return fits ? bounds : (gen_bounds){INT32_MIN, INT32_MAX};
}

static int64_t first_value(const tester *t, const gen_expr *leaf) {
    uint32_t name = leaf->value == AIK_NAME_THIS ? t->form->mnemonic : (uint32_t)leaf->value;
    return leaf->op == AIK_OP_DEFINED ? gen_is_defined(t->d->spec, name)
                                      : gen_value_of(t->d->spec, name);
}

/* Gives the spec's names their first values, and folds what the bounds settle. */
static const gen_expr *simplify(tester *t, const gen_expr *expr, gen_bounds *bounds) {
    gen_spec *spec = t->d->spec;
    gen_bounds left = GEN_ANY_VALUE;
    gen_bounds right = GEN_ANY_VALUE;
    gen_bounds other;
    *bounds = GEN_ANY_VALUE;
    if (expr->op == AIK_OP_ASSIGN) {
        t->verdict = GEN_UNTESTABLE;
    } else if (expr->op == AIK_OP_SYMBOL || expr->op == AIK_OP_DEFINED) {
        expr = gen_constant(spec, first_value(t, expr), expr->span);
    } else if (expr->op == AIK_OP_SLOT) {
        *bounds = t->wraps[expr->value] ? GEN_ANY_VALUE : t->slots[expr->value];
        expr = t->wraps[expr->value] ? t->wraps[expr->value] : expr;
    } else if (expr->op == AIK_OP_NEXT) {
        expr = gen_operation(spec, AIK_OP_ADD, gen_node(spec, (gen_expr){.op = AIK_OP_HERE}),
                             gen_constant(spec, t->word_count, expr->span), expr->span);
    } else if (expr->left) {
        gen_expr node = {.left = simplify(t, expr->left, &left), .op = expr->op};
        node.right = expr->right ? simplify(t, expr->right, &right) : NULL;
        node.other = expr->other ? simplify(t, expr->other, &other) : NULL;
        *bounds = gen_operation_bounds(spec, (aik_op)expr->op, left, right);
        if ((node.op == AIK_OP_BOTH || node.op == AIK_OP_AND_THEN) &&
            (gen_is_true(left) || gen_is_true(right)))
            node =
                (gen_expr){.left = gen_is_true(left) ? node.right : node.left, .op = AIK_OP_TRUTH};
        expr = gen_node(spec, node);
    }
    *bounds = gen_is_constant(expr) ? (gen_bounds){expr->value, expr->value} : wrapped(t, *bounds);
    return bounds->min == bounds->max ? gen_constant(spec, bounds->min, expr->span) : expr;
}

/* ---- Guesses ---- */

/* How many low bits of the raw value are in no field, and so are zeros. */
static uint32_t zero_bits(const gen_description *d, const aik_extract *extract) {
    return extract->slice_count ? d->decoder->slices[extract->first_slice].shift : 0;
}

static gen_guess guess(const gen_description *d, const aik_encoding *encoding,
                       const aik_extract *extract, uint32_t reading) {
    const gen_operand *operand = &gen_form_at(d->spec, encoding->pattern)->operands[extract->slot];
    uint64_t mask = aiki_mask(extract->width);
    gen_guess made = {extract->low, .distance = operand->row.kind == AIK_OPERAND_RELATIVE};
    if (extract->reading_count > 1 && (extract->flags & AIK_EXTRACT_SEARCHED))
        made.low = extract->flags & AIK_EXTRACT_CLASS
                       ? d->decoder->spellings[extract->first_spelling + reading].value
                       : extract->low + reading;
    else if (extract->reading_count == AIK_PAGED_READINGS && reading < 2)
        return (gen_guess){reading ? encoding->word_count : 0, true, made.distance, GEN_ANY_VALUE};
    else if (reading % 2)
        made.low = extract->low < 0 ? 0 : (int64_t) ~(mask >> 1);
    made.raw = extract->width == 64 ? GEN_ANY_VALUE
                                    : gen_sum_bounds((gen_bounds){made.low, made.low},
                                                     (gen_bounds){0, (int64_t)mask});
    made.raw.max &= (int64_t)~aiki_mask(zero_bits(d, extract));
    made.raw = gen_sum_bounds(extract->flags & AIK_EXTRACT_NEGATED ? gen_negate_bounds(made.raw)
                                                                   : made.raw,
                              (gen_bounds){extract->addend, extract->addend});
    return made;
}

void gen_guess_operands(const gen_description *d, const aik_encoding *encoding, uint32_t reading,
                        gen_guess *guesses) {
    const aik_extract *extract = d->decoder->extracts + encoding->first_extract;
    for (uint32_t i = 0; i < encoding->extract_count; i++, extract++) {
        uint32_t count = extract->reading_count ? extract->reading_count : 1;
        guesses[i] = guess(d, encoding, extract, reading % count);
        reading /= count;
    }
}

static void begin(tester *t, const aik_encoding *encoding, const gen_guess *guesses) {
    const aik_extract *extract = t->d->decoder->extracts + encoding->first_extract;
    t->form = gen_form_at(t->d->spec, encoding->pattern);
    t->word_count = encoding->word_count;
    for (uint32_t slot = 0; slot < t->form->operand_count; slot++)
        t->slots[slot] =
            (gen_bounds){t->form->operands[slot].row.min, t->form->operands[slot].row.max};
    for (uint32_t i = 0; i < encoding->extract_count; i++, extract++) {
        int64_t bias = t->form->operands[extract->slot].row.bias;
        bool relative = extract->flags & AIK_EXTRACT_RELATIVE;
        t->slots[extract->slot] = relative != guesses[i].distance ? GEN_ANY_VALUE
                                  : relative
                                      ? gen_sum_bounds(guesses[i].raw, (gen_bounds){-bias, -bias})
                                      : guesses[i].raw;
    }
}

/* ---- Tests ---- */

static void demand(tester *t, const gen_expr *condition) {
    gen_bounds bounds;
    gen_test test = {simplify(t, condition, &bounds), 0, 0};
    if (gen_is_false(bounds) && t->verdict == GEN_TESTABLE)
        t->verdict = GEN_NEVER;
    else if (!gen_is_true(bounds))
        gen_append(t->tests, &test, 1);
}

static const gen_expr *apply(const tester *t, aik_op op, const gen_expr *left, int64_t right) {
    return gen_operation(t->d->spec, op, left, gen_constant(t->d->spec, right, AIKI_NOWHERE),
                         AIKI_NOWHERE);
}

static const gen_expr *within(const tester *t, const gen_expr *value, int64_t min, int64_t max) {
    if (min == max)
        return apply(t, AIK_OP_EQUAL, value, min);
    return gen_operation(t->d->spec, AIK_OP_BOTH, apply(t, AIK_OP_GREATER_EQUAL, value, min),
                         apply(t, AIK_OP_LESS_EQUAL, value, max), AIKI_NOWHERE);
}

/* By halves, so that a class with many gaps makes no deep tree. */
static const gen_expr *among(const tester *t, const gen_expr *value, const aik_spelling *first,
                             uint32_t count) {
    if ((int64_t)first[count - 1].value - first->value == count - 1)
        return within(t, value, first->value, first[count - 1].value);
    uint32_t split = count / 2;
    while (split < count && first[split].value == first[split - 1].value + 1)
        split++;
    while (split == count || first[split].value == first[split - 1].value + 1)
        split--;
    return gen_operation(t->d->spec, AIK_OP_EITHER, among(t, value, first, split),
                         among(t, value, first + split, count - split), AIKI_NOWHERE);
}

static const gen_expr *fits(const tester *t, const gen_expr *value, uint32_t width_bits,
                            bool only_signed) {
    return within(t, value, (int64_t)~aiki_mask(width_bits - 1),
                  (int64_t)aiki_mask(width_bits - (only_signed || width_bits == 64)));
}

/* A value outside its type's range stands for the one inside that has the same low bits. */
static void wrap_operand(tester *t, uint32_t slot) {
    gen_spec *spec = t->d->spec;
    const aik_operand *row = &t->form->operands[slot].row;
    if (!row->wrap_bits || row->wrap_bits >= 64 ||
        (t->slots[slot].min >= row->min && t->slots[slot].max <= row->max))
        return;
    const gen_expr *value = gen_node(spec, (gen_expr){.op = AIK_OP_SLOT, .value = slot});
    const gen_expr *written = value;
    if (row->kind == AIK_OPERAND_RELATIVE)
        written = gen_operation(spec, AIK_OP_ADD, apply(t, AIK_OP_ADD, value, row->bias),
                                gen_node(spec, (gen_expr){.op = AIK_OP_HERE}), AIKI_NOWHERE);
    int64_t sign = row->min < 0 ? (int64_t)1 << (row->wrap_bits - 1) : 0;
    const gen_expr *low = apply(t, AIK_OP_AND, value, (int64_t)aiki_mask(row->wrap_bits));
    const gen_expr *stays = gen_operation(
        spec, AIK_OP_EITHER, within(t, value, row->min, row->max),
        apply(t, AIK_OP_EQUAL, fits(t, written, row->wrap_bits, false), 0), AIKI_NOWHERE);
    t->wraps[slot] =
        gen_node(spec, (gen_expr){stays, value,
                                  apply(t, AIK_OP_SUBTRACT, apply(t, AIK_OP_XOR, low, sign), sign),
                                  .op = AIK_OP_UNLESS});
}

/* Where the encoder refuses to cut an operand, or a distance to it, each must fit what is kept. */
static void test_fits(tester *t) {
    int64_t depth = t->d->isa->segments[t->d->decoder->segment].depth;
    for (const gen_fit *fit = t->form->fits; fit < t->form->fits + t->form->fit_count; fit++) {
        const aik_action *action = &fit->action;
        uint32_t bits = aiki_kept_bits(action, t->d->word_bits);
        bool distance = action->kind == AIK_ACTION_REACHES;
        if (action->kind == AIK_ACTION_STEPS)
            demand(t, apply(t, AIK_OP_EQUAL, apply(t, AIK_OP_REMAINDER, fit->value, action->detail),
                            0));
        else if (bits < (t->d->spec->extended ? 64U : 32U) &&
                 !(distance && aiki_spans_segment(bits, action->step_shift, depth)))
            demand(t, fits(t, fit->value, bits, distance));
    }
}

static void test_operand(tester *t, const gen_instruction *it, const aik_extract *extract) {
    const gen_operand *operand = &t->form->operands[extract->slot];
    const gen_expr *value =
        gen_node(t->d->spec, (gen_expr){.op = AIK_OP_SLOT, .value = extract->slot});
    if ((extract->flags & AIK_EXTRACT_CLASS) && extract->spelling_count)
        demand(t, among(t, value, t->d->decoder->spellings + extract->first_spelling,
                        extract->spelling_count));
    if ((it->encoding->flags & AIK_ENCODING_EXACT) || !operand->type)
        return;
    int64_t multiple = operand->row.multiple;
    bool aligned = ((int64_t)1 << zero_bits(t->d, extract) % 63) % multiple == 0 &&
                   aiki_wrapping_subtract(extract->addend, operand->row.bias) % multiple == 0 &&
                   t->slots[extract->slot].max != INT64_MAX && !t->wraps[extract->slot];
    if (operand->row.kind != AIK_OPERAND_CLASS)
        demand(t, within(t, value, operand->row.min, operand->row.max));
    if (multiple > 1 && !aligned)
        demand(t, apply(t, AIK_OP_EQUAL, apply(t, AIK_OP_REMAINDER, value, multiple), 0));
}

/* Whether an operand was read from these very bits, and so gives them back. */
static bool is_source(const tester *t, const gen_instruction *it, const gen_test *piece) {
    const gen_expr *base = gen_slice_of(piece->value, piece->width_bits).base;
    uint32_t slot = base->slots ? (uint32_t)__builtin_ctzll(base->slots) : 0;
    const gen_placed *operand = it->operands;
    gen_linear linear;
    while (operand < it->operands + it->operand_count && operand->extract->slot != slot)
        operand++;
    if (operand == it->operands + it->operand_count || !gen_linear_of(base, slot, &linear) ||
        (linear.slot != 1 && linear.slot != -1))
        return false;
    for (uint32_t i = 0; i < piece->width_bits; i++) {
        uint32_t bit = gen_bit_of_position(t->d, it, piece->position + i);
        bool found = operand->extract->flags & AIK_EXTRACT_CLASS && gen_bit_at(it->mask, bit);
        for (const gen_run *run = operand->runs; run < operand->runs + operand->run_count; run++)
            found |= bit - run->bit < run->width_bits;
        if (!found)
            return false;
    }
    return true;
}

static bool is_fixed(const tester *t, const gen_instruction *it, const gen_test *piece) {
    for (uint32_t i = 0; i < piece->width_bits; i++)
        if (!gen_bit_at(it->mask, gen_bit_of_position(t->d, it, piece->position + i)))
            return false;
    return gen_is_constant(piece->value);
}

/* The last piece is the lowest, so this goes backwards. */
static void test_pieces(tester *t, const gen_instruction *it) {
    gen_bounds bounds;
    uint32_t position = 0;
    bool reads_names = false;
    for (uint32_t i = t->form->piece_count; i-- > 0;) {
        const gen_piece *piece = &t->form->pieces[i];
        int64_t width = piece->kind == GEN_FIELD_BITS ? t->d->word_bits : 0;
        if (piece->width)
            width = simplify(t, piece->width, &bounds)->value;
        if (reads_names && (piece->value->traits & GEN_HAS_EFFECT))
            t->verdict = GEN_UNTESTABLE;
        if (piece->kind == GEN_FIELD_ERROR)
            demand(t, apply(t, AIK_OP_EQUAL, piece->value, 0));
        if (width <= 0 && piece->kind != GEN_FIELD_ERROR)
            continue;
        reads_names |= gen_assume_constants(t->d->spec, piece->value)->traits & GEN_HAS_NAME;
        for (uint32_t done = 0; done < width; done += 64) {
            const gen_expr *value =
                done ? apply(t, AIK_OP_SHIFT_RIGHT, piece->value, done) : piece->value;
            gen_test test = {simplify(t, value, &bounds), position,
                             width - done < 64 ? (uint32_t)width - done : 64};
            if (!is_fixed(t, it, &test) && !is_source(t, it, &test))
                gen_append(t->tests, &test, 1);
            position += test.width_bits;
        }
    }
}

gen_verdict gen_gather_tests(const gen_description *d, const gen_instruction *it,
                             const gen_guess *guesses, aiki_ccol *tests) {
    tester t = {.d = d, .tests = tests};
    begin(&t, it->encoding, guesses);
    aiki_ccol_truncate(tests, 0);
    for (uint32_t i = 0; i < it->operand_count; i++)
        wrap_operand(&t, it->operands[i].extract->slot);
    for (uint32_t i = 0; i < it->operand_count; i++)
        test_operand(&t, it, it->operands[i].extract);
    if (it->encoding->flags & AIK_ENCODING_EXACT)
        return t.verdict;
    for (uint32_t i = 0; i < it->form->condition_count; i++)
        demand(&t, it->form->conditions[i].test);
    test_fits(&t);
    test_pieces(&t, it);
    return it->form->traits & GEN_HAS_SLOT_EFFECT ? GEN_UNTESTABLE : t.verdict;
}

bool gen_is_implied(const gen_description *d, uint32_t id, const gen_expr *condition) {
    const aik_encoding *encoding = d->inverses[id].encoding;
    gen_guess guesses[AIK_MAX_OPERANDS];
    tester t = {.d = d};
    gen_bounds bounds;
    if (!encoding || gen_form_at(d->spec, id)->call_count || (condition->traits & GEN_HAS_NAME))
        return false;
    gen_guess_operands(d, encoding, 0, guesses);
    begin(&t, encoding, guesses);
    for (uint32_t i = 0; i < encoding->extract_count; i++) {
        const aik_extract *extract = &d->decoder->extracts[encoding->first_extract + i];
        if (!extract->spelling_count)
            t.slots[extract->slot] = GEN_ANY_VALUE;
    }
    simplify(&t, condition, &bounds);
    return gen_is_true(bounds);
}
