/* The parser of specs. The lexer cuts a statement, parse.c tells the grammar what each token is,
 * the grammar (grammar.y) finds the structure, and actions.c builds the model from it. Each
 * statement is one run of the grammar, so an error costs that statement and no more. */
#ifndef GEN_PARSE_H
#define GEN_PARSE_H

#include "model/spec.h"

/* Reads a spec and what it includes. Errors go to the report. */
gen_spec *gen_parse(const gen_input *input, aiki_report *report);

/* ---- Within the parser ---- */

typedef void gen_declaration(gen_spec *spec, const gen_item *arguments, aiki_span span);

typedef struct gen_parser {
    gen_spec *spec;
    aiki_lexer lexer;
    aiki_tokens tokens;
    const aiki_token *next;
    const struct gen_parser *includer;
    const char *path;

    /* The statement */
    int32_t opener; /* its first token, as the grammar knows it */
    uint32_t parentheses;
    bool encoding; /* past the := */
    bool refused;  /* it has been told to opt in */
    gen_declaration *declaration;
    aiki_span example;
    aiki_label included;
    int64_t counter; /* of .const, .names and .alias */
    uint32_t base;   /* of .alias */
    gen_type *class_type;
} gen_parser;

static inline aiki_span gen_token_span(const gen_parser *parser, const aiki_token *token) {
    return aiki_span_of(&parser->lexer, token, token);
}

/* ---- actions.c: expressions ---- */

const gen_expr *gen_name_node(gen_parser *parser, aik_op op, const aiki_token *word);
const gen_expr *gen_apply(gen_parser *parser, const aiki_token *mark, const gen_expr *left,
                          const gen_expr *right, aiki_span span); /* no `right`: a prefix */
const gen_expr *gen_assignment(gen_parser *parser, const aiki_token *word, const aiki_token *mark,
                               const gen_expr *value, aiki_span span); /* no `value`: ++ or -- */
const gen_expr *gen_group(gen_parser *parser, const gen_expr *inner, aiki_span span);
const gen_expr *gen_slice_node(gen_parser *parser, const gen_expr *whole, const gen_expr *high,
                               const gen_expr *low, aiki_span span);
const gen_expr *gen_inline(gen_parser *parser, const aiki_token *word, const gen_item *arguments,
                           aiki_span span);

/* ---- Lists ---- */

aiki_label gen_string(gen_parser *parser, const aiki_token *string);
gen_list gen_one_item(gen_parser *parser, gen_item item);
gen_list gen_one_field(gen_parser *parser, gen_field field);
/* `pool(value:width, alignment)`; the alignment may be NULL. */
gen_list gen_pool_item(gen_parser *parser, const gen_expr *value, const gen_expr *width,
                       const gen_expr *alignment, aiki_span span);
gen_list gen_mark_item(gen_parser *parser, const aiki_token *mark);
gen_list gen_operand_item(gen_parser *parser, const aiki_token *word, const aiki_token *type);
gen_list gen_literal_items(gen_parser *parser, const aiki_token *string);
gen_list gen_one_call(gen_parser *parser, const aiki_token *mark, const aiki_token *mnemonic,
                      gen_list items, aiki_span span);

/* ---- Statements ---- */

void gen_pattern_statement(gen_parser *parser, const aiki_token *mnemonic, gen_pattern pattern);
void gen_mode_statement(gen_parser *parser, const aiki_token *word, gen_pattern pattern);
void gen_define_statement(gen_parser *parser, const aiki_token *word, const gen_item *parameters,
                          const gen_expr *body);
void gen_segment_statement(gen_parser *parser, const aiki_token *word, const gen_expr *width,
                           const gen_expr *depth, const gen_expr *base, const aiki_token *format,
                           aiki_span span);
void gen_padding_statement(gen_parser *parser, const aiki_token *word, const gen_field *fields);
/* Gives a word of a .const, .names or .alias the counter's value. */
void gen_count(gen_parser *parser, const aiki_token *word);

/* Whether `:=` or `=>` stands at this token or after it. */
bool gen_has_fields(const aiki_token *token);

#endif
