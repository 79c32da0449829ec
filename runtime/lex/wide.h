/* Numbers that are too wide for the arithmetic. One can only be a whole field or data item, with or
 * without a minus sign, and is put there in pieces. */
#ifndef AIKI_WIDE_H
#define AIKI_WIDE_H

#include "lex/lexer.h"

/* In two's complement. */
typedef struct {
    uint32_t limbs[AIK_MAX_INSTRUCTION_BITS / 32]; /* the lowest first */
    uint32_t width_bits; /* the least that it fits; UINT32_MAX if `limbs` cannot hold it */
} aiki_wide;

static inline bool aiki_is_wide(const aiki_token *token) {
    return token->kind == AIK_TOKEN_INVALID && token->value >= AIKI_WIDE_BINARY &&
           token->value <= AIKI_WIDE_HEX;
}

/* Also takes a NUMBER, as unsigned. */
void aiki_wide_of(const aiki_token *token, aiki_wide *wide);
/* Of a number that is not negative. */
void aiki_wide_negate(aiki_wide *wide);
/* Reports it if the number, which stands at `span`, does not fit. */
bool aiki_wide_fits(aiki_report *report, aiki_span span, const aiki_wide *wide, int64_t width_bits);

typedef struct {
    uint32_t value;
    uint32_t width_bits;
} aiki_wide_piece;

/* Takes the top piece of the number's low *left_bits, which may not be 0, and counts it off. */
static inline aiki_wide_piece aiki_wide_take(const aiki_wide *wide, uint32_t *left_bits) {
    uint32_t width_bits = (*left_bits - 1) % 32 + 1;
    *left_bits -= width_bits;
    return (aiki_wide_piece){wide->limbs[*left_bits / 32] & (uint32_t)aiki_mask(width_bits),
                             width_bits};
}

/* For one that stands anywhere else. */
void aiki_say_wide(aiki_report *report, aiki_span span, bool extended);

#endif
