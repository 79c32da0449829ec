/* The decoder and the disassembler, on the bundled specs and on specs that are hard to invert. */
#include "engine.h"

#include "bundled/bundled.h"
#include "decode/steps.h"
#include "decode/tables.h"
#include "dis/dis.h"
#include "image/extents.h"

#include <aik/decode.h>
#include <inttypes.h>

static const char *const bundled[] = {"kysmet", "chip8",   "schip", "xochip", "6502",  "z80",
                                      "rv32im", "rv32imc", "lc3",   "hack",   "armv6m"};

static const char *const awkward[] = {
    /* Twelve-bit words, low word first, with an address in the current page. */
    ".segment .text 12 4096 0 .VMEM\n.lowfirst = 1\n"
    "jmp .addr ?((.addr >> 7) == (. >> 7)) := 5:4 1:1 .addr:7\n"
    "jmp .addr := .addr:12 0xa00:12\n"
    "add $.d,.k := (.k - 1):4 2:4 .d:4\n"
    "skip .addr := 7:4 (. - .addr):8\n",
    /* Words wider than the arithmetic, and instructions longer than 64 bits. */
    ".segment .text 100 256 0 .VMEM\n"
    "one .a,.b := 1:4 .a:32 0:40 .b:24\n"
    "two .a .b := 2:4 0:80 .a:16 3:4 0:80 .b:16\n",
    /* Words narrower than a byte, and a length that depends on a name. */
    ".segment .text 3 4096 0 .VMEM\n.const 6 wide\n"
    "a .x := 1:3 (~.x):wide\nb .x := 2:3 .x:3 .x:3\nc := 7:2\n",
    /* Operands that share a field, and ones that must be searched for. */
    ".aikgen 1\n.segment .text 8 65536 0x100 .BIN\n.names r b c d e h l - a\n"
    ".type count 1 to 8\n.type bcd 0 to 99\n.type back s8 relative 2\n"
    "mov d:r, s:r := (0x40 + d * 8 + s):8\n"
    "shl n:count := 0x10:5 (n == 8 ? 0 : n):3\n"
    "dec n:bcd := 0x20 (n / 10):4 (n % 10):4\n"
    "far a := 0x21 ((a - . >> 1) - 1):16\n"
    "neg n:s8 := 0x22 (-n):8\n"
    "br a:back := 0x23 a:8\nbr a:u16 := 0x24 a:16\n"
    "two a:s8 b:s8 := 0x25 a:8 b:8\n",
    /* A mode decides how long an instruction is, and a pattern keeps count. */
    ".aikgen 1\n.segment .text 8 65536 0 .BIN\n.dialect comments \"/*\"\nwide = 0\nlast = 0\n"
    "size n:u1 := (wide = n):0\n"
    "lda v:u8 ?(!wide) := 1 v\nlda v:u16 ?(wide) := 2 v:16\n"
    "page v:u4 := 3:4 (last = v):4\nuse v:u4 ?(v == last) := 4:4 v:4\n",
    /* Names that labels would clash with, and no .word. */
    ".aikgen 1\n.segment .text 16 65536 0 .VMEM\n.const L0001 L0002 L0003 l_0004\n"
    ".word := 0xffff\njump addr:u12 := 1:4 addr:12\n",
};

enum { SPECS = AIKI_LENGTH(bundled) + AIKI_LENGTH(awkward) };

typedef struct {
    engine e;
    const aik_isa *isa;
    aik_segment description;
    uint32_t word_bytes;
    aiki_qcol bytes;
    aiki_qcol text;
    aiki_dis_counts counts;
} bench;

static void start_text(bench *b, const char *text, size_t length) {
    aiki_report_init(&b->e.report);
    b->e.spec = gen_compile(
        &(gen_input){"cpu", GEN_BUNDLED_FOLDER "cpu.aik", text, length, gen_bundled_load, NULL},
        &b->e.report);
    ck_assert_ptr_nonnull(b->e.spec);
    b->isa = gen_tables_with_decoder(b->e.spec);
    b->e.context = aik_context_new(b->isa);
    const aik_segment_row *row = b->isa->segments;
    b->description = (aik_segment){
        .name = "", .word_bits = row->word_bits, .base = row->base, .depth = row->depth};
    b->word_bytes = aiki_word_bytes(row->word_bits);
    b->bytes = aiki_qcol_new(&b->e.report.failed);
    b->text = aiki_qcol_new(&b->e.report.failed);
}

static void start_named(bench *b, const char *name) {
    aik_file file;
    ck_assert(gen_bundled_load(NULL, name, "", &file));
    start_text(b, file.bytes, file.length);
}

static void start(bench *b, int index) {
    if ((size_t)index < AIKI_LENGTH(bundled)) {
        start_named(b, bundled[index]);
    } else {
        const char *text = awkward[(size_t)index - AIKI_LENGTH(bundled)];
        start_text(b, text, strlen(text));
    }
}

static void stop(bench *b) {
    aiki_qcol_free(&b->bytes);
    aiki_qcol_free(&b->text);
    stop_engine(&b->e);
}

/* Disassembles, assembles, and compares. */
static void round_trip(bench *b, const aik_extent *extents, size_t count,
                       aiki_dis_options options) {
    aik_segment image = b->description;
    aik_segment assembled;
    aiki_image flat;
    image.extents = extents;
    image.extent_count = count;
    b->text.length = 0;
    ck_assert(aiki_disassemble(&b->text, b->isa, &image, &options, &b->counts, &b->e.report));
    const char *text = aiki_qcol_text(&b->text);
    ck_assert_msg(run_engine(&b->e, text, NULL) == AIK_OK, "%.400s", text);
    ck_assert(aik_segment_read(b->e.context, aik_segment_at(b->e.context, 0), &assembled));
    ck_assert(aiki_image_flatten(&flat, &assembled, &b->e.report));
    ck_assert_uint_eq(flat.segment.extent_count, count);
    for (size_t i = 0; i < count; i++) {
        const aik_extent *made = &flat.segment.extents[i];
        ck_assert_msg(
            made->address == extents[i].address && made->word_count == extents[i].word_count &&
                memcmp(made->bytes, extents[i].bytes, made->word_count * b->word_bytes) == 0,
            "%.400s", text);
    }
    aiki_image_free(&flat);
}

static void round_trip_bytes(bench *b, int64_t address, aiki_dis_options options) {
    round_trip(b, &(aik_extent){address, b->bytes.length / b->word_bytes, b->bytes.data}, 1,
               options);
}

/* Small bytes make short addresses and near targets, which is where sizes are in doubt. */
static void fill_randomly(bench *b, uint64_t *state, size_t word_count) {
    uint64_t small = next_random(state) % 3;
    b->bytes.length = 0;
    for (size_t i = 0; i < word_count * b->word_bytes; i++) {
        uint64_t bits = next_random(state);
        uint8_t mask =
            (i + 1) % b->word_bytes ? 0xff : aiki_top_byte_mask(b->description.word_bits);
        aiki_qcol_putc(&b->bytes, (char)((bits >> 8) % 4 < small ? bits & 1 : bits & mask));
    }
}

START_TEST(random_images_come_back) {
    bench b;
    uint64_t state = (uint64_t)_i;
    start(&b, _i);
    int64_t depth = b.description.depth;
    for (uint32_t round = 0; round < 48; round++) {
        aik_extent extents[3];
        size_t count = 1 + (round % 3);
        size_t most = (size_t)(depth < 2048 ? depth : 2048) / 3 - 1;
        fill_randomly(&b, &state, 3 * most);
        for (size_t i = 0; i < count; i++) {
            size_t words = 1 + (next_random(&state) % (round % 5 ? most : 6));
            int64_t offset = (int64_t)((i * (most + 1)) +
                                       (round % 4 ? next_random(&state) % (most - words + 1) : 0));
            if (round % 8 == 1 && i + 1 == count)
                offset = depth - (int64_t)words;
            extents[i] = (aik_extent){b.description.base + offset, words,
                                      b.bytes.data + (i * most * b.word_bytes)};
        }
        round_trip(&b, extents, count,
                   (aiki_dis_options){.pseudo = round & 2, .addresses = round & 4});
    }
    round_trip(&b, NULL, 0, (aiki_dis_options){0});
    stop(&b);
}
END_TEST

/* Each word is followed by 16 zero bits, so that an instruction starts at nearly every one. */
START_TEST(every_16_bit_word_comes_back) {
    bench b;
    start(&b, _i);
    size_t room = (size_t)(b.description.depth < 0x8000 ? b.description.depth : 0x8000);
    for (uint32_t word = 0; word <= UINT16_MAX; word++) {
        aiki_qcol_append(&b.bytes, (const uint8_t[]){(uint8_t)word, (uint8_t)(word >> 8), 0, 0}, 4);
        if (b.bytes.length == room || word == UINT16_MAX) {
            round_trip_bytes(&b, b.description.base, (aiki_dis_options){0});
            b.bytes.length = 0;
        }
    }
    stop(&b);
}
END_TEST

/* ---- What the assembler emits ---- */

static int64_t random_operand(const aik_isa *isa, const aik_operand *row, int64_t address,
                              uint64_t *state) {
    uint64_t bits = next_random(state);
    if (row->kind == AIK_OPERAND_LITERAL)
        return row->target;
    if (row->kind == AIK_OPERAND_CLASS) {
        const aik_class *names = &isa->classes[row->target];
        uint32_t name;
        do
            name = names->first_name + (uint32_t)(next_random(state) % names->name_count);
        while (aiki_member(isa, row->target, name) == AIK_NO_MEMBER);
        return name;
    }
    int64_t value = (int32_t)bits >> (bits >> 32) % 32;
    if (row->min != INT64_MIN && (value < row->min || value > row->max))
        value = row->min + (int64_t)((bits >> 8) % (uint64_t)(row->max - row->min + 1));
    value -= value % row->multiple;
    bool near = row->min == INT64_MIN && bits >> 62 == 0;
    return row->kind == AIK_OPERAND_RELATIVE || near ? value + address + row->bias : value;
}

static bool encode_randomly(const bench *b, aiki_trial *trial, uint32_t index, int64_t address,
                            uint64_t *state) {
    const aik_pattern *pattern = &b->isa->patterns[index];
    aik_shape shape = b->isa->shapes[pattern->shape];
    aiki_value operands[AIK_MAX_OPERANDS];
    for (uint32_t i = 0; i < b->isa->line_count; i++)
        if (b->isa->lines[i].pattern == index) /* it enters a mode, or is in one */
            return false;
    for (uint32_t i = 0; i < shape.operand_count; i++)
        operands[i] = (aiki_value){
            random_operand(b->isa, &b->isa->operands[pattern->first_operand + i], address, state),
            AIKI_ANY_REGION, 0};
    shape.first_pattern = index;
    shape.pattern_count = 1;
    trial->machine.here = address;
    if (!aiki_encode(&trial->encoder, &shape, operands, 0))
        return false;
    for (uint32_t i = 0; i < trial->encoder.finding_count; i++)
        if (trial->encoder.findings[i].action->kind != AIK_ACTION_PARTIAL)
            return false;
    return true;
}

/* GNU as has no way to ask for Thumb's `adds r0, r0, #1` with three bits, so neither has armv6m. */
static uint64_t unspelt_words(bench *b) {
    uint64_t count = 0;
    for (const char *at = aiki_qcol_text(&b->text); (at = strstr(at, " @ ")) != NULL; at++)
        if ((!strncmp(at, " @ adds ", 8) || !strncmp(at, " @ subs ", 8)) &&
            !strncmp(at + 8, at + 12, 4))
            count += 2;
    return count;
}

/* Each pattern is encoded on its own, so these are also the encodings that the assembler passes
   over for shorter ones. Only the bundled specs have a way to ask for all of those. */
START_TEST(every_instruction_comes_back_as_one) {
    static aiki_trial trial;
    static aiki_symbol symbols[4096];
    bench b;
    uint64_t state = 7;
    uint64_t instruction_words = 0;
    start(&b, _i);
    ck_assert_uint_le(b.isa->name_count, AIKI_LENGTH(symbols));
    for (uint32_t first = 0; first < b.isa->pattern_count; first += 8) {
        b.bytes.length = 0;
        for (uint32_t i = 0; i < 8 * 24; i++) {
            uint32_t index = (first + (i % 8)) % b.isa->pattern_count;
            const aik_name *mnemonic =
                &b.isa->names[b.isa->shapes[b.isa->patterns[index].shape].mnemonic];
            int64_t address = b.description.base + (int64_t)(b.bytes.length / b.word_bytes);
            aiki_trial_begin(&trial, b.isa, symbols, b.isa->name_count);
            if (b.isa->strings[mnemonic->text] != '.' && address < b.description.depth - 8 &&
                encode_randomly(&b, &trial, index, address, &state))
                aiki_qcol_append(&b.bytes, trial.encoder.bytes,
                                 (size_t)trial.encoder.word_count * b.word_bytes);
        }
        for (int pseudo = 0; pseudo < 2 && b.bytes.length; pseudo++) {
            round_trip_bytes(&b, b.description.base, (aiki_dis_options){.pseudo = pseudo});
            ck_assert_msg(b.counts.data_words == unspelt_words(&b) ||
                              (size_t)_i >= AIKI_LENGTH(bundled),
                          "%.3000s", aiki_qcol_text(&b.text));
            instruction_words += b.counts.instruction_words;
        }
    }
    ck_assert_uint_gt(instruction_words, 0);
    stop(&b);
}
END_TEST

/* ---- Branches at the edge of their reach ---- */

/* An instruction that goes on with a number. It has one size from `low` to `high`, and beyond
   those another, or with `only` none. The bundled ones are as in the CPUs' manuals. */
typedef struct {
    const char *text;
    int64_t low;
    int64_t high;
    bool only;
} reach;

#define BYTE_MACHINE ".aikgen 1\n.segment .text 8 65536 0 .BIN\nnop := 0\n"
#define LOCAL_JUMPS                                                                                \
    ".type near s8 relative 2 local\n.type far s12 relative 3\n"                                   \
    "j a:near := 1 a:8\nj a:far := 2 a:16\nj a:i16 := 3 0 0 a:16\n"

static const struct {
    const char *spec; /* its name or its text */
    const char *filler;
    int64_t step; /* the words of that */
    reach reaches[4];
} edges[] = {
    {"rv32im",
     "nop",
     4,
     {{"beq a0, a1, .+", -4096, 4092, false}, {"bltz a0, .+", -4096, 4092, false}}},
    {"rv32imc",
     "c.nop",
     2,
     {{"beqz a0, .+", -256, 254, false},
      {"j .+", -2048, 2046, false},
      {"bnez a0, .+", -4096, 4094, false},
      {"bge t0, t1, .+", -4096, 4094, false}}},
    {"6502",
     "nop",
     1,
     {{"bne *+", -126, 129, true}, {"lda ", 0, 255, false}, {"lda @w ", 0, 255, false}}},
    {"z80", "nop", 1, {{"jr $+", -126, 129, true}, {"djnz $+", -126, 129, true}}},
    {"kysmet", "ret", 1, {{"li $u0, ", -128, 127, false}, {"jump ", 0, 127, false}}},
    {"chip8", "CLS", 2, {{"JP ", 0x200, 0xffe, true}}},
    {"schip", "CLS", 2, {{"CALL ", 0x200, 0xffe, true}}},
    {"xochip", "CLS", 2, {{"LD I, ", 0x200, 0xffe, true}, {"LONG LD I, ", 0x200, 0xffe, false}}},
    {".segment .text 8 65536 0 .BIN\nnop := 0\n"
     "j .addr ?(.addr - . >= -128 && .addr - . < 128) := 1 (.addr - .):8\nj .addr := 2 .addr:16\n"
     "ld .addr ?(.addr >= 0 && .addr < 256) := 3 .addr:8\nld .addr := 4 .addr:16\n",
     "nop",
     1,
     {{"j .+", -128, 127, false}, {"ld ", 0, 255, false}}},
    {BYTE_MACHINE ".type page u8 known\nld a:page := 1 a:8\nld a:i16 := 2 a:16\n"
                  ".type near s8 relative 2 known\nj a:near := 3 a:8\nj a:i16 := 4 a:16\n",
     "nop",
     1,
     {{"j .+", -126, 129, false}, {"ld ", 0, 255, false}}},
    {BYTE_MACHINE LOCAL_JUMPS,
     "nop",
     1,
     {{"j .+", -126, 129, false}, {"j .+", -2045, 2050, false}}},
    {BYTE_MACHINE ".dialect sizes gnu\n" LOCAL_JUMPS,
     "nop",
     1,
     {{"j .+", -126, 129, false}, {"j .+", -2045, 2050, false}}},
};

/* At an edge, a few steps from it on either side, or in a crowd so far inside that the others'
   growth alone would push it out. */
static int64_t near_an_edge(const reach *it, int64_t step, bool crowded, uint64_t *state) {
    int64_t inwards = step * (int64_t)(next_random(state) % 8);
    inwards = it->only || next_random(state) % 4 ? inwards / step / 3 * step : -inwards;
    if (crowded)
        inwards = (it->high - it->low) / 6 / step * step;
    return next_random(state) % (crowded ? 16 : 2) || !it->low ? it->high - inwards
                                                               : it->low + inwards;
}

/* Its branches are written with numbers, so it has one layout. */
static void compose_branches(aiki_qcol *out, int index, uint32_t round, uint64_t *state) {
    const reach *reaches = edges[index].reaches;
    uint32_t count = 1;
    while (count < AIKI_LENGTH(edges->reaches) && reaches[count].text)
        count++;
    const reach *usual = &reaches[round / 4 % count];
    bool crowded = round % 4 == 3;
    int64_t span = (usual->low > 0 ? 400 : usual->high / edges[index].step) + 8;
    uint64_t rarity = crowded ? 1 : round % 4 == 2 ? 8 : (uint64_t)span / (1 + (round % 4 * 3));
    for (int64_t line = usual->low < 0 ? -span : 0; line < 3 * span; line++) {
        const reach *it =
            crowded || next_random(state) % 2 ? usual : &reaches[next_random(state) % count];
        if (line < 0 || line >= 2 * span || next_random(state) % rarity)
            aiki_qcol_printf(out, " %s\n", edges[index].filler);
        else
            aiki_qcol_printf(out, " %s%" PRId64 "\n", it->text,
                             near_an_edge(it, edges[index].step, crowded, state));
    }
}

START_TEST(branches_at_their_edges_come_back) {
    static const aiki_hints no_names;
    bench b;
    uint64_t state = (uint64_t)_i;
    uint32_t labelled = 0;
    if (edges[_i].spec[0] == '.')
        start_text(&b, edges[_i].spec, strlen(edges[_i].spec));
    else
        start_named(&b, edges[_i].spec);
    for (uint32_t round = 0; round < 64; round++) {
        aik_segment segment;
        aiki_image image;
        b.bytes.length = 0;
        /* GNU as treats large images differently. */
        if (round >= 48 && b.description.depth > 1 << 20)
            aiki_qcol_puts(&b.bytes, ".fill 33000, 4, 0x00b50533\n");
        compose_branches(&b.bytes, _i, round, &state);
        ck_assert_msg(run_engine(&b.e, aiki_qcol_text(&b.bytes), NULL) == AIK_OK, "round %u",
                      round);
        ck_assert(aik_segment_read(b.e.context, aik_segment_at(b.e.context, 0), &segment));
        ck_assert(aiki_image_flatten(&image, &segment, &b.e.report));
        b.bytes.length = 0;
        aiki_qcol_append(&b.bytes, image.segment.extents->bytes,
                         image.segment.extents->word_count * b.word_bytes);
        aiki_image_free(&image);
        for (int way = 0; way < 3; way++) {
            round_trip_bytes(&b, b.description.base,
                             (aiki_dis_options){.pseudo = way == 1,
                                                .addresses = round & 4,
                                                .hints = way == 2 ? &no_names : NULL});
            ck_assert_msg(!b.counts.data_words, "round %u, way %d", round, way);
            labelled +=
                strstr(aiki_qcol_text(&b.text), "\tL0") || strstr(aiki_qcol_text(&b.text), " L0");
        }
    }
    ck_assert_uint_gt(labelled, 16);
    stop(&b);
}
END_TEST

/* ---- aik_decode ---- */

/* The encodings are those of the CPUs' manuals. */
static const struct {
    const char *spec;
    uint8_t bytes[4];
    uint32_t word_count;
    const char *text;
    uint32_t operand_count;
    int64_t operands[3];
} known[] = {
    {"rv32im", {0x13, 0x85, 0xf5, 0xff}, 4, "addi a0, a1, -1", 3, {10, 11, -1}},
    {"rv32im", {0x13, 0x00, 0x00, 0x00}, 4, "addi zero, zero, 0", 3, {0, 0, 0}},
    {"rv32im", {0x23, 0x2e, 0x11, 0xfe}, 4, "sw ra, -4(sp)", 3, {1, -4, 2}},
    {"rv32im", {0xe3, 0x0e, 0xb5, 0xfe}, 4, "beq a0, a1, 0x03fc", 3, {10, 11, 0x3fc}},
    {"rv32imc", {0x88, 0x41}, 2, "c.lw a0, 0(a1)", 3, {10, 0, 11}},
    {"rv32imc", {0x13, 0x05, 0x15, 0x00}, 4, "addi a0, a0, 1", 3, {10, 10, 1}},
    {"z80", {0xdd, 0x7e, 0xfb}, 3, "ld a, (ix-5)", 3, {7, 0xdd, -5}},
    {"z80", {0xfd, 0xcb, 0x02, 0x5e}, 4, "bit 3, (iy+2)", 3, {3, 0xfd, 2}},
    {"z80", {0x76}, 1, "halt", 0, {0}},
    {"z80", {0x18, 0xfe}, 2, "jr $0400", 1, {0x400}},
    {"6502", {0xad, 0x12, 0x00}, 3, "lda $0012", 1, {0x12}},
    {"6502", {0xb1, 0x20}, 2, "lda ($20), y", 1, {0x20}},
    {"chip8", {0x00, 0xe0}, 2, "CLS", 0, {0}},
    {"chip8", {0xa2, 0x0c}, 2, "LD I, #20c", 1, {0x20c}},
    {"xochip", {0xf0, 0x00, 0x12, 0x34}, 4, "LONG LD I, #1234", 1, {0x1234}},
    {"kysmet", {0x03, 0x17, 0x34, 0x12}, 2, "jumpf $u1, 0x1234", 2, {7, 0x1234}},
    {"kysmet", {0x05, 0xc6}, 1, "li8 $u0, 0x05", 2, {6, 5}},
};

START_TEST(one_instruction_is_decoded) {
    bench b;
    aik_instruction it;
    char text[32];
    start_named(&b, known[_i].spec);
    ck_assert(!aik_decode(b.isa, known[_i].bytes, known[_i].word_count - 1, 0x400, &it));
    ck_assert(aik_decode(b.isa, known[_i].bytes, known[_i].word_count, 0x400, &it));
    ck_assert_uint_eq(it.word_count, known[_i].word_count);
    ck_assert_uint_eq(it.operand_count, known[_i].operand_count);
    ck_assert_mem_eq(it.operands, known[_i].operands, it.operand_count * sizeof(int64_t));
    size_t length = strlen(known[_i].text);
    ck_assert_uint_eq(aik_instruction_text(b.isa, &it, NULL, 0), length);
    for (size_t size = 1; size < sizeof text; size++) {
        memset(text, '?', sizeof text);
        ck_assert_uint_eq(aik_instruction_text(b.isa, &it, text, size), length);
        ck_assert_uint_eq(strlen(text), size <= length ? size - 1 : length);
        ck_assert_mem_eq(text, known[_i].text, strlen(text));
        ck_assert_int_eq(text[size], '?');
    }
    stop(&b);
}
END_TEST

/* The NMOS 6502 has 151 documented opcodes. */
START_TEST(only_real_opcodes_are_decoded) {
    bench b;
    aik_instruction it;
    uint32_t count = 0;
    start_named(&b, "6502");
    for (uint32_t opcode = 0; opcode <= UINT8_MAX; opcode++)
        count += aik_decode(b.isa, (const uint8_t[]){(uint8_t)opcode, 1, 2}, 3, 0, &it);
    ck_assert_uint_eq(count, 151);
    stop(&b);
}
END_TEST

void unit_add_tests(TCase *tests) {
    tcase_add_loop_test(tests, random_images_come_back, 0, SPECS);
    tcase_add_loop_test(tests, every_16_bit_word_comes_back, 0, AIKI_LENGTH(bundled));
    tcase_add_loop_test(tests, every_instruction_comes_back_as_one, 0, SPECS);
    tcase_add_loop_test(tests, branches_at_their_edges_come_back, 0, AIKI_LENGTH(edges));
    tcase_add_loop_test(tests, one_instruction_is_decoded, 0, AIKI_LENGTH(known));
    tcase_add_test(tests, only_real_opcodes_are_decoded);
}
