/* Arithmetic on ranges of values: see bounds.h. */
#include "analyse/bounds.h"

#include "model/spec.h"

enum { DEEPEST_CHOICE = 64 }; /* of `||`: each level takes a copy of the limits */

gen_bounds gen_common_bounds(gen_bounds left, gen_bounds right) {
    return (gen_bounds){left.min > right.min ? left.min : right.min,
                        left.max < right.max ? left.max : right.max};
}

static gen_bounds spanning(gen_bounds left, gen_bounds right) {
    return (gen_bounds){left.min < right.min ? left.min : right.min,
                        left.max > right.max ? left.max : right.max};
}

static gen_bounds only(int64_t value) {
    return (gen_bounds){value, value};
}

/* In a plain AIK spec, values wrap at 32 bits. */
static gen_bounds any_value(const gen_spec *spec) {
    return spec->extended ? GEN_ANY_VALUE : (gen_bounds){INT32_MIN, INT32_MAX};
}

static gen_bounds wrapped(const gen_spec *spec, gen_bounds bounds) {
    gen_bounds any = any_value(spec);
    return bounds.min >= any.min && bounds.max <= any.max ? bounds : any;
}

gen_bounds gen_sum_bounds(gen_bounds left, gen_bounds right) {
    gen_bounds result;
    return __builtin_add_overflow(left.min, right.min, &result.min) ||
                   __builtin_add_overflow(left.max, right.max, &result.max)
               ? GEN_ANY_VALUE
               : result;
}

gen_bounds gen_negate_bounds(gen_bounds bounds) {
    return bounds.min == INT64_MIN ? GEN_ANY_VALUE : (gen_bounds){-bounds.max, -bounds.min};
}

static gen_bounds truth(bool always, bool never) {
    return (gen_bounds){always, !never};
}

bool gen_is_true(gen_bounds bounds) {
    return bounds.min > 0 || bounds.max < 0;
}

bool gen_is_false(gen_bounds bounds) {
    return !bounds.min && !bounds.max;
}

static gen_bounds bitwise(aik_op op, gen_bounds left, gen_bounds right) {
    if (op == AIK_OP_AND && right.min == right.max && left.min >= 0 &&
        !((uint64_t)right.min & aiki_mask(gen_bits_for((uint64_t)left.max))))
        return (gen_bounds){0, 0};
    if (op == AIK_OP_AND && (left.min >= 0 || right.min >= 0))
        return (gen_bounds){0, right.min >= 0 ? right.max : left.max};
    if (left.min < 0 && right.min < 0)
        return GEN_ANY_VALUE;
    if (left.min < 0 || right.min < 0)
        return op == AIK_OP_OR && (left.max < 0 || right.max < 0)
                   ? (gen_bounds){left.min < right.min ? left.min : right.min, -1}
                   : GEN_ANY_VALUE;
    return (gen_bounds){0, (int64_t)aiki_mask(gen_bits_for((uint64_t)(left.max | right.max)))};
}

/* For an operation that only rises or only falls with each side, whatever the other is. */
static gen_bounds corners(aik_op op, gen_bounds left, gen_bounds right) {
    gen_bounds result = {INT64_MAX, INT64_MIN};
    for (uint32_t i = 0; i < 4; i++) {
        int64_t value = i & 1 ? left.max : left.min;
        int64_t by = i & 2 ? right.max : right.min;
        if (op == AIK_OP_DIVIDE || op == AIK_OP_SHIFT_RIGHT)
            aiki_operate(op, value, by, false, &value);
        else if (__builtin_mul_overflow(value, op == AIK_OP_MULTIPLY ? by : (int64_t)1 << by,
                                        &value))
            return GEN_ANY_VALUE;
        result = spanning(result, only(value));
    }
    return result;
}

static gen_bounds shifted(aik_op op, gen_bounds value, gen_bounds count) {
    count.min = count.min < 0 ? 0 : count.min;
    if (count.max < 0 || (op == AIK_OP_SHIFT_LEFT && count.max > 62) ||
        (op == AIK_OP_SHIFT_LOGICAL && value.min < 0))
        return GEN_ANY_VALUE;
    return corners(op == AIK_OP_SHIFT_LEFT ? op : AIK_OP_SHIFT_RIGHT, value, count);
}

static gen_bounds remainder_of(gen_bounds value, gen_bounds by) {
    if (by.min <= 0)
        return spanning(value, only(0));
    if (value.min > -by.min && value.max < by.min)
        return value;
    return gen_common_bounds(spanning(value, only(0)), (gen_bounds){1 - by.max, by.max - 1});
}

static gen_bounds combined(aik_op op, gen_bounds left, gen_bounds right) {
    bool apart = left.max < right.min || left.min > right.max;
    bool same = left.min == right.max && left.max == right.min;
    switch (op) {
    case AIK_OP_NEGATE: return gen_negate_bounds(left);
    case AIK_OP_IDENTITY: return left;
    case AIK_OP_COMPLEMENT: return (gen_bounds){~left.max, ~left.min};
    case AIK_OP_MULTIPLY: return corners(op, left, right);
    case AIK_OP_DIVIDE:
        return right.min > 0 || right.max < -1 ? corners(op, left, right) : GEN_ANY_VALUE;
    case AIK_OP_REMAINDER: return remainder_of(left, right);
    case AIK_OP_SHIFT_LEFT:
    case AIK_OP_SHIFT_RIGHT:
    case AIK_OP_SHIFT_LOGICAL: return shifted(op, left, right);
    case AIK_OP_MINIMUM:
        return (gen_bounds){spanning(left, right).min, gen_common_bounds(left, right).max};
    case AIK_OP_MAXIMUM:
        return (gen_bounds){gen_common_bounds(left, right).min, spanning(left, right).max};
    case AIK_OP_NOT: return truth(gen_is_false(left), gen_is_true(left));
    case AIK_OP_TRUTH: return truth(gen_is_true(left), gen_is_false(left));
    case AIK_OP_ADD: return gen_sum_bounds(left, right);
    case AIK_OP_SUBTRACT: return gen_sum_bounds(left, gen_negate_bounds(right));
    case AIK_OP_LESS: return truth(left.max < right.min, left.min >= right.max);
    case AIK_OP_GREATER: return truth(left.min > right.max, left.max <= right.min);
    case AIK_OP_LESS_EQUAL: return truth(left.max <= right.min, left.min > right.max);
    case AIK_OP_GREATER_EQUAL: return truth(left.min >= right.max, left.max < right.min);
    case AIK_OP_EQUAL: return truth(same, apart);
    case AIK_OP_UNEQUAL: return truth(apart, same);
    case AIK_OP_AND:
    case AIK_OP_XOR:
    case AIK_OP_OR: return bitwise(op, left, right);
    case AIK_OP_BOTH:
        return truth(gen_is_true(left) && gen_is_true(right),
                     gen_is_false(left) || gen_is_false(right));
    case AIK_OP_EITHER:
        return truth(gen_is_true(left) || gen_is_true(right),
                     gen_is_false(left) && gen_is_false(right));
    default: return GEN_ANY_VALUE;
    }
}

gen_bounds gen_operation_bounds(const gen_spec *spec, aik_op op, gen_bounds left,
                                gen_bounds right) {
    return wrapped(spec, combined(op, left, right));
}

/* ---- Expressions ---- */

gen_bounds gen_bounds_of(const gen_spec *spec, const gen_expr *expr, const gen_limits *slots) {
    if (gen_is_constant(expr))
        return only(expr->value);
    if (expr->op == AIK_OP_SLOT)
        return gen_common_bounds(slots[expr->value].range, any_value(spec));
    if (!expr->left || expr->op == AIK_OP_ASSIGN || (expr->traits & GEN_HAS_SLOT_EFFECT))
        return any_value(spec);
    gen_bounds left = gen_bounds_of(spec, expr->left, slots);
    gen_bounds right = expr->right ? gen_bounds_of(spec, expr->right, slots) : left;
    if (expr->op != AIK_OP_UNLESS)
        return gen_operation_bounds(spec, (aik_op)expr->op, left, right);
    gen_bounds other = gen_bounds_of(spec, expr->other, slots);
    return gen_is_true(left) ? right : gen_is_false(left) ? other : spanning(other, right);
}

static gen_fixed_bits fixed_in_operation(const gen_spec *spec, const gen_expr *expr,
                                         const gen_limits *slots) {
    if (!expr->right)
        return (gen_fixed_bits){0, 0};
    if (expr->op == AIK_OP_UNLESS) {
        gen_fixed_bits one = gen_fixed_bits_of(spec, expr->right, slots);
        gen_fixed_bits other = gen_fixed_bits_of(spec, expr->other, slots);
        uint64_t alike = one.mask & other.mask & ~(one.bits ^ other.bits);
        return (gen_fixed_bits){alike, one.bits & alike};
    }
    bool by_constant = gen_is_constant(expr->right) && (uint64_t)expr->right->value < 32;
    bool bitwise = expr->op == AIK_OP_AND || expr->op == AIK_OP_OR || expr->op == AIK_OP_XOR;
    bool shifts = expr->op == AIK_OP_SHIFT_LEFT || expr->op == AIK_OP_SHIFT_RIGHT;
    if (!bitwise && !(shifts && by_constant) && expr->op != AIK_OP_ADD)
        return (gen_fixed_bits){0, 0};
    gen_fixed_bits left = gen_fixed_bits_of(spec, expr->left, slots);
    gen_fixed_bits right = gen_fixed_bits_of(spec, expr->right, slots);
    uint64_t both = left.mask & right.mask;
    uint64_t zeros = (left.mask & ~left.bits) | (right.mask & ~right.bits);
    uint32_t count = (uint32_t)right.bits;
    switch (expr->op) {
    case AIK_OP_AND: return (gen_fixed_bits){both | zeros, left.bits & right.bits};
    case AIK_OP_XOR: return (gen_fixed_bits){both, (left.bits ^ right.bits) & both};
    case AIK_OP_SHIFT_LEFT:
        return (gen_fixed_bits){left.mask << count | aiki_mask(count), left.bits << count};
    case AIK_OP_SHIFT_RIGHT:
        return (gen_fixed_bits){(uint64_t)((int64_t)left.mask >> count),
                                (uint64_t)((int64_t)left.bits >> count)};
    default: break;
    }
    /* A sum with no carries is an OR. */
    if (expr->op == AIK_OP_ADD && ~zeros)
        return (gen_fixed_bits){0, 0};
    return (gen_fixed_bits){both | left.bits | right.bits, left.bits | right.bits};
}

gen_fixed_bits gen_fixed_bits_of(const gen_spec *spec, const gen_expr *expr,
                                 const gen_limits *slots) {
    gen_bounds bounds = gen_bounds_of(spec, expr, slots);
    uint64_t differing = (uint64_t)(bounds.min ^ bounds.max);
    uint64_t above = differing ? ~aiki_mask(gen_bits_for(differing)) : UINT64_MAX;
    gen_fixed_bits own = {0, 0};
    if (differing && !(expr->traits & GEN_HAS_SLOT_EFFECT))
        own = fixed_in_operation(spec, expr, slots);
    if (!spec->extended)
        own = (gen_fixed_bits){(uint64_t)aiki_sign_extend(own.mask, 32),
                               (uint64_t)aiki_sign_extend(own.bits, 32)};
    return (gen_fixed_bits){own.mask | above, own.bits | ((uint64_t)bounds.min & above)};
}

/* ---- Conditions ---- */

/* An end that only the arithmetic sets is left open. */
static bool narrow_slot(const gen_spec *spec, gen_limits *slot, gen_bounds wanted) {
    gen_bounds any = any_value(spec);
    slot->range = gen_common_bounds(slot->range,
                                    (gen_bounds){wanted.min == any.min ? INT64_MIN : wanted.min,
                                                 wanted.max == any.max ? INT64_MAX : wanted.max});
    return slot->range.min <= slot->range.max;
}

/* Narrows the operands to those that may give a value within `wanted`. */
static bool narrow(const gen_spec *spec, const gen_expr *expr, gen_bounds wanted,
                   gen_limits *slots) {
    wanted = gen_common_bounds(wanted, gen_bounds_of(spec, expr, slots));
    if (wanted.min > wanted.max || !expr->slots)
        return wanted.min <= wanted.max;
    if (expr->op == AIK_OP_SLOT)
        return narrow_slot(spec, &slots[expr->value], wanted);
    const gen_expr *left = expr->left;
    gen_bounds right =
        expr->op >= AIK_OP_MULTIPLY ? gen_bounds_of(spec, expr->right, slots) : wanted;
    bool constant = right.min == right.max;
    switch (expr->op) {
    case AIK_OP_IDENTITY:
    case AIK_OP_NEGATE:
    case AIK_OP_COMPLEMENT:
        return narrow(spec, left, gen_operation_bounds(spec, (aik_op)expr->op, wanted, right),
                      slots);
    case AIK_OP_ADD:
        return narrow(spec, left, gen_operation_bounds(spec, AIK_OP_SUBTRACT, wanted, right),
                      slots) &&
               narrow(spec, expr->right,
                      gen_operation_bounds(spec, AIK_OP_SUBTRACT, wanted,
                                           gen_bounds_of(spec, left, slots)),
                      slots);
    case AIK_OP_SUBTRACT:
        return narrow(spec, left, gen_operation_bounds(spec, AIK_OP_ADD, wanted, right), slots) &&
               narrow(spec, expr->right,
                      gen_operation_bounds(spec, AIK_OP_SUBTRACT, gen_bounds_of(spec, left, slots),
                                           wanted),
                      slots);
    case AIK_OP_SHIFT_RIGHT:
        return !constant || (uint64_t)right.min > 62 ||
               narrow(spec, left,
                      gen_sum_bounds(shifted(AIK_OP_SHIFT_LEFT, wanted, right),
                                     (gen_bounds){0, (int64_t)aiki_mask((uint32_t)right.min)}),
                      slots);
    case AIK_OP_AND:
        if (left->op == AIK_OP_SLOT && wanted.min == wanted.max)
            slots[left->value].ones |= wanted.min;
        return !constant || right.min >= 0 ||
               narrow(spec, left, gen_sum_bounds(wanted, (gen_bounds){0, ~right.min}), slots);
    default: return true;
    }
}

/* The values that stand in this relation to some value of `other`. */
static gen_bounds related(aik_op op, gen_bounds own, gen_bounds other) {
    switch (op) {
    case AIK_OP_LESS: return (gen_bounds){INT64_MIN, other.max - (other.max > INT64_MIN)};
    case AIK_OP_GREATER: return (gen_bounds){other.min + (other.min < INT64_MAX), INT64_MAX};
    case AIK_OP_LESS_EQUAL: return (gen_bounds){INT64_MIN, other.max};
    case AIK_OP_GREATER_EQUAL: return (gen_bounds){other.min, INT64_MAX};
    case AIK_OP_EQUAL: return other;
    default: break;
    }
    if (other.min != other.max || own.min == own.max)
        return own;
    return (gen_bounds){own.min + (own.min == other.min), own.max - (own.max == other.min)};
}

static bool compare(const gen_spec *spec, const gen_expr *test, bool holds, gen_limits *slots) {
    /* For each comparison: its opposite, and itself with the sides exchanged. */
    static const uint8_t others[AIK_OP_COUNT][2] = {
        [AIK_OP_LESS] = {AIK_OP_GREATER_EQUAL, AIK_OP_GREATER},
        [AIK_OP_GREATER] = {AIK_OP_LESS_EQUAL, AIK_OP_LESS},
        [AIK_OP_LESS_EQUAL] = {AIK_OP_GREATER, AIK_OP_GREATER_EQUAL},
        [AIK_OP_GREATER_EQUAL] = {AIK_OP_LESS, AIK_OP_LESS_EQUAL},
        [AIK_OP_EQUAL] = {AIK_OP_UNEQUAL, AIK_OP_EQUAL},
        [AIK_OP_UNEQUAL] = {AIK_OP_EQUAL, AIK_OP_UNEQUAL},
    };
    aik_op op = (aik_op)(holds ? test->op : others[test->op][0]);
    gen_bounds left = gen_bounds_of(spec, test->left, slots);
    gen_bounds right = gen_bounds_of(spec, test->right, slots);
    if (op == AIK_OP_EQUAL && test->left->op == AIK_OP_SLOT && test->right->op == AIK_OP_SLOT) {
        slots[test->left->value].twin = (uint8_t)test->right->value;
        slots[test->right->value].twin = (uint8_t)test->left->value;
    }
    return narrow(spec, test->left, related(op, left, right), slots) &&
           narrow(spec, test->right, related((aik_op)others[op][1], right, left), slots);
}

static bool assume(const gen_spec *spec, const gen_expr *test, bool holds, gen_limits *slots);

/* One of the two sides has this truth. */
static bool assume_either(const gen_spec *spec, const gen_expr *test, bool holds,
                          gen_limits *slots) {
    gen_limits left[AIK_MAX_OPERANDS];
    gen_limits right[AIK_MAX_OPERANDS];
    size_t size = gen_bits_for(test->slots) * sizeof *slots;
    bool by_left = assume(spec, test->left, holds, memcpy(left, slots, size));
    bool by_right = assume(spec, test->right, holds, memcpy(right, slots, size));
    for (uint32_t i = 0; i < gen_bits_for(test->slots) && (by_left || by_right); i++)
        slots[i].range =
            spanning((by_left ? left : right)[i].range, (by_right ? right : left)[i].range);
    return by_left || by_right;
}

static bool assume(const gen_spec *spec, const gen_expr *test, bool holds, gen_limits *slots) {
    gen_bounds bounds = gen_bounds_of(spec, test, slots);
    if (holds ? gen_is_false(bounds) : gen_is_true(bounds))
        return false;
    if (!test->slots)
        return true;
    switch (test->op) {
    case AIK_OP_NOT: return assume(spec, test->left, !holds, slots);
    case AIK_OP_TRUTH: return assume(spec, test->left, holds, slots);
    case AIK_OP_BOTH:
    case AIK_OP_EITHER:
        if (holds == (test->op == AIK_OP_BOTH))
            return assume(spec, test->left, holds, slots) &&
                   assume(spec, test->right, holds, slots);
        return test->depth > DEEPEST_CHOICE || assume_either(spec, test, holds, slots);
    case AIK_OP_LESS:
    case AIK_OP_GREATER:
    case AIK_OP_LESS_EQUAL:
    case AIK_OP_GREATER_EQUAL:
    case AIK_OP_EQUAL:
    case AIK_OP_UNEQUAL: return compare(spec, test, holds, slots);
    default:
        return narrow(spec, test, related(holds ? AIK_OP_UNEQUAL : AIK_OP_EQUAL, bounds, only(0)),
                      slots);
    }
}

bool gen_assume_condition(const gen_spec *spec, const gen_expr *test, gen_limits *slots) {
    for (uint64_t rest = test->slots; rest; rest &= rest - 1) {
        slots[__builtin_ctzll(rest)].tested = true;
        slots[__builtin_ctzll(rest)].with_dot |=
            (test->traits & (GEN_HAS_HERE | GEN_HAS_NEXT)) != 0;
    }
    return (test->traits & GEN_HAS_SLOT_EFFECT) || assume(spec, test, true, slots);
}
