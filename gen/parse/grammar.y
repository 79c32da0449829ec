/* The grammar of one statement of a spec: see parse.h.
 *
 * The levels of the binary operators come from aik/tokens.def, by way of parse.c. Expressions are
 * greedy: where one may follow another, `5 -2` is a subtraction. */
%require "3.6"
%define api.pure full
%define api.prefix {gen_yy}
%define api.token.prefix {GEN_TOKEN_}
%define api.value.type union
%define api.location.type {aiki_span}
%define parse.lac full
%define parse.error custom
%locations
%expect 0
%param {gen_parser *parser}

%code requires {
#include "parse/parse.h"
}

%code provides {
int gen_yylex(GEN_YYSTYPE *value, aiki_span *span, gen_parser *parser);
}

%code {
#define YYLLOC_DEFAULT(span, parts, count)                                                         \
    ((span) = (count) ? (aiki_span){YYRHSLOC(parts, 1).at, YYRHSLOC(parts, count).at +             \
                                    YYRHSLOC(parts, count).length - YYRHSLOC(parts, 1).at}         \
                      : (aiki_span){YYRHSLOC(parts, 0).at + YYRHSLOC(parts, 0).length, 0})
#define SPEC (parser->spec)
#define NONE ((gen_list){NULL, NULL})
#define ITEM(...) gen_one_item(parser, (gen_item){__VA_ARGS__})
#define FIELD(...) gen_one_field(parser, (gen_field){__VA_ARGS__})

static void gen_yyerror(const aiki_span *span, gen_parser *parser, const char *message);
}

%token END 0 "the end of the line"
%token <const aiki_token *>
    WORD "a name"  NUMBER "a number"  STRING "a string"  FUNCTION "a function"  PART "a part"
    MARK "punctuation"  COMMA "','"  OPEN "'('"  CLOSE "')'"  CLOSE_BRACKET "']'"  SLICE "'['"
    ORDER "le or be"  WARN ".warn"  ERROR ".error"  SET ".set"  EQUALS "'='"  UPDATE "an assignment"
    STEP "'++'"  PREFIX "'~'"  LEVEL1 "'||'"  LEVEL2 "'&&'"  LEVEL3 "'|'"  LEVEL4 "'^'"
    LEVEL5 "'&'"  LEVEL6 "'=='"  LEVEL7 "'<'"  LEVEL8 "'<<'"  PLUS "'+'"  MINUS "'-'"  LEVEL10 "'*'"
%token
    COLON "':'"  ENCODES "':='"  EXPANDS "'=>'"  QUESTION "'?'"  IS_DEFINED "'?='"  DOT "'.'"
    ALIAS ".alias"  CONST ".const"  SEGMENT ".segment"  NAMES ".names"  TYPE ".type"  MODE ".mode"
    DEFINE ".define"  PADDING ".padding"  INCLUDE ".include"  PREFER ".prefer"  EXAMPLE ".example"
    DECLARATION "a declaration"  POOL "pool"

%type <const aiki_token *> mnemonic punctuation check
%type <const gen_expr *> expr group whole
%type <gen_list> items item fields field parts part calls arguments argument values parameters
%type <gen_list> call settings

%precedence GREEDY
%left LEVEL1
%left LEVEL2
%left LEVEL3
%left LEVEL4
%left LEVEL5
%left LEVEL6
%left LEVEL7
%left LEVEL8
%left PLUS MINUS
%left LEVEL10
%precedence PREFIX
%precedence SLICE

%%

statement:
  mnemonic items ENCODES fields
    { gen_pattern_statement(parser, $1, (gen_pattern){.items = $2.first, .fields = $4.first, .span = @$}); }
| mnemonic items calls
    { gen_pattern_statement(parser, $1, (gen_pattern){.items = $2.first, .calls = $3.first, .span = @$}); }
| WORD EQUALS expr { gen_define(SPEC, $1->name, gen_evaluate(SPEC, $3), @1, 0); }
| WORD SET expr    { gen_define(SPEC, $1->name, gen_evaluate(SPEC, $3), @1, 0); }
| CONST constants
| ALIAS base aliases
| SEGMENT WORD whole whole whole WORD { gen_segment_statement(parser, $2, $3, $4, $5, $6, @$); }
| NAMES class members
| TYPE WORD settings { gen_declare_number_type(SPEC, $2->name, $3.first, @$); }
| MODE WORD items    { gen_mode_statement(parser, $2, (gen_pattern){.items = $3.first, .span = @$}); }
| MODE WORD items ENCODES parts
    { gen_mode_statement(parser, $2, (gen_pattern){.items = $3.first, .fields = $5.first, .span = @$}); }
| DEFINE WORD OPEN parameters CLOSE expr { gen_define_statement(parser, $2, $4.first, $6); }
| PADDING WORD fields  { gen_padding_statement(parser, $2, $3.first); }
| INCLUDE STRING       { parser->included = gen_keep_text(SPEC, $2->text + 1, $2->length - 2); }
| PREFER               { SPEC->rank = ++SPEC->highest_rank; }
| EXAMPLE fields       { gen_append(&SPEC->examples, &(gen_example){parser->example, $2.first, SPEC->highest_rank}, 1); }
| DECLARATION settings { parser->declaration(SPEC, $2.first, @$); }
;

/* ---- Patterns ---- */

mnemonic: WORD | STRING ;

punctuation: MARK | COMMA | CLOSE_BRACKET ;

items:
  %empty     { $$ = NONE; }
| items item { $$ = gen_join($1, $2); }
;

item:
  punctuation     { $$ = gen_mark_item(parser, $1); }
| OPEN            { $$ = gen_mark_item(parser, $1); }
| CLOSE           { $$ = gen_mark_item(parser, $1); }
| STRING          { $$ = gen_literal_items(parser, $1); }
| WORD            { $$ = gen_operand_item(parser, $1, NULL); }
| WORD COLON WORD { $$ = gen_operand_item(parser, $1, $3); }
| QUESTION expr   { $$ = ITEM(.kind = GEN_ITEM_CONDITION, .expr = $2, .span = @2); }
;

fields:
  field
| field COMMA        { $$ = $1; }
| fields field       { $$ = gen_join($1, $2); }
| fields field COMMA { $$ = gen_join($1, $2); }
;

check: WARN | ERROR ;

comma: %empty | COMMA ;

field:
  whole            { $$ = FIELD(.value = $1, .span = @$); }
| expr COLON whole { $$ = FIELD(.value = $1, .width = $3, .span = @$); }
| check OPEN expr comma STRING CLOSE
    {
      bool warns = gen_name_at(SPEC, $1->name)->keyword == GEN_KEYWORD_WARN;
      $$ = FIELD(.kind = warns ? GEN_FIELD_WARN : GEN_FIELD_ERROR, .value = $3,
                 .text = gen_string(parser, $5), .span = @$);
    }
| ORDER OPEN fields CLOSE
    {
      $$ = FIELD(.kind = $1->text[0] == 'l' ? GEN_FIELD_LITTLE : GEN_FIELD_BIG, .inner = $3.first,
                 .span = @$);
    }
;

parts:
  fields
| part
| parts part { $$ = gen_join($1, $2); }
;

part:
  PART        { $$ = FIELD(.kind = GEN_FIELD_PART, .text = {$1->text, $1->length, 0}, .span = @1); }
| PART fields { $$ = gen_join(FIELD(.kind = GEN_FIELD_PART, .text = {$1->text, $1->length, 0}, .span = @1), $2); }
;

calls:
  call
| calls call { $$ = gen_join($1, $2); }
;

call:
  EXPANDS mnemonic arguments        { $$ = gen_one_call(parser, NULL, $2, $3, @2); }
| EXPANDS PREFIX mnemonic arguments { $$ = gen_one_call(parser, $2, $3, $4, @3); }
;

arguments:
  %empty             { $$ = NONE; }
| arguments argument { $$ = gen_join($1, $2); }
;

argument:
  punctuation { $$ = gen_mark_item(parser, $1); }
| STRING      { $$ = gen_literal_items(parser, $1); }
| whole       { $$ = ITEM(.kind = GEN_ITEM_VALUE, .expr = $1, .span = @1); }
| POOL OPEN expr COLON expr CLOSE            { $$ = gen_pool_item(parser, $3, $5, NULL, @$); }
| POOL OPEN expr COLON expr COMMA expr CLOSE { $$ = gen_pool_item(parser, $3, $5, $7, @$); }
;

/* ---- Lists of names, which a counter numbers ---- */

setter:
  %empty
| NUMBER comma { parser->counter = $1->value; }
| group comma  { parser->counter = gen_evaluate(SPEC, $1); }
;

constants:
  %empty
| constants setter counted comma { parser->counter = aiki_wrapping_add(parser->counter, 1); }
;

counted: WORD { gen_count(parser, $1); } | MINUS ;

class: WORD { parser->class_type = gen_declare_type(SPEC, $1->name, GEN_TYPE_CLASS, @1); } ;

members:
  %empty
| members setter member comma { parser->counter = aiki_wrapping_add(parser->counter, 1); }
;

member: spellings | MINUS ;

spellings:
  mnemonic                  { gen_count(parser, $1); }
| spellings LEVEL3 mnemonic { gen_count(parser, $3); }
;

base: WORD comma { parser->base = gen_make_mnemonic(SPEC, $1->name, @1) ? $1->name : 0; } ;

aliases:
  %empty
| aliases NUMBER comma { parser->counter = $2->value; }
| aliases WORD comma   { gen_count(parser, $2); parser->counter = aiki_wrapping_add(parser->counter, 1); }
;

/* ---- Other declarations ---- */

settings:
  %empty         { $$ = NONE; }
| settings COMMA { $$ = $1; }
| settings whole { $$ = gen_join($1, ITEM(.kind = GEN_ITEM_VALUE, .expr = $2, .span = @2)); }
| settings STRING
    { $$ = gen_join($1, ITEM(.kind = GEN_ITEM_TEXT, .text = gen_string(parser, $2), .span = @2)); }
;

parameters:
  WORD                  { $$ = gen_operand_item(parser, $1, NULL); }
| parameters COMMA WORD { $$ = gen_join($1, gen_operand_item(parser, $3, NULL)); }
;

/* ---- Expressions ---- */

whole: expr %prec GREEDY ;

values:
  expr              { $$ = ITEM(.kind = GEN_ITEM_VALUE, .expr = $1, .span = @1); }
| values COMMA expr { $$ = gen_join($1, ITEM(.kind = GEN_ITEM_VALUE, .expr = $3, .span = @3)); }
;

group:
  OPEN expr CLOSE { $$ = gen_group(parser, $2, @$); }
| OPEN expr QUESTION expr COLON expr CLOSE
    { $$ = gen_node(SPEC, (gen_expr){$2, $4, $6, .span = @$, .op = AIK_OP_UNLESS}); }
;

expr:
  NUMBER                        { $$ = gen_natural(SPEC, $1->value, @1); }
| WORD                          { $$ = gen_name_node(parser, AIK_OP_SYMBOL, $1); }
| DOT                           { $$ = gen_node(SPEC, (gen_expr){.op = AIK_OP_HERE, .span = @1}); }
| IS_DEFINED WORD               { $$ = gen_name_node(parser, AIK_OP_DEFINED, $2); }
| group
| FUNCTION OPEN values CLOSE    { $$ = gen_inline(parser, $1, $3.first, @$); }
| WORD STEP                     { $$ = gen_assignment(parser, $1, $2, NULL, @$); }
| WORD EQUALS expr %prec GREEDY { $$ = gen_assignment(parser, $1, $2, $3, @$); }
| WORD UPDATE expr %prec GREEDY { $$ = gen_assignment(parser, $1, $2, $3, @$); }
| expr SLICE expr CLOSE_BRACKET { $$ = gen_slice_node(parser, $1, $3, $3, @$); }
| expr SLICE expr COLON expr CLOSE_BRACKET { $$ = gen_slice_node(parser, $1, $3, $5, @$); }
| PREFIX expr                   { $$ = gen_apply(parser, $1, $2, NULL, @$); }
| PLUS expr %prec PREFIX        { $$ = gen_apply(parser, $1, $2, NULL, @$); }
| MINUS expr %prec PREFIX       { $$ = gen_apply(parser, $1, $2, NULL, @$); }
| expr LEVEL1 expr              { $$ = gen_apply(parser, $2, $1, $3, @$); }
| expr LEVEL2 expr              { $$ = gen_apply(parser, $2, $1, $3, @$); }
| expr LEVEL3 expr              { $$ = gen_apply(parser, $2, $1, $3, @$); }
| expr LEVEL4 expr              { $$ = gen_apply(parser, $2, $1, $3, @$); }
| expr LEVEL5 expr              { $$ = gen_apply(parser, $2, $1, $3, @$); }
| expr LEVEL6 expr              { $$ = gen_apply(parser, $2, $1, $3, @$); }
| expr LEVEL7 expr              { $$ = gen_apply(parser, $2, $1, $3, @$); }
| expr LEVEL8 expr              { $$ = gen_apply(parser, $2, $1, $3, @$); }
| expr PLUS expr                { $$ = gen_apply(parser, $2, $1, $3, @$); }
| expr MINUS expr               { $$ = gen_apply(parser, $2, $1, $3, @$); }
| expr LEVEL10 expr             { $$ = gen_apply(parser, $2, $1, $3, @$); }
;

%%

static bool expects(const yysymbol_kind_t *expected, int count, yysymbol_kind_t symbol) {
    for (int i = 0; i < count; i++)
        if (expected[i] == symbol)
            return true;
    return false;
}

/* Names what could have come, without the operators that could always go on with an expression. */
static void describe_expected(const yysymbol_kind_t *expected, int count, aiki_qcol *text) {
    static const yysymbol_kind_t worth_naming[] = {
        YYSYMBOL_WORD, YYSYMBOL_NUMBER,  YYSYMBOL_STRING,  YYSYMBOL_OPEN,
        YYSYMBOL_CLOSE, YYSYMBOL_COLON, YYSYMBOL_ENCODES, YYSYMBOL_YYEOF};
    bool value = expects(expected, count, YYSYMBOL_IS_DEFINED);
    if (expects(expected, count, YYSYMBOL_CONST)) {
        aiki_qcol_puts(text, "a pattern or a declaration");
    } else if (expects(expected, count, YYSYMBOL_ENCODES)) {
        aiki_qcol_puts(text, "an operand, punctuation, a condition or ':='");
    } else {
        aiki_qcol_puts(text, value ? "a value" : "");
        for (size_t i = value ? 4 : 0; i < AIKI_LENGTH(worth_naming); i++)
            if (expects(expected, count, worth_naming[i]))
                aiki_qcol_printf(text, "%s%s", text->length ? " or " : "",
                                 yysymbol_name(worth_naming[i]));
        aiki_qcol_puts(text, text->length ? "" : yysymbol_name(expected[0]));
    }
}

static bool is_operator(const aiki_token *token) { return token->kind >= AIK_TOKEN_TILDE; }

/* The operator that a pattern's items or instructions have where punctuation was meant, or NULL. */
static const aiki_token *unquoted_mark(const gen_parser *parser, const aiki_token *found,
                                       bool among_items) {
    const aiki_token *token = parser->tokens.items;
    while (token < found && token->kind != AIK_TOKEN_EXPANDS)
        token++;
    bool in_call = token + 1 < found;
    if (!(SPEC->syntax.dialect.flags & AIK_DIALECT_EXTENDED) || !(among_items || in_call))
        return NULL;
    return is_operator(found) ? found : in_call && is_operator(found - 1) ? found - 1 : NULL;
}

/* Whether the statement is `NAME = ...`, and has gone on past the end of a value. */
static bool is_assignment(const gen_parser *parser, const aiki_token *found) {
    const aiki_token *first = parser->tokens.items;
    return found > first + 2 && first[1].kind == AIK_TOKEN_ASSIGN && found->kind != AIK_TOKEN_END;
}

static int yyreport_syntax_error(const yypcontext_t *context, gen_parser *parser) {
    yysymbol_kind_t expected[YYNTOKENS];
    int count = yypcontext_expected_tokens(context, expected, YYNTOKENS);
    const aiki_token *found = parser->next - 1;
    aiki_qcol text = aiki_qcol_new(&SPEC->failed);
    if (count < 0)
        return count;
    describe_expected(expected, count, &text);
    aiki_qcol_puts(&text, ", but found ");
    aiki_quote_token(&text, found);
    aiki_say(SPEC->report, AIKI_SYNTAX, gen_token_span(parser, found), "expected %s",
             aiki_qcol_text(&text));
    aiki_qcol_free(&text);
    bool among_items = expects(expected, count, YYSYMBOL_MARK);
    bool meant_fields = found->kind == AIK_TOKEN_ASSIGN && among_items && !gen_has_fields(found);
    const aiki_token *mark = meant_fields ? NULL : unquoted_mark(parser, found, among_items);
    if (yypcontext_token(context) == YYSYMBOL_POOL)
        aiki_note(SPEC->report, AIKI_NOWHERE,
                  "pool(...) can only be a whole operand of an instruction after '=>'");
    else if (mark)
        aiki_note(SPEC->report, AIKI_NOWHERE, "if this is punctuation, put it in quotes: \"%.*s\"",
                  (int)mark->length, mark->text);
    else if (meant_fields || is_assignment(parser, found))
        aiki_note(SPEC->report, AIKI_NOWHERE,
                  "'=' gives a name one value; a pattern has ':=' before its fields");
    return 0;
}

static void gen_yyerror(const aiki_span *span, gen_parser *parser, const char *message) {
    (void)message;
    gen_give_up(SPEC, *span, "this statement nests too deeply");
}
