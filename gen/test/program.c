/* Assembles a text with the real assembler, and says what became of each line: see tester.h. */
#include "metadata/placed.h"
#include "test/tester.h"

enum { MAX_ROUNDS = 8 }; /* the assembler stops at some errors, and so hides others */

static const char program_name[] = "program";

static void split_lines(gen_tester *tester) {
    const char *text = aiki_qcol_text(&tester->text);
    const char *end = text + tester->text.length;
    aiki_ccol_truncate(&tester->lines.any, 0);
    for (const char *line = text; line <= end; line = aiki_next_line(line, end)) {
        gen_line added = {(uint32_t)(line - text), (uint32_t)strcspn(line, "\r\n"),
                          .form = GEN_NO_FORM};
        GEN_APPEND(tester->lines, added);
    }
}

/* Returns the first error if there is no line to blank, or no round left; otherwise NULL. */
static const char *blank_refused_lines(gen_tester *tester, bool last_round) {
    size_t count = 0;
    const aik_diagnostic *said = aik_diagnostics(tester->context, &count);
    const char *stubborn = NULL;
    bool blanked = false;
    for (const aik_diagnostic *end = said + count; said < end; said++) {
        if (said->severity != AIK_ERROR)
            continue;
        const char *error = gen_keep_text(tester->spec, said->message, strlen(said->message)).text;
        gen_line *line = said->line && said->line <= tester->lines.count
                             ? gen_line_at(tester, said->line - 1)
                             : NULL;
        stubborn = stubborn ? stubborn : error;
        if (line && !line->error) {
            line->error = error;
            memset(tester->text.data + line->start, ' ', line->length);
            blanked = true;
        }
    }
    return blanked && !last_round ? NULL : stubborn;
}

static void add_statement(gen_tester *tester, gen_line *line, const aiki_placed *placed) {
    const aik_isa *isa = &tester->spec->isa;
    uint32_t word_bits = isa->segments[placed->segment].word_bits;
    if (!line->word_length)
        line->first_word = (uint32_t)tester->spelling.length;
    gen_put_words(placed->bytes, placed->word_count, word_bits, &tester->spelling);
    line->word_length = (uint32_t)tester->spelling.length - line->first_word;
    for (uint32_t i = 0; i < placed->word_count; i++)
        GEN_APPEND(tester->widths, word_bits);
    if (placed->pattern) {
        line->form = (uint32_t)(placed->pattern - isa->patterns);
        tester->reached[line->form] = true;
    }
}

/* The words of an expansion, or of a closing pool, go to the line that was read last outside it. */
static void collect_words(gen_tester *tester) {
    aiki_walk walk = aiki_walk_new(tester->context);
    gen_line *line = gen_line_at(tester, 0);
    aiki_placed placed;
    for (aiki_line read; aiki_walk_next(&walk, &read);) {
        if (!read.depth && !read.closing && read.number <= tester->lines.count)
            line = gen_line_at(tester, read.number - 1);
        for (uint32_t step = read.first_step; step < read.end_step; step++)
            if (aiki_placed_at(tester->context, step, &placed))
                add_statement(tester, line, &placed);
    }
    aiki_walk_free(&walk);
    if (tester->context->report.failed)
        gen_out_of_memory();
}

const char *gen_run_program(gen_tester *tester, bool may_overflow) {
    static const char *const waiver[] = {"no-error=segment-overflow"};
    aik_options options = {.warnings = waiver, .warning_count = may_overflow, .keep_lines = true};
    split_lines(tester);
    tester->spelling.length = 0;
    aiki_qcol_text(&tester->spelling);
    aiki_ccol_truncate(&tester->widths.any, 0);
    for (uint32_t round = 1;; round++) {
        aik_status status =
            aik_assemble(tester->context, program_name, (const char *)tester->text.data,
                         tester->text.length, &options);
        if (status == AIK_ENOMEM)
            gen_out_of_memory();
        if (status == AIK_OK)
            break;
        const char *error = blank_refused_lines(tester, round == MAX_ROUNDS);
        if (error)
            return error;
    }
    collect_words(tester);
    return NULL;
}
