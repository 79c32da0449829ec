/* The facts about forms, and the interval evaluator against the real one. */
#include "engine.h"

#include "analyse/facts.h"

#include <stdio.h>

enum { SLOTS = 3, TREES = 15000, POINTS = 12 };

static const aik_op operations[] = {
    AIK_OP_IDENTITY, AIK_OP_NEGATE,     AIK_OP_COMPLEMENT,    AIK_OP_NOT,           AIK_OP_TRUTH,
    AIK_OP_UNLESS,   AIK_OP_MULTIPLY,   AIK_OP_DIVIDE,        AIK_OP_REMAINDER,     AIK_OP_ADD,
    AIK_OP_SUBTRACT, AIK_OP_SHIFT_LEFT, AIK_OP_SHIFT_RIGHT,   AIK_OP_SHIFT_LOGICAL, AIK_OP_LESS,
    AIK_OP_GREATER,  AIK_OP_LESS_EQUAL, AIK_OP_GREATER_EQUAL, AIK_OP_EQUAL,         AIK_OP_UNEQUAL,
    AIK_OP_MINIMUM,  AIK_OP_MAXIMUM,    AIK_OP_AND,           AIK_OP_XOR,           AIK_OP_OR,
    AIK_OP_BOTH,     AIK_OP_EITHER};

/* Mostly small, or near a power of two. */
static int64_t some_number(const gen_spec *spec, uint64_t *seed) {
    static const uint32_t powers[] = {0, 0, 0, 0, 1, 2, 3, 5, 6, 8, 16, 31, 32, 62, 63};
    uint64_t number = ((uint64_t)1 << PICK(seed, powers)) + (next_random(seed) % 7) - 3;
    return aiki_sign_extend(next_random(seed) % 4 ? number : -number, spec->extended ? 64 : 32);
}

static const gen_expr *some_tree(gen_spec *spec, uint64_t *seed, uint32_t depth) {
    if (!depth || next_random(seed) % 4 == 0)
        return next_random(seed) % 2
                   ? gen_constant(spec, some_number(spec, seed), AIKI_NOWHERE)
                   : gen_node(spec, (gen_expr){.op = AIK_OP_SLOT,
                                               .value = (int64_t)(next_random(seed) % SLOTS)});
    gen_expr node = {.op = (uint8_t)PICK(seed, operations)};
    node.left = some_tree(spec, seed, depth - 1);
    if (node.op >= AIK_OP_MULTIPLY || node.op == AIK_OP_UNLESS)
        node.right = some_tree(spec, seed, depth - 1);
    if (node.op == AIK_OP_UNLESS)
        node.other = some_tree(spec, seed, depth - 1);
    return gen_node(spec, node);
}

static int64_t some_value_in(gen_bounds range, uint64_t *seed) {
    uint64_t spread = (uint64_t)range.max - (uint64_t)range.min;
    uint64_t steps[] = {0, spread, next_random(seed) % (spread + (spread < UINT64_MAX))};
    return (int64_t)((uint64_t)range.min + PICK(seed, steps));
}

static bool holds(gen_bounds bounds, int64_t value) {
    return value >= bounds.min && value <= bounds.max;
}

static void try_tree(gen_spec *spec, uint64_t *seed) {
    const gen_expr *tree = some_tree(spec, seed, 3);
    gen_limits types[SLOTS];
    gen_limits allowed[SLOTS];
    for (uint32_t i = 0; i < SLOTS; i++) {
        int64_t one = some_number(spec, seed);
        int64_t other = some_number(spec, seed);
        allowed[i] = types[i] = (gen_limits){{one < other ? one : other, one < other ? other : one},
                                             .twin = (uint8_t)i};
    }
    gen_bounds bounds = gen_bounds_of(spec, tree, types);
    gen_fixed_bits fixed = gen_fixed_bits_of(spec, tree, types);
    bool possible = gen_assume_condition(spec, tree, allowed);
    gen_code code = {AIKI_CCOL(uint32_t, &spec->failed)};
    spec->work = 0;
    gen_emit_code(spec, &code, tree, false);
    for (uint32_t point = 0; point < POINTS; point++) {
        aiki_value slots[SLOTS];
        for (uint32_t i = 0; i < SLOTS; i++)
            slots[i] = aiki_number(some_value_in(types[i].range, seed));
        spec->machine->slots = slots;
        spec->machine->complain = NULL;
        spec->machine->faulted = false;
        int64_t value = aiki_evaluate(spec->machine, code.items).number;
        bool right = holds(bounds, value) && ((uint64_t)value & fixed.mask) == fixed.bits;
        for (uint32_t i = 0; i < SLOTS && value; i++)
            right &= possible && holds(allowed[i].range, slots[i].number) &&
                     !(allowed[i].ones & ~slots[i].number) &&
                     slots[allowed[i].twin].number == slots[i].number;
        if (!right && !spec->machine->faulted)
            ck_abort_msg("a tree with the operation %d at its top gives %jd", tree->op,
                         (intmax_t)value);
    }
    aiki_ccol_free(&code.any);
}

START_TEST(bounds_hold_every_value) {
    engine e;
    uint64_t seed = (uint64_t)_i;
    start_engine(&e, _i % 2 ? ".aikgen 1\nnop := 0\n" : "nop := 0\n");
    for (uint32_t i = 0; i < TREES; i++)
        try_tree(e.spec, &seed);
    stop_engine(&e);
}
END_TEST

START_TEST(conditions_narrow_operands) {
    static const struct {
        const char *condition;
        gen_bounds range;
    } cases[] = {{"a >= 3 && a < 10", {3, 9}}, {"a - 1 < 8", {0, 8}},
                 {"a >> 4 == 2", {32, 47}},    {"(a & ~15) == 16", {16, 31}},
                 {"a == 2 || a == 5", {2, 5}}, {"!(a > 6)", {0, 6}},
                 {"a + b < 32", {0, 27}},      {"a", {1, 255}}};
    for (size_t i = 0; i < AIKI_LENGTH(cases); i++) {
        char text[128];
        engine e;
        (void)snprintf(text, sizeof text,
                       ".aikgen 1\n.type some 4 to 9\nop a:u8, b:some ?(%s) := a:8 b:8\n",
                       cases[i].condition);
        start_engine(&e, text);
        gen_bounds range = gen_facts_of(e.spec, 0)->operands[0].limits.range;
        ck_assert_msg(range.min == cases[i].range.min && range.max == cases[i].range.max, "%s",
                      text);
        stop_engine(&e);
    }
}
END_TEST

START_TEST(facts_of_a_wide_instruction) {
    engine e;
    start_engine(&e, ".aikgen 1\n.segment .data 8 256 0 .VMEM\n.segment .text 40 256 0 .VMEM\n"
                     "op v:s12, to, n := 0xa5:8 v[11:4] (to - . >> 1):8 0:8 (n * 3):8 v\n");
    const gen_facts *facts = gen_facts_of(e.spec, 0);
    ck_assert(facts->kind == GEN_REAL && facts->segment == 1 && facts->width_bits == 80);
    ck_assert(facts->word_count == 2 && facts->field_count == 6);
    ck_assert(facts->fields[1].position == 64 && facts->fields[1].shift == 4);
    ck_assert_mem_eq(facts->mask, "\0\xff\0\0\xff\0\0\0\0\0", 10);
    ck_assert_mem_eq(facts->bits, "\0\0\0\0\xa5\0\0\0\0\0", 10);
    ck_assert(facts->operands[0].kept_bits == 40 && !facts->operands[0].distance);
    ck_assert(facts->operands[1].kept == 0x1fe && facts->operands[1].distance &&
              facts->operands[1].target);
    ck_assert(facts->operands[2].computed && !facts->operands[2].kept_bits);
    stop_engine(&e);
}
END_TEST

void unit_add_tests(TCase *tests) {
    tcase_add_loop_test(tests, bounds_hold_every_value, 0, 4);
    tcase_add_test(tests, conditions_narrow_operands);
    tcase_add_test(tests, facts_of_a_wide_instruction);
}
