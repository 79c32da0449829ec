/* Gates, and the arithmetic of specs made from them: see circuit.h. */
#include "prove/circuit.h"

enum { MOST_GATES = 1 << 17 };

gen_circuit *gen_circuit_new(gen_spec *spec) {
    gen_circuit *circuit = gen_zeroed(spec, sizeof *circuit);
    circuit->spec = spec;
    AIKI_OWN(&spec->owner, circuit->gates);
    gen_input_bit(circuit, false);
    return circuit;
}

static uint32_t *bucket_of(gen_circuit *circuit, const gen_gate *gate) {
    uint32_t hash = (gate->left * 0x9e3779b1U + gate->right) * 0x85ebca6bU;
    return &circuit->buckets[(hash >> 16) % GEN_GATE_BUCKETS];
}

void gen_circuit_clear(gen_circuit *circuit) {
    for (uint32_t i = 1; i < circuit->gates.count; i++)
        *bucket_of(circuit, &circuit->gates.items[i]) = 0;
    aiki_ccol_truncate(&circuit->gates.any, 1);
}

bool gen_circuit_is_full(const gen_circuit *circuit) {
    return circuit->gates.count >= MOST_GATES;
}

/* ---- Bits ---- */

gen_bit gen_input_bit(gen_circuit *circuit, bool first_value) {
    return 2 * gen_append(&circuit->gates.any, &(gen_gate){.value = first_value}, 1);
}

static gen_bit add_gate(gen_circuit *circuit, gen_gate_kind kind, gen_bit left, gen_bit right) {
    gen_gate gate = {left < right ? left : right, left < right ? right : left, .kind = kind};
    if (gen_circuit_is_full(circuit))
        return gen_input_bit(circuit, false);
    uint32_t *bucket = bucket_of(circuit, &gate);
    for (uint32_t at = *bucket; at; at = circuit->gates.items[at].next) {
        const gen_gate *old = &circuit->gates.items[at];
        if (old->left == gate.left && old->right == gate.right && old->kind == kind)
            return 2 * at;
    }
    gate.next = *bucket;
    *bucket = GEN_APPEND(circuit->gates, gate);
    return 2 * *bucket;
}

gen_bit gen_and(gen_circuit *circuit, gen_bit left, gen_bit right) {
    if (left == GEN_ONE || left == right)
        return right;
    if (right == GEN_ONE)
        return left;
    if (left == GEN_ZERO || right == GEN_ZERO || left == gen_not(right))
        return GEN_ZERO;
    return add_gate(circuit, GEN_GATE_AND, left, right);
}

gen_bit gen_xor(gen_circuit *circuit, gen_bit left, gen_bit right) {
    if (left <= GEN_ONE || right <= GEN_ONE || left / 2 == right / 2)
        return left ^ right;
    return add_gate(circuit, GEN_GATE_XOR, left & ~1U, right & ~1U) ^ ((left ^ right) & 1);
}

gen_bit gen_choose_bit(gen_circuit *circuit, gen_bit test, gen_bit if_so, gen_bit if_not) {
    if (if_so == if_not)
        return if_so;
    gen_bit so = gen_and(circuit, test, if_so);
    return gen_or(circuit, so, gen_and(circuit, gen_not(test), if_not));
}

/* Whether two of the three are 1. Equal bits, as those above a sign are, need no gate. */
static gen_bit majority(gen_circuit *circuit, gen_bit left, gen_bit right, gen_bit carry) {
    if (left == right || left == carry || right == gen_not(carry))
        return left;
    if (right == carry || left == gen_not(carry))
        return right;
    gen_bit both = gen_and(circuit, left, right);
    return gen_or(circuit, both, gen_and(circuit, carry, gen_or(circuit, left, right)));
}

/* ---- Numbers ---- */

gen_number gen_fixed_number(int64_t value) {
    gen_number number;
    for (uint32_t i = 0; i < 64; i++)
        number.bits[i] = (uint64_t)value >> i & 1;
    return number;
}

gen_number gen_input_number(gen_circuit *circuit, int64_t min, int64_t max, int64_t first_value) {
    gen_number number = gen_fixed_number(min);
    bool both_signs = min < 0 && max >= 0;
    uint64_t varying = both_signs ? (uint64_t)(~min | max) << 1 | 1 : (uint64_t)(min ^ max);
    uint32_t count = 0;
    for (; count < 64 && varying >> count; count++)
        number.bits[count] = gen_input_bit(circuit, (uint64_t)first_value >> count & 1);
    for (; count < 64 && both_signs; count++)
        number.bits[count] = number.bits[count - 1];
    return number;
}

int64_t gen_number_value(const gen_circuit *circuit, const gen_number *number) {
    uint64_t value = 0;
    for (uint32_t i = 0; i < 64; i++)
        value |= (uint64_t)gen_bit_value(circuit, number->bits[i]) << i;
    return (int64_t)value;
}

gen_number gen_choose(gen_circuit *circuit, gen_bit test, const gen_number *if_so,
                      const gen_number *if_not) {
    gen_number result = test == GEN_ZERO ? *if_not : *if_so;
    for (uint32_t i = 0; i < 64 && test > GEN_ONE; i++)
        result.bits[i] = gen_choose_bit(circuit, test, if_so->bits[i], if_not->bits[i]);
    return result;
}

gen_bit gen_is_nonzero(gen_circuit *circuit, const gen_number *number) {
    gen_bit any = number->bits[0];
    for (uint32_t i = 1; i < 64; i++)
        if (number->bits[i] != number->bits[i - 1])
            any = gen_or(circuit, any, number->bits[i]);
    return any;
}

gen_bit gen_are_equal(gen_circuit *circuit, const gen_bit *left, const gen_bit *right,
                      uint32_t count) {
    gen_bit all = GEN_ONE;
    for (uint32_t i = 0; i < count && all != GEN_ZERO; i++)
        if (!i || left[i] != left[i - 1] || right[i] != right[i - 1])
            all = gen_and(circuit, all, gen_not(gen_xor(circuit, left[i], right[i])));
    return all;
}

static gen_bit is_less(gen_circuit *circuit, const gen_number *one, const gen_number *other,
                       bool is_signed) {
    uint32_t top = 63;
    while (is_signed && top && one->bits[top] == one->bits[top - 1] &&
           other->bits[top] == other->bits[top - 1])
        top--;
    gen_bit less = GEN_ZERO;
    for (uint32_t i = 0; i <= top; i++) {
        gen_bit sign = is_signed && i == top;
        less = majority(circuit, gen_not(one->bits[i]) ^ sign, other->bits[i] ^ sign, less);
    }
    return less;
}

gen_bit gen_is_within(gen_circuit *circuit, const gen_number *number, int64_t min, int64_t max) {
    gen_number low = gen_fixed_number(min);
    gen_number high = gen_fixed_number(max);
    gen_bit below = min == INT64_MIN ? GEN_ZERO : is_less(circuit, number, &low, true);
    gen_bit above = max == INT64_MAX ? GEN_ZERO : is_less(circuit, &high, number, true);
    return gen_not(gen_or(circuit, below, above));
}

gen_bit gen_fits_bits(gen_circuit *circuit, const gen_number *number, uint32_t width_bits,
                      bool is_signed) {
    if (!width_bits || width_bits >= 64)
        return width_bits ? GEN_ONE : gen_not(gen_is_nonzero(circuit, number));
    return gen_is_within(circuit, number, ~(int64_t)aiki_mask(width_bits - 1),
                         (int64_t)aiki_mask(width_bits - is_signed));
}

/* The sum, or if `minus` is 1 the difference. */
static gen_number add(gen_circuit *circuit, const gen_number *left, const gen_number *right,
                      gen_bit minus) {
    gen_number sum;
    gen_bit carry = minus;
    for (uint32_t i = 0; i < 64; i++) {
        gen_bit term = gen_xor(circuit, right->bits[i], minus);
        sum.bits[i] = gen_xor(circuit, gen_xor(circuit, left->bits[i], term), carry);
        /* Where both sides only repeat their signs, so does the sum, from one bit further up. */
        if (!i || left->bits[i - 1] != left->bits[i] || right->bits[i - 1] != right->bits[i])
            carry = majority(circuit, left->bits[i], term, carry);
    }
    return sum;
}

static gen_number negate_if(gen_circuit *circuit, const gen_number *number, gen_bit test) {
    static const gen_number zero;
    return add(circuit, &zero, number, test);
}

/* Up for a positive count, and down for a negative one. */
static gen_number moved(const gen_number *number, int32_t count, gen_bit top) {
    gen_number result;
    for (int32_t i = 0; i < 64; i++)
        result.bits[i] = i - count < 0 ? GEN_ZERO : i - count > 63 ? top : number->bits[i - count];
    return result;
}

static gen_number shift(gen_circuit *circuit, aik_op op, const gen_number *number,
                        const gen_number *count) {
    gen_number result = *number;
    gen_bit top = op == AIK_OP_SHIFT_RIGHT ? number->bits[63] : GEN_ZERO;
    gen_number beyond = moved(count, -6, GEN_ZERO);
    for (int32_t i = 0; i <= 6; i++) {
        gen_bit test = i < 6 ? count->bits[i] : gen_is_nonzero(circuit, &beyond);
        if (test == GEN_ZERO)
            continue;
        gen_number further = moved(&result, op == AIK_OP_SHIFT_LEFT ? 1 << i : -(1 << i), top);
        result = gen_choose(circuit, test, &further, &result);
    }
    return result;
}

static gen_number multiply(gen_circuit *circuit, const gen_number *left, const gen_number *right) {
    gen_number product = {{GEN_ZERO}};
    int32_t top = 63;
    while (top && right->bits[top] == right->bits[top - 1])
        top--;
    for (int32_t i = 0; i <= top; i++) {
        if (right->bits[i] == GEN_ZERO)
            continue;
        gen_number term = moved(left, i, GEN_ZERO);
        for (uint32_t j = 0; j < 64; j++)
            term.bits[j] = gen_and(circuit, term.bits[j], right->bits[i]);
        product = add(circuit, &product, &term, i == top);
    }
    return product;
}

/* Long division of the magnitudes, so that the quotient is rounded towards zero. */
static gen_number divide(gen_circuit *circuit, aik_op op, const gen_number *left,
                         const gen_number *right) {
    gen_number dividend = negate_if(circuit, left, left->bits[63]);
    gen_number divisor = negate_if(circuit, right, right->bits[63]);
    gen_number quotient;
    gen_number rest = {{GEN_ZERO}};
    uint32_t width_bits = 64;
    while (width_bits && divisor.bits[width_bits - 1] == GEN_ZERO)
        width_bits--;
    for (uint32_t i = 64; i-- > 0;) {
        rest = moved(&rest, 1, GEN_ZERO);
        rest.bits[0] = dividend.bits[i];
        quotient.bits[i] = gen_not(is_less(circuit, &rest, &divisor, false));
        if (quotient.bits[i] == GEN_ZERO)
            continue;
        gen_number less = add(circuit, &rest, &divisor, GEN_ONE);
        rest = gen_choose(circuit, quotient.bits[i], &less, &rest);
        for (uint32_t j = width_bits; j < 64; j++)
            rest.bits[j] = GEN_ZERO;
    }
    return op == AIK_OP_REMAINDER
               ? negate_if(circuit, &rest, left->bits[63])
               : negate_if(circuit, &quotient, gen_xor(circuit, left->bits[63], right->bits[63]));
}

gen_bit gen_is_multiple(gen_circuit *circuit, const gen_number *number, uint32_t multiple) {
    gen_number rest = gen_fixed_number(multiple);
    rest = multiple & (multiple - 1) ? divide(circuit, AIK_OP_REMAINDER, number, &rest)
                                     : moved(number, 64 - __builtin_ctz(multiple), GEN_ZERO);
    return gen_not(gen_is_nonzero(circuit, &rest));
}

static gen_number each_bit(gen_circuit *circuit, aik_op op, const gen_number *left,
                           const gen_number *right) {
    gen_number result;
    for (uint32_t i = 0; i < 64; i++)
        result.bits[i] = op == AIK_OP_AND   ? gen_and(circuit, left->bits[i], right->bits[i])
                         : op == AIK_OP_OR  ? gen_or(circuit, left->bits[i], right->bits[i])
                         : op == AIK_OP_XOR ? gen_xor(circuit, left->bits[i], right->bits[i])
                                            : gen_not(left->bits[i]);
    return result;
}

/* Of an operation that gives 0 or 1. */
static gen_bit test(gen_circuit *circuit, aik_op op, const gen_number *left,
                    const gen_number *right) {
    switch (op) {
    case AIK_OP_LESS: return is_less(circuit, left, right, true);
    case AIK_OP_GREATER: return is_less(circuit, right, left, true);
    case AIK_OP_LESS_EQUAL: return gen_not(is_less(circuit, right, left, true));
    case AIK_OP_GREATER_EQUAL: return gen_not(is_less(circuit, left, right, true));
    case AIK_OP_EQUAL: return gen_are_equal(circuit, left->bits, right->bits, 64);
    case AIK_OP_UNEQUAL: return gen_not(gen_are_equal(circuit, left->bits, right->bits, 64));
    default: break;
    }
    gen_bit first = gen_is_nonzero(circuit, left);
    switch (op) {
    case AIK_OP_NOT: return gen_not(first);
    case AIK_OP_TRUTH: return first;
    case AIK_OP_BOTH: return gen_and(circuit, first, gen_is_nonzero(circuit, right));
    case AIK_OP_EITHER: return gen_or(circuit, first, gen_is_nonzero(circuit, right));
    default: return gen_input_bit(circuit, false);
    }
}

static gen_number compute(gen_circuit *circuit, aik_op op, const gen_number *left,
                          const gen_number *right) {
    static const gen_number one = {{GEN_ONE}};
    switch (op) {
    case AIK_OP_IDENTITY: return *left;
    case AIK_OP_NEGATE: return negate_if(circuit, left, GEN_ONE);
    case AIK_OP_INCREMENT:
    case AIK_OP_DECREMENT: return add(circuit, left, &one, op == AIK_OP_DECREMENT);
    case AIK_OP_ADD:
    case AIK_OP_SUBTRACT: return add(circuit, left, right, op == AIK_OP_SUBTRACT);
    case AIK_OP_MULTIPLY: return multiply(circuit, left, right);
    case AIK_OP_DIVIDE:
    case AIK_OP_REMAINDER: return divide(circuit, op, left, right);
    case AIK_OP_SHIFT_LEFT:
    case AIK_OP_SHIFT_RIGHT:
    case AIK_OP_SHIFT_LOGICAL: return shift(circuit, op, left, right);
    case AIK_OP_COMPLEMENT:
    case AIK_OP_AND:
    case AIK_OP_XOR:
    case AIK_OP_OR: return each_bit(circuit, op, left, right);
    case AIK_OP_MINIMUM:
    case AIK_OP_MAXIMUM:
        return gen_choose(circuit, is_less(circuit, left, right, true) ^ (op == AIK_OP_MAXIMUM),
                          left, right);
    default: return (gen_number){{test(circuit, op, left, right)}};
    }
}

gen_number gen_compute(gen_circuit *circuit, aik_op op, const gen_number *left,
                       const gen_number *right) {
    gen_number result = compute(circuit, op, left, right);
    for (uint32_t i = 32; i < 64 && !circuit->spec->extended; i++)
        result.bits[i] = result.bits[31];
    return result;
}

gen_bit gen_faults(gen_circuit *circuit, aik_op op, const gen_number *right) {
    if (op == AIK_OP_DIVIDE || op == AIK_OP_REMAINDER)
        return gen_not(gen_is_nonzero(circuit, right));
    bool shifts = op == AIK_OP_SHIFT_LEFT || op == AIK_OP_SHIFT_RIGHT || op == AIK_OP_SHIFT_LOGICAL;
    return shifts ? right->bits[63] : GEN_ZERO;
}
