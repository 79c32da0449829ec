/* Matches the tokens of an instruction that enters modes, and gives a phrase: see encode/phrase.h.
 *
 * It follows all the lines that could still match, side by side. The preferences are those of
 * match.c: a mark or a word, then an expression, and back to the last choice at a dead end. */
#include "read/match.h"

enum { NO_PARENT = INT32_MAX, MAX_STEPS = 100000 };

/* A point in a line. While a mode is being matched, its parent stands at that mode. */
typedef struct aiki_point {
    const uint8_t *takes;
    const aik_operand *row;
    uint32_t parent;
    uint32_t left_in; /* the last set for which a line has returned to it */
    uint8_t depth;
    bool between; /* it is in the separator of its parent's list */
} point;

/* Adjacent points of the reader's column. */
typedef struct {
    uint32_t first;
    uint32_t end;
} set;

typedef struct {
    aiki_reader *reader;
    const aik_mode *mode;
    aiki_dead_end *best;
    uint32_t steps;
    uint32_t set_number;
    bool thorough;           /* it is to say what could have come at a dead end */
    const aiki_token *ahead; /* if not NULL, lines that cannot start with this token are left out */
} matcher;

static void add_point(matcher *m, point added);

static bool may_start(const aik_isa *isa, const aik_mode_line *line, const aiki_token *token) {
    uint8_t takes = *aiki_takes_of(isa, line->takes);
    if (takes == AIK_TOKEN_WORD)
        return token->kind == takes && aiki_row_takes(isa, aiki_rows_of(isa, line), token->name);
    return takes == token->kind || takes == AIK_TOKEN_END || takes >= AIK_EDGE_EXPRESSION ||
           takes == AIK_TOKEN_PLUS;
}

static void add_lines(matcher *m, const aik_mode *mode, uint32_t parent, uint8_t depth) {
    const aik_isa *isa = m->reader->isa;
    const aik_mode_line *line = isa->lines + mode->first_line;
    for (const aik_mode_line *end = line + mode->line_count; line < end; line++)
        if (!m->ahead || may_start(isa, line, m->ahead))
            add_point(m, (point){aiki_takes_of(isa, line->takes), aiki_rows_of(isa, line), parent,
                                 0, depth, false});
}

/* Adds it, and all the points that it leads to without a token. */
static void add_point(matcher *m, point added) {
    aiki_reader *reader = m->reader;
    const aik_isa *isa = reader->isa;
    if (*added.takes || added.parent == NO_PARENT) {
        if (AIKI_APPEND(reader->points, added) && *added.takes == AIK_EDGE_MODE &&
            added.depth < AIKI_MAX_LINE_DEPTH && ++m->steps < MAX_STEPS)
            add_lines(m, &isa->modes[added.row->target], reader->points.count - 1,
                      (uint8_t)(added.depth + 1));
        return;
    }
    point parent = reader->points.items[added.parent];
    const aik_mode *mode = &isa->modes[parent.row->target];
    if (added.between) {
        add_lines(m, mode, added.parent, added.depth);
    } else if (parent.left_in != m->set_number) {
        reader->points.items[added.parent].left_in = m->set_number;
        if (mode->flags & AIK_MODE_LIST)
            add_point(m, (point){aiki_takes_of(isa, mode->separator), parent.row, added.parent, 0,
                                 added.depth, true});
        add_point(m,
                  (point){parent.takes + 1, parent.row + 1, parent.parent, 0, parent.depth, false});
    }
}

/* The points after those that take this element; for a word, this name. `next` is the token after
   it, or NULL if that is not known. */
static set advance(matcher *m, set from, uint8_t takes, uint32_t name, const aiki_token *next) {
    aiki_reader *reader = m->reader;
    uint32_t first = reader->points.count;
    m->set_number++;
    m->ahead = m->thorough ? NULL : next;
    for (uint32_t i = from.first; i < from.end; i++) {
        const point *at = &reader->points.items[i];
        if (*at->takes == takes &&
            (takes != AIK_TOKEN_WORD || aiki_row_takes(reader->isa, at->row, name)))
            add_point(m, (point){at->takes + 1, aiki_has_operand(takes) ? at->row + 1 : at->row,
                                 at->parent, 0, at->depth, at->between});
    }
    return (set){first, reader->points.count};
}

static bool can_take(const matcher *m, set from, uint8_t takes) {
    for (uint32_t i = from.first; i < from.end; i++)
        if (*m->reader->points.items[i].takes == takes)
            return true;
    return false;
}

/* Lists what the points take, as edges that lead nowhere. There must be a point. */
static void list_edges(const matcher *m, set from, aik_edge *edges) {
    bool wanted[AIK_EDGE_MODE + 1] = {false};
    uint32_t count = 0;
    for (uint32_t i = from.first; i < from.end; i++)
        wanted[*m->reader->points.items[i].takes] = true;
    edges[0] = (aik_edge){.takes = AIK_TOKEN_INVALID};
    for (uint32_t takes = 0; takes < AIK_EDGE_MODE; takes++)
        if (wanted[takes])
            edges[count++] = (aik_edge){.takes = (uint8_t)takes};
    edges[count - (count != 0)].last = true;
}

static void note_dead_end(const matcher *m, set from, const aiki_token *token) {
    aiki_reader *reader = m->reader;
    if (!m->thorough || token <= m->best->token)
        return;
    *m->best = (aiki_dead_end){.token = token, .edges = reader->expected};
    list_edges(m, from, reader->expected);
    for (uint32_t i = from.first; i < from.end; i++) {
        const point *at = &reader->points.items[i];
        if (*at->takes == AIK_TOKEN_WORD && at->row->kind == AIK_OPERAND_CLASS)
            aiki_add_class(reader->isa, at->row->target, &m->best->classes);
    }
}

/* In `ix + d` and `. + d` the plus is the sign of d, and a minus will do as well. */
static bool takes_sign(uint8_t before) {
    return before == AIK_TOKEN_WORD || before == AIK_TOKEN_DOT;
}

static bool match_rest(matcher *m, set from, const aiki_token *token, uint32_t element,
                       uint32_t count);

/* Whether an expression that starts here may meet an operator. */
static bool has_operator(const aik_dialect *dialect, const aiki_token *token) {
    for (int32_t depth = 0;
         token->kind != AIK_TOKEN_END && (depth > 0 || token->kind != AIK_TOKEN_COMMA);) {
        depth += (token->kind == AIK_TOKEN_OPEN) - (token->kind == AIK_TOKEN_CLOSE);
        if (dialect->operators[(++token)->kind].binary)
            return true;
    }
    return false;
}

/* `before` is the points at the expression, after any plus that is its sign. */
static bool match_expression(matcher *m, set before, aik_edge edge, const aiki_token *token,
                             uint32_t element, uint32_t count) {
    aiki_reader *reader = m->reader;
    aik_edge follow[AIK_EDGE_MODE];
    uint32_t point_count = reader->points.count;
    aiki_position at = {&edge, token, reader->code, count};
    if (!can_take(m, before, AIK_EDGE_EXPRESSION))
        return false;
    edge.operator_follows = has_operator(&reader->isa->dialect, token);
    if (edge.operator_follows)
        list_edges(m, advance(m, before, AIK_EDGE_EXPRESSION, 0, NULL), follow);
    reader->phrase.takes[element] = AIK_EDGE_EXPRESSION;
    if (aiki_take_expression(reader, follow, &at, m->best) &&
        match_rest(m, advance(m, before, AIK_EDGE_EXPRESSION, 0, at.token), at.token, element + 1,
                   at.count))
        return true;
    reader->code = at.code;
    aiki_ccol_truncate(&reader->points.any, point_count);
    return false;
}

static bool match_rest(matcher *m, set from, const aiki_token *token, uint32_t element,
                       uint32_t count) {
    aiki_reader *reader = m->reader;
    aiki_phrase *phrase = &reader->phrase;
    uint8_t before = element ? phrase->takes[element - 1] : AIK_TOKEN_COMMA;
    if (token->kind == AIK_TOKEN_END && can_take(m, from, AIK_TOKEN_END)) {
        phrase->takes[element] = AIK_TOKEN_END;
        phrase->element_count = element;
        phrase->operand_count = count;
        return true;
    }
    if (element + 2 > AIKI_MAX_PHRASE_ELEMENTS || count == AIKI_MAX_PHRASE_OPERANDS ||
        ++m->steps >= MAX_STEPS) {
        *m->best =
            (aiki_dead_end){&AIKI_LAST(reader->tokens),
                            .failure = {token, "this statement has too many operands, from %s on",
                                        AIKI_LIMIT, NULL}};
        return false;
    }
    bool sign =
        takes_sign(before) && (token->kind == AIK_TOKEN_PLUS || token->kind == AIK_TOKEN_MINUS);
    if (token->kind != AIK_TOKEN_END) {
        set after = advance(m, from, token->kind, token->name, token + 1);
        bool word = token->kind == AIK_TOKEN_WORD;
        phrase->takes[element] = token->kind;
        reader->operands[count] = (aiki_operand){token, token + 1, NULL, 0};
        reader->values[count] = aiki_number(token->name);
        if (after.first < after.end && match_rest(m, after, token + 1, element + 1, count + word))
            return true;
        aiki_ccol_truncate(&reader->points.any, after.first);
    }
    phrase->takes[element] = AIK_TOKEN_PLUS;
    if (sign && !aiki_is_unclear(m->best) &&
        match_expression(m, advance(m, from, AIK_TOKEN_PLUS, 0, NULL),
                         (aik_edge){.takes = AIK_EDGE_SIGNED}, token, element + 1, count))
        return true;
    bool after_sign =
        before == AIK_TOKEN_PLUS && element > 1 && takes_sign(phrase->takes[element - 2]);
    aik_edge plain = {.takes = AIK_EDGE_EXPRESSION,
                      .no_parentheses = token->kind == AIK_TOKEN_OPEN &&
                                        before == AIK_TOKEN_COMMA &&
                                        ((m->mode->flags & AIK_MODE_NO_PARENTHESES) ||
                                         can_take(m, from, AIK_TOKEN_OPEN))};
    if (!after_sign && !aiki_is_unclear(m->best) &&
        match_expression(m, from, plain, token, element, count))
        return true;
    if (!aiki_is_unclear(m->best))
        note_dead_end(m, from, token);
    return false;
}

static bool match_all(matcher m, const aiki_token *first) {
    m.ahead = m.thorough ? NULL : first;
    aiki_ccol_truncate(&m.reader->points.any, 0);
    add_lines(&m, m.mode, NO_PARENT, 0);
    return match_rest(&m, (set){0, m.reader->points.count}, first, 0, 0);
}

bool aiki_match_phrase(aiki_reader *reader, const aik_mode *mode, const aiki_token *mnemonic,
                       aiki_dead_end *best) {
    aiki_dead_end unheard = *best;
    if (!reader->points.element_size)
        AIKI_OWN(&reader->owner, reader->points);
    return match_all((matcher){reader, mode, &unheard, .set_number = 1}, mnemonic + 1) ||
           (aiki_begin_expressions(reader) &&
            match_all((matcher){reader, mode, best, .set_number = 1, .thorough = true},
                      mnemonic + 1));
}

/* Keeps the instruction's words, if they are final and there is nothing to say about it. */
static bool encode_now(aiki_reader *reader, const aik_mode *mode) {
    aiki_encoder *encoder = &reader->layout->encoder;
    aiki_phrase *phrase = &reader->phrase;
    bool final = true;
    if (!reader->keeps_words || reader->effects)
        return false;
    for (uint32_t i = 0; i < phrase->operand_count; i++) {
        final &= aiki_fold(reader, &reader->operands[i], &reader->values[i]);
        phrase->operands[i] = reader->values[i];
    }
    reader->machine->moving = false;
    if (!final || (reader->isa->shapes[mode->shape].flags & AIK_SHAPE_EFFECTS) ||
        !aiki_encode_phrase(encoder, mode, phrase, NULL, 0) || reader->machine->moving ||
        encoder->finding_count)
        return false;
    aiki_keep_encoded(reader);
    return true;
}

void aiki_keep_phrase(aiki_reader *reader, const aik_mode *mode, const aiki_token *mnemonic) {
    const aiki_phrase *phrase = &reader->phrase;
    if (encode_now(reader, mode))
        return;
    aiki_keep_elements(reader->layout, phrase);
    aiki_step step = aiki_new_step(reader, AIKI_STEP_INSTRUCTION, mode->shape);
    step.mode = aiki_instruction_mode(reader, phrase->operand_count);
    for (uint32_t i = 0; i < phrase->operand_count; i++)
        aiki_keep_operand(reader, &reader->operands[i], reader->values[i].number);
    aiki_keep(reader, step, aiki_rest_span(reader, mnemonic));
}
