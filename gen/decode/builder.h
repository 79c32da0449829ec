/* What the stages that build a decoder share:
 *
 *     expand.c    a form -> the ways it comes out, each a row of forms that have bits
 *     bits.c      an expression -> what each of its bits is
 *     invert.c    a way -> an encoding
 *     extract.c   the bits of one operand -> its extract and slices
 *     spell.c     the names to print for registers
 *     classify.c  which forms are real
 *     tree.c      the decision trees
 *     decode.c    runs them all */
#ifndef GEN_DECODER_BUILDER_H
#define GEN_DECODER_BUILDER_H

#include "decode/decode.h"

#include <aik/decoder.h>

enum { GEN_MAX_PARTS = 8, GEN_MAX_ATOMS = 2 * AIK_MAX_OPERANDS, GEN_MAX_SEARCH = 256 };

/* Rows of the spellings. */
typedef struct {
    uint32_t first;
    uint32_t count;
} gen_spellings;

typedef struct {
    gen_spec *spec;
    aik_decoder *decoder; /* points into the columns whenever the runtime is asked */
    gen_inverse *inverses;
    uint32_t word_bits;
    uint32_t word_bytes;
    uint32_t address_bits;
    size_t pseudo_budget; /* how many more ways pseudo-instructions may try */
#define AIK_DECODER_TABLE(type, member, count, describe) AIKI_COLUMN(type) member;
#include <aik/tables.def>
    aiki_ccol classes; /* gen_spellings, for each class */
    aiki_ccol lists;   /* gen_spellings, for each list of constants */
} gen_decoder_builder;

/* ---- expand.c ---- */

/* A form with bits, and its operands in terms of the statement's. */
typedef struct {
    const gen_form *form;
    const gen_expr *const *slots;
    uint32_t offset_words;
    uint32_t word_count;
    uint32_t width_bits;
} gen_part;

/* In its expressions a SLOT is an operand as the statement has it: an address, not a distance. */
typedef struct {
    uint32_t form;
    uint32_t part_count;
    uint32_t word_count;
    gen_part parts[GEN_MAX_PARTS];
    gen_limits limits[AIK_MAX_OPERANDS];
} gen_way;

/* Calls gen_invert for each way. If there is none, the form's inverse says why. */
void gen_expand(gen_decoder_builder *builder, uint32_t index);
/* An expression of a part in terms of the statement, with the first values of the spec's names. */
const gen_expr *gen_in_part(gen_spec *spec, const gen_part *part, const gen_expr *expr);
/* The width of a piece; negative if it is not constant. */
int64_t gen_bits_in_part(gen_spec *spec, const gen_part *part, const gen_piece *piece);

/* ---- bits.c ---- */

/* sign * operand + here * address + constant */
typedef struct {
    int64_t constant;
    int8_t sign;
    int8_t here;
    uint8_t slot;
} gen_atom;

typedef enum { GEN_ZERO, GEN_ONE, GEN_PLAIN, GEN_INVERTED, GEN_UNKNOWN } gen_bit_kind;

typedef struct {
    uint8_t kind;
    uint8_t atom; /* PLAIN and INVERTED are the bit `index` of this */
    uint8_t index;
} gen_bit;

typedef struct {
    gen_bit at[64];
} gen_bits;

typedef struct {
    gen_decoder_builder *builder;
    const gen_form *form;
    const gen_way *way;
    gen_atom atoms[GEN_MAX_ATOMS];
    uint32_t atom_count;
    bool guessed; /* the result needs the encoder's word */
    /* invert.c adds: */
    gen_bit *places;
    uint32_t place_count;
    uint32_t unknown_count;
    uint64_t unknown_slots;
} gen_analysis;

/* Works out the low `count` bits, from 1 to 64. */
void gen_analyse(gen_analysis *analysis, const gen_expr *expr, uint32_t count, gen_bits *bits);
/* Whether the value that is tested is an atom. One that is read from its field passes. */
bool gen_is_atom(const gen_fit *fit);
/* Gives the range of an atom; false if nothing useful is known. */
bool gen_atom_range(const gen_analysis *analysis, gen_atom atom, int64_t *min, int64_t *max);
/* If the atom is a bare register, gives the bits in which its values differ, and those that are set
   in all of them. */
bool gen_register_bits(const gen_analysis *analysis, gen_atom atom, uint64_t *varying,
                       uint64_t *ones);

/* ---- invert.c and extract.c ---- */

void gen_invert(gen_decoder_builder *builder, const gen_way *way);
/* Adds the operand's rows. Returns false if it cannot be had. */
bool gen_add_extract(gen_analysis *analysis, uint32_t slot);

/* Whether the slices of a register can give a value that has no name. */
bool gen_has_gaps(const gen_decoder_builder *builder, const aik_extract *extract);

/* ---- spell.c ---- */

void gen_add_spellings(gen_decoder_builder *builder);
/* The names for an operand of `width_bits`: its class, a list of constants, or none. */
gen_spellings gen_spellings_for(const gen_decoder_builder *builder, const gen_form *form,
                                uint32_t slot, uint32_t width_bits);

/* ---- tree.c ---- */

/* Makes the node `root` a tree of these encodings, which are in order of preference. */
void gen_build_tree(gen_decoder_builder *builder, uint32_t root, const uint32_t *encodings,
                    uint32_t count);

/* ---- classify.c ---- */

/* Decides the kind of each form that was inverted, and builds the two trees. */
void gen_classify(gen_decoder_builder *builder);

/* ---- decode.c ---- */

void gen_point_at_columns(gen_decoder_builder *builder);

#endif
