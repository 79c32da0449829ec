/* Fields that are more than slices: aik_decode must give back the operands that were encoded. */
#include "engine.h"

#include "decode/decode.h"

#include <aik/decode.h>
#include <inttypes.h>
#include <stdio.h>

enum { ADDRESS = 0x4000002, ROUNDS = 400, LEAST_ENCODED = 20 };

#define EXTENDED ".aikgen 1\n.segment .text 8 0x10000000 0 .BIN\n.byteorder little\n"
#define PLAIN ".segment .text 16 0x10000000 0 .VMEM\n"
#define ROTATE EXTENDED ".define rol(v, n) (v << n | (v & 0xffffffff) >> 32 - n) & 0xffffffff\n"
#define EACH_COUNT(F)                                                                              \
    F(0) F(2) F(4) F(6) F(8) F(10) F(12) F(14) F(16) F(18) F(20) F(22) F(24) F(26) F(28) F(30)
#define COUNT(n) "(rol(v, " #n ") < 256 ? " #n " / 2 : "
#define BYTE(n) "((rol(v, " #n ") & ~255) == 0 ? rol(v, " #n ") : "
#define MISSES(n) "(rol(v, " #n ") > 255) * (1 + "
#define LINE(n) ".mode imm v:u32 ?(rol(v, " #n ") <= 255) := (" #n " / 2):4 rol(v, " #n "):8\n"
#define NONE "-1))))))))))))))))\n"
#define COUNTS ROTATE ".define count(v) " EACH_COUNT(COUNT) NONE
#define BL(j1, j2)                                                                                 \
    EXTENDED ".type far s25 multiple 2 relative 4\n"                                               \
             "op t:far := (0xf000 | t[24] << 10 | t[21:12]):16 le(3:2 " j1 ":1 1:1 " j2            \
             ":1 t[11:1])\n"

typedef enum { NUMBERS, TARGET, ROTATED, NOT_ROTATED } drawing;

/* Each operand is drawn from `low` to `high`. Whatever assembles has words of its own. */
static const struct {
    const char *spec;
    uint32_t count;
    int64_t low;
    int64_t high;
    drawing how;
} fields[] = {
    /* Sums and differences */
    {EXTENDED "op p:u5, n:u5 ?(p + n < 32) := 1:6 (p + n):5 p:5", 2, 0, 31, NUMBERS},
    {EXTENDED ".type size 1 to 32\nop p:u5, n:size ?(p + n <= 32) := 1:6 (p + n - 1):5 p:5", 2, 0,
     32, NUMBERS},
    {EXTENDED "op a:u12, b:u12 := 1:8 ((a - b) & 0xfff):12 b:12", 2, 0, 4095, NUMBERS},
    {EXTENDED "op a:s11, b:s11 := 1:8 (a + b):12 (a - b):12", 2, -1024, 1023, NUMBERS},
    {EXTENDED "op a:u9, b:u9, c:u9 := 1:2 (a + b):10 (b + c):10 (a + c):10", 3, 0, 511, NUMBERS},
    {EXTENDED "op a:u10, b:u10 := 1:4 ((a + b) & 1023):10 ((a + 2 * b) & 1023):10", 2, 0, 1023,
     NUMBERS},
    {EXTENDED "op s:u6, w:u6 ?(w > 0) := 1:4 (-s & 63):6 (w - 1 - s & 63):6", 2, 0, 63, NUMBERS},
    {EXTENDED "op a, b := 1:8 (a + b):12 a:12", 2, 0, 2047, NUMBERS},
    {EXTENDED "op a, b ?(a - b >= -2048 && a - b < 2048) := 1:8 (a - b):12 b:12", 2, 0, 4095,
     NUMBERS},
    {PLAIN "op .a, .b := 1:8 (.a + .b):12 .a:12", 2, 0, 2047, NUMBERS},
    {EXTENDED "op a:u6, b:u6 := 13:8 a:6 b:6 (a + b):6 0:6", 2, 0, 63, NUMBERS},
    {EXTENDED "op v:u16 := 1:8 (v[15:8] + v[7:0] & 255):8 v[7:0]", 1, 0, 65535, NUMBERS},
    /* Products and digits */
    {EXTENDED "op a:u12, b:u12 := 1:8 (a * 5 & 4095):12 (b * 3 + a & 4095):12", 2, 0, 4095,
     NUMBERS},
    {EXTENDED "op a:u12 := 1:8 (a * 12 + 7):16", 1, 0, 4095, NUMBERS},
    {EXTENDED ".type t 0 to 39\nop a:t, b:t, c:t := 1:8 (a * 1600 + b * 40 + c):16", 3, 0, 39,
     NUMBERS},
    {EXTENDED ".type t -13 to 13\nop a:t, b:t, c:t := 1:8 ((a * 27 - b) * 27 + c):16", 3, -13, 13,
     NUMBERS},
    {EXTENDED
     ".type t 0 to 9999\nop n:t := 1:8 (n / 1000):4 (n / 100 % 10):4 (n / 10 % 10):4 (n % 10):4",
     1, 0, 9999, NUMBERS},
    {EXTENDED "op n:u12 := 1:8 (n / 60):8 (n - n / 60 * 60):8", 1, 0, 4095, NUMBERS},
    /* Exclusive ors */
    {EXTENDED "op t:u12 := 1:4 t[11] (t[10] ^ t[11]):1 t[9:0]", 1, 0, 4095, NUMBERS},
    {EXTENDED "op v:u32 := 1:8 (v ^ v >> 1):32", 1, 0, UINT32_MAX, NUMBERS},
    {EXTENDED "op v := 1:8 (v ^ v >> 1):16", 1, 0, 65535, NUMBERS},
    {EXTENDED "op a:u12, b:u12 := 1:8 (a ^ b):12 (~b & 4095):12", 2, 0, 4095, NUMBERS},
    {EXTENDED "op v:s16 := 1:8 (v << 1 ^ v >> 15):16", 1, -32768, 32767, NUMBERS},
    {EXTENDED "op v:u10 := 13:8 ((v ^ v >> 1 ^ v >> 2) & 1):1 v:10 0:5", 1, 0, 1023, NUMBERS},
    {EXTENDED "op a:u12, b:u12 := 1:8 (((a + b) ^ 0x5a5) + 3 & 4095):12 (a ^ a >> 5):12", 2, 0,
     4095, NUMBERS},
    {PLAIN "op .a, .b := 1:8 (.a ^ .b):12 .b:12", 2, 0, 4095, NUMBERS},
    {EXTENDED "op a:u40, b:u40 := 7:8 0:64 (a ^ b):40 (a + 1):48", 2, 0, 0xffffffffff, NUMBERS},
    /* Thumb's BL, as people write it, and its literal load */
    {BL("(~(t[23] ^ t[24]))", "(~t[22] ^ t[24])"), 1, -0x1000000, 0xffffff, TARGET},
    {BL("(t[23] == t[24])", "(!(t[22] ^ t[24]))"), 1, -0x1000000, 0xffffff, TARGET},
    {BL("(1 - (t[23] ^ t[24]))", "(t[22] + t[24] + 1 & 1)"), 1, -0x1000000, 0xffffff, TARGET},
    {BL("(t < 0 ? t[23] : !t[23])", "((t < 0) == t[22])"), 1, -0x1000000, 0xffffff, TARGET},
    {EXTENDED ".define j(d, n) ~(d >> n ^ d >> 24) & 1\n"
              "op a := 30:5 (a - .next)[24] (a - .next)[21:12] 3:2 j(a - .next, 23):1 1:1 j(a - "
              ".next, 22):1 (a - .next)[11:1]",
     1, -0xfffff0, 0xfffff0, TARGET},
    {EXTENDED "op a ?(a >= (. + 4 & ~3) && a < (. + 4 & ~3) + 1024 && a % 4 == 0) := 9:8 (a - (. + "
              "4 & ~3))[9:2]",
     1, 0, 1100, TARGET},
    /* Rotations */
    {COUNTS "op v:u32 ?(count(v) >= 0) := 1:4 count(v):4 rol(v, 2 * count(v)):8", 1, 0, 255,
     ROTATED},
    {COUNTS "op v ?(count(v) >= 0) := 1:4 (count(v) << 8 | rol(v, 2 * count(v))):12", 1, 0, 255,
     ROTATED},
    {COUNTS "op v:i32 ?(count(~v) >= 0) := 1:4 count(~v):4 rol(~v, 2 * count(~v)):8", 1, 0, 255,
     NOT_ROTATED},
    {COUNTS ".define byte(v) " EACH_COUNT(BYTE) NONE
     "op v:u32 ?(byte(v) >= 0) := 1:4 count(v):4 byte(v):8",
     1, 0, 255, ROTATED},
    {ROTATE ".define count(v) " EACH_COUNT(
         MISSES) "0))))))))))))))))\n"
                 "op v:u32 ?(count(v) < 16) := 1:4 count(v):4 rol(v, 2 * count(v)):8",
     1, 0, 255, ROTATED},
    {ROTATE ".define low(v) ((v & 3) ? 0 : ((v & 12) ? 2 : ((v & 48) ? 4 : 6)))\n"
            ".define zeros(v) ((v & 255) ? low(v) : ((v & 0xff00) ? 8 + low(v >> 8) : ((v & "
            "0xff0000) ? 16 + low(v >> 16) : 24 + low(v >> 24))))\n"
            ".define count(v) 32 - (rol(v, 32 - zeros(v)) < 256 ? zeros(v) : zeros(v & ~63)) & 31\n"
            "op v:u32 ?(rol(v, count(v)) < 256) := 1:4 (count(v) / 2):4 rol(v, count(v)):8",
     1, 0, 255, ROTATED},
    {ROTATE EACH_COUNT(LINE) "op i:imm := 1:4 i", 1, 0, 255, ROTATED},
    {EXTENDED "op v:u16, n:u4 := 1:4 n:4 ((v << n | v >> 16 - n) & 0xffff):16", 2, 0, 15, NUMBERS},
    {EXTENDED "op v:u16 := 1:8 ((v + 1 << 5 | (v + 1 & 0xffff) >> 11) & 0xffff):16", 1, 0, 65535,
     NUMBERS},
    /* Choices */
    {EXTENDED "op v:s15 := 1:8 (v < 0):1 (v < 0 ? -v : v):15", 1, -16384, 16383, NUMBERS},
    {EXTENDED ".type t 1 to 4096\nop v:t := 1:4 (v == 4096 ? 0 : v):12", 1, 4000, 4096, NUMBERS},
    {EXTENDED "op v:u12 := 1:8 (v < 1000 ? v + 5000 : (v < 3000 ? v * 3 + 9000 : v - 3000)):16", 1,
     0, 4095, NUMBERS},
};

static int64_t draw(int index, uint64_t *seed) {
    uint64_t spread = (uint64_t)(fields[index].high - fields[index].low) + 1;
    int64_t value = fields[index].low + (int64_t)(next_random(seed) % spread);
    uint64_t twice = (uint64_t)value << 32 | (uint64_t)value;
    int64_t rotated = (uint32_t)(twice >> (next_random(seed) % 16 * 2));
    switch (fields[index].how) {
    case TARGET: return ADDRESS + (value & ~1);
    case ROTATED: return rotated;
    case NOT_ROTATED: return rotated ^ UINT32_MAX;
    default: return value;
    }
}

START_TEST(operands_come_back) {
    engine e;
    uint64_t seed = (uint64_t)_i;
    uint32_t encoded = 0;
    start_engine(&e, fields[_i].spec);
    ck_assert_msg(e.spec, "%s", fields[_i].spec);
    gen_build_decoder(e.spec);
    for (uint32_t round = 0; round < ROUNDS; round++) {
        int64_t operands[3];
        char text[128];
        int length = snprintf(text, sizeof text, ".origin %d\nop", ADDRESS);
        for (uint32_t i = 0; i < fields[_i].count; i++) {
            operands[i] = draw(_i, &seed);
            length += snprintf(text + length, sizeof text - (size_t)length, "%s %" PRId64,
                               i ? "," : "", operands[i]);
        }
        aik_segment segment;
        aik_instruction it;
        if (run_engine(&e, text, NULL) != AIK_OK ||
            !aik_segment_read(e.context, aik_segment_at(e.context, 0), &segment))
            continue;
        encoded++;
        if (!aik_decode(&e.spec->isa, segment.extents->bytes, segment.extents->word_count, ADDRESS,
                        &it) ||
            memcmp(it.operands, operands, fields[_i].count * sizeof *operands) != 0)
            ck_abort_msg("%s does not come back from %s", strchr(text, '\n') + 1,
                         strstr(fields[_i].spec, "\nop ") + 1);
    }
    ck_assert_uint_ge(encoded, LEAST_ENCODED);
    stop_engine(&e);
}
END_TEST

void unit_add_tests(TCase *tests) {
    tcase_add_loop_test(tests, operands_come_back, 0, AIKI_LENGTH(fields));
}
