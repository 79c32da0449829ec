/* The inverse of a spec: what each form's bits say, and the decoder's tables.
 *
 * Places of bits, and the rows that say how to get an operand back, are as in aik/decoder.h. All is
 * worked out for the words of the segment isa->decoder->segment, and for the values that the spec
 * gives its names. It lasts as long as the spec. */
#ifndef GEN_DECODE_H
#define GEN_DECODE_H

#include "analyse/facts.h"

#include <aik/decoder.h>

#define GEN_NO_FORM UINT32_MAX

typedef struct {
    gen_form_kind kind;
    const char *reason; /* why it is not real, as a clause: "its length depends on an operand" */
    uint32_t real; /* the form that its first words decode as, if that is why; or GEN_NO_FORM */
    /* The rest is 0 or NULL if it could not be inverted. For a form with calls, it describes the
       first of its expansions. The encoding leads to a row of the decoder's `extracts`
       for each operand that is not literal, and those to its slices and register names. */
    const aik_encoding *encoding;
    uint32_t word_count;
    const uint8_t *mask; /* of the fixed bits, laid out as the words of an aik_extent */
    const uint8_t *bits;
    /* NULL, or for each extract its formula if it is COMPUTED, and otherwise NULL. A formula gives
       the operand as aik_decode does, in the spec's arithmetic, from constants, `.` and SLOTs. Slot
       n is the bits at the place of inputs[n], with no sign. */
    const gen_expr *const *formulas;
    const aik_slice *inputs;
    bool is_data; /* it is encode-only for want of an opcode */
} gen_inverse;

/* Gives the spec's tables a decoder, unless they have one. Returns an inverse for each form, which
   is to say for each pattern of the tables. It reports nothing. */
const gen_inverse *gen_build_decoder(gen_spec *spec);

#endif
