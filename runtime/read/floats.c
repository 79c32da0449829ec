/* Decimal numbers as IEEE 754 bits, rounded once, to nearest and to even.
 *
 * strtod rounds to a double, and we round that to the shorter format. The second rounding can go
 * wrong only if the first lands exactly half-way, and then the decimal digits decide. */
#include "read/reader.h"

#include "acorn/digits.h"

#include <stdio.h>
#include <stdlib.h>
#include <strings.h>

/* No double needs more digits than this to be written exactly. Any that come later count as one. */
enum { MOST_DIGITS = 800, DOUBLE_FRACTION_BITS = 52, DOUBLE_BIAS = 1023, LARGEST_EXPONENT = 99999 };

/* digits * 10^exponent, with no leading zeros. It has no point, so the locale plays no part. */
typedef struct {
    char digits[MOST_DIGITS + 32];
    size_t count;
    int64_t exponent;
} decimal;

static bool parse_exponent(const char *text, const char *end, int64_t *exponent) {
    bool negative = text < end && *text == '-';
    int64_t value = 0;
    text += negative || (text < end && *text == '+');
    if (text == end)
        return false;
    for (; text < end && aiki_is_digit(*text); text++)
        value = value > INT32_MAX ? value : value * 10 + (*text - '0');
    *exponent += negative ? -value : value;
    return text == end;
}

static bool parse_decimal(const char *text, const char *end, decimal *number) {
    bool point = false;
    bool any = false;
    number->count = 0;
    number->exponent = 0;
    for (; text < end && (aiki_is_digit(*text) || (*text == '.' && !point)); text++) {
        point |= *text == '.';
        if (*text == '.')
            continue;
        any = true;
        number->exponent -= point;
        if (number->count == MOST_DIGITS) {
            number->exponent++;
            if (*text != '0')
                number->digits[MOST_DIGITS - 1] = '1';
        } else if (number->count || *text != '0') {
            number->digits[number->count++] = *text;
        }
    }
    return any && (text == end ||
                   ((*text | 0x20) == 'e' && parse_exponent(text + 1, end, &number->exponent)));
}

static double to_double(decimal *number) {
    int64_t exponent = number->exponent;
    exponent = exponent > LARGEST_EXPONENT    ? LARGEST_EXPONENT
               : exponent < -LARGEST_EXPONENT ? -LARGEST_EXPONENT
                                              : exponent;
    (void)snprintf(number->digits + number->count, 16, "e%d", (int)exponent);
    return number->count ? strtod(number->digits, NULL) : 0;
}

/* Whether the number is below, at or above the double that it rounded to. */
static int compare_exactly(const decimal *number, double rounded) {
    char exact[MOST_DIGITS + 32];
    (void)snprintf(exact, sizeof exact, "%.*e", MOST_DIGITS, rounded);
    const char *mark = strchr(exact, 'e');
    int64_t magnitude = strtol(mark + 1, NULL, 10) + 1;
    if (magnitude != number->exponent + (int64_t)number->count)
        return magnitude < number->exponent + (int64_t)number->count ? 1 : -1;
    size_t done = 0;
    for (const char *digit = exact; digit < mark; digit++) {
        int ours = done < number->count ? number->digits[done] : '0';
        if (aiki_is_digit(*digit) && ours != *digit)
            return ours - *digit;
        done += aiki_is_digit(*digit);
    }
    return 0;
}

static uint64_t narrow(decimal *number, uint32_t exponent_bits, uint32_t fraction_bits) {
    double rounded = to_double(number);
    uint64_t wide;
    memcpy(&wide, &rounded, sizeof wide);
    if (fraction_bits == DOUBLE_FRACTION_BITS)
        return wide;
    int64_t exponent = (int64_t)(wide >> DOUBLE_FRACTION_BITS) - DOUBLE_BIAS +
                       (int64_t)aiki_mask(exponent_bits - 1);
    int64_t dropped = DOUBLE_FRACTION_BITS - fraction_bits + (exponent < 1 ? 1 - exponent : 0);
    if (dropped > DOUBLE_FRACTION_BITS + 1)
        return 0;
    uint64_t significand = (wide & aiki_mask(DOUBLE_FRACTION_BITS)) | (uint64_t)1
                                                                          << DOUBLE_FRACTION_BITS;
    uint64_t kept = significand >> dropped;
    uint64_t rest = significand & aiki_mask((uint32_t)dropped);
    uint64_t half = (uint64_t)1 << (dropped - 1);
    int side = rest == half ? compare_exactly(number, rounded) : rest > half ? 1 : -1;
    /* The leading one adds to the exponent, as does a carry out of the fraction. */
    return ((uint64_t)(exponent < 1 ? 0 : exponent - 1) << fraction_bits) + kept +
           (side > 0 || (side == 0 && (kept & 1)));
}

/* Raises the number by so little that it rounds otherwise only if it lay half-way. */
static decimal *nudge(decimal *number) {
    enum { MORE_DIGITS = 40 };
    size_t more =
        MOST_DIGITS - number->count < MORE_DIGITS ? MOST_DIGITS - number->count : MORE_DIGITS;
    if (number->count && more) {
        memset(number->digits + number->count, '0', more);
        number->count += more;
        number->exponent -= (int64_t)more;
        number->digits[number->count - 1] = '1';
    }
    return number;
}

bool aiki_float_bits(const char *text, size_t length, uint32_t exponent_bits,
                     uint32_t fraction_bits, uint64_t *bits, uint64_t *other) {
    const char *end = text + length;
    uint64_t infinity = aiki_mask(exponent_bits) << fraction_bits;
    uint64_t sign = (uint64_t)(*text == '-') << (exponent_bits + fraction_bits);
    decimal number;
    text += *text == '-' || *text == '+';
    bool infinite = end - text == 3 && strncasecmp(text, "inf", 3) == 0;
    bool nan = end - text == 3 && strncasecmp(text, "nan", 3) == 0;
    if (infinite || nan)
        *bits = infinity | (uint64_t)nan << (fraction_bits - 1);
    else if (!parse_decimal(text, end, &number) ||
             (*bits = narrow(&number, exponent_bits, fraction_bits)) >= infinity)
        return false;
    if (other)
        *other = sign | (infinite ? infinity
                         : nan    ? infinity | aiki_mask(fraction_bits)
                                  : narrow(nudge(&number), exponent_bits, fraction_bits));
    *bits |= sign;
    return true;
}
