/* Finds the earlier alternatives that might take an instance's operands, without trying them all.
 *
 * A shape of thousands of alternatives is mostly a table, in which each has its own words or range
 * of numbers. Those make a box, and a tree of boxes leads from operands to the few that hold them.
 */
#ifndef GEN_ANALYSE_RIVALS_H
#define GEN_ANALYSE_RIVALS_H

#include "analyse/facts.h"

typedef struct gen_rivals gen_rivals;

/* It lasts as long as the spec. */
gen_rivals *gen_find_rivals(gen_spec *spec);
/* Gives them in their order, until it is called again. Returns false if the form's shape has no
   tree, and so all must be tried in turn. */
bool gen_list_rivals(gen_rivals *rivals, uint32_t form, const int64_t *operands,
                     const uint32_t **forms, uint32_t *count);

#endif
