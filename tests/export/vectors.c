/* Prints what libaik decodes, as vectors for bench.v, and holds the exported C header to the same.
 *
 *     vectors little|big PARCEL_BITS SAMPLES [PROGRAM]
 *
 * It is compiled with cpu.c from `aikgen gen`, constants.h from `aikgen export c-header`, and
 * list.h, which has a row for each instruction. It tries every first parcel if those have no more
 * than PARCEL_BITS, and then so many seeded samples of each instruction and its neighbours. Each
 * line of the PROGRAM must decode as whole instructions; those and their neighbours are tried too.
 */
#include "constants.h"
#include "cpu.h"

#include <aik/decode.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum {
    STEP = CPU_PARCEL_BITS / CPU_WORD_BITS,
    WORD_COUNT = CPU_INSTRUCTION_BITS / CPU_WORD_BITS,
    WORD_BYTES = (CPU_WORD_BITS + 7) / 8,
    LIMB_COUNT = (CPU_INSTRUCTION_BITS + 63) / 64,
    NEIGHBOUR_COUNT = 2,
    MAX_PROGRAM_BYTES = 1 << 20,
};

/* Numbered as the exports number them. */
typedef struct {
    uint64_t limbs[LIMB_COUNT];
} bits;

typedef struct {
    uint32_t id;
    uint32_t length;
    bits mask;
    bits match;
} row;

static const row rows[] = {
#include "list.h"
};

enum { ROW_COUNT = sizeof rows / sizeof *rows };

typedef struct {
    bool little;
    uint64_t state;
} sampler;

/* splitmix64 */
static uint64_t next(sampler *s) {
    uint64_t mixed = s->state += UINT64_C(0x9e3779b97f4a7c15);
    mixed = (mixed ^ mixed >> 30) * UINT64_C(0xbf58476d1ce4e5b9);
    mixed = (mixed ^ mixed >> 27) * UINT64_C(0x94d049bb133111eb);
    return mixed ^ mixed >> 31;
}

/* Conditions mostly fail at the ends of a field's range, which even odds seldom reach. */
static uint64_t noise(sampler *s, uint32_t kind) {
    uint64_t value = next(s);
    for (uint32_t i = 0; kind % 3 && i < 2; i++)
        value &= next(s);
    return kind % 3 == 2 ? ~value : value;
}

static bool bit_at(const bits *from, uint32_t bit) {
    return from->limbs[bit / 64] >> bit % 64 & 1;
}

static void flip(bits *in, uint32_t bit) {
    in->limbs[bit / 64] ^= (uint64_t)1 << bit % 64;
}

/* Which bit of an instruction this bit of a word in memory is. */
static uint32_t bit_of(const sampler *s, uint32_t word, uint32_t bit) {
    return (s->little ? word : word - (word % STEP) + (STEP - 1 - word % STEP)) * CPU_WORD_BITS +
           bit;
}

static _Noreturn void give_up(const char *what, uint64_t number) {
    (void)fprintf(stderr, "%s %" PRIu64 "\n", what, number);
    exit(1);
}

static bool header_agrees(const bits *instruction, const aik_instruction *decoded) {
    const row *it = rows;
    while (it < rows + ROW_COUNT && it->id != decoded->id)
        it++;
    if (it == rows + ROW_COUNT || (it->length && it->length != decoded->word_count))
        return false;
    for (uint32_t i = 0; i < LIMB_COUNT; i++)
        if ((instruction->limbs[i] & it->mask.limbs[i]) != it->match.limbs[i])
            return false;
    return true;
}

/* Returns the instruction's length, or 0. */
static uint32_t print_vector(const sampler *s, const bits *instruction, uint64_t address) {
    uint8_t bytes[WORD_COUNT * WORD_BYTES] = {0};
    aik_instruction decoded;
    address &= UINT64_MAX >> (64 - CPU_ADDRESS_BITS);
    for (uint32_t word = 0; word < WORD_COUNT; word++)
        for (uint32_t bit = 0; bit < CPU_WORD_BITS; bit++)
            bytes[(word * WORD_BYTES) + (bit / 8)] |=
                (uint8_t)(bit_at(instruction, bit_of(s, word, bit)) << bit % 8);
    if (!aik_decode(&cpu_isa, bytes, WORD_COUNT, (int64_t)address, &decoded))
        decoded = (aik_instruction){.id = CPU_NO_ID};
    else if (!header_agrees(instruction, &decoded))
        give_up("the header is wrong about the id", decoded.id);
    for (uint32_t i = LIMB_COUNT; i-- > 0;)
        printf("%016" PRIx64, instruction->limbs[i]);
    printf(" %" PRIx64 " %x %x %x", address, decoded.id, decoded.word_count, decoded.operand_count);
    for (uint32_t i = 0; i < decoded.operand_count; i++)
        printf(" %" PRIx64, (uint64_t)decoded.operands[i]);
    putchar('\n');
    return decoded.word_count;
}

static bits random_bits(sampler *s, uint32_t kind) {
    bits made;
    for (uint32_t i = 0; i < LIMB_COUNT; i++)
        made.limbs[i] = noise(s, kind);
    return made;
}

static void try_parcels(sampler *s) {
    const uint64_t mask = UINT64_MAX >> (64 - (CPU_PARCEL_BITS < 63 ? CPU_PARCEL_BITS : 63));
    for (uint64_t parcel = 0; parcel <= mask; parcel++) {
        bits made = random_bits(s, 0);
        made.limbs[0] = (made.limbs[0] & ~mask) | parcel;
        print_vector(s, &made, next(s));
    }
}

static void try_samples(sampler *s, const row *it, uint32_t count) {
    for (uint32_t i = 0; i < count; i++) {
        bits made = random_bits(s, i);
        for (uint32_t n = 0; n < LIMB_COUNT; n++)
            made.limbs[n] = it->match.limbs[n] | (made.limbs[n] & ~it->mask.limbs[n]);
        if (i % 4 == 3)
            flip(&made, (uint32_t)(next(s) % CPU_INSTRUCTION_BITS));
        print_vector(s, &made, noise(s, i / 3));
    }
}

/* Tries the instruction `offset` words into an extent, and returns its length. */
static uint32_t try_assembled(sampler *s, const aik_extent *extent, size_t offset) {
    uint64_t address = (uint64_t)extent->address + offset;
    const uint8_t *bytes = extent->bytes + (offset * WORD_BYTES);
    bits made = {0};
    for (uint32_t word = 0; word < WORD_COUNT && offset + word < extent->word_count; word++)
        for (uint32_t bit = 0; bit < CPU_WORD_BITS; bit++)
            if (bytes[(word * WORD_BYTES) + (bit / 8)] >> bit % 8 & 1)
                flip(&made, bit_of(s, word, bit));
    uint32_t length = print_vector(s, &made, address);
    for (uint32_t i = 0; length && i < NEIGHBOUR_COUNT; i++) {
        bits near = made;
        flip(&near, (uint32_t)(next(s) % ((uint64_t)length * CPU_WORD_BITS)));
        print_vector(s, &near, address);
    }
    return length;
}

static void try_program(sampler *s, const char *path) {
    static char text[MAX_PROGRAM_BYTES];
    FILE *file = fopen(path, "rb");
    size_t length = file ? fread(text, 1, sizeof text, file) : 0;
    aik_context *context = aik_context_new(&cpu_isa);
    aik_line_map map;
    aik_segment segment;
    if (!file || fclose(file) || !context ||
        aik_assemble(context, path, text, length, &(aik_options){.keep_lines = true}) != AIK_OK ||
        aik_lines(context, &map) != AIK_OK || !map.count)
        give_up("no words come of the program; its bytes are", length);
    for (const aik_line *line = map.lines; line < map.lines + map.count; line++) {
        aik_segment_read(context, aik_segment_at(context, line->segment), &segment);
        size_t offset = (size_t)(line->address - segment.extents->address);
        size_t end = offset + line->word_count;
        for (uint32_t words = 1; words && offset < end; offset += words)
            words = try_assembled(s, segment.extents, offset);
        if (offset != end)
            give_up("aik_decode does not give the words of line", line->line);
    }
    aik_context_free(context);
}

int main(int argc, char **argv) {
    if (argc != 4 && argc != 5)
        return 2;
    sampler s = {strcmp(argv[1], "little") == 0, 1};
    if (CPU_PARCEL_BITS <= strtoul(argv[2], NULL, 10))
        try_parcels(&s);
    for (const row *it = rows; it < rows + ROW_COUNT; it++)
        try_samples(&s, it, (uint32_t)strtoul(argv[3], NULL, 10));
    if (argc == 5)
        try_program(&s, argv[4]);
    return 0;
}
