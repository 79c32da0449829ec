/* Labels, assignments, and the directives that place things; and the way to all the others. */
#include "read/reader.h"

static const struct {
    const char *usage;
    uint16_t traits;
} kinds[] = {
#define AIK_DIRECTIVE(name, word, operands, traits) {operands, traits},
#include <aik/directives.def>
};

bool aiki_directive_has(const aik_directive *directive, uint32_t traits) {
    return directive && (kinds[directive->kind].traits & traits);
}

/* The bias waits for a label in code: in a segment's first section, or in one that says so. */
static AIKI_COLD void bias_label(aiki_reader *reader, const aiki_token *word, uint32_t symbol) {
    const aiki_section *section = reader->layout->pass.section;
    size_t length = strlen(reader->next_bias);
    bool exempt =
        length && length <= word->length && !memcmp(word->text, reader->next_bias, length);
    if (exempt || word->kind == AIK_TOKEN_NUMBER ||
        !(section->code || reader->layout->sections.items[section->row].rank == AIKI_SEGMENT_RANK))
        return;
    reader->machine->symbols.items[symbol].flags |= AIKI_SYMBOL_BIASED;
    reader->next_bias = NULL;
    reader->traces++;
}

void aiki_define_label(aiki_reader *reader, const aiki_token *word, uint32_t doubtful_first) {
    uint32_t symbol = aiki_symbol_to_define(reader, word);
    if (!symbol) {
        aiki_say_failure(reader);
        return;
    }
    if (!(reader->machine->symbols.items[symbol].flags & AIKI_SYMBOL_LOCAL))
        reader->scope = symbol;
    if (AIKI_UNLIKELY(reader->next_bias))
        bias_label(reader, word, symbol);
    reader->traces += reader->scope == symbol || word->kind == AIK_TOKEN_NUMBER;
    aiki_keep(reader,
              (aiki_step){.kind = AIKI_STEP_LABEL,
                          .mode = doubtful_first ? AIKI_LABEL_DOUBTFUL : AIKI_LABEL_CERTAIN,
                          .target = symbol,
                          .code = doubtful_first},
              aiki_token_span(reader, word));
}

/* A weak name is symbolic even if its value is final, so no use of it may become a number. */
static void mind_weak_constant(aiki_reader *reader, uint32_t index) {
    const aiki_symbol *symbol = &reader->machine->symbols.items[index];
    if ((symbol->flags & AIKI_SYMBOL_WEAK) && symbol->pass && !(symbol->flags & AIKI_SYMBOL_LABEL))
        aiki_need_detail(reader);
}

/* Notes and refuses what other assemblers would make of a name that is being assigned. */
static void mind_assigned_name(aiki_reader *reader, const aiki_token *name, uint32_t index,
                               const aiki_token *value, const aiki_token *end) {
    const aik_dialect *dialect = &reader->isa->dialect;
    aiki_symbol *symbol = &reader->machine->symbols.items[index];
    reader->careful |= (dialect->unclear & AIK_UNCLEAR_REGISTERS) &&
                       (reader->isa->names[name->name].flags & AIK_NAME_WORD);
    bool wide = aiki_is_spelt_wide(reader, value, end);
    symbol->flags = (symbol->flags & ~(uint32_t)AIKI_SYMBOL_WIDE) | (wide ? AIKI_SYMBOL_WIDE : 0);
    if ((dialect->unclear & AIK_UNCLEAR_CASE) && symbol->pass &&
        !(symbol->flags & (AIKI_SYMBOL_SPEC | AIKI_SYMBOL_LABEL)) &&
        memcmp(symbol->label.text, name->text, name->length) != 0)
        aiki_say(reader->report, AIKI_UNCLEAR, aiki_token_span(reader, name),
                 "to some assemblers '%.*s' and '%.*s' are one name, and to others two; spell them "
                 "alike, or choose another name",
                 (int)name->length, name->text, (int)name->length, symbol->label.text);
}

/* A name that is set to an offset from a biased one is biased too. */
static void hand_on_bias(aiki_reader *reader, aiki_step assignment) {
    const aiki_layout *layout = reader->layout;
    aiki_symbol *symbols = reader->machine->symbols.items;
    aiki_symbol *name = &symbols[assignment.target];
    uint32_t base = name->value.base;
    if (!aiki_is_known(name->value) || !base || base == assignment.target)
        return;
    aiki_code_range code = {layout->code.items + assignment.code,
                            layout->code.items + layout->code.count};
    for (uint32_t index; (index = aiki_next_symbol(&code)) != 0;)
        if (index != base && symbols[index].value.base == base)
            name->flags |= symbols[index].flags & AIKI_SYMBOL_BIASED;
    if (!(name->flags & AIKI_SYMBOL_BIASED))
        symbols[base].flags |= AIKI_SYMBOL_ALIASED;
}

/* Warns where the program puts a value of its own in the place of one from -D. */
static void keep_assignment(aiki_reader *reader, aiki_step step, aiki_span span) {
    aiki_symbol *symbol = &reader->machine->symbols.items[step.target];
    aiki_symbol given = *symbol;
    symbol->flags &= ~(uint32_t)AIKI_SYMBOL_READ;
    aiki_keep(reader, step, span);
    if (given.pass && given.step < reader->define_steps && reader->depth &&
        reader->layout->steps.items[given.step].target == step.target &&
        !(symbol->flags & (AIKI_SYMBOL_READ | AIKI_SYMBOL_EQUATE)) &&
        (symbol->value.number != given.value.number || !(symbol->flags & AIKI_SYMBOL_FINAL)))
        aiki_say(reader->report, AIKI_OVERRIDDEN, span,
                 "this replaces the value that -D gave '%.*s'; to make it a default, put it in "
                 "'.ifndef %.*s'",
                 (int)given.label.length, given.label.text, (int)given.label.length,
                 given.label.text);
    symbol->flags |= given.flags & AIKI_SYMBOL_READ;
    if (reader->isa->dialect.bias)
        hand_on_bias(reader, step);
    reader->layout->has_late_names |= !given.pass && (given.flags & AIKI_SYMBOL_READ);
}

void aiki_read_assignment(aiki_reader *reader, const aiki_token *head, const aiki_token *name,
                          aik_op op, const aiki_token *value) {
    uint32_t symbol = aiki_symbol_to_define(reader, name);
    aiki_operand operand = {.first = name, .end = value};
    if (symbol && aiki_parse_assignment(reader, &operand, symbol, op)
            ? aiki_expect_end(reader, operand.end)
            : aiki_say_failure(reader)) {
        aiki_step step = aiki_new_step(reader, AIKI_STEP_ASSIGN, symbol);
        if (reader->extended)
            mind_assigned_name(reader, name, symbol, value, operand.end);
        aiki_keep_operand(reader, &operand, 0);
        keep_assignment(reader, step, aiki_rest_span(reader, head));
        mind_weak_constant(reader, symbol);
    } else {
        reader->machine->symbols.items[symbol].flags |= AIKI_SYMBOL_REPORTED;
    }
}

static bool keep_to_end(aiki_reader *reader, aiki_step step, const aiki_token *head,
                        const aiki_token *end) {
    if (!aiki_expect_end(reader, end))
        return false;
    aiki_keep(reader, step, aiki_rest_span(reader, head));
    return true;
}

static bool keep_one(aiki_reader *reader, aiki_step_kind kind, const aiki_token *head,
                     const aiki_token *token) {
    aiki_step step = aiki_new_step(reader, kind, 0);
    return aiki_keep_expression(reader, &token) && keep_to_end(reader, step, head, token);
}

static bool read_move(aiki_reader *reader, aiki_step_kind kind, const aiki_token *head,
                      const aiki_token *address) {
    if (head > reader->tokens.items && (reader->isa->dialect.unclear & AIK_UNCLEAR_ORIGIN))
        aiki_say(reader->report, AIKI_UNCLEAR, aiki_token_span(reader, reader->tokens.items),
                 "assemblers differ on this label's address; put it on the line above for the old "
                 "one, or on the line below for the new one");
    return keep_one(reader, kind, head, address);
}

void aiki_read_origin(aiki_reader *reader, const aiki_token *head, const aiki_token *address) {
    bool offset = reader->isa->dialect.flags & AIK_DIALECT_HERE_IS_OFFSET;
    read_move(reader, offset ? AIKI_STEP_OFFSET : AIKI_STEP_ORIGIN, head, address);
}

static bool take_comma(const aiki_token **cursor) {
    bool comma = (*cursor)->kind == AIK_TOKEN_COMMA;
    *cursor += comma;
    return comma;
}

/* The assembler whose fills may stay unwritten takes a wide value for a pattern of bytes. */
static bool keep_fill_value(aiki_reader *reader, const aiki_token **cursor,
                            const aik_directive *directive) {
    const aiki_token *first = *cursor;
    return aiki_keep_expression(reader, cursor) &&
           (!directive->argument || aiki_require_narrow(reader, first, *cursor));
}

static bool read_fill(aiki_reader *reader, const aiki_token *word, const aik_directive *directive) {
    const aiki_token *token = word + 1;
    aiki_step step = aiki_new_step(reader, AIKI_STEP_FILL, 1);
    step.mode = directive->order;
    step.count = 1;
    if (!aiki_keep_expression(reader, &token))
        return false;
    if (directive->kind == AIK_DIRECTIVE_FILL && take_comma(&token)) {
        const aiki_token *first = token;
        int64_t words;
        if (!aiki_known_value(reader, &token, "the size of an item", &words))
            return false;
        if (words < 1 || words > 8)
            return aiki_expected(reader, first, "a size from 1 to 8 words");
        step.target = (uint32_t)words;
    }
    if (take_comma(&token) && (step.count++, !keep_fill_value(reader, &token, directive)))
        return false;
    if (directive->argument && step.count == 1)
        step.kind = AIKI_STEP_RESERVE;
    return keep_to_end(reader, step, word, token);
}

static bool read_align(aiki_reader *reader, const aiki_token *word,
                       const aik_directive *directive) {
    const aiki_token *token = word + 1;
    aiki_step step = aiki_new_step(reader, AIKI_STEP_ALIGN, directive->preset);
    step.mode = directive->kind == AIK_DIRECTIVE_ALIGN_POWER ? AIKI_ALIGN_POWER : 0;
    step.mode |= directive->argument ? AIKI_ALIGN_UNWRITTEN : 0;
    if (directive->preset && token->kind == AIK_TOKEN_END)
        aiki_keep_operand(reader, &(aiki_operand){word, token, NULL, 0}, 0);
    else if (!aiki_keep_expression(reader, &token))
        return false;
    if (take_comma(&token) && token->kind != AIK_TOKEN_COMMA) {
        step.mode |= AIKI_ALIGN_VALUE;
        if (!keep_fill_value(reader, &token, directive))
            return false;
    }
    if (take_comma(&token)) {
        step.mode |= AIKI_ALIGN_MOST;
        if (!aiki_keep_expression(reader, &token))
            return false;
    }
    return keep_to_end(reader, step, word, token);
}

/* With `code`, the section is padded as the segment's first is, from here on. */
static void enter_section(aiki_reader *reader, uint32_t index, bool code, aiki_span span) {
    aiki_section *section = &reader->layout->sections.items[index];
    reader->traces++;
    if (!section->rank)
        section->rank = ++reader->ranks;
    aiki_step step = aiki_new_step(reader, AIKI_STEP_SECTION, index);
    step.mode = code;
    aiki_keep(reader, step, span);
    reader->section_undecided = reader->undecided != 0;
    aiki_update_certainty(reader);
}

void aiki_switch_section(aiki_reader *reader, uint32_t index, aiki_span span) {
    enter_section(reader, index, false, span);
}

void aiki_close_pools(aiki_reader *reader) {
    aiki_layout *layout = reader->layout;
    uint32_t first = layout->steps.count;
    aiki_span span = layout->details.count ? AIKI_LAST(layout->details).span : AIKI_NOWHERE;
    for (uint32_t i = 0; i < layout->sections.count && !reader->gave_up; i++) {
        if (!layout->sections.items[i].rank)
            continue;
        aiki_switch_section(reader, i, span);
        aiki_keep(reader, aiki_new_step(reader, AIKI_STEP_POOL, 0), span);
    }
    layout->closing_steps = layout->steps.count - first;
}

/* A part of a row, by its full name. Returns 0 if there is no memory. */
static uint32_t section_part(aiki_reader *reader, uint32_t row, aiki_label label) {
    uint32_t count = reader->layout->sections.count;
    uint32_t index =
        aiki_col_intern(&reader->layout->sections.any, label, aiki_hash(label.text, label.length));
    if (index == count)
        aiki_section_init(reader->layout, index, row);
    return index;
}

/* The name runs to a comma; of the flags and types that may follow it, only x means something
   in a flat image. */
static bool read_section(aiki_reader *reader, const aiki_token *word) {
    const aik_isa *isa = reader->isa;
    const aiki_token *first = word + 1;
    const aiki_token *last = first;
    if (first->kind != AIK_TOKEN_WORD && !(first->kind == AIK_TOKEN_STRING && first->length > 2))
        return aiki_expected(reader, first, "the name of a section");
    while (last[1].kind != AIK_TOKEN_END && last[1].kind != AIK_TOKEN_COMMA &&
           aiki_adjacent(last, last + 1))
        last++;
    if (last[1].kind != AIK_TOKEN_COMMA && !aiki_expect_end(reader, last + 1))
        return false;
    aiki_span span = aiki_span_of(reader->lexer, first, last);
    bool code = last[1].kind == AIK_TOKEN_COMMA && last[2].kind == AIK_TOKEN_STRING &&
                memchr(last[2].text, 'x', last[2].length);
    uint32_t quotes = first->kind == AIK_TOKEN_STRING;
    aiki_label label = {first->text + quotes, span.length - 2 * quotes, 0};
    /* The longest name of the spec's that it starts with, up to a dot. */
    for (uint32_t length = label.length; length > 0; length--) {
        if (length < label.length && (label.text[length] != '.' || length > UINT8_MAX))
            continue;
        const aik_name *name =
            &isa->names[aiki_find_name(isa, label.text, length, aiki_hash(label.text, length))];
        if (name->role == AIK_ROLE_SECTION) {
            enter_section(reader,
                          length == label.length ? name->target
                                                 : section_part(reader, name->target, label),
                          code, span);
            return true;
        }
    }
    aiki_say(reader->report, AIKI_UNDEFINED, span, "the spec has no section '%.*s'",
             (int)label.length, label.text);
    return true;
}

/* Reserves zeroed words at the end of a section, and comes back. */
static bool read_common(aiki_reader *reader, const aiki_token *word, uint32_t row) {
    static const char part[AIKI_TEXT_PADDING] = "common";
    const aiki_token *name = word + 1;
    const aiki_token *token = name + 1;
    if (name->kind != AIK_TOKEN_WORD)
        return aiki_expected(reader, name, "a name");
    if (!take_comma(&token))
        return aiki_expected(reader, token, "','");
    aiki_step fill = aiki_new_step(reader, AIKI_STEP_FILL, 1);
    if (!aiki_keep_expression(reader, &token))
        return false;
    aiki_step align = aiki_new_step(reader, AIKI_STEP_ALIGN, 0);
    bool aligned = take_comma(&token);
    if ((aligned && !aiki_keep_expression(reader, &token)) || !aiki_expect_end(reader, token))
        return false;
    aiki_span span = aiki_rest_span(reader, word);
    if (reader->section_undecided) {
        aiki_say(reader->report, AIKI_NOT_KNOWN, span, "the current section must be known here");
        return true;
    }
    uint32_t symbol = aiki_symbol_to_define(reader, name);
    if (symbol && !(reader->machine->symbols.items[symbol].flags & AIKI_SYMBOL_PRIVATE))
        aiki_say(reader->report, AIKI_NOT_KNOWN, aiki_token_span(reader, name),
                 "only a linker knows where this goes, unless it is declared local above");
    uint32_t before = reader->layout->pass.section_index;
    uint32_t index = section_part(reader, row, (aiki_label){part, sizeof "common" - 1, row + 1});
    if (!index)
        return true;
    aiki_section *section = &reader->layout->sections.items[index];
    section->rank = reader->isa->sections[row].first ? AIKI_FIRST_RANK : AIKI_LAST_RANK;
    section->continues = true;
    aiki_switch_section(reader, index, span);
    if (aligned)
        aiki_keep(reader, align, span);
    aiki_define_label(reader, name, 0);
    aiki_keep(reader, fill, span);
    aiki_switch_section(reader, before, span);
    reader->section_undecided = false;
    aiki_update_certainty(reader);
    return true;
}

static bool read_mark(aiki_reader *reader, const aiki_token *name, uint32_t mark) {
    if (name->kind != AIK_TOKEN_WORD)
        return aiki_expected(reader, name, "a name");
    uint32_t symbol = aiki_symbol_to_define(reader, name);
    if (!symbol)
        return aiki_say_failure(reader);
    uint32_t *flags = &reader->machine->symbols.items[symbol].flags;
    if ((mark & ~*flags & AIKI_SYMBOL_BIASED) && (*flags & AIKI_SYMBOL_ALIASED) &&
        (reader->isa->dialect.unclear & AIK_UNCLEAR_BIASES))
        aiki_say(
            reader->report, AIKI_UNCLEAR, aiki_token_span(reader, name),
            "assemblers differ on whether a name that was set from '%.*s' above gets its bias; "
            "put this line before that one",
            (int)name->length, name->text);
    *flags |= mark;
    mind_weak_constant(reader, symbol);
    return true;
}

static bool read_marks(aiki_reader *reader, const aiki_token *token, uint32_t mark) {
    do {
        if (!read_mark(reader, token++, mark))
            return false;
    } while (take_comma(&token));
    return aiki_expect_end(reader, token);
}

static bool read_set(aiki_reader *reader, const aiki_token *word, aik_op op, bool biased) {
    if (word[1].kind != AIK_TOKEN_WORD)
        return aiki_expected(reader, word + 1, "a name");
    if (word[2].kind != AIK_TOKEN_COMMA)
        return aiki_expected(reader, word + 2, "','");
    if (biased && !read_mark(reader, word + 1, AIKI_SYMBOL_BIASED))
        return false;
    aiki_read_assignment(reader, word, word + 1, op, word + 3);
    return true;
}

bool aiki_read_string(aiki_reader *reader, const aiki_token *token) {
    if (token->kind != AIK_TOKEN_STRING)
        return aiki_expected(reader, token, "a string in double quotes");
    if (aiki_string_bytes(&reader->isa->dialect, token, &reader->text))
        return true;
    aiki_token flaw = *token;
    flaw.value = AIKI_BAD_ESCAPE;
    aiki_say_flaw(reader->report, reader->lexer, &flaw);
    return false;
}

/* The test and the text may stand in parentheses, as they do in a pattern. */
static bool read_check(aiki_reader *reader, const aiki_token *word, aik_directive_kind kind) {
    const aiki_token *token = word + 1;
    const aiki_token *end = &AIKI_LAST(reader->tokens);
    bool wrapped = token->kind == AIK_TOKEN_OPEN && end[-1].kind == AIK_TOKEN_CLOSE &&
                   end[-2].kind == AIK_TOKEN_STRING;
    aiki_step step = aiki_new_step(reader, AIKI_STEP_CHECK, 0);
    aiki_qcol *text = &reader->text;
    step.mode = kind == AIK_DIRECTIVE_ASSERT ? AIKI_CHECK_ASSERTS
                : kind == AIK_DIRECTIVE_WARN ? AIKI_CHECK_WARNS
                                             : AIKI_CHECK_FAILS;
    token += wrapped;
    if (token->kind == AIK_TOKEN_STRING && kind != AIK_DIRECTIVE_ASSERT)
        aiki_keep_operand(reader, &(aiki_operand){token, token + 1, NULL, 0}, 1);
    else if (aiki_keep_expression(reader, &token))
        take_comma(&token);
    else
        return false;
    text->length = 0;
    if (kind == AIK_DIRECTIVE_ASSERT && token->kind == AIK_TOKEN_END)
        aiki_qcol_puts(text, "this assertion does not hold");
    else if (!aiki_read_string(reader, token++))
        return false;
    step.target =
        aiki_keep_blob(reader, aiki_arena_text(&reader->layout->texts, text->data, text->length),
                       text->length, false);
    return keep_to_end(reader, step, word, token + wrapped);
}

/* With `words`, there is one name, and the rest of the line must hold one of them. */
static bool read_bias(aiki_reader *reader, const aiki_token *name, const char *words) {
    if (!*words)
        return read_marks(reader, name, AIKI_SYMBOL_BIASED);
    bool holds = name->kind == AIK_TOKEN_END || aiki_holds_any(name + 1, AIK_TOKEN_WORD, words) ||
                 aiki_holds_any(name + 1, AIK_TOKEN_STRING, words);
    return !holds || read_mark(reader, name, AIKI_SYMBOL_BIASED);
}

static bool say_misplaced(aiki_reader *reader, const aiki_token *word, aiki_code code,
                          const char *message) {
    aiki_fail_at(reader, word, code, message);
    aiki_say_failure(reader);
    return true;
}

/* Returns false if the operands are not what the directive takes. */
static bool dispatch(aiki_reader *reader, const aiki_token *word, const aik_directive *directive) {
    aik_directive_kind kind = (aik_directive_kind)directive->kind;
    switch (kind) {
    case AIK_DIRECTIVE_SPACE:
    case AIK_DIRECTIVE_FILL: return read_fill(reader, word, directive);
    case AIK_DIRECTIVE_RESERVE: return keep_one(reader, AIKI_STEP_RESERVE, word, word + 1);
    case AIK_DIRECTIVE_ALIGN:
    case AIK_DIRECTIVE_ALIGN_POWER: return read_align(reader, word, directive);
    case AIK_DIRECTIVE_ORIGIN: return read_move(reader, AIKI_STEP_ORIGIN, word, word + 1);
    case AIK_DIRECTIVE_POOL:
        return keep_to_end(reader, aiki_new_step(reader, AIKI_STEP_POOL, 0), word, word + 1);
    case AIK_DIRECTIVE_BIAS:
        return read_bias(reader, word + 1, reader->isa->strings + directive->argument);
    case AIK_DIRECTIVE_BIAS_NEXT:
        reader->next_bias = reader->isa->strings + directive->argument;
        return aiki_expect_end(reader, word + 1);
    case AIK_DIRECTIVE_SECTION: return read_section(reader, word);
    case AIK_DIRECTIVE_COMMON: return read_common(reader, word, directive->argument);
    case AIK_DIRECTIVE_LOCAL: return read_marks(reader, word + 1, AIKI_SYMBOL_PRIVATE);
    case AIK_DIRECTIVE_WEAK: return read_marks(reader, word + 1, AIKI_SYMBOL_WEAK);
    case AIK_DIRECTIVE_EQUATE: return read_set(reader, word, AIK_OP_EQUATE, false);
    case AIK_DIRECTIVE_SET: return read_set(reader, word, AIK_OP_SET, directive->argument);
    case AIK_DIRECTIVE_MACRO: return aiki_read_macro(reader, word);
    case AIK_DIRECTIVE_REPEAT: return aiki_read_repeat(reader, word);
    case AIK_DIRECTIVE_ENDMACRO:
    case AIK_DIRECTIVE_ENDREPEAT:
        return say_misplaced(reader, word, AIKI_UNOPENED, "%s has nothing to end");
    case AIK_DIRECTIVE_INCLUDE: return aiki_read_include(reader, word);
    case AIK_DIRECTIVE_INCBIN: return aiki_read_incbin(reader, word, directive);
    case AIK_DIRECTIVE_ASSERT:
    case AIK_DIRECTIVE_WARN:
    case AIK_DIRECTIVE_ERROR: return read_check(reader, word, kind);
    case AIK_DIRECTIVE_CHOOSE:
        return aiki_read_choice(reader, word, reader->isa->strings + directive->argument);
    case AIK_DIRECTIVE_IGNORE: return true;
    case AIK_DIRECTIVE_STOP:
        if (reader->blocks.count)
            say_misplaced(reader, word, AIKI_UNCLOSED,
                          "%s ends the program, but a block is still open; .endif closes that");
        reader->stop = !reader->undecided;
        reader->gave_up = reader->stop && reader->blocks.count != 0;
        return true;
    case AIK_DIRECTIVE_SPEC_ONLY:
        return say_misplaced(reader, word, AIKI_RESERVED,
                             "%s belongs in the spec, not in a program");
    default:
        return aiki_directive_has(directive, AIKI_LIST)
                   ? aiki_read_data(reader, word, directive)
                   : aiki_read_conditional(reader, word, directive);
    }
}

void aiki_read_directive(aiki_reader *reader, const aiki_token *word,
                         const aik_directive *directive) {
    const char *usage = kinds[directive->kind].usage;
    const aik_name *name = &reader->isa->names[word->name];
    reader->traces += !aiki_directive_has(directive, AIKI_TAKES_ROOM | AIKI_BLOCK | AIKI_TESTS);
    if (dispatch(reader, word, directive) || reader->stop)
        return;
    aiki_note(reader->report, AIKI_NOWHERE, "it is written '%s%s%s'",
              reader->isa->strings + name->text, *usage ? " " : "", usage);
    if (name->flags & AIK_NAME_PATTERNS)
        aiki_note_forms(reader->report, reader->isa, (uint32_t)(name - reader->isa->names) - 1,
                        NULL);
}
