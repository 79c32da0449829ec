/* What an expression gives: a number, and what is known about where it came from. */
#ifndef AIKI_VALUE_H
#define AIKI_VALUE_H

#include "acorn/bits.h"

#include <aik/tables.h>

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
/* Nothing is an offset from .this, so that base marks a number from 2 to the 63 up. */
#define AIKI_UNSIGNED_BASE AIK_NAME_THIS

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

/* Whether it only seems negative, and has zeros above its 64 bits. */
static inline bool aiki_is_unsigned(aiki_value value) {
    return value.number < 0 && value.base == AIKI_UNSIGNED_BASE;
}

/* Whether the number is all there is to it. */
static inline bool aiki_is_plain(aiki_value value) {
    return !(value.region | value.base);
}

#endif
