/* Lowers the syntax tree into the model: folds constants, inlines functions and declares names. */
#ifndef GEN_LOWER_H
#define GEN_LOWER_H

#include "model/spec.h"

/* ---- lower.c ---- */

/* All but an .include. Of a list of names with a syntax error, it takes what stands before that. */
void gen_lower_statement(gen_spec *spec, gen_statement statement);
/* Whether a word opens a statement that is a list of settings. */
bool gen_is_declaration(aiki_label word);
aiki_label gen_lower_string(gen_spec *spec, const gen_tree_node *string);

/* ---- lower_expr.c ---- */

const gen_expr *gen_lower_expr(gen_spec *spec, const gen_tree_node *node);
/* Reports it if the expression, which is a function's body or argument, assigns. */
bool gen_has_effects(gen_spec *spec, const gen_expr *expr);

#endif
