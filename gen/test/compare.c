/* Assembles a stored file of instances with today's spec, and compares each line's words with those
 * in its comment. Spacing, the case of digits and the line ends are free. */
#include "test/tester.h"

#include <ctype.h>
#include <stdlib.h>

typedef struct {
    gen_tester *tester;
    aiki_source source;
    aiki_qcol wanted; /* the words in the comment of the current line, spelt as the tester's are */
    gen_keys said;
    uint32_t unsaid; /* lines that differ as one that was reported does */
} comparer;

/* Returns the end of the comment mark at `text`, or NULL if there is none. */
static const char *skip_mark(const aik_dialect *dialect, const char *text) {
    for (uint32_t i = 0; i < AIK_MAX_COMMENT_MARKS && dialect->comment_marks[i][0]; i++)
        if (strncmp(text, dialect->comment_marks[i], strlen(dialect->comment_marks[i])) == 0)
            return text + strlen(dialect->comment_marks[i]);
    bool block = (dialect->flags & AIK_DIALECT_BLOCK_COMMENTS) && strncmp(text, "/*", 2) == 0;
    return block ? text + 2 : NULL;
}

static const char *skip_blanks(const char *text) {
    return text + strspn(text, " \t");
}

/* Reads `MARK = WORD...` from a line. Returns the statement before it, with no blanks around it. */
static aiki_span read_line(comparer *c, const gen_line *line) {
    const aik_dialect *dialect = &c->tester->spec->isa.dialect;
    const char *end = c->source.text + line->start + line->length;
    const char *start = skip_blanks(c->source.text + line->start);
    const char *mark = start;
    const char *words = NULL;
    if (skip_mark(dialect, start))
        end = start;
    while (mark < end && (!(words = skip_mark(dialect, mark)) || *skip_blanks(words) != '='))
        mark++;
    c->wanted.length = 0;
    words = mark < end ? skip_blanks(words) + 1 : "";
    while (isxdigit((uint8_t) * (words = skip_blanks(words)))) {
        aiki_qcol_putc(&c->wanted, ' ');
        for (; isxdigit((uint8_t)*words); words++)
            aiki_qcol_putc(&c->wanted, (char)tolower((uint8_t)*words));
    }
    while (mark > start && isblank((uint8_t)mark[-1]))
        mark--;
    return (aiki_span){c->source.base + (uint32_t)(start - c->source.text),
                       (uint32_t)(mark - start)};
}

/* One message for each line of the spec is enough, or for each mnemonic that is refused. */
static bool is_news(comparer *c, const gen_line *line, aiki_label statement) {
    gen_spec *spec = c->tester->spec;
    size_t length =
        statement.text[0] == '.' ? statement.length : strcspn(statement.text, " \t\r\n");
    bool news = line->form == GEN_NO_FORM
                    ? gen_add_key(spec, &c->said, statement.text, length)
                    : gen_add_key(spec, &c->said, &gen_form_at(spec, line->form)->pattern->span,
                                  sizeof(aiki_span));
    c->unsaid += !news;
    return news;
}

static void compare_line(comparer *c, const gen_line *line) {
    gen_tester *tester = c->tester;
    aiki_report *report = tester->report;
    aiki_span span = read_line(c, line);
    aiki_label statement = gen_span_label(tester->spec, span);
    aiki_label words = gen_line_words(tester, line);
    const char *wanted = aiki_qcol_text(&c->wanted);
    tester->counts.compared += c->wanted.length != 0;
    if ((!line->error && gen_label_is(words, wanted)) || !is_news(c, line, statement))
        return;
    report->order = span.at;
    if (line->error)
        aiki_say(report, AIKI_CHANGED, span, "'%.*s' is now refused: %s", GEN_TEXT(statement),
                 line->error);
    else
        aiki_say(report, AIKI_CHANGED, span, "'%.*s' now gives%s%.*s, but the file has%s",
                 GEN_TEXT(statement), words.length ? "" : " no words", GEN_TEXT(words),
                 *wanted ? wanted : " no words beside it");
    if (line->form != GEN_NO_FORM)
        aiki_note(report, gen_form_at(tester->spec, line->form)->pattern->span,
                  "it takes this pattern");
}

static bool has_banner(const comparer *c) {
    aiki_span start = {c->source.base, 0};
    const char *banner = strstr(c->source.text, GEN_INSTANCES_BANNER);
    if (!banner || banner > c->source.text + strcspn(c->source.text, "\r\n")) {
        aiki_say(c->tester->report, AIKI_INSTANCES, start,
                 "this is no file of instances: its first line lacks '" GEN_INSTANCES_BANNER " %d'",
                 GEN_INSTANCES_VERSION);
        return false;
    }
    bool known = strtol(banner + strlen(GEN_INSTANCES_BANNER), NULL, 10) == GEN_INSTANCES_VERSION;
    if (!known)
        aiki_say(c->tester->report, AIKI_INSTANCES, start,
                 "this aikgen reads only version %d of the file of instances",
                 GEN_INSTANCES_VERSION);
    return known;
}

/* An instruction that is new, or whose lines were lost from the file, is guarded by nothing. */
static void say_missing(gen_tester *tester, const char *path) {
    gen_spec *spec = tester->spec;
    bool *present = gen_zeroed(spec, gen_pattern_count(spec) * sizeof *present);
    gen_keys said = gen_keys_new(spec);
    for (uint32_t i = 0; i < tester->lines.count; i++)
        if (gen_line_at(tester, i)->form != GEN_NO_FORM)
            present[gen_line_at(tester, i)->form] = true;
    for (uint32_t i = 0; i < gen_pattern_count(spec); i++) {
        const aiki_span *span = &gen_form_at(spec, i)->pattern->span;
        if (!tester->written[i] || present[i] || !gen_add_key(spec, &said, span, sizeof *span))
            continue;
        tester->text.length = 0;
        aiki_describe_pattern(&spec->isa, &spec->isa.patterns[i], &tester->text);
        tester->report->order = span->at;
        aiki_say(tester->report, AIKI_NO_INSTANCE, *span,
                 "'%s' has no instance of '%s'; write the file again with -o", path,
                 aiki_qcol_text(&tester->text));
    }
    aiki_col_free(&said.any);
}

void gen_compare_instances(gen_tester *tester, const aik_file *file) {
    gen_spec *spec = tester->spec;
    aiki_report *report = tester->report;
    comparer c = {.tester = tester, .wanted = aiki_qcol_new(&spec->failed)};
    c.source =
        (aiki_source){.name = aiki_arena_text(&report->arena, file->path, strlen(file->path)),
                      .text = aiki_arena_text(&report->arena, file->bytes, file->length),
                      .length = (uint32_t)file->length};
    c.source.base = report->failed ? 0 : aiki_source_add(report, c.source);
    if (!c.source.base)
        gen_out_of_memory();
    report->order = c.source.base;
    if (!has_banner(&c))
        return;
    tester->text.length = 0;
    aiki_qcol_append(&tester->text, file->bytes, file->length);
    const char *error = gen_run_program(tester, true);
    if (error)
        aiki_say(report, AIKI_INSTANCES, (aiki_span){c.source.base, 0},
                 "this file does not assemble: %s", error);
    c.said = gen_keys_new(spec);
    for (uint32_t i = 0; i < tester->lines.count; i++)
        if (!error || gen_line_at(tester, i)->error)
            compare_line(&c, gen_line_at(tester, i));
    if (c.unsaid)
        aiki_note(report, AIKI_NOWHERE, "more of its lines have changed: %u", c.unsaid);
    if (c.said.count > 1)
        aiki_note(report, AIKI_NOWHERE, "if the change is meant, write the file again with -o");
    else if (!error)
        say_missing(tester, c.source.name);
    aiki_col_free(&c.said.any);
    aiki_qcol_free(&c.wanted);
}
