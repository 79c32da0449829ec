/* The constants of an instruction set, as macros of C or of Verilog. */
#ifndef GEN_EXPORT_CONSTANTS_H
#define GEN_EXPORT_CONSTANTS_H

#include "export/describe.h"

/* What the decoder module shares with the macros. */
typedef struct {
    uint32_t id_bits; /* enough for every id, and for `no_id` */
    uint32_t no_id;
    uint32_t length_bits;
} gen_widths;

gen_widths gen_widths_of(const gen_description *description);
/* Appends every macro, in groups with comments. */
void gen_put_constants(aiki_qcol *out, const gen_description *description, bool verilog);
/* As a number of Verilog. */
void gen_put_vector(aiki_qcol *out, const uint64_t *bits, uint32_t width_bits);
/* Appends a comment that both languages read, with a space before it. */
void gen_put_remark(aiki_qcol *out, aiki_label text);

void gen_put_c_header(aiki_qcol *out, const gen_description *description);
/* Reports it and returns false if an instruction has a condition that no logic can test. */
bool gen_put_verilog(aiki_qcol *out, const gen_description *description);
void gen_put_filters(aiki_qcol *out, const gen_description *description,
                     const gen_export_request *request);

#endif
