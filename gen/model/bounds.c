/* Arithmetic on ranges of values: see bounds.h. */
#include "model/bounds.h"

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

/* For an operation that only rises or only falls with `value`. */
static gen_bounds scaled(aik_op op, gen_bounds value, gen_bounds by) {
    int64_t factor = by.min;
    int64_t ends[2];
    if (by.min != by.max || (op == AIK_OP_SHIFT_LEFT && (uint64_t)factor > 62) ||
        (op == AIK_OP_DIVIDE && factor <= 0))
        return GEN_ANY_VALUE;
    if (op == AIK_OP_DIVIDE)
        return (gen_bounds){value.min / factor, value.max / factor};
    factor = op == AIK_OP_SHIFT_LEFT ? (int64_t)1 << factor : factor;
    if (__builtin_mul_overflow(value.min, factor, &ends[0]) ||
        __builtin_mul_overflow(value.max, factor, &ends[1]))
        return GEN_ANY_VALUE;
    return (gen_bounds){ends[factor < 0], ends[factor >= 0]};
}

gen_bounds gen_combine_bounds(aik_op op, gen_bounds left, gen_bounds right) {
    bool apart = left.max < right.min || left.min > right.max;
    bool same = left.min == right.max && left.max == right.min;
    switch (op) {
    case AIK_OP_NEGATE: return gen_negate_bounds(left);
    case AIK_OP_IDENTITY: return left;
    case AIK_OP_COMPLEMENT: return (gen_bounds){~left.max, ~left.min};
    case AIK_OP_MULTIPLY:
        return left.min == left.max ? scaled(op, right, left) : scaled(op, left, right);
    case AIK_OP_DIVIDE:
    case AIK_OP_SHIFT_LEFT: return scaled(op, left, right);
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
    case AIK_OP_AND_THEN:
    case AIK_OP_BOTH:
        return truth(gen_is_true(left) && gen_is_true(right),
                     gen_is_false(left) || gen_is_false(right));
    case AIK_OP_OR_ELSE:
    case AIK_OP_EITHER:
        return truth(gen_is_true(left) || gen_is_true(right),
                     gen_is_false(left) && gen_is_false(right));
    case AIK_OP_SHIFT_RIGHT:
        if (right.min != right.max || right.min < 0)
            return GEN_ANY_VALUE;
        return (gen_bounds){aiki_shift_right(left.min, (uint64_t)right.min),
                            aiki_shift_right(left.max, (uint64_t)right.min)};
    default: return GEN_ANY_VALUE;
    }
}
