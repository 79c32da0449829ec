/* The circuit against the evaluator, the solver against trying all inputs, and `check` against
 * assembling every instance. */
#include "engine.h"

#include "check/check.h"
#include "prove/circuit.h"

#include <stdio.h>

static int64_t some_number(const gen_spec *spec, uint64_t *seed) {
    static const uint32_t powers[] = {0, 0, 1, 2, 3, 5, 6, 8, 16, 31, 32, 62, 63};
    uint64_t number = ((uint64_t)1 << PICK(seed, powers)) + (next_random(seed) % 7) - 3;
    number = next_random(seed) % 8 ? number : next_random(seed);
    return aiki_sign_extend(next_random(seed) % 3 ? number : -number, spec->extended ? 64 : 32);
}

/* A constant, or inputs for some range around the value. */
static gen_number some_operand(gen_circuit *circuit, uint64_t *seed, int64_t value) {
    int64_t other = next_random(seed) % 3 ? some_number(circuit->spec, seed) : value;
    return gen_input_number(circuit, other < value ? other : value, other < value ? value : other,
                            value);
}

START_TEST(gates_compute_as_the_evaluator_does) {
    engine e;
    uint64_t seed = (uint64_t)_i;
    start_engine(&e, _i % 2 ? ".aikgen 1\nnop := 0\n" : "nop := 0\n");
    gen_circuit *circuit = gen_circuit_new(e.spec);
    for (uint32_t round = 0; round < 1500; round++) {
        aik_op op = (aik_op)(AIK_OP_IDENTITY + round % (AIK_OP_EITHER - AIK_OP_IDENTITY + 1));
        int64_t left = some_number(e.spec, &seed);
        int64_t right = some_number(e.spec, &seed);
        uint32_t multiple = 1 + (uint32_t)(next_random(&seed) % 12);
        int64_t wanted = 0;
        gen_circuit_clear(circuit);
        gen_number ours = some_operand(circuit, &seed, left);
        gen_number theirs = some_operand(circuit, &seed, right);
        gen_number result = gen_compute(circuit, op, &ours, &theirs);
        gen_bit faults = gen_faults(circuit, op, &theirs);
        gen_bit divisible = round % 8 ? GEN_ZERO : gen_is_multiple(circuit, &ours, multiple);
        gen_bit fits = gen_fits_bits(circuit, &ours, round % 65, false);
        ck_assert(gen_solve(circuit, GEN_ONE) == GEN_YES);
        bool sound = aiki_operate(op, left, right, !e.spec->extended, &wanted);
        ck_assert(gen_bit_value(circuit, faults) != sound);
        ck_assert(round % 8 || gen_bit_value(circuit, divisible) == (left % multiple == 0));
        ck_assert(round % 65 == 0 || gen_bit_value(circuit, fits) == aiki_fits(left, round % 65));
        ck_assert_msg(!sound || gen_number_value(circuit, &result) == wanted,
                      "operation %d of %lld and %lld", op, (long long)left, (long long)right);
    }
    stop_engine(&e);
}
END_TEST

enum { INPUTS = 10, TABLE_WORDS = (1 << INPUTS) / 64, BITS = 160 };

/* Each bit has its whole truth table beside it. The goal grows until it cannot be met. */
START_TEST(the_solver_agrees_with_truth_tables) {
    static uint64_t tables[BITS][TABLE_WORDS];
    engine e;
    uint64_t seed = 1;
    gen_bit bits[BITS];
    start_engine(&e, "nop := 0\n");
    gen_circuit *circuit = gen_circuit_new(e.spec);
    for (uint32_t round = 0; round < 300; round++) {
        gen_circuit_clear(circuit);
        memset(tables, 0, sizeof tables);
        for (uint32_t i = 0; i < INPUTS; i++) {
            bits[i] = gen_input_bit(circuit, next_random(&seed) % 2);
            for (uint32_t row = 0; row < 1 << INPUTS; row++)
                tables[i][row / 64] |= (uint64_t)(row >> i & 1) << row % 64;
        }
        for (uint32_t i = INPUTS; i < BITS; i++) {
            uint64_t left = next_random(&seed) % i;
            uint64_t right = next_random(&seed) % i;
            bool is_xor = next_random(&seed) % 2;
            bits[i] = gen_not((is_xor ? gen_xor : gen_and)(circuit, bits[left], bits[right]));
            for (uint32_t j = 0; j < TABLE_WORDS; j++)
                tables[i][j] = ~(is_xor ? tables[left][j] ^ tables[right][j]
                                        : tables[left][j] & tables[right][j]);
        }
        gen_bit goal = bits[BITS - 1];
        for (uint32_t i = BITS - 1, possible = 1; possible && i-- > INPUTS;) {
            goal = gen_and(circuit, goal, bits[i]);
            possible = 0;
            for (uint32_t j = 0; j < TABLE_WORDS; j++)
                possible |= (tables[BITS - 1][j] &= tables[i][j]) != 0;
            ck_assert(gen_solve(circuit, goal) == (possible ? GEN_YES : GEN_NO));
            ck_assert(!possible || gen_bit_value(circuit, goal));
        }
    }
    stop_engine(&e);
}
END_TEST

static int put_pattern(char *text, const char *mnemonic, uint64_t *seed) {
    static const char *const types[] = {"u3", "s3", "u2", "odd", "even"};
    static const char *const conditions[] = {
        "1",     "1",         "a != b",     "a < b",       "a + b == 5",          "a % 3 == 1",
        "a > 4", "a * b > 5", "a == 2 * b", "(a ^ b) & 1", "a < 0 || b >> 1 == 1"};
    static const char *const values[] = {
        "a", "b", "a + b", "a - 1", "-b", "a ^ b", "5", "2", "a * 3", "a / 2", "(a < b ? 6 : a)"};
    const char *words[6] = {PICK(seed, types)};
    words[1] = PICK(seed, types);
    words[2] = PICK(seed, conditions);
    for (uint32_t i = 3; i < 6; i++)
        words[i] = PICK(seed, values);
    return sprintf(text, "%s a:%s, b:%s ?(%s) := 1:7 (%s):3 (%s):3 (%s):3\n", mnemonic, words[0],
                   words[1], words[2], words[3], words[4], words[5]);
}

static bool assembles_to(engine *e, const char *mnemonic, int32_t n, uint32_t *word) {
    char line[32];
    aik_segment segment;
    (void)sprintf(line, "%s %d, %d\n", mnemonic, n / 13 - 4, n % 13 - 4);
    if (run_engine(e, line, NULL) != AIK_OK)
        return false;
    ck_assert(aik_segment_read(e->context, aik_segment_at(e->context, 0), &segment));
    *word = (segment.extents->bytes[0] | (uint32_t)segment.extents->bytes[1] << 8) % 512;
    return true;
}

/* The first line gives words of its own, and keeps some operands from the second. */
START_TEST(collisions_are_those_that_assembling_shows) {
    uint64_t seed = 7;
    uint32_t collisions = 0;
    for (uint32_t round = 0; round < 400; round++) {
        char text[1024] = ".aikgen 1\n.type odd 1 to 5\n.type even -4 to 8 multiple 2\n";
        char *end = text + strlen(text);
        char *first = end;
        end += put_pattern(end, "one", &seed);
        strstr(first, ":= 1")[3] = '2';
        end += put_pattern(end, "one", &seed);
        put_pattern(end, "two", &seed);
        engine e;
        start_engine(&e, text);
        bool given[512] = {false};
        bool collide = false;
        uint32_t word = 0;
        for (int32_t n = 0; n < 13 * 13; n++)
            if (assembles_to(&e, "two", n, &word))
                given[word] = true;
        for (int32_t n = 0; n < 13 * 13; n++) {
            aik_segment segment;
            collide |= assembles_to(&e, "one", n, &word) && given[word] &&
                       aik_segment_read(e.context, aik_segment_at(e.context, 0), &segment) &&
                       segment.extents->bytes[1] >> 1 == 1;
        }
        gen_check(e.spec);
        bool found = false;
        for (uint32_t i = 0; i < e.report.entries.count; i++) {
            const char *code = e.report.entries.items[i].diagnostic.code;
            if (!code)
                continue;
            found |= strcmp(code, "same-encoding") == 0;
            ck_assert_msg(strcmp(code, "undecided") != 0, "%s", text);
        }
        ck_assert_msg(found == collide, "%s", text);
        collisions += collide;
        stop_engine(&e);
    }
    ck_assert(collisions > 20 && collisions < 380);
}
END_TEST

void unit_add_tests(TCase *tests) {
    tcase_add_loop_test(tests, gates_compute_as_the_evaluator_does, 0, 2);
    tcase_add_test(tests, the_solver_agrees_with_truth_tables);
    tcase_add_test(tests, collisions_are_those_that_assembling_shows);
}
