/* Macros and repeats.
 *
 * A body is cut into pieces once, where it is defined. An expansion joins those pieces into a new
 * text, line for line, which is then read like any other source. A label of the body gets a
 * backslash and the number of the expansion behind its name; arguments never do, so they cannot be
 * caught by the body's own labels. A label that the body first asks about, as in `.ifndef name`,
 * is meant to outlast the expansion, and gets no mark. */
#include "acorn/digits.h"
#include "read/reader.h"

#include <inttypes.h>

enum { MAX_MACRO_PARAMETERS = 64, COST_OF_A_SOURCE = 64, ASKED_SCOPE = 1 };

typedef enum {
    PIECE_TEXT,
    PIECE_ARGUMENT,
    PIECE_OPERAND, /* an argument next to an operator: it is put in parentheses if it needs them */
    PIECE_ITEM,    /* an argument after a value: likewise, if a sign would join the two */
    PIECE_QUOTED,  /* \name within a string: a string goes in without its quotes */
    PIECE_BARE,    /* \name where quotes only group an argument, and are dropped */
    PIECE_BYTES,   /* likewise, but a string would do here too */
    PIECE_MARK,    /* follows a label of the body */
    PIECE_COUNT,   /* \@ */
} piece_kind;

/* Some text, and then what `kind` says. */
typedef struct aiki_piece {
    const char *text;
    uint32_t length;
    uint8_t kind;
    uint8_t parameter;
} piece;

/* Text from the source, which may be NULL if there is none. */
typedef struct {
    const char *text;
    uint32_t length;
    bool compound; /* it is an expression with an operator outside any parentheses */
    bool string;   /* it is one string in double quotes */
} argument;

typedef struct aiki_parameter {
    aiki_label name;
    argument fallback;
    bool rest; /* it takes all remaining arguments */
} parameter;

typedef struct aiki_macro {
    aiki_label name;
    aiki_span definition;
    uint32_t body; /* its position */
    uint32_t first_parameter;
    uint32_t parameter_count;
    uint32_t first_piece;
    uint32_t piece_count;
    uint32_t active;    /* expansions of it that are being read */
    uint32_t undecided; /* the reader's count when the innermost of those began */
    bool counts;        /* its body writes \@ */
    bool spoilt;        /* its parameters had an error, so calls cannot be judged */
} macro;

void aiki_macros_init(aiki_reader *reader) {
    AIKI_OWN_COL(&reader->owner, reader->macros);
    AIKI_OWN(&reader->owner, reader->parameters);
    AIKI_OWN(&reader->owner, reader->pieces);
    AIKI_OWN_COL(&reader->owner, reader->body_labels);
    reader->body_labels.any.fold = reader->machine->symbols.any.fold;
    reader->macros.any.fold = reader->isa->dialect.flags & AIK_DIALECT_FOLD_NAMES;
}

bool aiki_charge(aiki_reader *reader, size_t bytes, aiki_span span) {
    if (bytes > AIKI_MAX_EXPANDED_BYTES ||
        (reader->expanded_bytes += bytes + COST_OF_A_SOURCE) > AIKI_MAX_EXPANDED_BYTES)
        return aiki_give_up(reader, span,
                            "macros, repeats and included files come to more than %d MiB",
                            AIKI_MAX_EXPANDED_BYTES >> 20);
    return true;
}

static aiki_label label_of(const aiki_token *word) {
    return (aiki_label){word->text, word->length, 0};
}

static macro *macro_at(const aiki_reader *reader, uint32_t index) {
    return &reader->macros.items[index];
}

static const parameter *parameter_at(const aiki_reader *reader, const macro *owner,
                                     uint32_t index) {
    return &reader->parameters.items[owner->first_parameter + index];
}

/* A body may have marked the word as its label, not knowing that a macro would take the name. */
uint32_t aiki_find_macro(const aiki_reader *reader, const aiki_token *word) {
    const char *mark = reader->macros.count ? memchr(word->text, '\\', word->length) : NULL;
    aiki_label name = {word->text, mark ? (uint32_t)(mark - word->text) : word->length, 0};
    return aiki_col_find(&reader->macros.any, name,
                         mark ? aiki_hash(name.text, name.length) : (uint32_t)word->value);
}

void aiki_suggest_macro(const aiki_reader *reader, aiki_suggestion *suggestion) {
    for (uint32_t i = 1; i < reader->macros.count; i++)
        aiki_suggest(suggestion, macro_at(reader, i)->name.text, macro_at(reader, i)->name.length);
}

/* Returns the parameter's index, or parameter_count if there is none of that name. */
static uint32_t find_parameter(const aiki_reader *reader, const macro *owner, const char *text,
                               size_t length) {
    uint32_t i = 0;
    for (; i < owner->parameter_count; i++) {
        aiki_label name = parameter_at(reader, owner, i)->name;
        if (name.length == length &&
            aiki_same_text(name.text, text, name.length, reader->layout->machine.symbols.any.fold))
            break;
    }
    return i;
}

/* ---- Defining ---- */

/* A body while it is being cut. */
typedef struct {
    aiki_reader *reader;
    macro *owner;
    AIKI_COL_OF(aiki_label) labels;
    const char *done; /* the text before this is in pieces */
    bool backslashes; /* it writes parameters as \name, so a bare name is not one */
    bool repeat;
    uint64_t minded; /* a bit for each parameter whose bare name is known to be no symbol's */
} cutter;

static void cut(cutter *c, const char *end, piece_kind kind, uint32_t index, const char *resume) {
    AIKI_APPEND(c->reader->pieces,
                (piece){c->done, (uint32_t)(end - c->done), (uint8_t)kind, (uint8_t)index});
    c->done = resume;
}

static size_t name_length(const char *text) {
    return strspn(text, "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_");
}

static bool is_parameter_reference(const cutter *c, const char *backslash) {
    return find_parameter(c->reader, c->owner, backslash + 1, name_length(backslash + 1)) <
           c->owner->parameter_count;
}

static bool has_text_macros(const aiki_reader *reader) {
    return reader->isa->dialect.flags & AIK_DIALECT_TEXT_MACROS;
}

/* What becomes of a string that \name stands for, outside quotes. A directive that is there to take
   strings would be wrong without them, so it keeps them in every dialect. */
static piece_kind kind_of_reference(const cutter *c, const aiki_token *head, uint32_t index) {
    const aik_directive *directive = aiki_directive_at(c->reader, head);
    if (!has_text_macros(c->reader) || parameter_at(c->reader, c->owner, index)->rest ||
        aiki_directive_has(directive, AIKI_STRINGS))
        return PIECE_ARGUMENT;
    return directive && directive->kind == AIK_DIRECTIVE_DATA && directive->argument == 8 &&
                   !(c->reader->isa->names[head->name].flags & AIK_NAME_YIELDS)
               ? PIECE_BYTES
               : PIECE_BARE;
}

/* \name, \@ and \(), in a token that is a backslash or a string. */
static void cut_backslashes(cutter *c, const aiki_token *head, const aiki_token *token) {
    const char *end = token->text + token->length;
    for (const char *at = token->text > c->done ? token->text : c->done; at < end; at++) {
        if (*at != '\\')
            continue;
        size_t length = name_length(at + 1);
        uint32_t index = find_parameter(c->reader, c->owner, at + 1, length);
        if (index < c->owner->parameter_count) {
            if (token->length > 1 && length == 1 && strchr("abefnrtv", at[1]) &&
                strncmp(at + 2, "\\()", 3) != 0)
                aiki_say(c->reader->report, AIKI_MACRO, aiki_token_span(c->reader, token),
                         "\\%c could be an escape or the parameter; give that a longer name",
                         at[1]);
            cut(c, at, *token->text == '"' ? PIECE_QUOTED : kind_of_reference(c, head, index),
                index, at + 1 + length);
        } else if (at[1] == '@') {
            cut(c, at, PIECE_COUNT, 0, at + 2);
            c->owner->counts = true;
        } else if (at[1] == '(' && at[2] == ')') {
            cut(c, at, PIECE_TEXT, 0, at + 3);
        }
        at += !has_text_macros(c->reader); /* there, a backslash does not quote another */
    }
}

static bool is_own_label(const cutter *c, const aiki_token *word) {
    return aiki_col_find(&c->labels.any, label_of(word), (uint32_t)word->value) != 0;
}

/* The `n` of `other n=1` belongs to the other macro. */
static bool names_argument(const aik_isa *isa, const aiki_token *head, const aiki_token *word) {
    return word > head && word[1].kind == AIK_TOKEN_ASSIGN && head->kind == AIK_TOKEN_WORD &&
           isa->names[head->name].role == AIK_ROLE_PLAIN &&
           (word - 1 == head || word[-1].kind == AIK_TOKEN_COMMA);
}

/* AIK's lists need no commas, so in `.word a b` the argument -1 must not be taken from a. */
static piece_kind kind_of_use(const aiki_reader *reader, const aiki_token *head,
                              const aiki_token *word) {
    const aik_operator *operators = reader->isa->dialect.operators;
    uint8_t before = word > head ? word[-1].kind : AIK_TOKEN_END;
    if (operators[before].binary || operators[before].prefix || operators[word[1].kind].binary)
        return PIECE_OPERAND;
    bool after_value = before == AIK_TOKEN_WORD || before == AIK_TOKEN_NUMBER ||
                       before == AIK_TOKEN_CLOSE || before == AIK_TOKEN_DOT ||
                       before == AIK_TOKEN_NEAR_LABEL || before == AIK_TOKEN_STRING;
    return !reader->extended && after_value && word - 1 > head ? PIECE_ITEM : PIECE_ARGUMENT;
}

/* To an assembler whose macros are text, a bare name is never a parameter. So it may not be
   anything else that would do in its place: a word of the statement, or a symbol from anywhere. */
static void check_bare_parameter(cutter *c, const aiki_token *head, const aiki_token *word,
                                 uint32_t index) {
    static const char advice[] = "'%.*s' is a parameter, and also %s; write \\%.*s for the "
                                 "argument, or give the parameter another name";
    aiki_reader *reader = c->reader;
    const aik_name *names = reader->isa->names;
    aiki_span span = aiki_token_span(reader, word);
    int length = (int)word->length;
    if (word == head ? names[word->name].role != AIK_ROLE_PLAIN
        : names[head->name].role == AIK_ROLE_MNEMONIC
            ? aiki_takes_as_word(reader, head, word)
            : !head->name && (names[word->name].flags & AIK_NAME_WORD)) {
        aiki_say(reader->report, AIKI_UNCLEAR, span, advice, length, word->text,
                 "a register or keyword", length, word->text);
        return;
    }
    if ((c->minded >> index & 1) || (names[word->name].flags & AIK_NAME_YIELDS))
        return;
    c->minded |= (uint64_t)1 << index;
    const uint32_t test[] = {AIK_CODE(AIK_OP_DEFINED, aiki_symbol_for(reader, word)), AIK_OP_NONE};
    aiki_qcol *text = &reader->text;
    text->length = 0;
    aiki_qcol_printf(text, advice, length, word->text, "a name of the program", length, word->text);
    aiki_step step = aiki_new_step(
        reader, AIKI_STEP_CHECK,
        aiki_keep_blob(reader, aiki_arena_text(&reader->layout->texts, text->data, text->length),
                       text->length, false));
    step.mode = AIKI_CHECK_UNCLEAR;
    aiki_keep_operand(reader, &(aiki_operand){word, word + 1, test, 0}, 0);
    aiki_keep(reader, step, span);
}

static void note_body_label(aiki_reader *reader, const aiki_token *word) {
    if (reader->body_labels.count || aiki_col_add_blanks(&reader->body_labels.any, 1))
        aiki_col_intern(&reader->body_labels.any, label_of(word), (uint32_t)word->value);
}

void aiki_check_tested_name(aiki_reader *reader, const aiki_token *word, uint32_t symbol) {
    if (!reader->machine->symbols.items[symbol].pass &&
        aiki_col_find(&reader->body_labels.any, label_of(word), (uint32_t)word->value))
        aiki_say(reader->report, AIKI_UNCLEAR, aiki_token_span(reader, word),
                 "'%.*s' is a label in a macro or repeat, which only some assemblers show outside "
                 "it; test it in that body, above the label, or choose another name",
                 (int)word->length, word->text);
}

static void cut_statement(cutter *c, const aiki_token *first, const char *end) {
    const aik_isa *isa = c->reader->isa;
    const aiki_token *head = aiki_after_labels(c->reader, first);
    for (const aiki_token *token = first; token->kind != AIK_TOKEN_END && token->text < end;
         token++) {
        const char *after = token->text + token->length;
        if (token->kind != AIK_TOKEN_WORD) {
            if (token == first || token->text != token[-1].text)
                cut_backslashes(c, head, token);
            continue;
        }
        if (token->text < c->done || (token > first && token[-1].kind == AIK_TOKEN_BACKSLASH) ||
            names_argument(isa, head, token))
            continue;
        uint32_t index = find_parameter(c->reader, c->owner, token->text, token->length);
        if (index < c->owner->parameter_count && !c->backslashes) {
            if (has_text_macros(c->reader) && !c->repeat)
                check_bare_parameter(c, head, token, index);
            cut(c, token->text, kind_of_use(c->reader, head, token), index, after);
        } else if (is_own_label(c, token) &&
                   !(token == head && isa->names[token->name].role != AIK_ROLE_PLAIN)) {
            if (has_text_macros(c->reader))
                note_body_label(c->reader, token);
            cut(c, after, PIECE_MARK, 0, after);
        }
    }
}

static aiki_label asked_label(const aiki_token *word) {
    return (aiki_label){word->text, word->length, ASKED_SCOPE};
}

static void survey_label(cutter *c, const aiki_token *label) {
    if (label->kind == AIK_TOKEN_WORD && !aiki_is_assigned(c->reader, label) &&
        !aiki_col_find(&c->labels.any, asked_label(label), (uint32_t)label->value))
        aiki_col_intern(&c->labels.any, label_of(label), (uint32_t)label->value);
}

static void survey_labels(cutter *c, const aiki_token *token) {
    const aiki_reader *reader = c->reader;
    bool several = reader->isa->dialect.syntax & AIK_SYNTAX_SEVERAL;
    if (token->kind == AIK_TOKEN_WORD && reader->extended && !token->name &&
        aiki_may_be_bare(reader, token) && !aiki_find_macro(reader, token))
        survey_label(c, token);
    while (token->kind != AIK_TOKEN_END) {
        aiki_marked_label label = aiki_label_at(reader, token);
        if (label.name)
            survey_label(c, label.name);
        else if (!several || aiki_directive_at(reader, token))
            return;
        token = label.name ? label.end : aiki_next_statement(reader, token);
    }
}

static void survey_statement(cutter *c, const aiki_token *token) {
    const aiki_reader *reader = c->reader;
    const aiki_token *head = aiki_after_labels(reader, token);
    survey_labels(c, token);
    const aik_directive *directive = aiki_directive_at(reader, head);
    bool asks =
        aiki_directive_has(directive, AIKI_OPENS) && !aiki_directive_has(directive, AIKI_TESTS);
    for (; token->kind != AIK_TOKEN_END; token++) {
        c->backslashes |=
            token->kind == AIK_TOKEN_BACKSLASH && is_parameter_reference(c, token->text);
        if ((token->kind == AIK_TOKEN_IS_DEFINED || (asks && token == head)) &&
            token[1].kind == AIK_TOKEN_WORD)
            aiki_col_intern(&c->labels.any, asked_label(token + 1), (uint32_t)token[1].value);
    }
}

/* Reads on to the directive that ends the body, and returns where that starts; or NULL. */
static const char *survey_body(cutter *c, aik_directive_kind opener) {
    aiki_reader *reader = c->reader;
    uint8_t closer =
        opener == AIK_DIRECTIVE_MACRO ? AIK_DIRECTIVE_ENDMACRO : AIK_DIRECTIVE_ENDREPEAT;
    for (uint32_t depth = 1; aiki_lex_statement(reader->lexer, &reader->tokens);) {
        const aiki_token *first = reader->tokens.items;
        const aiki_token *head = aiki_before_directive(reader, first);
        const aik_directive *directive = aiki_directive_at(reader, head);
        survey_statement(c, first);
        reader->position++;
        depth += directive && directive->kind == opener;
        if (directive && directive->kind == closer && --depth == 0) {
            aiki_expect_end(reader, head + 1);
            return head->text;
        }
    }
    return NULL;
}

/* Consumes the lines of a body. The tokens of the current statement are gone afterwards. */
static bool read_body(aiki_reader *reader, macro *owner, aik_directive_kind opener) {
    aiki_lexer again = *reader->lexer;
    cutter c = {reader,
                owner,
                {AIKI_COL(aiki_label, &reader->report->failed)},
                again.cursor,
                false,
                opener == AIK_DIRECTIVE_REPEAT,
                0};
    c.labels.any.fold = reader->layout->machine.symbols.any.fold;
    owner->body = again.base + (uint32_t)(again.cursor - again.text);
    owner->first_piece = reader->pieces.count;
    const char *end = aiki_col_add_blanks(&c.labels.any, 1) ? survey_body(&c, opener) : NULL;
    if (end) {
        while (again.cursor < end && aiki_lex_statement(&again, &reader->tokens))
            cut_statement(&c, reader->tokens.items, end);
        cut(&c, end, PIECE_TEXT, 0, end);
    } else {
        aiki_say(reader->report, AIKI_UNCLOSED, owner->definition, "this %s has no end",
                 opener == AIK_DIRECTIVE_MACRO ? "macro" : "repeat");
        reader->stop = reader->gave_up = true;
    }
    aiki_col_free(&c.labels.any);
    owner->piece_count = reader->pieces.count - owner->first_piece;
    return end && !reader->report->failed &&
           aiki_charge(reader, owner->piece_count * sizeof(piece), owner->definition);
}

/* Takes tokens up to a comma outside any brackets, or with `rest` to the end. */
static argument take_argument(const aiki_reader *reader, const aiki_token **cursor, bool rest) {
    const aik_operator *operators = reader->isa->dialect.operators;
    const aiki_token *first = *cursor;
    const aiki_token *token = first;
    bool compound = false;
    for (int32_t depth = 0;
         token->kind != AIK_TOKEN_END && (token->kind != AIK_TOKEN_COMMA || depth > 0 || rest);
         token++) {
        uint8_t kind = token->kind;
        depth += (kind == AIK_TOKEN_OPEN || kind == AIK_TOKEN_OPEN_BRACKET ||
                  kind == AIK_TOKEN_OPEN_BRACE) -
                 (kind == AIK_TOKEN_CLOSE || kind == AIK_TOKEN_CLOSE_BRACKET ||
                  kind == AIK_TOKEN_CLOSE_BRACE);
        compound |= depth == 0 && operators[kind].binary && token[1].kind != AIK_TOKEN_END;
    }
    *cursor = token;
    if (token == first)
        return (argument){0};
    bool marked = first->kind >= AIK_TOKEN_DOLLAR && first->kind <= AIK_TOKEN_BACKQUOTE &&
                  first->kind != reader->isa->dialect.here_token;
    return (argument){first->text, aiki_span_of(reader->lexer, first, token - 1).length,
                      compound && !marked,
                      token == first + 1 && *first->text == '"' && first->length > 1 &&
                          first->text[first->length - 1] == '"'};
}

/* parameter: NAME [":" ("req" | "vararg")] ["=" DEFAULT] */
static bool read_parameter(aiki_reader *reader, macro *owner, const aiki_token **cursor) {
    const aiki_token *token = *cursor;
    if (token->kind != AIK_TOKEN_WORD || owner->parameter_count == MAX_MACRO_PARAMETERS ||
        find_parameter(reader, owner, token->text, token->length) < owner->parameter_count)
        return aiki_expected(reader, token, "a new name for a parameter (64 at most)");
    parameter added = {.name = label_of(token++)};
    if (token->kind == AIK_TOKEN_COLON) {
        added.rest = aiki_token_is(token + 1, "vararg");
        if (!added.rest && !aiki_token_is(token + 1, "req"))
            return aiki_expected(reader, token + 1, "'req' or 'vararg'");
        token += 2;
    }
    bool optional = token->kind == AIK_TOKEN_ASSIGN;
    if (optional) {
        token++;
        added.fallback = take_argument(reader, &token, false);
    }
    if ((optional || added.rest) && !added.fallback.text)
        added.fallback.text = "";
    owner->parameter_count += AIKI_APPEND(reader->parameters, added);
    *cursor = token + (token->kind == AIK_TOKEN_COMMA);
    return true;
}

static bool may_define(aiki_reader *reader, const aiki_token *word) {
    const aik_name *name = &reader->isa->names[word->name];
    uint32_t earlier = aiki_find_macro(reader, word);
    if (earlier) {
        aiki_say(reader->report, AIKI_MACRO, aiki_token_span(reader, word),
                 "the macro '%.*s' is already defined", (int)word->length, word->text);
        aiki_note(reader->report, macro_at(reader, earlier)->definition, "it was defined here");
        return false;
    }
    /* Where labels need no colon, a call that came too early has passed for one. */
    uint32_t symbol =
        aiki_col_find(&reader->layout->machine.symbols.any, label_of(word), (uint32_t)word->value);
    if (!reader->isa->names[AIK_NAME_REQUIRECOLON].value &&
        (reader->machine->symbols.items[symbol].flags & AIKI_SYMBOL_LABEL))
        return aiki_fail_at(reader, word, AIKI_MACRO,
                            "%s is a label above; a macro must be defined before it is called") ||
               aiki_say_failure(reader);
    if (name->flags & AIK_NAME_YIELDS)
        aiki_yield(reader, name);
    else if (name->role != AIK_ROLE_PLAIN && name->role != AIK_ROLE_FUNCTION)
        return aiki_fail_at(reader, word, AIKI_RESERVED,
                            "%s is a mnemonic or directive; choose another name") ||
               aiki_say_failure(reader);
    return true;
}

bool aiki_read_macro(aiki_reader *reader, const aiki_token *word) {
    const aiki_token name = word[1];
    macro defined = {.name = label_of(&name),
                     .definition = aiki_rest_span(reader, word),
                     .first_parameter = reader->parameters.count};
    bool parsed = name.kind == AIK_TOKEN_WORD || aiki_expected(reader, word + 1, "a name");
    bool allowed = parsed && may_define(reader, word + 1);
    if (parsed)
        for (word += word[2].kind == AIK_TOKEN_COMMA ? 3 : 2;
             parsed && word->kind != AIK_TOKEN_END;)
            parsed = read_parameter(reader, &defined, &word);
    defined.spoilt = !parsed;
    if (read_body(reader, &defined, AIK_DIRECTIVE_MACRO) && allowed &&
        (reader->macros.count || aiki_col_add_blanks(&reader->macros.any, 1))) {
        uint32_t index = aiki_col_intern(&reader->macros.any, defined.name, (uint32_t)name.value);
        *macro_at(reader, index) = defined;
    }
    return parsed;
}

/* ---- Expanding ---- */

/* Says so, if assemblers would not all put the same text here. */
static bool refuse_argument(aiki_reader *reader, argument given, piece_kind kind, aiki_span call) {
    const char *message = NULL;
    if (kind == PIECE_BYTES && given.string)
        message =
            "some assemblers drop the quotes of %.*s in this macro's data; in the body, write "
            "\"\\name\" for a string, or .byte \\name for a list";
    if (kind == PIECE_QUOTED && !given.string && has_text_macros(reader) &&
        strcspn(given.text, " \t'\n") < given.length)
        message =
            "assemblers differ on the blanks and characters of '%.*s' in this macro's string; "
            "put the argument in double quotes";
    if (message)
        aiki_say(reader->report, AIKI_UNCLEAR, call, message, (int)given.length, given.text);
    return message != NULL;
}

/* An argument that braces carried over a line end takes its braces along. */
static void put_argument(aiki_qcol *text, argument given, piece_kind kind) {
    if (given.string && kind >= PIECE_QUOTED)
        given = (argument){.text = given.text + 1, .length = given.length - 2};
    bool grouped = given.compound &&
                   (kind == PIECE_OPERAND || (kind == PIECE_ITEM && strchr("+-", given.text[0])));
    bool lines = memchr(given.text, '\n', given.length) || memchr(given.text, '\r', given.length);
    if (!grouped && !lines) {
        aiki_qcol_append(text, given.text, given.length);
        return;
    }
    aiki_qcol_append(text, "(", grouped);
    aiki_qcol_append(text, "{", lines);
    aiki_qcol_append(text, given.text, given.length);
    aiki_qcol_append(text, "}", lines);
    aiki_qcol_append(text, ")", grouped);
}

/* A repeat has no arguments, but a counter. */
static void expand(aiki_reader *reader, const macro *body, const argument *arguments,
                   uint64_t counter, aiki_span parent) {
    aiki_qcol *text = &reader->text;
    const piece *next = reader->pieces.items + body->first_piece;
    uint32_t number = reader->expansions++;
    uint32_t count = reader->counted;
    reader->counted += arguments || body->counts;
    text->length = 0;
    for (uint32_t i = 0; i < body->piece_count && text->length <= AIKI_MAX_EXPANDED_BYTES;
         i++, next++) {
        piece_kind kind = (piece_kind)next->kind;
        aiki_qcol_append(text, next->text, next->length);
        if (kind == PIECE_MARK) {
            aiki_qcol_putc(text, '\\');
            aiki_qcol_decimal(text, number);
        } else if (kind == PIECE_COUNT) {
            aiki_qcol_decimal(text, count);
        } else if (kind != PIECE_TEXT && !arguments) {
            aiki_qcol_decimal(text, counter);
        } else if (kind != PIECE_TEXT) {
            if (refuse_argument(reader, arguments[next->parameter], kind, parent))
                return;
            put_argument(text, arguments[next->parameter], kind);
        }
    }
    if (!aiki_charge(reader, text->length + body->piece_count, parent))
        return;
    aiki_source source = {.text = aiki_arena_text(&reader->layout->texts, text->data, text->length),
                          .length = (uint32_t)text->length,
                          .parent = parent,
                          .body = body->body,
                          .kind = arguments ? AIKI_SOURCE_MACRO : AIKI_SOURCE_REPEAT};
    uint64_t position = reader->position;
    reader->position = aiki_inner_position(position) + counter;
    if (source.text)
        aiki_read_source(reader, source);
    reader->position = position;
}

static bool refuse_call(aiki_reader *reader, const macro *called, const aiki_token *at,
                        const char *problem, aiki_label name) {
    aiki_say(reader->report, AIKI_MACRO, aiki_token_span(reader, at), "%s '%.*s'", problem,
             (int)name.length, name.text);
    aiki_note(reader->report, called->definition, "the macro is defined here");
    return false;
}

static bool bind(aiki_reader *reader, const aiki_token *word, const macro *called,
                 argument *arguments) {
    const aiki_token *token = word + 1;
    uint32_t count = called->parameter_count;
    memset(arguments, 0, count * sizeof *arguments);
    for (uint32_t position = 0; token->kind != AIK_TOKEN_END;) {
        const aiki_token *first = token;
        uint32_t index = token->kind == AIK_TOKEN_WORD && token[1].kind == AIK_TOKEN_ASSIGN
                             ? find_parameter(reader, called, token->text, token->length)
                             : count;
        if (index < count)
            token += 2;
        else
            index = position++;
        if (index >= count)
            return refuse_call(reader, called, first, "too many arguments for", called->name);
        const parameter *taker = parameter_at(reader, called, index);
        if (arguments[index].text)
            return refuse_call(reader, called, first, "a second argument for", taker->name);
        arguments[index] = take_argument(reader, &token, taker->rest);
        token += token->kind == AIK_TOKEN_COMMA;
    }
    for (uint32_t i = 0; i < count; i++) {
        const parameter *taker = parameter_at(reader, called, i);
        bool empty = arguments[i].string && arguments[i].length == 2 && has_text_macros(reader);
        if (!arguments[i].text || (empty && taker->fallback.length))
            arguments[i] = taker->fallback;
        if (!arguments[i].text)
            return refuse_call(reader, called, word, "no argument for", taker->name);
    }
    return true;
}

void aiki_call_macro(aiki_reader *reader, const aiki_token *word, uint32_t index) {
    macro called = *macro_at(reader, index);
    argument arguments[MAX_MACRO_PARAMETERS];
    if (called.spoilt || (called.active && !aiki_may_recurse(reader, word, called.undecided)) ||
        !bind(reader, word, &called, arguments))
        return;
    macro_at(reader, index)->active++;
    macro_at(reader, index)->undecided = reader->undecided;
    expand(reader, &called, arguments, 0, aiki_token_span(reader, word));
    *macro_at(reader, index) = called;
}

bool aiki_read_repeat(aiki_reader *reader, const aiki_token *word) {
    const aiki_token *token = word + 1;
    macro body = {.definition = aiki_rest_span(reader, word),
                  .first_parameter = reader->parameters.count};
    int64_t count = 0;
    bool parsed = aiki_known_value(reader, &token, "a repeat count", &count);
    if (parsed && token->kind == AIK_TOKEN_COMMA) {
        token++;
        parsed = read_parameter(reader, &body, &token);
    }
    parsed = parsed && aiki_expect_end(reader, token);
    if (parsed && count < 0)
        aiki_say(reader->report, AIKI_OPERAND, body.definition,
                 "nothing can be repeated %" PRId64 " times", count);
    if (read_body(reader, &body, AIK_DIRECTIVE_REPEAT) && parsed)
        for (int64_t i = 0; i < count && !reader->stop && !reader->report->failed; i++)
            expand(reader, &body, NULL, (uint64_t)i, body.definition);
    return parsed;
}
