/* The layout of a decoder's tables, which aik_isa.decoder points to. Only generated code should
 * include this. The rows and the tables are listed in aik/tables.def.
 *
 * An instruction is read as it lies in an aik_extent: words in order of address, each in whole
 * bytes, lowest first. So bit b of word w has the place w * 8 * ((word_bits + 7) / 8) + b, whatever
 * the byte order of the spec. Bits find their pattern along this path:
 *
 *     nodes -> candidates -> encodings -> extracts -> slices or operations, spellings */
#ifndef AIK_DECODER_H
#define AIK_DECODER_H

#include <aik/tables.h>

enum {
    AIK_MAX_ENCODINGS = 1 << 20,
    AIK_PAGED_READINGS = 4,
    AIK_OWN_RUN = 255,
    AIK_MAX_OPERATIONS = 1 << 10, /* of one formula */
    AIK_MAX_READINGS = 1 << 10,   /* of one encoding: the product of its operands' */
    AIK_MAX_DECODER_SYMBOLS = 256 /* a real instruction reads no name with a higher index */
};

/* The roots of the two decision trees. */
enum { AIK_NODE_REAL, AIK_NODE_PSEUDO };

typedef struct aik_decoder {
#define AIK_DECODER_TABLE(type, member, count, describe) const type *member;
#include <aik/tables.def>
#define AIK_DECODER_TABLE(type, member, count, describe) uint32_t count;
#define AIK_DECODER_VALUE(type, member) type member;
#include <aik/tables.def>
} aik_decoder;

#endif
