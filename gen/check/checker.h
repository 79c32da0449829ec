/* What the checks of a spec share. Each file looks at the spec from one side:
 *
 *     written.c   statements as they are written: names, templates and expressions
 *     fields.c    one form's operands and fields
 *     reach.c     the alternatives of one mnemonic
 *     overlap.c   the words of any two forms */
#ifndef GEN_CHECKER_H
#define GEN_CHECKER_H

#include "analyse/sample.h"

typedef struct {
    gen_spec *spec;
    aiki_report *report;
    gen_probe *probe;
    gen_sampler *sampler;
    gen_search *searches; /* for each form */
    uint32_t *unbound;    /* for each form: a name that it reads and nothing defines, or 0 */
    aiki_col said;
    aiki_qcol text;
} gen_checker;

/* Reports a finding about `place`, which is or lies in `statement`, and returns true so that notes
   can follow. Returns false if the line has had this one, or a comment accepts it. */
bool gen_finding(gen_checker *checker, aiki_code code, aiki_span statement, aiki_span place,
                 const char *format, ...) AIKI_PRINTF(5);
/* Notes an instance that encodes, as "'TEXT' gives WORDS". With `placed`, at its pattern. */
void gen_note_instance(gen_checker *checker, const gen_instance *instance, bool placed);
/* A form as its users would write it. The text lasts until the checker's is used again. */
const char *gen_form_text(gen_checker *checker, uint32_t form);

void gen_check_written(gen_checker *checker);
/* Also fills in `unbound`, and makes the probe take those names as 0. */
void gen_check_names(gen_checker *checker, uint32_t form);
/* The sampler must be open at the form. */
void gen_check_fields(gen_checker *checker, uint32_t form);
void gen_check_reach(gen_checker *checker);
void gen_check_overlaps(gen_checker *checker);

#endif
