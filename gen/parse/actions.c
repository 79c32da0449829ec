/* What the grammar does with what it has found: see parse.h. */
#include "parse/grammar.h"

/* The grammar knows the new syntax, but a plain spec must stay one that AIK reads. */
static void require_opt_in(gen_parser *parser, aiki_span span, const char *what) {
    if (!parser->spec->extended && !parser->refused)
        aiki_say(parser->spec->report, AIKI_SYNTAX, span,
                 "%s needs '.aikgen 1' as the spec's first statement", what);
    parser->refused = true;
}

/* ---- Expressions ---- */

const gen_expr *gen_name_node(gen_parser *parser, aik_op op, const aiki_token *word) {
    gen_expr node = {.op = (uint8_t)op, .value = word->name, .span = gen_token_span(parser, word)};
    if (parser->spec->extended && op == AIK_OP_SYMBOL && aiki_token_is(word, ".next"))
        node = (gen_expr){.op = AIK_OP_NEXT, .span = node.span};
    return gen_node(parser->spec, node);
}

const gen_expr *gen_apply(gen_parser *parser, const aiki_token *mark, const gen_expr *left,
                          const gen_expr *right, aiki_span span) {
    aik_operator meaning = parser->spec->syntax.dialect.operators[mark->kind];
    aik_op op = (aik_op)(right ? meaning.binary : meaning.prefix);
    if (op)
        return gen_operation(parser->spec, op, left, right, span);
    aiki_say(parser->spec->report, AIKI_SYNTAX, gen_token_span(parser, mark),
             "an .alias has left this operator with no meaning here");
    return left;
}

const gen_expr *gen_assignment(gen_parser *parser, const aiki_token *word, const aiki_token *mark,
                               const gen_expr *value, aiki_span span) {
    gen_spec *spec = parser->spec;
    uint8_t op = spec->syntax.dialect.operators[mark->kind].assignment;
    if (op >= AIK_OP_SET)
        aiki_say(spec->report, AIKI_SYNTAX, gen_token_span(parser, mark),
                 "an .alias has made this a statement, which cannot stand in an expression");
    gen_expr target = {
        .op = AIK_OP_SYMBOL, .value = word->name, .span = gen_token_span(parser, word)};
    /* Until patterns are flattened, this is all that is known: it may be an operand's name. */
    gen_name_at(spec, word->name)->assigned = true;
    return gen_node(spec, (gen_expr){.op = AIK_OP_ASSIGN,
                                     .left = gen_node(spec, target),
                                     .right = value ? value : gen_constant(spec, 1, span),
                                     .value = op,
                                     .span = span});
}

const gen_expr *gen_group(gen_parser *parser, const gen_expr *inner, aiki_span span) {
    gen_expr *group = gen_copy(parser->spec, inner);
    group->grouped = true;
    group->span = inner->op == AIK_OP_SYMBOL ? inner->span : span;
    return group;
}

const gen_expr *gen_slice_node(gen_parser *parser, const gen_expr *whole, const gen_expr *high,
                               const gen_expr *low, aiki_span span) {
    gen_spec *spec = parser->spec;
    int64_t top = gen_evaluate(spec, high);
    int64_t bottom = high == low ? top : gen_evaluate(spec, low);
    if (bottom < 0 || top < bottom || top > 63) {
        aiki_say(spec->report, AIKI_PATTERN, span,
                 "a slice is written [HIGH:LOW], from 63 down to 0");
        return whole;
    }
    uint32_t width = (uint32_t)(top - bottom + 1);
    const gen_expr *shifted =
        gen_operation(spec, AIK_OP_SHIFT_RIGHT, whole, gen_constant(spec, bottom, span), span);
    gen_expr *slice =
        gen_copy(spec, gen_operation(spec, AIK_OP_AND, shifted,
                                     gen_natural(spec, (int64_t)aiki_mask(width), span), span));
    slice->slice_bits = (uint8_t)width;
    return slice;
}

static const gen_expr *pass_argument(gen_spec *spec, const gen_expr *leaf, bool assigned,
                                     const void *user) {
    (void)spec;
    (void)assigned;
    const gen_item *argument = user;
    if (leaf->op != AIK_OP_SLOT)
        return leaf;
    for (int64_t i = 0; i < leaf->value; i++)
        argument = argument->next;
    return argument->expr;
}

static bool has_effects(gen_spec *spec, const gen_expr *expr) {
    bool effects = expr->traits & (GEN_HAS_EFFECT | GEN_HAS_SLOT_EFFECT);
    if (effects)
        aiki_say(spec->report, AIKI_PATTERN, expr->span,
                 "neither a function nor its arguments may assign");
    return effects;
}

const gen_expr *gen_inline(gen_parser *parser, const aiki_token *word, const gen_item *arguments,
                           aiki_span span) {
    gen_spec *spec = parser->spec;
    gen_function function =
        AIKI_ITEMS(spec->functions, gen_function)[gen_name_at(spec, word->name)->target];
    uint32_t count = 0;
    for (const gen_item *argument = arguments; argument; argument = argument->next, count++)
        has_effects(spec, argument->expr);
    if (count != function.parameter_count) {
        aiki_say(spec->report, AIKI_PATTERN, span, "'%.*s' takes %u argument%s", (int)word->length,
                 word->text, function.parameter_count, function.parameter_count == 1 ? "" : "s");
        return gen_constant(spec, 0, span);
    }
    if (!gen_afford(spec, function.body->size, span))
        return gen_constant(spec, 0, span);
    gen_expr *result = gen_copy(spec, gen_rewrite(spec, function.body, pass_argument, arguments));
    result->grouped = false;
    result->slice_bits = function.body->slice_bits;
    result->span = result->op == AIK_OP_SYMBOL ? result->span : span;
    return result;
}

/* ---- Lists ---- */

/* AIK prints a message as it stands, backslashes and all. */
aiki_label gen_string(gen_parser *parser, const aiki_token *string) {
    gen_spec *spec = parser->spec;
    aiki_qcol bytes = aiki_qcol_new(&spec->failed);
    if (!spec->extended) {
        aiki_qcol_append(&bytes, string->text + 1, string->length - 2);
    } else if (!aiki_string_bytes(&spec->syntax.dialect, string, &bytes)) {
        aiki_token flaw = *string;
        flaw.value = AIKI_BAD_ESCAPE;
        aiki_say_flaw(spec->report, &parser->lexer, &flaw);
    }
    aiki_label text = gen_keep_text(spec, bytes.data, bytes.length);
    aiki_qcol_free(&bytes);
    return text;
}

gen_list gen_one_item(gen_parser *parser, gen_item item) {
    return gen_single(parser->spec, &item, sizeof item);
}

gen_list gen_one_field(gen_parser *parser, gen_field field) {
    return gen_single(parser->spec, &field, sizeof field);
}

gen_list gen_pool_item(gen_parser *parser, const gen_expr *value, const gen_expr *width,
                       const gen_expr *alignment, aiki_span span) {
    const int64_t most_alignment = 4096;
    gen_spec *spec = parser->spec;
    int64_t bits = gen_evaluate(spec, width);
    int64_t words = alignment ? gen_evaluate(spec, alignment) : 0;
    if (bits < 1 || bits > AIK_MAX_INSTRUCTION_BITS)
        aiki_say(spec->report, AIKI_PATTERN, width->span, "an item of a pool has 1 to %d bits",
                 AIK_MAX_INSTRUCTION_BITS);
    if (alignment && (words < 1 || words > most_alignment || (words & (words - 1))))
        aiki_say(spec->report, AIKI_PATTERN, alignment->span,
                 "an item's alignment is a power of two, up to %d words", (int)most_alignment);
    spec->isa.dialect.flags |= AIK_DIALECT_POOLS;
    return gen_one_item(parser, (gen_item){.kind = GEN_ITEM_VALUE,
                                           .expr = value,
                                           .span = span,
                                           .pool = {(uint16_t)bits, (uint16_t)words}});
}

gen_list gen_mark_item(gen_parser *parser, const aiki_token *mark) {
    aiki_span span = gen_token_span(parser, mark);
    if (mark->kind == AIK_TOKEN_OPEN || mark->kind == AIK_TOKEN_CLOSE)
        require_opt_in(parser, span, "a parenthesis among the operands");
    return gen_one_item(parser,
                        (gen_item){.kind = GEN_ITEM_MARK, .token = mark->kind, .span = span});
}

gen_list gen_operand_item(gen_parser *parser, const aiki_token *word, const aiki_token *type) {
    gen_item item = {
        .kind = GEN_ITEM_OPERAND, .name = word->name, .span = gen_token_span(parser, word)};
    if (type)
        require_opt_in(parser, gen_token_span(parser, type), "a typed operand");
    if (type && parser->spec->extended)
        item.type = gen_type_named(parser->spec, type->name, gen_token_span(parser, type));
    return gen_one_item(parser, item);
}

/* Where case is ignored, a name is shown as it was first written for programs to use. */
static void respell(gen_spec *spec, uint32_t index, const char *text) {
    gen_name *name = gen_name_at(spec, index);
    if (!name->respelt && name->label.length)
        name->label.text = text;
    name->respelt = true;
}

static gen_item literal_item(gen_spec *spec, const aiki_token *token, aiki_span span) {
    gen_item item = {.kind = GEN_ITEM_MARK, .token = token->kind, .span = span};
    if (token->kind == AIK_TOKEN_WORD) {
        item.kind = GEN_ITEM_WORD;
        item.name = gen_intern(spec, token->text, token->length);
        respell(spec, item.name, token->text);
    } else if (token->kind == AIK_TOKEN_NUMBER) {
        item.kind = GEN_ITEM_NUMBER;
        item.expr = gen_constant(spec, token->value, span);
    } else if (token->kind <= AIK_TOKEN_INVALID) {
        aiki_say(spec->report, AIKI_PATTERN, span,
                 "a program cannot have this among an instruction's operands");
    }
    return item;
}

gen_list gen_literal_items(gen_parser *parser, const aiki_token *string) {
    gen_spec *spec = parser->spec;
    aiki_span span = gen_token_span(parser, string);
    aiki_label text = gen_string(parser, string);
    gen_list items = {0};
    require_opt_in(parser, span, "a literal in quotes");
    if (strpbrk(text.text, "{}"))
        spec->isa.dialect.flags |= AIK_DIALECT_BRACES;
    aiki_tokens tokens = gen_lex_literal(spec, text);
    const aiki_token *token = tokens.items;
    for (; token->kind != AIK_TOKEN_END; token++)
        items = gen_join(items, gen_one_item(parser, literal_item(spec, token, span)));
    if (!items.first || token->text[strspn(token->text, " \t")])
        aiki_say(spec->report, AIKI_PATTERN, span,
                 "in a program this would be nothing, a comment or the end of a statement");
    aiki_ccol_free(&tokens.any);
    return items;
}

/* A word, or the text of a string; 0 for "". */
static uint32_t name_of(gen_parser *parser, const aiki_token *token) {
    aiki_label text = {token->text, token->length, 0};
    uint32_t name = token->name;
    if (token->kind == AIK_TOKEN_STRING) {
        text = gen_string(parser, token);
        name = text.length ? gen_intern(parser->spec, text.text, text.length) : 0;
    }
    if (name)
        respell(parser->spec, name, text.text);
    return name;
}

gen_list gen_one_call(gen_parser *parser, const aiki_token *mark, const aiki_token *mnemonic,
                      gen_list items, aiki_span span) {
    gen_call call = {NULL, name_of(parser, mnemonic), items.first, span, mark != NULL};
    if (mark && mark->kind != AIK_TOKEN_BANG)
        aiki_say(parser->spec->report, AIKI_SYNTAX, gen_token_span(parser, mark),
                 "expected an instruction, or '!' and an instruction");
    require_opt_in(parser, span, "'=>'");
    return gen_single(parser->spec, &call, sizeof call);
}

/* ---- Statements ---- */

void gen_pattern_statement(gen_parser *parser, const aiki_token *mnemonic, gen_pattern pattern) {
    gen_spec *spec = parser->spec;
    aiki_span span = gen_token_span(parser, mnemonic);
    if (mnemonic->kind == AIK_TOKEN_STRING) {
        require_opt_in(parser, span, "a mnemonic in quotes");
        gen_add_family(spec, gen_string(parser, mnemonic), gen_keep(spec, &pattern, sizeof pattern),
                       span);
        return;
    }
    pattern.owner = name_of(parser, mnemonic);
    if (gen_make_mnemonic(spec, pattern.owner, span))
        gen_add_alternative(spec, pattern.owner,
                            (gen_alternative){.pattern = gen_keep(spec, &pattern, sizeof pattern),
                                              .rank = spec->rank});
}

void gen_mode_statement(gen_parser *parser, const aiki_token *word, gen_pattern pattern) {
    gen_spec *spec = parser->spec;
    gen_type *mode =
        gen_declare_type(spec, word->name, GEN_TYPE_MODE, gen_token_span(parser, word));
    if (mode)
        mode->patterns = gen_join(mode->patterns, gen_single(spec, &pattern, sizeof pattern));
}

static const gen_expr *bind_parameter(gen_spec *spec, const gen_expr *leaf, bool assigned,
                                      const void *user) {
    (void)assigned;
    int64_t index = 0;
    for (const gen_item *parameter = user; parameter && leaf->op == AIK_OP_SYMBOL && !leaf->global;
         parameter = parameter->next, index++)
        if (parameter->name == leaf->value)
            return gen_node(spec,
                            (gen_expr){.op = AIK_OP_SLOT, .value = index, .span = leaf->span});
    gen_expr *global = gen_copy(spec, leaf);
    global->global = true;
    return global;
}

void gen_define_statement(gen_parser *parser, const aiki_token *word, const gen_item *parameters,
                          const gen_expr *body) {
    gen_spec *spec = parser->spec;
    aiki_span span = gen_token_span(parser, word);
    gen_function function = {.name = name_of(parser, word)};
    for (const gen_item *parameter = parameters; parameter; parameter = parameter->next)
        function.parameter_count++;
    if (function.parameter_count > AIKI_MAX_PARAMETERS || (body->traits & GEN_HAS_NEXT)) {
        aiki_say(spec->report, AIKI_DECLARATION, span,
                 "a function may have %d parameters at most, and cannot read .next",
                 AIKI_MAX_PARAMETERS);
        return;
    }
    if (has_effects(spec, body) || !gen_is_free(spec, word->name, span))
        return;
    gen_expr *bound = gen_copy(spec, gen_rewrite(spec, body, bind_parameter, parameters));
    bound->slice_bits = body->slice_bits;
    function.body = bound;
    gen_name *name = gen_name_at(spec, word->name);
    name->role = AIK_ROLE_FUNCTION;
    name->span = span;
    name->target = gen_append(&spec->functions, &function, 1);
}

void gen_segment_statement(gen_parser *parser, const aiki_token *word, const gen_expr *width,
                           const gen_expr *depth, const gen_expr *base, const aiki_token *format,
                           aiki_span span) {
    gen_spec *spec = parser->spec;
    gen_segment segment = {.name = name_of(parser, word), .span = span};
    uint64_t word_bits = (uint64_t)gen_evaluate(spec, width);
    /* With 32-bit arithmetic, the upper half of a 32-bit space looks negative. */
    uint64_t mask = spec->extended ? UINT64_MAX : UINT32_MAX;
    segment.row.word_bits = word_bits > UINT32_MAX ? 0 : (uint32_t)word_bits;
    segment.row.depth = (int64_t)((uint64_t)gen_evaluate(spec, depth) & mask);
    segment.row.base = (int64_t)((uint64_t)gen_evaluate(spec, base) & mask);
    if (gen_format_named(spec, gen_token_span(parser, format), &segment.row.format))
        gen_declare_segment(spec, segment);
}

void gen_padding_statement(gen_parser *parser, const aiki_token *word, const gen_field *fields) {
    gen_section *section =
        gen_section_named(parser->spec, word->name, gen_token_span(parser, word));
    if (section)
        section->paddings = fields;
}

void gen_count(gen_parser *parser, const aiki_token *word) {
    gen_spec *spec = parser->spec;
    aiki_span span = gen_token_span(parser, word);
    uint32_t name = name_of(parser, word);
    if (parser->opener == GEN_TOKEN_CONST)
        gen_define(spec, name, parser->counter, span,
                   gen_token_span(parser, parser->tokens.items).at);
    else if (parser->opener == GEN_TOKEN_ALIAS && parser->base)
        gen_alias(spec, parser->base, name, parser->counter, span);
    else if (parser->opener == GEN_TOKEN_NAMES && parser->class_type)
        gen_add_member(spec, parser->class_type, name, parser->counter, span);
}
