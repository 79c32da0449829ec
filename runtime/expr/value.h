/* What an expression gives: a number, and what is known about where it came from. */
#ifndef AIKI_VALUE_H
#define AIKI_VALUE_H

#include "acorn/bits.h"

/* A region is addresses that move together: a section from its start, or from an .origin on. */
enum {
    AIKI_NO_REGION,      /* the value is no address: 5, or `end - start` */
    AIKI_UNKNOWN_REGION, /* it is not known yet, and its number is a stand-in */
    AIKI_LINKER_REGION,  /* an assembler that works with a linker would leave it to that */
    AIKI_ANY_REGION,     /* it was computed, not written, and passes for whatever a type needs */
    AIKI_FIRST_REGION,
};

/* As a base, the location counter. */
#define AIKI_HERE_BASE UINT32_MAX

typedef struct {
    int64_t number;
    uint32_t region;
    uint32_t base; /* the label or mnemonic that it is an offset from, as in `table - 1`; or 0 */
} aiki_value;

static inline aiki_value aiki_number(int64_t number) {
    return (aiki_value){number, AIKI_NO_REGION, 0};
}

static inline bool aiki_is_known(aiki_value value) {
    return value.region != AIKI_UNKNOWN_REGION;
}

/* Whether the number is all there is to it. */
static inline bool aiki_is_plain(aiki_value value) {
    return !(value.region | value.base);
}

#endif
