/* The range in which the value of an expression lies. It may be wider than it need be, but never
 * leaves out a value that the evaluator can give without a fault. */
#ifndef GEN_ANALYSE_BOUNDS_H
#define GEN_ANALYSE_BOUNDS_H

#include "model/expr.h"

/* It is empty if `min` is above `max`. */
typedef struct {
    int64_t min;
    int64_t max;
} gen_bounds;

#define GEN_ANY_VALUE ((gen_bounds){INT64_MIN, INT64_MAX})

/* How many bits a number takes; 1 at least. */
static inline uint32_t gen_bits_for(uint64_t number) {
    return 64 - (uint32_t)__builtin_clzll(number | 1);
}

gen_bounds gen_common_bounds(gen_bounds left, gen_bounds right);
gen_bounds gen_sum_bounds(gen_bounds left, gen_bounds right);
gen_bounds gen_negate_bounds(gen_bounds bounds);
/* Of any operation, in the arithmetic of the spec. A prefix operation does not read `right`. */
gen_bounds gen_operation_bounds(const gen_spec *spec, aik_op op, gen_bounds left, gen_bounds right);
bool gen_is_true(gen_bounds bounds);
bool gen_is_false(gen_bounds bounds);

/* What is known of an operand's value. */
typedef struct {
    gen_bounds range;
    int64_t ones;  /* bits that a condition wants set */
    uint8_t twin;  /* an operand that it must equal, or itself */
    bool tested;   /* by a condition */
    bool with_dot; /* by one that reads the location counter */
} gen_limits;

/* `slots` has a row for each operand. A name may have any value: see gen_assume_constants. */
gen_bounds gen_bounds_of(const gen_spec *spec, const gen_expr *expr, const gen_limits *slots);
/* Bits that are the same in every value. */
typedef struct {
    uint64_t mask;
    uint64_t bits;
} gen_fixed_bits;

gen_fixed_bits gen_fixed_bits_of(const gen_spec *spec, const gen_expr *expr,
                                 const gen_limits *slots);
/* Narrows the operands to the values with which a condition may hold. Returns false if none do. */
bool gen_assume_condition(const gen_spec *spec, const gen_expr *test, gen_limits *slots);

#endif
