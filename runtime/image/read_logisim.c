/* Reads the memory images of Logisim, Logisim-evolution and Digital.
 *
 *   v2.0 raw                                  words, and series of one word
 *   v3.0 hex words [plain | addressed]        words; a line may start with its address
 *   v3.0 hex bytes [plain | addressed] [big-endian | little-endian]
 *                                             a stream of bits; addresses count its bytes */
#include "image/reader.h"

static bool at_line_end(const aiki_reader *reader) {
    return reader->at == reader->end || *reader->at == '\n' || *reader->at == '\r' ||
           *reader->at == '#';
}

static bool skip_blank(aiki_reader *reader) {
    return aiki_scan_here(reader, " ") || aiki_scan_here(reader, "\t");
}

static void skip_blanks(aiki_reader *reader) {
    while (skip_blank(reader))
        continue;
}

static uint32_t digit_at_cursor(const aiki_reader *reader) {
    return reader->at < reader->end ? aiki_digit_values[(uint8_t)*reader->at] - 1U : UINT32_MAX;
}

/* Returns how many bytes the digits at the cursor make. In a plain file, white space may fall
   between the two digits of a byte. */
static uint64_t read_bytes(aiki_reader *reader, uint64_t address, bool plain) {
    uint64_t count = 0;
    do {
        const char *place = reader->at;
        uint32_t high = digit_at_cursor(reader);
        reader->at += high < 16;
        if (high < 16 && plain && aiki_scan_more(reader) && reader->at > place + 1)
            aiki_scan_here(reader, "0x");
        uint32_t low = digit_at_cursor(reader);
        if (low >= 16)
            aiki_reader_expected(reader, "the two hexadecimal digits of a byte");
        uint8_t *byte = aiki_reader_add(reader, place, address + count++, 1);
        if (byte) {
            *byte = (uint8_t)(high << 4 | low);
            reader->at++;
        }
    } while (digit_at_cursor(reader) < 16);
    return count;
}

/* group: [ "0x" ] digits. Returns how many addresses it takes. */
static uint64_t read_group(aiki_reader *reader, uint64_t address, bool plain) {
    aiki_scan_here(reader, "0x");
    if (reader->in_bytes)
        return read_bytes(reader, address, plain);
    aiki_scan_unit(reader, address, 16, false);
    return 1;
}

/* line: address [ ":" ] { " " group }, and two spaces start a remark */
static void read_line(aiki_reader *reader) {
    aiki_scan_here(reader, "0x");
    uint64_t address = aiki_scan_count(reader, 16, "an address");
    skip_blanks(reader);
    aiki_scan_here(reader, ":");
    skip_blanks(reader);
    while (!at_line_end(reader) && !aiki_scan_here(reader, "  "))
        if (!skip_blank(reader))
            address += read_group(reader, address, false);
    aiki_scan_line_end(reader);
}

/* item: [ decimal "*" ] group. Returns how many addresses it takes. */
static uint64_t read_item(aiki_reader *reader, uint64_t address) {
    const char *place = reader->at;
    aiki_scan_name(reader);
    bool repeated = !reader->in_bytes && aiki_scan_here(reader, "*");
    reader->at = place;
    if (!repeated)
        return read_group(reader, address, true);
    uint64_t count = aiki_scan_count(reader, 10, "a count");
    if (count == 0)
        aiki_reader_fail(reader, AIKI_IMAGE, place, "a run must have at least one word");
    aiki_scan_here(reader, "*");
    read_group(reader, address, true);
    aiki_reader_repeat(reader, place, address, 1, count);
    return count;
}

/* A tag's opposite is its neighbour. */
enum { RAW, HEX, WORDS, BYTES, PLAIN, ADDRESSED, BIG, LITTLE, TAG_COUNT };

/* header: ( "v2.0" | "v3.0" ) { tag }, in any order */
static void read_header(aiki_reader *reader, bool *tagged) {
    static const char tags[TAG_COUNT][16] = {"raw",   "hex",       "words",      "bytes",
                                             "plain", "addressed", "big-endian", "little-endian"};
    if (!aiki_scan_take(reader, "v2.0") && !aiki_scan_take(reader, "v3.0"))
        aiki_reader_expected(reader, "'v2.0 raw', 'v3.0 hex words' or 'v3.0 hex bytes'");
    for (skip_blanks(reader); !at_line_end(reader); skip_blanks(reader)) {
        size_t tag = 0;
        while (tag < TAG_COUNT && (tagged[tag ^ 1] || !aiki_scan_take(reader, tags[tag])))
            tag++;
        if (tag < TAG_COUNT)
            tagged[tag] = true;
        else
            aiki_reader_expected(reader, "a tag that goes with those before it");
    }
    if (!tagged[RAW] && !(tagged[HEX] && (tagged[WORDS] || tagged[BYTES])))
        aiki_reader_expected(reader, "'raw', 'hex words' or 'hex bytes'");
}

static bool first_line_has_colon(const aiki_reader *reader) {
    aiki_reader ahead = *reader;
    aiki_scan_more(&ahead);
    while (!at_line_end(&ahead))
        if (*ahead.at++ == ':')
            return true;
    return false;
}

void aiki_read_logisim(aiki_reader *reader) {
    reader->comments = (aiki_comments){.line = "#"};
    reader->from_base = true;
    bool tagged[TAG_COUNT] = {false};
    read_header(reader, tagged);
    if (tagged[HEX] && tagged[BYTES]) {
        reader->in_bytes = reader->packed = true;
        reader->low_first = tagged[LITTLE];
        reader->unit_bits = 8;
    }
    bool addressed =
        tagged[HEX] && !tagged[PLAIN] && (tagged[ADDRESSED] || first_line_has_colon(reader));
    for (uint64_t address = 0; aiki_scan_more(reader);) {
        if (addressed)
            read_line(reader);
        else
            address += read_item(reader, address);
    }
}
