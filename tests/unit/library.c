/* The public interface, and the Acorn store behind its handles. */
#include "engine.h"

#include "acorn/col.h"

#include <stdio.h>

static const char spec[] = "li v := 1:4 v:12\n";

START_TEST(segments_and_symbols_can_be_read) {
    engine e;
    aik_segment segment;
    aik_symbol symbol;
    uint64_t word;
    start_engine(&e, spec);
    ck_assert_int_eq(run_engine(&e, "li b\n.data\n.origin 5\nb: .word 7\n1:\na .equate 3\n", NULL),
                     AIK_OK);
    ck_assert_uint_eq(aik_segment_count(e.context), 2);
    ck_assert(aik_segment_read(e.context, aik_segment_at(e.context, 0), &segment));
    ck_assert(aik_segment_word(&segment, 0, &word) && word == 0x1005);
    ck_assert(aik_segment_read(e.context, aik_segment_at(e.context, 1), &segment));
    ck_assert_str_eq(segment.name, ".data");
    ck_assert(aik_segment_word(&segment, 5, &word) && word == 7);
    ck_assert(!aik_segment_word(&segment, 4, &word));

    ck_assert_uint_eq(aik_symbol_count(e.context), 2);
    ck_assert(aik_symbol_read(e.context, aik_symbol_at(e.context, 0), &symbol));
    ck_assert(symbol.name[0] == 'b' && symbol.kind == AIK_SYMBOL_LABEL && symbol.segment == 1);
    ck_assert(aik_symbol_read(e.context, aik_symbol_find(e.context, "a"), &symbol));
    ck_assert(symbol.value == 3 && symbol.kind == AIK_SYMBOL_CONSTANT);
    ck_assert(!aik_symbol_read(e.context, aik_symbol_find(e.context, "c"), &symbol));
    stop_engine(&e);
}
END_TEST

START_TEST(stale_and_foreign_handles_are_detected) {
    engine e;
    engine other;
    aik_segment segment;
    aik_symbol symbol;
    start_engine(&e, spec);
    start_engine(&other, spec);
    ck_assert_int_eq(run_engine(&e, "a:", NULL), AIK_OK);
    ck_assert_int_eq(run_engine(&other, "a:", NULL), AIK_OK);
    aik_handle label = aik_symbol_at(e.context, 0);
    aik_handle text = aik_segment_at(e.context, 0);
    ck_assert(!aik_symbol_read(other.context, label, &symbol));
    ck_assert(!aik_symbol_read(e.context, text, &symbol));
    ck_assert_int_eq(run_engine(&e, "b:", NULL), AIK_OK);
    ck_assert_uint_eq(aik_symbol_at(e.context, 0).index, label.index);
    ck_assert(!aik_symbol_read(e.context, label, &symbol));
    ck_assert(!aik_segment_read(e.context, text, &segment));
    stop_engine(&e);
    stop_engine(&other);
}
END_TEST

START_TEST(a_faulty_program_gives_diagnostics_and_no_results) {
    engine e;
    size_t count;
    start_engine(&e, spec);
    ck_assert_int_eq(run_engine(&e, "a: li 1\n  li 5000\n", NULL), AIK_EINPUT);
    const aik_diagnostic *said = aik_diagnostics(e.context, &count);
    ck_assert(count >= 1 && said->severity == AIK_ERROR && said->line == 2 && said->column == 6);
    ck_assert_str_eq(said->code, "range");
    ck_assert(aik_segment_count(e.context) == 0 && aik_symbol_count(e.context) == 0);
    stop_engine(&e);
}
END_TEST

static bool load_without_names(void *user, const char *name, const char *from, aik_file *file) {
    (void)user;
    ck_assert_str_eq(from, "<input>");
    *file = (aik_file){0};
    if (strcmp(name, "wide.s") == 0)
        *file = (aik_file){.bytes = "li 5000", .length = 7};
    return strcmp(name, "absent.s") != 0;
}

START_TEST(names_and_counts_may_be_null) {
    static const char wide[] = ".include \"empty.s\"\n.include \"wide.s\"";
    static const char absent[] = ".include \"absent.s\"";
    const aik_options options = {.load = load_without_names};
    engine e;
    aik_symbol symbol;
    start_engine(&e, spec);
    ck_assert_int_eq(aik_assemble(e.context, NULL, NULL, 0, NULL), AIK_OK);
    ck_assert(!aik_symbol_read(e.context, aik_symbol_find(e.context, NULL), &symbol));
    ck_assert_int_eq(aik_assemble(e.context, NULL, wide, strlen(wide), &options), AIK_EINPUT);
    ck_assert_str_eq(aik_diagnostics(e.context, NULL)->file, "wide.s");
    ck_assert_int_eq(aik_assemble(e.context, NULL, absent, strlen(absent), &options), AIK_EINPUT);
    ck_assert_str_eq(aik_diagnostics(e.context, NULL)->file, "<input>");
    ck_assert_str_eq(aik_diagnostics(e.context, NULL)->message,
                     "cannot read 'absent.s': files cannot be read here");
    stop_engine(&e);
}
END_TEST

START_TEST(a_waived_error_can_be_silenced) {
    static const char *const warnings[] = {"no-range", "no-error=range", "no-range"};
    engine e;
    size_t count;
    start_engine(&e, spec);
    aik_options options = {.warnings = warnings + _i, .warning_count = 2};
    ck_assert_int_eq(run_engine(&e, "li 5000", &options), AIK_OK);
    aik_diagnostics(e.context, &count);
    ck_assert_uint_eq(count, 0);
    options = (aik_options){.warnings = warnings, .warning_count = 1};
    ck_assert_int_eq(run_engine(&e, "li 5000", &options), AIK_EINPUT);
    stop_engine(&e);
}
END_TEST

/* A plain array says what the map should. */
START_TEST(a_col_finds_what_was_put_in_it) {
    enum { KEYS = 5000 };
    static char texts[KEYS][24 + AIKI_TEXT_PADDING];
    static uint32_t indices[KEYS];
    uint64_t state = (uint64_t)_i;
    bool failed = false;
    aiki_col col = AIKI_COL(aiki_label, &failed);
    memset(indices, 0, sizeof indices);
    aiki_col_add_blanks(&col, 1);
    for (uint32_t round = 0; round < 4 * KEYS; round++) {
        uint32_t key = (uint32_t)(next_random(&state) % KEYS);
        int length =
            snprintf(texts[key], 24, "%.*s%u", (int)(key / 2 % 13), "a_long_prefix", key / 2);
        aiki_label label = {texts[key], (uint32_t)length, key % 2};
        uint32_t hash = aiki_hash(label.text, label.length);
        uint32_t wanted = indices[key] ? indices[key] : col.records.count;
        if (aiki_col_find(&col, label, hash) != indices[key] ||
            (indices[key] = aiki_col_intern(&col, label, hash)) != wanted)
            ck_abort_msg("%s went astray", label.text);
    }
    ck_assert(!failed);
    aiki_col_free(&col);
}
END_TEST

void unit_add_tests(TCase *tests) {
    tcase_add_test(tests, segments_and_symbols_can_be_read);
    tcase_add_test(tests, stale_and_foreign_handles_are_detected);
    tcase_add_test(tests, a_faulty_program_gives_diagnostics_and_no_results);
    tcase_add_test(tests, names_and_counts_may_be_null);
    tcase_add_loop_test(tests, a_waived_error_can_be_silenced, 0, 2);
    tcase_add_loop_test(tests, a_col_finds_what_was_put_in_it, 0, 3);
}
