/* Prints the rows of aik/tables.def as C initializers. */
#ifndef GEN_ROWS_H
#define GEN_ROWS_H

#include "acorn/acorn.h"

#include <aik/tables.h>

/* There is one for each type that a table can hold. A member that is 0 is left out, unless it has a
   name for that. */
typedef void gen_row_printer(aiki_qcol *out, const void *row);

gen_row_printer gen_put_uint32_t, gen_put_int32_t;
#define AIK_ROW(type, ...) gen_row_printer gen_put_##type;
#include <aik/tables.def>

/* With a line for each member. */
void gen_put_dialect(aiki_qcol *out, const aik_dialect *dialect);
void gen_put_op(aiki_qcol *out, uint8_t op);

#endif
