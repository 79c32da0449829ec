/* The range in which the value of an expression lies. It may be wider than it need be. */
#ifndef GEN_MODEL_BOUNDS_H
#define GEN_MODEL_BOUNDS_H

#include "model/expr.h"

typedef struct {
    int64_t min;
    int64_t max;
} gen_bounds;

#define GEN_ANY_VALUE ((gen_bounds){INT64_MIN, INT64_MAX})

/* How many bits a number takes; 1 at least. */
static inline uint32_t gen_bits_for(uint64_t number) {
    return 64 - (uint32_t)__builtin_clzll(number | 1);
}

gen_bounds gen_sum_bounds(gen_bounds left, gen_bounds right);
gen_bounds gen_negate_bounds(gen_bounds bounds);
/* Of any operation, in 64 bits. A prefix operation does not read `right`. */
gen_bounds gen_combine_bounds(aik_op op, gen_bounds left, gen_bounds right);
bool gen_is_true(gen_bounds bounds);
bool gen_is_false(gen_bounds bounds);

#endif
