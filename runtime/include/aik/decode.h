/* libaik: decodes one instruction, for emulators and debuggers.
 *
 * Nothing here allocates or writes to the tables, so threads may share them. The tables must have
 * a decoder, as those of a generated NAME.c do. NAME.h names the ids. No pointer may be NULL, but
 * for `text` if `size` is 0. */
#ifndef AIK_DECODE_H
#define AIK_DECODE_H

#include <aik/aik.h>

#ifdef __cplusplus
extern "C" {
#endif

enum { AIK_MAX_DECODED_OPERANDS = 64 };

typedef struct {
    uint32_t id; /* the index of its pattern in the tables */
    uint32_t word_count;
    uint32_t operand_count;
    /* As a program writes them, from left to right, without literal words and numbers. A register
       is its number, and a branch has the address of its target, not the distance.
       A mode that is too large to be inlined, and an `instruction`, is the index of its line, and
       then that line's operands. A list of a class is one number, with a bit for each name. Any
       other list is the count of its items, and then each as such a mode. */
    int64_t operands[AIK_MAX_DECODED_OPERANDS];
} aik_instruction;

/* Decodes the instruction at `address`, given `word_count` words from there on, which are laid out
   as in an aik_extent. Returns false if no whole instruction starts there. The result is never a
   pseudo-instruction, and the spec's variables have their first values. */
bool aik_decode(const aik_isa *isa, const uint8_t *bytes, size_t word_count, int64_t address,
                aik_instruction *instruction);

/* Writes an instruction from aik_decode as source text, with no label or line end. As snprintf
   does, it terminates what fits in `size` bytes, and returns the length of the whole. The assembler
   may have a shorter encoding for that text. */
size_t aik_instruction_text(const aik_isa *isa, const aik_instruction *instruction, char *text,
                            size_t size);

#ifdef __cplusplus
}
#endif

#endif
