/* Usage: mutate SPEC INSTANCES COUNT [SEED]
 *
 * Changes one opcode, width or operand name of a bundled spec, COUNT times, and fails if a mutant
 * changes an encoding and neither `check` nor `test` against the stored instances objects.
 *
 * `check` does not read examples. With LIST set, it prints the mutants that `check` alone misses.
 *
 * The judge shares nothing with those two. It makes up statements from the spec's tables, with
 * random operands, and keeps those that assemble. A mutant changes an encoding if one of them gives
 * other words with it, or is refused. */
#include "bundled/bundled.h"
#include "check/check.h"
#include "encode/encode.h"
#include "test/test.h"

#include <ctype.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

enum { TRIES = 400, KEPT = 24, MAX_SITE_NAMES = 16 };

void gen_out_of_memory(void) {
    abort();
}

static void *need(void *memory) {
    if (!memory)
        gen_out_of_memory();
    return memory;
}

typedef struct {
    size_t text; /* in `texts` */
    uint64_t digest;
} statement;

typedef enum { OPCODE, WIDTH, OPERAND, KIND_COUNT } site_kind;

static const char kind_names[][8] = {"opcode", "width", "operand"};

/* A token of the spec that can be changed. */
typedef struct {
    uint32_t at;
    uint32_t length;
    uint32_t line; /* where that starts */
} site;

typedef struct {
    bool failed;
    uint64_t random;
    aik_file file;
    aik_file instances;
    aiki_qcol texts;
    AIKI_COLUMN(statement) statements;
    AIKI_COLUMN(site) sites[KIND_COUNT];
    uint32_t refused, unchanged, unchanged_flagged, changed, caught, by_check;
} trial;

static uint64_t roll(trial *t, uint64_t count) {
    t->random = t->random * UINT64_C(6364136223846793005) + UINT64_C(1442695040888963407);
    return count ? (t->random >> 24) % count : 0;
}

/* ---- The judge ---- */

/* Returns 0 if the text is refused. */
static uint64_t digest_of(aik_context *context, const char *text) {
    uint64_t digest = 1;
    aik_segment segment;
    if (aik_assemble(context, "statement", text, strlen(text), NULL) != AIK_OK)
        return 0;
    for (size_t i = 0; aik_segment_read(context, aik_segment_at(context, i), &segment); i++)
        for (const aik_extent *extent = segment.extents;
             extent && extent < segment.extents + segment.extent_count; extent++)
            for (size_t j = 0; j < extent->word_count * aiki_word_bytes(segment.word_bits); j++)
                digest = digest * 1000003 + extent->bytes[j] + 1;
    return digest | UINT64_C(1) << 63;
}

static void put_number(trial *t, const aik_operand *row) {
    static const uint8_t widths[] = {1, 2,  3,  4,  4,  5,  6,  7,  8, 8,
                                     9, 10, 11, 12, 13, 16, 20, 21, 32};
    uint32_t bits = widths[roll(t, sizeof widths)];
    int64_t value = (int64_t)roll(t, UINT64_C(1) << bits);
    value = roll(t, 3) ? value : aiki_sign_extend((uint64_t)value, bits);
    if (row->min > -UINT16_MAX && row->max < 1 << 24 && roll(t, 2))
        value = row->min + (int64_t)roll(t, (uint64_t)(row->max - row->min) + 1);
    value -= roll(t, 4) ? value % row->multiple : 0;
    bool relative = row->kind == AIK_OPERAND_RELATIVE || !roll(t, 4);
    aiki_qcol_printf(&t->texts, "%s%" PRId64, relative ? ".+" : "", value);
}

static void put_statement(trial *t, const aik_isa *isa, const aik_pattern *pattern) {
    const aik_operand *row = &isa->operands[pattern->first_operand];
    uint32_t name = 0;
    aiki_qcol_printf(&t->texts, " %s ",
                     isa->strings + isa->names[isa->shapes[pattern->shape].mnemonic].text);
    for (const char *syntax = isa->strings + pattern->syntax; *syntax; syntax++) {
        if (*syntax != AIK_SYNTAX_OPERAND) {
            aiki_qcol_putc(&t->texts, *syntax);
        } else if (row->kind < AIK_OPERAND_CLASS) {
            put_number(t, row++);
        } else {
            if (row->kind == AIK_OPERAND_LITERAL)
                name = row->target;
            else if (roll(t, 3) || aiki_member(isa, row->target, name) == AIK_NO_MEMBER)
                do
                    name = isa->classes[row->target].first_name +
                           (uint32_t)roll(t, isa->classes[row->target].name_count);
                while (aiki_member(isa, row->target, name) == AIK_NO_MEMBER);
            aiki_qcol_puts(&t->texts, isa->strings + isa->names[name].text);
            row++;
        }
    }
    aiki_qcol_putc(&t->texts, '\n');
}

/* Some statements follow one that emits nothing, since that may switch what they mean. */
static void make_statements(trial *t, const aik_isa *isa) {
    aik_context *context = need(aik_context_new(isa));
    AIKI_COLUMN(uint32_t) silent = {AIKI_CCOL(uint32_t, &t->failed)};
    for (uint32_t i = 0; i < isa->pattern_count; i++)
        if (isa->names[isa->shapes[isa->patterns[i].shape].mnemonic].flags & AIK_NAME_SILENT)
            *(uint32_t *)need(aiki_ccol_push(&silent.any)) = i;
    for (uint32_t i = 0; i < isa->pattern_count; i++) {
        uint32_t wanted =
            isa->shapes[isa->patterns[i].shape].operand_count || silent.count ? KEPT : 1;
        for (uint32_t tries = 0; tries < TRIES && wanted; tries++) {
            statement made = {t->texts.length, 0};
            if (silent.count && !roll(t, 3))
                put_statement(t, isa, &isa->patterns[silent.items[roll(t, silent.count)]]);
            put_statement(t, isa, &isa->patterns[i]);
            aiki_qcol_putc(&t->texts, '\0');
            made.digest = digest_of(context, (const char *)t->texts.data + made.text);
            if (made.digest)
                *(statement *)need(aiki_ccol_push(&t->statements.any)) = made;
            else
                t->texts.length = made.text;
            wanted -= made.digest != 0;
        }
    }
    aiki_ccol_free(&silent.any);
    aik_context_free(context);
}

/* Returns a statement that the tables treat differently, or NULL. */
static const char *find_change(const trial *t, const aik_isa *isa) {
    aik_context *context = need(aik_context_new(isa));
    const char *found = NULL;
    for (uint32_t start = 0; start < KEPT; start++) {
        for (uint32_t i = start; i < t->statements.count && !found; i += KEPT) {
            statement old = t->statements.items[i];
            const char *text = (const char *)t->texts.data + old.text;
            found = digest_of(context, text) == old.digest ? NULL : text;
        }
    }
    aik_context_free(context);
    return found;
}

/* ---- Mutants ---- */

static uint32_t token_length(const char *text) {
    uint32_t length = *text == '.';
    while (isalnum((uint8_t)text[length]) || text[length] == '_')
        length++;
    return length ? length : 1;
}

/* Lists the words of a line that stand before `end`, but for its first. */
static uint32_t list_names(const char *text, uint32_t line, uint32_t end, site *names) {
    uint32_t count = 0;
    for (uint32_t at = line + (uint32_t)strcspn(text + line, " "); at < end;
         at += token_length(text + at)) {
        uint32_t length = token_length(text + at);
        bool word = isalpha((uint8_t)text[at + (text[at] == '.')]);
        if (word && !strchr(":\"{", text[at - 1]) && count < MAX_SITE_NAMES)
            names[count++] = (site){at, length, line};
    }
    return count;
}

/* Where the operands of a line end; 0 if it is no pattern. */
static uint32_t operands_end(const char *text, uint32_t line) {
    for (uint32_t at = line; text[at] && !strchr(";\n", text[at]); at++)
        if (strncmp(text + at, ":=", 2) == 0 || strncmp(text + at, "=>", 2) == 0)
            return at;
    return 0;
}

static void find_sites_in_line(trial *t, uint32_t line) {
    const char *text = t->file.bytes;
    site names[MAX_SITE_NAMES];
    uint32_t end = operands_end(text, line);
    uint32_t count = list_names(text, line, end, names);
    bool list = strncmp(text + line, ".alias", 6) == 0 || strncmp(text + line, ".names", 6) == 0;
    if (strncmp(text + line, ".example", 8) == 0 || !(end || list))
        return;
    for (uint32_t at = end ? end : line; text[at] && !strchr(";\n", text[at]);
         at += token_length(text + at)) {
        site found = {at, token_length(text + at), line};
        site_kind kind = !isdigit((uint8_t)text[at]) ? KIND_COUNT
                         : text[at - 1] == ':'       ? WIDTH
                                                     : OPCODE;
        for (uint32_t i = 0; i < count; i++)
            if (names[i].length == found.length &&
                memcmp(text + names[i].at, text + at, found.length) == 0)
                kind = OPERAND;
        if (kind != KIND_COUNT)
            *(site *)need(aiki_ccol_push(&t->sites[kind].any)) = found;
    }
}

static site mutate(trial *t, site_kind kind, aiki_qcol *out) {
    const char *text = t->file.bytes;
    site chosen = t->sites[kind].items[roll(t, t->sites[kind].count)];
    uint64_t value = strtoull(text + chosen.at, NULL, 0);
    aiki_qcol_append(out, text, chosen.at);
    if (kind == OPCODE) {
        uint32_t bits = 64 - (uint32_t)__builtin_clzll(value | 2);
        aiki_qcol_printf(out, "%" PRIu64, value ^ UINT64_C(1) << roll(t, bits));
    } else if (kind == WIDTH) {
        aiki_qcol_printf(out, "%" PRIu64, value && roll(t, 2) ? value - 1 : value + 1);
    } else {
        site names[MAX_SITE_NAMES];
        uint32_t count = list_names(text, chosen.line, operands_end(text, chosen.line), names);
        site other = names[roll(t, count)];
        bool same = other.length == chosen.length &&
                    memcmp(text + other.at, text + chosen.at, chosen.length) == 0;
        aiki_qcol_printf(out, "%.*s%s", (int)other.length, text + other.at, same ? "q" : "");
    }
    aiki_qcol_append(out, text + chosen.at + chosen.length,
                     t->file.length - chosen.at - chosen.length);
    return chosen;
}

static gen_spec *compile(const trial *t, const char *text, size_t length, aiki_report *report) {
    gen_input input = {"mutant", t->file.path, text, length, gen_bundled_load, NULL};
    aiki_report_init(report);
    return gen_compile(&input, report);
}

/* As the commands do: any finding fails `check`, and only an error fails `test`. */
static bool objects(trial *t, gen_spec *spec, aiki_report *report, bool *by_check) {
    report->all_errors = true;
    gen_check(spec);
    report->all_errors = false;
    *by_check = aiki_report_has_errors(report);
    if (!*by_check)
        gen_test(spec, &(gen_test_options){.against = &t->instances});
    return *by_check || aiki_report_has_errors(report);
}

static void try_mutant(trial *t) {
    aiki_qcol text = aiki_qcol_new(&t->failed);
    aiki_report report;
    site_kind kind = (site_kind)roll(t, KIND_COUNT);
    site place = mutate(t, kind, &text);
    gen_spec *spec = compile(t, aiki_qcol_text(&text), text.length, &report);
    const char *change = spec ? find_change(t, gen_tables(spec)) : NULL;
    bool by_check = false;
    bool caught = spec && objects(t, spec, &report, &by_check);
    t->refused += !spec;
    t->unchanged += spec && !change;
    t->unchanged_flagged += !change && caught;
    t->changed += change != NULL;
    t->caught += change && caught;
    t->by_check += change && by_check;
    const char *line = (const char *)text.data + place.line;
    if (change && !caught)
        printf("missed: %.*s\nwhich changes:\n%s", (int)strcspn(line, "\n"), line, change);
    else if (change && !by_check && getenv("LIST"))
        printf("not by check: %s: %.*s\n", kind_names[kind], (int)strcspn(line, "\n"), line);
    gen_spec_free(spec);
    aiki_report_free(&report);
    aiki_qcol_free(&text);
}

static bool prepare(trial *t) {
    aiki_report report;
    bool by_check = false;
    for (uint32_t kind = 0; kind < KIND_COUNT; kind++)
        t->sites[kind].any = AIKI_CCOL(site, &t->failed);
    for (size_t line = 0; line < t->file.length; line += strcspn(t->file.bytes + line, "\n") + 1)
        find_sites_in_line(t, (uint32_t)line);
    gen_spec *spec = compile(t, t->file.bytes, t->file.length, &report);
    if (spec)
        make_statements(t, gen_tables(spec));
    bool sound = spec && !objects(t, spec, &report, &by_check);
    gen_spec_free(spec);
    aiki_report_free(&report);
    return sound && t->sites[OPCODE].count && t->sites[WIDTH].count && t->sites[OPERAND].count;
}

static bool read_file(const char *path, aiki_qcol *bytes) {
    FILE *file = fopen(path, "rb");
    for (int byte = 0; file && (byte = getc(file)) != EOF;)
        aiki_qcol_putc(bytes, (char)byte);
    return file && fclose(file) == 0;
}

int main(int argc, char **argv) {
    trial t = {.random = argc > 4 ? strtoull(argv[4], NULL, 0) : 1};
    aiki_qcol instances = aiki_qcol_new(&t.failed);
    t.texts = aiki_qcol_new(&t.failed);
    t.statements.any = AIKI_CCOL(statement, &t.failed);
    bool ready =
        argc >= 4 && gen_bundled_load(NULL, argv[1], "", &t.file) && read_file(argv[2], &instances);
    if (ready)
        t.instances = (aik_file){argv[2], aiki_qcol_text(&instances), instances.length, NULL};
    ready = ready && prepare(&t);
    for (long count = ready ? strtol(argv[3], NULL, 10) : 0; count > 0; count--)
        try_mutant(&t);
    if (ready)
        printf("%s: %u do not compile; %u change no encoding (%u flagged); %u do, %u caught, %u by "
               "check alone\n",
               argv[1], t.refused, t.unchanged, t.unchanged_flagged, t.changed, t.caught,
               t.by_check);
    else
        puts("usage: mutate SPEC INSTANCES COUNT [SEED], with a spec that passes check and test");
    for (uint32_t kind = 0; kind < KIND_COUNT; kind++)
        aiki_ccol_free(&t.sites[kind].any);
    aiki_ccol_free(&t.statements.any);
    aiki_qcol_free(&t.texts);
    aiki_qcol_free(&instances);
    return !ready || t.failed || !t.changed || t.caught != t.changed;
}
