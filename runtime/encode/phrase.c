/* Encodes a phrase: see phrase.h.
 *
 * The search first finds lines that make up all the elements, and only then looks at values. When
 * a line refuses its values, no choice after it can help, so the search goes straight back to it.
 */
#include "encode/phrase.h"

enum { MAX_CHUNKS = 512, MAX_STEPS = 1 << 20, NO_CHOICE = AIKI_MAX_PHRASE_LINES };

/* A line that has been chosen. */
typedef struct {
    const aik_mode_line *line;
    const uint8_t *rest; /* of the parent's elements */
    uint8_t parent;
    uint8_t slot; /* of its mode, in the parent */
    uint8_t depth;
    uint16_t after_bits; /* where its .after lies in the instruction */
} choice;

typedef struct {
    aiki_value value;
    int64_t width_bits;
    uint8_t measures; /* the choice whose .after it may end, or 0 */
} chunk;

/* The bits of an output, as a range of chunks. */
typedef struct {
    uint16_t first;
    uint16_t end;
} chunk_range;

typedef struct {
    aiki_value *values; /* of bits, the low 64 */
    chunk_range *bits;
    uint64_t given;     /* a bit for each */
    uint64_t exclusive; /* and for those that no other item may give */
} outputs;

typedef struct {
    uint32_t element;
    uint32_t operand;
} cursor;

typedef struct {
    const aik_isa *isa;
    aiki_encoder *encoder; /* NULL if only the syntax matters */
    const aik_mode *mode;
    const uint8_t *takes;
    const aiki_frame *phrase; /* has its operands */
    const aik_mode_line *const *only;
    uint32_t highest_rank;
    outputs *result; /* NULL if it gives words */
    bool measuring;  /* only the widths of the joins are worked out */
    uint32_t steps;
    uint32_t count;
    uint32_t blamed; /* the last choice that may be to blame for a refusal */
    uint32_t next;   /* the choice to evaluate */
    cursor at;
    uint32_t chunk_count;
    choice choices[AIKI_MAX_PHRASE_LINES];
    chunk chunks[MAX_CHUNKS];
} search;

/* What a call needs of the line that makes it. */
typedef struct aiki_user {
    search *search;
    outputs *result;
    const cursor *starts; /* for the slot of each mode: where it begins in the phrase */
    const uint16_t *ends; /* and the element after it */
} user;

static const aik_mode *mode_in(const search *s, uint32_t parent, uint32_t slot) {
    return &s->isa->modes[aiki_rows_of(s->isa, s->choices[parent].line)[slot].target];
}

const aik_mode_line *aiki_line_of(const aik_isa *isa, uint32_t pattern) {
    const aik_mode *mode =
        aiki_phrase_mode(isa, isa->shapes[isa->patterns[pattern].shape].mnemonic);
    for (uint32_t i = 0; mode && i < mode->line_count; i++)
        if (isa->lines[mode->first_line + i].pattern == pattern)
            return &isa->lines[mode->first_line + i];
    return NULL;
}

/* ---- Values ---- */

static bool refuse_limit(const search *s, const aiki_frame *at, const aik_pattern *pattern) {
    return aiki_refuse(s->encoder, at, pattern, AIKI_REFUSED_LIMIT, AIKI_NO_OPERAND);
}

static bool add_chunks(search *s, const chunk *chunks, uint32_t count) {
    if (count > MAX_CHUNKS - s->chunk_count)
        return false;
    memcpy(s->chunks + s->chunk_count, chunks, count * sizeof *chunks);
    s->chunk_count += count;
    return true;
}

static aiki_value value_of_chunks(const chunk *it, const chunk *end) {
    aiki_value all = aiki_number(0);
    for (; it < end; it++) {
        uint64_t above = it->width_bits < 64 ? (uint64_t)all.number << it->width_bits : 0;
        uint32_t width = it->width_bits < 64 ? (uint32_t)it->width_bits : 64;
        all.number = (int64_t)(above | ((uint64_t)it->value.number & aiki_mask(width)));
        all.region = aiki_is_known(it->value) ? all.region : AIKI_UNKNOWN_REGION;
    }
    return all;
}

/* Most joins are one number or one slot. */
AIKI_INLINE aiki_value evaluate(const search *s, uint32_t start) {
    aiki_machine *machine = s->encoder->machine;
    const uint32_t *code = s->isa->code + start;
    if (aiki_code_op(*code) == AIK_OP_SMALL && code[1] == AIK_OP_NONE)
        return aiki_number((int32_t)*code >> 8);
    if (aiki_code_op(*code) == AIK_OP_SLOT && code[1] == AIK_OP_NONE)
        return machine->slots[*code >> 8];
    return aiki_evaluate(machine, code);
}

static bool put_chunks(const search *s, uint32_t first) {
    const chunk *end = s->chunks + s->chunk_count;
    uint64_t total = 0;
    for (const chunk *it = s->chunks + first; it < end && total <= 64; it++)
        total += (uint64_t)it->width_bits;
    if (total <= 64) {
        s->encoder->piece_bits = (uint32_t)total;
        aiki_put(s->encoder, (uint64_t)value_of_chunks(s->chunks + first, end).number,
                 (uint32_t)total, aiki_low_first(s->encoder->machine));
        return true;
    }
    aiki_pieces_begin(s->encoder);
    for (const chunk *it = s->chunks + first; it < end; it++)
        if (!aiki_pieces_add(s->encoder, it->value, it->width_bits))
            return false;
    aiki_pieces_put(s->encoder, aiki_low_first(s->encoder->machine));
    return true;
}

/* The chunks from `first` on are the whole instruction. */
static void place_ends(search *s, uint32_t first) {
    bool low_first = aiki_low_first(s->encoder->machine);
    uint16_t bits = 0;
    for (uint32_t i = first; i < s->chunk_count; i++) {
        const chunk *it = &s->chunks[low_first ? s->chunk_count - 1 - (i - first) : i];
        bits += (uint16_t)it->width_bits;
        s->choices[it->measures].after_bits = bits;
    }
}

/* Runs the line's joins. Without a result, their bits become words. */
static bool join(search *s, const aiki_frame *at, uint32_t index, const chunk_range *bits,
                 outputs *result) {
    const aik_mode_line *line = s->choices[index].line;
    const aik_pattern *pattern = &s->isa->patterns[line->pattern];
    const aik_action *action = s->isa->actions + line->first_join;
    const aik_action *partial = NULL;
    uint32_t first = s->chunk_count;
    bool room = true;
    for (const aik_action *end = action + line->join_count; action < end && room; action++) {
        if (action->kind == AIK_ACTION_BITS) {
            chunk own = {.width_bits = s->encoder->word_bits};
            if (!s->measuring)
                own.value = aiki_bits_from(evaluate(s, action->code), action->slot);
            own.width_bits = action->detail ? evaluate(s, action->detail).number : own.width_bits;
            room = own.width_bits <= 0 || add_chunks(s, &own, 1);
        } else if (action->kind == AIK_ACTION_SPLICE) {
            chunk_range range = bits[action->slot];
            room = add_chunks(s, s->chunks + range.first, (uint32_t)(range.end - range.first));
        } else if (result) {
            result->values[action->slot] =
                action->code && !s->measuring
                    ? evaluate(s, action->code)
                    : value_of_chunks(s->chunks + first, s->chunks + s->chunk_count);
            result->bits[action->slot] = (chunk_range){(uint16_t)first, (uint16_t)s->chunk_count};
            result->given |= (uint64_t)1 << action->slot;
            result->exclusive |= (uint64_t)(action->detail != 0) << action->slot;
            for (; first < s->chunk_count; first++)
                if (line->after == action->slot + 1 && !s->chunks[first].measures)
                    s->chunks[first].measures = (uint8_t)index;
        } else {
            partial = action;
        }
    }
    if (room && !result && s->measuring) {
        place_ends(s, first);
        return true;
    }
    if (!room || (!result && !put_chunks(s, first)))
        return refuse_limit(s, at, pattern);
    if (partial)
        aiki_find_partial(s->encoder, at, pattern, partial);
    return true;
}

static bool is_next(const search *s, uint32_t parent, uint32_t slot) {
    return s->next < s->count && s->choices[s->next].parent == parent &&
           s->choices[s->next].slot == slot;
}

/* Whether the item is only words and marks, and the list has had it before. */
static bool is_repeated(const search *s, uint32_t first, uint32_t item) {
    const aik_mode_line *line = s->choices[item].line;
    for (uint32_t i = 0; i < line->written_count; i++)
        if (aiki_rows_of(s->isa, line)[i].text)
            return false;
    while (s->choices[first].line != line)
        first++;
    return first < item;
}

static bool evaluate_line(search *s, outputs *result);

/* ORs the items' outputs. `rows` are the operands that get them. */
static bool evaluate_list(search *s, const aik_mode *mode, const aik_operand *rows, outputs *all) {
    uint32_t first = s->next;
    const choice *own = &s->choices[first];
    aiki_value values[AIK_MAX_OPERANDS];
    for (uint32_t i = 0; i < mode->output_count; i++)
        all->values[i] = aiki_number(0);
    while (is_next(s, own->parent, own->slot)) {
        uint32_t index = s->next;
        uint32_t operand = s->at.operand;
        uint32_t chunk_count = s->chunk_count;
        outputs item = {values, all->bits, 0, 0};
        s->at.element += index > first ? (uint32_t)strlen(s->isa->strings + mode->separator) : 0;
        if (!evaluate_line(s, &item))
            return false;
        s->chunk_count = chunk_count;
        if (s->measuring)
            continue;
        bool clash = (item.exclusive & all->given) || is_repeated(s, first, index);
        bool lost = false;
        for (uint64_t rest = item.given; rest; rest &= rest - 1) {
            int i = __builtin_ctzll(rest);
            if (!aiki_is_known(values[i])) {
                all->values[i].region = AIKI_UNKNOWN_REGION;
                continue;
            }
            clash |= (all->values[i].number & values[i].number) != 0;
            lost |= !rows[i].min && (values[i].number & ~rows[i].max);
            all->values[i].number |= values[i].number;
        }
        all->given |= item.given;
        s->blamed = clash || lost ? s->next - 1 : s->blamed;
        if (clash || lost)
            return aiki_refuse(s->encoder, s->phrase,
                               &s->isa->patterns[s->choices[own->parent].line->pattern],
                               clash ? AIKI_REFUSED_CLASH : AIKI_REFUSED_ITEM,
                               operand < s->at.operand ? (uint8_t)operand : AIKI_NO_OPERAND);
    }
    return true;
}

/* The operands of one line. */
typedef struct {
    aiki_value values[AIK_MAX_OPERANDS];
    aik_argument origins[AIK_MAX_OPERANDS];
    chunk_range bits[AIK_MAX_OPERANDS];
    cursor starts[AIK_MAX_OPERANDS];
    uint16_t ends[AIK_MAX_OPERANDS];
} gathered;

static bool gather(search *s, uint32_t index, gathered *all) {
    const aik_mode_line *line = s->choices[index].line;
    const aik_operand *rows = aiki_rows_of(s->isa, line);
    uint32_t slot = 0;
    uint32_t output = line->written_count;
    for (const uint8_t *takes = aiki_takes_of(s->isa, line->takes); *takes; takes++) {
        if (*takes != AIK_EDGE_MODE) {
            s->at.element++;
            if (!aiki_has_operand(*takes))
                continue;
            all->origins[slot] = (aik_argument){s->at.operand, .kind = AIK_ARGUMENT_OPERAND};
            all->values[slot++] = s->phrase->operands[s->at.operand++];
            continue;
        }
        const aik_mode *mode = &s->isa->modes[rows[slot].target];
        outputs given = {all->values + output, all->bits + output, 0, 0};
        cursor start = all->starts[slot] = s->at;
        if (!(mode->flags & AIK_MODE_LIST ? evaluate_list(s, mode, rows + output, &given)
                                          : evaluate_line(s, &given)))
            return false;
        all->ends[slot] = (uint16_t)s->at.element;
        all->values[slot] = aiki_number(0);
        /* A message about an output points at the start of the operand that it came from. */
        all->origins[slot] = (aik_argument){start.operand, .kind = start.operand < s->at.operand
                                                                       ? AIK_ARGUMENT_OPERAND
                                                                       : AIK_ARGUMENT_NAME};
        for (uint32_t i = 0; i < mode->output_count; i++)
            all->origins[output++] = all->origins[slot];
        slot++;
    }
    return true;
}

/* Evaluates the next choice, with those within it. */
static bool evaluate_line(search *s, outputs *result) {
    aiki_encoder *encoder = s->encoder;
    uint32_t index = s->next++;
    const aik_mode_line *line = s->choices[index].line;
    const aik_pattern *pattern = &s->isa->patterns[line->pattern];
    gathered own;
    if (!gather(s, index, &own))
        return false;
    aiki_frame at = {.shape = &s->isa->shapes[pattern->shape],
                     .operands = own.values,
                     .caller = s->phrase,
                     .arguments = own.origins,
                     .depth = s->phrase->depth,
                     .least_words = result ? 0 : s->phrase->least_words};
    aiki_machine *machine = encoder->machine;
    s->blamed = s->next - 1;
    if (s->measuring) {
        machine->slots = own.values;
        return !(result && pattern->call_count) &&
               (!line->join_count || join(s, &at, index, own.bits, result));
    }
    aiki_value slots[AIK_MAX_SLOTS];
    user *outer = encoder->user;
    int64_t next = machine->next;
    uint32_t after_bits = s->choices[index].after_bits;
    if (line->after)
        machine->next = aiki_wrapping_add(machine->here, (after_bits + encoder->word_bits - 1) /
                                                             encoder->word_bits);
    encoder->user = &(user){s, result, own.starts, own.ends};
    bool done = aiki_run_pattern(encoder, &at, pattern, slots);
    encoder->user = outer;
    machine->slots = slots;
    done = done && (!line->join_count || join(s, &at, index, own.bits, result));
    machine->next = next;
    return done;
}

/* Finds where the lines that read .after have it. That needs the whole instruction at hand. */
static bool measure(search *s) {
    s->next = s->chunk_count = 0;
    s->at = (cursor){0, 0};
    s->measuring = true;
    bool done = !s->result && evaluate_line(s, NULL);
    s->measuring = false;
    s->blamed = NO_CHOICE;
    return done;
}

/* All the elements have their lines. If one reads .next, the length is guessed until it holds. */
static bool guess_length(search *s, uint32_t kept) {
    aiki_encoder *encoder = s->encoder;
    aiki_machine *machine = encoder->machine;
    const aik_pattern *pattern = &s->isa->patterns[s->choices[0].line->pattern];
    uint32_t start = encoder->word_count;
    uint32_t finding_count = encoder->finding_count;
    uint32_t item_count = encoder->item_count;
    uint32_t bits = 0;
    bool reads_next = false;
    for (uint32_t i = 0; i < s->count && !s->result; i++) {
        const aik_pattern *own = &s->isa->patterns[s->choices[i].line->pattern];
        bits += s->choices[i].line->own_bits;
        reads_next |= ((own->flags & AIK_PATTERN_NEXT) && !s->choices[i].line->after) ||
                      (i && own->call_count);
    }
    bool reads_after = false;
    for (uint32_t i = 0; i < s->count; i++)
        reads_after |= s->choices[i].line->after;
    if (reads_after && !measure(s))
        return false;
    uint32_t guess = (bits + encoder->word_bits - 1) / encoder->word_bits;
    for (uint32_t round = 0;
         round < AIKI_MAX_NEXT_GUESSES && ++encoder->attempts <= AIKI_MAX_ATTEMPTS; round++) {
        s->next = s->chunk_count = 0;
        s->at = (cursor){0, 0};
        machine->next = s->result ? machine->next : aiki_wrapping_add(machine->here, guess);
        bool done = evaluate_line(s, s->result);
        bool settled = !reads_next || encoder->word_count - start == guess;
        if (done && settled && (s->result || encoder->word_count >= s->phrase->least_words)) {
            encoder->pattern = s->choices[0].line->pattern;
            return true;
        }
        guess = encoder->word_count - start;
        encoder->word_count = start;
        encoder->finding_count = finding_count;
        encoder->item_count = item_count;
        s->blamed = reads_next || (reads_after && aiki_low_first(machine)) ? NO_CHOICE : s->blamed;
        if (!done || settled)
            return false;
        aiki_restore_variables(machine, kept);
    }
    s->steps = MAX_STEPS;
    return refuse_limit(s, s->phrase, pattern);
}

static bool evaluate_all(search *s) {
    uint32_t kept = aiki_keep_variables(s->encoder->machine);
    bool done = guess_length(s, kept);
    aiki_drop_variables(s->encoder->machine, kept);
    return done;
}

/* ---- Syntax ---- */

static bool enter(search *s, const aik_mode *mode, choice made, cursor at);

/* A number is looked at only if nobody will ask why it was refused. */
static bool may_take(const search *s, const aik_operand *row, aiki_value value) {
    if (row->kind >= AIK_OPERAND_CLASS)
        return aiki_row_takes(s->isa, row, (uint32_t)value.number);
    return !s->encoder->quiet || row->kind != AIK_OPERAND_VALUE || row->wrap_bits || row->needs ||
           !aiki_is_known(value) || (value.number >= row->min && value.number <= row->max);
}

/* Goes on in a line, from `takes` and `slot`, and then in those round it. */
static bool follow(search *s, uint32_t index, const uint8_t *takes, uint32_t slot, cursor at) {
    const choice *own = &s->choices[index];
    const aik_operand *rows = aiki_rows_of(s->isa, own->line);
    for (; *takes; takes++) {
        if (*takes == AIK_EDGE_MODE)
            return enter(s, &s->isa->modes[rows[slot].target],
                         (choice){NULL, takes + 1, (uint8_t)index, (uint8_t)slot,
                                  (uint8_t)(own->depth + 1), 0},
                         at);
        if (s->takes[at.element++] != *takes ||
            (aiki_has_operand(*takes) && s->encoder &&
             !may_take(s, &rows[slot], s->phrase->operands[at.operand])))
            return false;
        slot += aiki_has_operand(*takes);
        at.operand += aiki_has_operand(*takes);
    }
    if (!index)
        return !s->takes[at.element] && !(s->only && s->only[s->count]) &&
               (!s->encoder || evaluate_all(s));
    const aik_mode *mode = mode_in(s, own->parent, own->slot);
    const char *separator = s->isa->strings + mode->separator;
    uint32_t length = (uint32_t)strlen(separator);
    if ((mode->flags & AIK_MODE_LIST) &&
        strncmp((const char *)s->takes + at.element, separator, length) == 0 &&
        enter(s, mode, *own, (cursor){at.element + length, at.operand}))
        return true;
    return s->blamed >= s->count && follow(s, own->parent, own->rest, own->slot + 1U, at);
}

static bool enter(search *s, const aik_mode *mode, choice made, cursor at) {
    uint32_t index = s->count;
    const aik_mode_line *line = s->isa->lines + mode->first_line;
    const aik_mode_line *end = line + mode->line_count;
    if (index == AIKI_MAX_PHRASE_LINES || made.depth > AIKI_MAX_LINE_DEPTH)
        return false;
    if (s->only) {
        if (!s->only[index] || s->only[index] < line || s->only[index] >= end)
            return false;
        line = s->only[index];
        end = line + 1;
    }
    for (; line < end && s->blamed >= index && ++s->steps < MAX_STEPS; line++) {
        uint8_t first = *aiki_takes_of(s->isa, line->takes);
        s->blamed = NO_CHOICE;
        if ((first && first != AIK_EDGE_MODE && first != s->takes[at.element]) ||
            (!index && line->rank > s->highest_rank))
            continue;
        made.line = line;
        s->choices[index] = made;
        s->count = index + 1;
        if (follow(s, index, aiki_takes_of(s->isa, line->takes), 0, at))
            return true;
    }
    s->blamed = s->blamed < index ? s->blamed : NO_CHOICE;
    s->count = index;
    return false;
}

/* A search is too large to be cleared. */
static void begin(search *s, const aik_isa *isa, const aik_mode *mode, const uint8_t *takes) {
    memset(s, 0, offsetof(search, choices));
    s->isa = isa;
    s->mode = mode;
    s->takes = takes;
    s->highest_rank = UINT32_MAX;
    s->blamed = NO_CHOICE;
}

static bool run(search *s) {
    return enter(s, s->mode, (choice){0}, (cursor){0, 0});
}

bool aiki_has_syntax(const aik_isa *isa, const aik_mode *mode, const uint8_t *takes) {
    search s;
    begin(&s, isa, mode, takes);
    return run(&s);
}

static bool encode_statement(aiki_encoder *encoder, const aik_mode *mode, const aiki_phrase *phrase,
                             const aik_mode_line *const *lines, uint32_t least_words,
                             outputs *result) {
    search s;
    begin(&s, encoder->isa, mode, phrase->takes);
    s.encoder = encoder;
    s.phrase = &(aiki_frame){.operands = phrase->operands, .least_words = least_words};
    s.only = lines;
    s.result = result;
    aiki_begin_statement(encoder);
    return run(&s);
}

bool aiki_encode_phrase(aiki_encoder *encoder, const aik_mode *mode, const aiki_phrase *phrase,
                        const aik_mode_line *const *lines, uint32_t least_words) {
    return encode_statement(encoder, mode, phrase, lines, least_words, NULL);
}

bool aiki_encode_line(aiki_encoder *encoder, const aik_mode *mode, const aiki_phrase *phrase,
                      const aik_mode_line *const *lines, uint64_t *numbers, uint64_t *exclusive) {
    aiki_value values[AIK_MAX_OPERANDS];
    chunk_range bits[AIK_MAX_OPERANDS];
    outputs result = {values, bits, 0, 0};
    if (!encode_statement(encoder, mode, phrase, lines, 0, &result))
        return false;
    for (uint32_t i = 0; i < mode->output_count; i++)
        numbers[i] = result.given >> i & 1 ? (uint64_t)values[i].number : 0;
    *exclusive = result.exclusive;
    return true;
}

/* ---- Calls ---- */

/* A phrase that a call makes, with the caller's operand that each of its own came from. */
typedef struct {
    aiki_phrase phrase;
    aik_argument origins[AIKI_MAX_PHRASE_OPERANDS];
} made_phrase;

static bool add_element(made_phrase *made, uint8_t takes, const aiki_value *value,
                        aik_argument origin) {
    aiki_phrase *phrase = &made->phrase;
    if (phrase->element_count == AIKI_MAX_PHRASE_ELEMENTS ||
        phrase->operand_count == AIKI_MAX_PHRASE_OPERANDS)
        return false;
    phrase->takes[phrase->element_count++] = takes;
    if (aiki_has_operand(takes)) {
        made->origins[phrase->operand_count] = origin;
        phrase->operands[phrase->operand_count++] = *value;
    }
    return true;
}

/* Copies what the program wrote for a mode of the caller. */
static bool hand_on(made_phrase *made, const user *caller, aik_argument argument) {
    const search *s = caller->search;
    const aiki_value *value = s->phrase->operands + caller->starts[argument.value].operand;
    for (uint32_t i = caller->starts[argument.value].element; i < caller->ends[argument.value];
         i++) {
        if (!add_element(made, s->takes[i], value, argument))
            return false;
        value += aiki_has_operand(s->takes[i]);
    }
    return true;
}

/* The bits of the outputs lie in the inner search, which is about to end. */
static bool keep_bits(search *outer, const search *inner, outputs *result) {
    for (uint32_t i = 0; i < inner->mode->output_count; i++) {
        chunk_range range = result->bits[i];
        result->bits[i].first = (uint16_t)outer->chunk_count;
        if (!add_chunks(outer, inner->chunks + range.first, (uint32_t)(range.end - range.first)))
            return false;
        result->bits[i].end = (uint16_t)outer->chunk_count;
    }
    return true;
}

bool aiki_call_phrase(aiki_encoder *encoder, const aiki_frame *at, const aik_call *call) {
    const aik_isa *isa = encoder->isa;
    const aik_mode *mode = &isa->modes[call->mode - 1];
    const user *caller = encoder->user;
    made_phrase made;
    made.phrase.element_count = made.phrase.operand_count = 0;
    uint32_t i = 0;
    for (const uint8_t *takes = aiki_takes_of(isa, call->takes); *takes; takes++) {
        aik_argument origin = aiki_has_operand(*takes) ? at->arguments[i] : (aik_argument){0};
        if (!(*takes == AIK_EDGE_MODE ? hand_on(&made, caller, origin)
                                      : add_element(&made, *takes, at->operands + i, origin)))
            return false;
        i += aiki_has_operand(*takes);
    }
    made.phrase.takes[made.phrase.element_count] = AIK_TOKEN_END;
    aiki_frame phrase = *at;
    phrase.operands = made.phrase.operands;
    phrase.arguments = made.origins;
    search s;
    begin(&s, isa, mode, made.phrase.takes);
    s.encoder = encoder;
    s.phrase = &phrase;
    s.highest_rank = call->highest_rank;
    /* A pseudo-instruction that is a line of `instruction` has the outputs of the one it calls. */
    s.result = mode->flags & AIK_MODE_MNEMONIC ? NULL : caller->result;
    return run(&s) && (!s.result || keep_bits(caller->search, &s, s.result));
}
