/* Numbers of any width: see wide.h. */
#include "lex/wide.h"

#include "acorn/digits.h"

#include <inttypes.h>

/* How many bits there are below those that are all as in `filling`. */
static uint32_t telling_bits(const aiki_wide *wide, uint32_t filling) {
    for (uint32_t i = AIKI_LENGTH(wide->limbs); i-- > 0;)
        if (wide->limbs[i] != filling)
            return 32 * i + 32 - (uint32_t)__builtin_clz(wide->limbs[i] ^ filling);
    return 0;
}

/* No character of a prefix or a suffix is a digit in its own radix, but for a leading 0. */
static bool read_digits(const aiki_token *token, aiki_wide *wide) {
    static const uint8_t radixes[] = {2, 8, 10, 16};
    uint32_t radix = radixes[token->value - AIKI_WIDE_BINARY];
    uint32_t count = 0;
    for (const char *at = token->text; at < token->text + token->length; at++) {
        uint64_t carry = *at == '.' ? 0 : aiki_digit_value(*at);
        if (carry >= radix)
            continue;
        for (uint32_t i = 0; i < count; i++, carry >>= 32) {
            carry += (uint64_t)wide->limbs[i] * radix;
            wide->limbs[i] = (uint32_t)carry;
        }
        if (carry && count == AIKI_LENGTH(wide->limbs))
            return false;
        if (carry)
            wide->limbs[count++] = (uint32_t)carry;
    }
    return true;
}

void aiki_wide_of(const aiki_token *token, aiki_wide *wide) {
    bool narrow = token->kind == AIK_TOKEN_NUMBER;
    uint64_t value = narrow ? (uint64_t)token->value : 0;
    *wide = (aiki_wide){.limbs = {(uint32_t)value, (uint32_t)(value >> 32)}};
    wide->width_bits = narrow || read_digits(token, wide) ? telling_bits(wide, 0) : UINT32_MAX;
}

void aiki_wide_negate(aiki_wide *wide) {
    uint64_t carry = 1;
    for (size_t i = 0; i < AIKI_LENGTH(wide->limbs); i++, carry >>= 32) {
        carry += (uint32_t)~wide->limbs[i];
        wide->limbs[i] = (uint32_t)carry;
    }
    if (wide->width_bits != UINT32_MAX)
        wide->width_bits = telling_bits(wide, UINT32_MAX) + 1;
}

bool aiki_wide_fits(aiki_report *report, aiki_span span, const aiki_wide *wide,
                    int64_t width_bits) {
    if (wide->width_bits > AIK_MAX_INSTRUCTION_BITS || width_bits > AIK_MAX_INSTRUCTION_BITS)
        aiki_say(report, AIKI_NUMBER, span, "a number may have %d bits at most",
                 AIK_MAX_INSTRUCTION_BITS);
    else if (wide->width_bits > width_bits)
        aiki_say(report, AIKI_NUMBER, span,
                 "this number needs %" PRIu32 " bits, and does not fit in %" PRId64,
                 wide->width_bits, width_bits);
    else
        return true;
    return false;
}

void aiki_say_wide(aiki_report *report, aiki_span span, bool extended) {
    aiki_say(report, AIKI_NUMBER, span, "%.*s does not fit in %d bits",
             span.length < 80 ? (int)span.length : 80, aiki_span_text(report, span),
             extended ? 64 : 32);
    if (extended)
        aiki_note(report, AIKI_NOWHERE,
                  "a wider number can only be a whole field of constant width, or a data item");
}
