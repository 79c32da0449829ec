/* What an aik_context holds. Listings and metadata are made from its layout. */
#ifndef AIKI_CONTEXT_H
#define AIKI_CONTEXT_H

#include "layout/layout.h"

struct aik_context {
    aiki_report report;
    const aik_diagnostic *diagnostics;
    size_t diagnostic_count;
    aiki_owner owner;
    AIKI_COL_OF(aik_segment) segments; /* after a blank; none unless the program assembled */
    AIKI_COLUMN(aik_extent) extents;
    AIKI_COLUMN(aik_line) lines; /* once they are asked for */
    bool keeps_lines;
    aiki_layout
        layout; /* machine.symbols.written ends up as the symbols that aik_symbol_at gives */
};

/* Fills in the segments and symbols from the settled layout. */
void aiki_collect_results(aik_context *context);

#endif
