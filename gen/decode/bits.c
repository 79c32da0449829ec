/* Works out what each bit of an expression is: a constant, a bit of an atom, or unknown.
 *
 * An atom is an operand, perhaps negated, offset or relative to the location counter. Where two
 * operands meet in one bit, as in `d << 3 | s` with no types, this guesses that the lower one ends
 * where the higher begins. */
#include "decode/builder.h"

/* (sum of terms) >> shift */
typedef struct {
    gen_linear sum;
    uint32_t shift;
} affine;

static const gen_bit unknown = {GEN_UNKNOWN, 0, 0};

static gen_bit constant_bit(bool set) {
    return (gen_bit){set ? GEN_ONE : GEN_ZERO, 0, 0};
}

static bool is_constant(gen_bit bit) {
    return bit.kind <= GEN_ONE;
}

static gen_bit inverted(gen_bit bit) {
    bit.kind ^= bit.kind != GEN_UNKNOWN;
    return bit;
}

/* The distance of a shift, or of a product or quotient that is one; otherwise -1. */
static int32_t shift_of(const gen_expr *expr, aik_op shift, aik_op scale) {
    if ((expr->op != shift && expr->op != scale) || !gen_is_constant(expr->right))
        return -1;
    int64_t value = expr->right->value;
    if (expr->op == shift)
        return value >= 0 && value < 64 ? (int32_t)value : -1;
    return value > 0 && !(value & (value - 1)) ? __builtin_ctzll((uint64_t)value) : -1;
}

/* ---- Atoms ---- */

static bool is_number(affine term) {
    return !term.sum.slot && !term.sum.here && !term.sum.next;
}

/* Beyond plain sums, this takes `(a - . >> 2) - 1` and `a / 2 - . / 2`. */
static bool affine_of(const gen_expr *expr, uint32_t slot, affine *result) {
    affine right;
    result->shift = 0;
    if (gen_linear_of(expr, slot, &result->sum))
        return !result->sum.names;
    int32_t shift = shift_of(expr, AIK_OP_SHIFT_RIGHT, AIK_OP_DIVIDE);
    if (shift >= 0)
        return affine_of(expr->left, slot, result) && (result->shift += (uint32_t)shift) < 32;
    if ((expr->op != AIK_OP_ADD && expr->op != AIK_OP_SUBTRACT) ||
        !affine_of(expr->left, slot, result) || !affine_of(expr->right, slot, &right))
        return false;
    affine *number = is_number(right) ? &right : result;
    if (is_number(*number) && !number->shift) {
        number->shift = number == result ? right.shift : result->shift;
        number->sum.constant = (int64_t)((uint64_t)number->sum.constant << number->shift);
    }
    int64_t sign = expr->op == AIK_OP_ADD ? 1 : -1;
    result->sum.slot += sign * right.sum.slot;
    result->sum.here += sign * right.sum.here;
    result->sum.next += sign * right.sum.next;
    result->sum.constant = (sign > 0 ? aiki_wrapping_add : aiki_wrapping_subtract)(
        result->sum.constant, right.sum.constant);
    return result->shift == right.shift;
}

bool gen_is_atom(const gen_fit *fit) {
    gen_linear sum;
    return gen_linear_of(fit->value, fit->action.slot, &sum) && (sum.slot == 1 || sum.slot == -1);
}

bool gen_atom_range(const gen_analysis *analysis, gen_atom atom, int64_t *min, int64_t *max) {
    const aik_operand *row = &analysis->form->operands[atom.slot].row;
    const gen_limits *limits = &analysis->way->limits[atom.slot];
    bool relative = row->kind == AIK_OPERAND_RELATIVE;
    if ((atom.here != 0) != relative || !aiki_fits_signed(atom.constant, 60))
        return false;
    /* A bound that is far out stays far out, and nothing overflows. */
    const int64_t far = (int64_t)1 << 61;
    int64_t bias = relative ? row->bias : 0;
    int64_t low = (limits->range.min < -far  ? -far
                   : limits->range.min > far ? far
                                             : limits->range.min) +
                  bias;
    int64_t high = (limits->range.max > far    ? far
                    : limits->range.max < -far ? -far
                                               : limits->range.max) +
                   bias;
    *min = (atom.sign > 0 ? low : -high) + atom.constant;
    *max = (atom.sign > 0 ? high : -low) + atom.constant;
    return limits->range.min > -far || limits->range.max < far;
}

bool gen_register_bits(const gen_analysis *analysis, gen_atom atom, uint64_t *varying,
                       uint64_t *ones) {
    const gen_operand *operand = &analysis->form->operands[atom.slot];
    const gen_limits *limits = &analysis->way->limits[atom.slot];
    if (operand->row.kind != AIK_OPERAND_CLASS || atom.sign < 0 || atom.here || atom.constant ||
        limits->range.min < 0)
        return false;
    gen_spellings names = gen_spellings_for(analysis->builder, analysis->form, atom.slot, 0);
    const aik_spelling *spellings = analysis->builder->spellings.items;
    uint64_t any = 0;
    *ones = UINT64_MAX;
    for (uint32_t i = names.first; i < names.first + names.count; i++) {
        if (spellings[i].value >= limits->range.min && spellings[i].value <= limits->range.max) {
            any |= (uint64_t)spellings[i].value;
            *ones &= (uint64_t)spellings[i].value;
        }
    }
    *ones &= any;
    *varying = any & ~*ones;
    return true;
}

static uint32_t intern_atom(gen_analysis *analysis, gen_atom atom) {
    uint32_t index = 0;
    for (const gen_atom *old = analysis->atoms; index < analysis->atom_count; index++, old++)
        if (old->slot == atom.slot && old->sign == atom.sign && old->here == atom.here &&
            old->constant == atom.constant)
            return index;
    if (index < GEN_MAX_ATOMS)
        analysis->atoms[analysis->atom_count++] = atom;
    return index;
}

static bool analyse_atom(gen_analysis *analysis, const gen_expr *expr, uint32_t count,
                         gen_bits *bits) {
    affine form;
    if (__builtin_popcountll(expr->slots) != 1 ||
        !affine_of(expr, (uint32_t)__builtin_ctzll(expr->slots), &form))
        return false;
    int64_t here = form.sum.here + form.sum.next;
    if ((form.sum.slot != 1 && form.sum.slot != -1) || (here && here != -form.sum.slot))
        return false;
    gen_atom atom = {
        aiki_wrapping_add(form.sum.constant, form.sum.next * analysis->way->word_count),
        (int8_t)form.sum.slot, (int8_t)here, (uint8_t)__builtin_ctzll(expr->slots)};
    uint32_t index = intern_atom(analysis, atom);
    if (index == GEN_MAX_ATOMS)
        return false;
    uint64_t varying = UINT64_MAX;
    uint64_t ones = 0;
    int64_t min;
    int64_t max;
    if (!gen_register_bits(analysis, atom, &varying, &ones) &&
        gen_atom_range(analysis, atom, &min, &max) && max < (int64_t)1 << 60 &&
        min > -((int64_t)1 << 60)) {
        varying = min == max ? 0 : UINT64_MAX >> __builtin_clzll((uint64_t)(min ^ max));
        ones = (uint64_t)min;
    }
    uint32_t top = analysis->builder->spec->extended ? 63 : 31;
    for (uint32_t i = 0; i < count; i++) {
        uint32_t from = i + form.shift < top ? i + form.shift : top;
        bits->at[i] = varying >> from & 1 ? (gen_bit){GEN_PLAIN, (uint8_t)index, (uint8_t)from}
                                          : constant_bit(ones >> from & 1);
    }
    analysis->guessed |= form.shift && (expr->op != AIK_OP_SHIFT_RIGHT ||
                                        !gen_linear_of(expr->left, atom.slot, &form.sum));
    return true;
}

/* ---- Operations ---- */

/* Of two bits that both vary. */
static gen_bit guess(gen_analysis *analysis, gen_bit left, gen_bit right) {
    analysis->guessed = true;
    if (left.kind == GEN_UNKNOWN || right.kind == GEN_UNKNOWN)
        return unknown;
    return left.index <= right.index ? left : right;
}

static gen_bit combine(gen_analysis *analysis, aik_op op, gen_bit left, gen_bit right) {
    if (!is_constant(left) && !is_constant(right))
        return op == AIK_OP_AND ? unknown : guess(analysis, left, right);
    bool set = (is_constant(left) ? left : right).kind == GEN_ONE;
    gen_bit other = is_constant(left) ? right : left;
    if (op == AIK_OP_XOR)
        return set ? inverted(other) : other;
    return set == (op == AIK_OP_OR) ? constant_bit(set) : other;
}

/* A full adder, which is exact while no more than one of its inputs varies. */
static gen_bit add(gen_analysis *analysis, gen_bit left, gen_bit right, gen_bit *carry) {
    gen_bit inputs[] = {left, right, *carry};
    gen_bit varying = constant_bit(false);
    uint32_t ones = 0;
    uint32_t varying_count = 0;
    for (size_t i = 0; i < AIKI_LENGTH(inputs); i++) {
        if (is_constant(inputs[i]))
            ones += inputs[i].kind == GEN_ONE;
        else
            varying = varying_count++ ? guess(analysis, varying, inputs[i]) : inputs[i];
    }
    *carry = ones == 1 && varying_count == 1 ? varying : constant_bit(ones > 1);
    return ones % 2 ? inverted(varying) : varying;
}

static void analyse_binary(gen_analysis *analysis, const gen_expr *expr, uint32_t count,
                           gen_bits *bits) {
    gen_bits right;
    gen_analyse(analysis, expr->left, count, bits);
    gen_analyse(analysis, expr->right, count, &right);
    gen_bit carry = constant_bit(expr->op == AIK_OP_SUBTRACT);
    for (uint32_t i = 0; i < count; i++) {
        if (expr->op == AIK_OP_ADD || expr->op == AIK_OP_SUBTRACT)
            bits->at[i] = add(analysis, bits->at[i],
                              expr->op == AIK_OP_ADD ? right.at[i] : inverted(right.at[i]), &carry);
        else
            bits->at[i] = combine(analysis, (aik_op)expr->op, bits->at[i], right.at[i]);
    }
}

static bool analyse_shift(gen_analysis *analysis, const gen_expr *expr, uint32_t count,
                          gen_bits *bits) {
    gen_expr turned = *expr;
    if (expr->op == AIK_OP_MULTIPLY && gen_is_constant(expr->left)) {
        turned.left = expr->right;
        turned.right = expr->left;
    }
    int32_t up = shift_of(&turned, AIK_OP_SHIFT_LEFT, AIK_OP_MULTIPLY);
    int32_t down = shift_of(&turned, AIK_OP_SHIFT_RIGHT, AIK_OP_DIVIDE);
    if (up < 0 && down < 0)
        return false;
    analysis->guessed |= expr->op == AIK_OP_DIVIDE;
    if (up >= 0) {
        gen_analyse(analysis, turned.left, count, bits);
        for (uint32_t i = count; i-- > 0;)
            bits->at[i] = i >= (uint32_t)up ? bits->at[i - (uint32_t)up] : constant_bit(false);
        return true;
    }
    uint32_t end = count + (uint32_t)down < 64 ? count + (uint32_t)down : 64;
    gen_analyse(analysis, turned.left, end, bits);
    for (uint32_t i = 0; i < count; i++)
        bits->at[i] = bits->at[i + (uint32_t)down < end ? i + (uint32_t)down : end - 1];
    return true;
}

static void analyse_operation(gen_analysis *analysis, const gen_expr *expr, uint32_t count,
                              gen_bits *bits) {
    int32_t kept = shift_of(expr, AIK_OP_NONE, AIK_OP_REMAINDER);
    switch (expr->op) {
    case AIK_OP_AND:
    case AIK_OP_OR:
    case AIK_OP_XOR:
    case AIK_OP_ADD:
    case AIK_OP_SUBTRACT: analyse_binary(analysis, expr, count, bits); return;
    case AIK_OP_IDENTITY:
    case AIK_OP_COMPLEMENT:
        gen_analyse(analysis, expr->left, count, bits);
        for (uint32_t i = 0; i < count && expr->op == AIK_OP_COMPLEMENT; i++)
            bits->at[i] = inverted(bits->at[i]);
        return;
    default: break;
    }
    if (kept >= 0) {
        analysis->guessed = true;
        gen_analyse(analysis, expr->left, count, bits);
        for (uint32_t i = (uint32_t)kept; i < count; i++)
            bits->at[i] = constant_bit(false);
    } else if (!analyse_shift(analysis, expr, count, bits)) {
        for (uint32_t i = 0; i < count; i++)
            bits->at[i] = unknown;
    }
}

void gen_analyse(gen_analysis *analysis, const gen_expr *expr, uint32_t count, gen_bits *bits) {
    if (gen_is_constant(expr)) {
        for (uint32_t i = 0; i < count; i++)
            bits->at[i] = constant_bit((uint64_t)expr->value >> i & 1);
    } else if (!analyse_atom(analysis, expr, count, bits)) {
        analyse_operation(analysis, expr, count, bits);
        for (uint32_t i = 32; i < count && !analysis->builder->spec->extended; i++)
            bits->at[i] = bits->at[31];
    }
}
