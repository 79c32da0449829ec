/* Logic circuits: how `check` asks whether any operands at all have some property.
 *
 * A bit is a gate of the circuit, or its inverse. Making a gate folds constants and finds the same
 * gate if there is one, so most questions come to a constant before anything is solved. A circuit
 * that is full gives a new input in place of a gate. That can turn a "no" into a "yes", but never
 * the other way round, so a "no" is always a proof.
 *
 *     circuit.c   gates, and the arithmetic of specs made from them
 *     solve.c     looks for inputs that make a bit 1 */
#ifndef GEN_PROVE_CIRCUIT_H
#define GEN_PROVE_CIRCUIT_H

#include "model/spec.h"

/* Twice the index of a gate, plus 1 for its inverse. Gate 0 is the constant 0. */
typedef uint32_t gen_bit;
enum { GEN_ZERO, GEN_ONE };

typedef struct {
    gen_bit bits[64]; /* the lowest first */
} gen_number;

typedef enum { GEN_GATE_INPUT, GEN_GATE_AND, GEN_GATE_XOR } gen_gate_kind;

typedef struct {
    gen_bit left;
    gen_bit right;
    uint32_t next; /* in its bucket */
    uint8_t kind;
    bool value; /* for an input, the one to try first; after a "yes", that of the answer */
} gen_gate;

enum { GEN_GATE_BUCKETS = 1 << 13 };

typedef struct gen_solver gen_solver;

typedef struct {
    gen_spec *spec;
    AIKI_COLUMN(gen_gate) gates;
    gen_solver *solver;
    uint32_t buckets[GEN_GATE_BUCKETS];
} gen_circuit;

/* It lasts as long as the spec. */
gen_circuit *gen_circuit_new(gen_spec *spec);
void gen_circuit_clear(gen_circuit *circuit);
bool gen_circuit_is_full(const gen_circuit *circuit);

gen_bit gen_input_bit(gen_circuit *circuit, bool first_value);
gen_bit gen_and(gen_circuit *circuit, gen_bit left, gen_bit right);
gen_bit gen_xor(gen_circuit *circuit, gen_bit left, gen_bit right);
gen_bit gen_choose_bit(gen_circuit *circuit, gen_bit test, gen_bit if_so, gen_bit if_not);

static inline gen_bit gen_not(gen_bit bit) {
    return bit ^ 1;
}

static inline gen_bit gen_or(gen_circuit *circuit, gen_bit left, gen_bit right) {
    return gen_not(gen_and(circuit, gen_not(left), gen_not(right)));
}

gen_number gen_fixed_number(int64_t value);
/* A number with as few inputs as `min` to `max` needs. It can also have some values outside them.
 */
gen_number gen_input_number(gen_circuit *circuit, int64_t min, int64_t max, int64_t first_value);
gen_number gen_choose(gen_circuit *circuit, gen_bit test, const gen_number *if_so,
                      const gen_number *if_not);
/* As aiki_operate, in the arithmetic of the spec. Where that faults, the result is any number. */
gen_number gen_compute(gen_circuit *circuit, aik_op op, const gen_number *left,
                       const gen_number *right);
/* Whether aiki_operate would fault. */
gen_bit gen_faults(gen_circuit *circuit, aik_op op, const gen_number *right);
gen_bit gen_is_nonzero(gen_circuit *circuit, const gen_number *number);
gen_bit gen_are_equal(gen_circuit *circuit, const gen_bit *left, const gen_bit *right,
                      uint32_t count);
gen_bit gen_is_within(gen_circuit *circuit, const gen_number *number, int64_t min, int64_t max);
/* As aiki_fits_signed, or else as aiki_fits. */
gen_bit gen_fits_bits(gen_circuit *circuit, const gen_number *number, uint32_t width_bits,
                      bool is_signed);
gen_bit gen_is_multiple(gen_circuit *circuit, const gen_number *number, uint32_t multiple);

typedef enum { GEN_NO, GEN_YES, GEN_UNDECIDED } gen_answer;

/* Says whether some inputs make the bit 1. It gives up after a fixed amount of work, and sooner
   once it has given up many times, so the same questions get the same answers anywhere. */
gen_answer gen_solve(gen_circuit *circuit, gen_bit goal);

/* After a "yes", of bits that were made before it. */
static inline bool gen_bit_value(const gen_circuit *circuit, gen_bit bit) {
    return circuit->gates.items[bit / 2].value ^ (bit & 1);
}

int64_t gen_number_value(const gen_circuit *circuit, const gen_number *number);

#endif
