/* Writes the formats that hold bytes: raw binary, Intel HEX and S-records. A wider word becomes
 * several bytes, in the order that aiki_low_byte_first gives.
 *
 *   Intel      :  count   address(2)      type  data  -sum
 *   Motorola   S  type    count  address(2..4)  data  ~sum     count takes in all that follows it
 *
 * Below 64K the records are AIK's to the byte. */
#include "image/writer.h"

/* clang-format off */
#define HEX_ROW(high) \
    {high, '0'}, {high, '1'}, {high, '2'}, {high, '3'}, {high, '4'}, {high, '5'}, {high, '6'}, \
    {high, '7'}, {high, '8'}, {high, '9'}, {high, 'a'}, {high, 'b'}, {high, 'c'}, {high, 'd'}, \
    {high, 'e'}, {high, 'f'}
/* clang-format on */

const char aiki_hex_pairs[256][2] = {HEX_ROW('0'), HEX_ROW('1'), HEX_ROW('2'), HEX_ROW('3'),
                                     HEX_ROW('4'), HEX_ROW('5'), HEX_ROW('6'), HEX_ROW('7'),
                                     HEX_ROW('8'), HEX_ROW('9'), HEX_ROW('a'), HEX_ROW('b'),
                                     HEX_ROW('c'), HEX_ROW('d'), HEX_ROW('e'), HEX_ROW('f')};

enum {
    RECORD_BYTES = 32,
    RECORD_FRAME = 16, /* characters besides the data, in any kind of record */
    PAGE_BYTES = 0x10000,
    STAGE_BYTES = 4096
};

/* Takes `count` words off the front of a series, and stores them in the order of the file. */
static void take_words(uint8_t *out, aiki_series *words, size_t count, const aiki_writer *writer) {
    if (words->stride)
        memcpy(out, words->bytes, count * words->stride);
    else
        aiki_repeat(memcpy(out, words->bytes, writer->word_bytes), writer->word_bytes,
                    count * writer->word_bytes);
    const aiki_write_options *options = writer->options;
    if (!aiki_low_byte_first(writer->segment, options->format, options->word_addresses))
        aiki_swap_words(out, count, writer->word_bytes);
    words->address += count;
    words->count -= count;
    words->bytes += count * words->stride;
}

uint64_t aiki_size_bin(const aiki_writer *writer) {
    return writer->word_count * writer->word_bytes;
}

char *aiki_put_bin(char *out, const aiki_writer *writer) {
    for (const aiki_series *next = writer->series; next < writer->series_end; next++) {
        aiki_series words = *next;
        take_words((uint8_t *)out, &words, (size_t)words.count, writer);
        out += next->count * writer->word_bytes;
    }
    return out;
}

uint64_t aiki_size_obj(const aiki_writer *writer) {
    return writer->origin_bytes + aiki_size_bin(writer);
}

char *aiki_put_obj(char *out, const aiki_writer *writer) {
    aiki_store(out,
               writer->series_count ? writer->series->address : (uint64_t)writer->segment->base);
    if (!writer->segment->low_first)
        aiki_swap_words((uint8_t *)out, 1, writer->origin_bytes);
    return aiki_put_bin(out + writer->origin_bytes, writer);
}

typedef struct {
    char *out;
    bool intel;
    uint32_t address_bytes; /* of an S-record */
    uint32_t page;          /* the high half of the address, as Intel records have last set it */
    uint64_t address;       /* of `waiting` */
    uint32_t length;
    uint8_t waiting[RECORD_BYTES];
} record_writer;

/* Puts out what follows a record's mark. The head is its `head_bytes` bytes before the data. */
static void put_fields(record_writer *recorder, uint64_t head, uint32_t head_bytes,
                       const uint8_t *data, uint32_t length) {
    char *out = recorder->out;
    uint32_t sum = 0;
    for (uint32_t i = head_bytes; i > 0; i--) {
        uint8_t byte = (uint8_t)(head >> (8 * (i - 1)));
        sum += byte;
        out = aiki_put_byte(out, byte);
    }
    for (uint32_t i = 0; i < length; i++) {
        sum += data[i];
        out = aiki_put_byte(out, data[i]);
    }
    out = aiki_put_byte(out, (uint8_t)(~sum + recorder->intel));
    *out++ = '\n';
    recorder->out = out;
}

static void put_intel(record_writer *recorder, aiki_intel_type type, uint16_t offset,
                      const uint8_t *data, uint32_t length) {
    *recorder->out++ = ':';
    put_fields(recorder, length << 24 | (uint32_t)offset << 8 | type, 4, data, length);
}

static void put_motorola(record_writer *recorder, uint32_t type, uint64_t address,
                         const uint8_t *data, uint32_t length) {
    uint32_t head_bytes = recorder->address_bytes + 1;
    uint64_t count = head_bytes + length;
    *recorder->out++ = 'S';
    *recorder->out++ = (char)('0' + type);
    put_fields(recorder, count << (8 * recorder->address_bytes) | address, head_bytes, data,
               length);
}

static void put_data(record_writer *recorder, uint64_t address, const uint8_t *data,
                     uint32_t length) {
    if (!recorder->intel) {
        put_motorola(recorder, recorder->address_bytes - 1, address, data, length);
        return;
    }
    if (address / PAGE_BYTES != recorder->page) {
        recorder->page = (uint32_t)(address / PAGE_BYTES);
        const uint8_t page[] = {(uint8_t)(recorder->page >> 8), (uint8_t)recorder->page};
        put_intel(recorder, AIKI_INTEL_LINEAR, 0, page, sizeof page);
    }
    put_intel(recorder, AIKI_INTEL_DATA, (uint16_t)address, data, length);
}

static void flush(record_writer *recorder) {
    if (recorder->length)
        put_data(recorder, recorder->address, recorder->waiting, recorder->length);
    recorder->length = 0;
}

/* Loaders disagree on an Intel record that crosses a page, so none does. */
static void add_bytes(record_writer *recorder, uint64_t address, const uint8_t *bytes,
                      size_t length) {
    if (address != recorder->address + recorder->length)
        flush(recorder);
    while (length) {
        if (!recorder->length)
            recorder->address = address;
        size_t room = RECORD_BYTES - recorder->length;
        size_t rest_of_page = PAGE_BYTES - (address % PAGE_BYTES);
        if (recorder->intel && rest_of_page < room)
            room = rest_of_page;
        size_t taken = length < room ? length : room;
        memcpy(recorder->waiting + recorder->length, bytes, taken);
        recorder->length += (uint32_t)taken;
        if (taken == room)
            flush(recorder);
        address += taken;
        bytes += taken;
        length -= taken;
    }
}

uint64_t aiki_size_records(const aiki_writer *writer) {
    uint64_t bytes = aiki_size_bin(writer);
    uint64_t records = aiki_record_a_word(writer) ? writer->word_count : bytes / RECORD_BYTES;
    /* A series and a page may each end in a short record, and begin with an extended address. A
       series may also cross one page more than its length accounts for. */
    records += (4 * writer->series_count) + (2 * (bytes / PAGE_BYTES));
    return (2 * bytes) + (records * RECORD_FRAME);
}

char *aiki_put_records(char *out, const aiki_writer *writer) {
    bool by_word = aiki_record_a_word(writer);
    uint64_t highest = by_word ? writer->highest : ((writer->highest + 1) * writer->word_bytes) - 1;
    record_writer recorder = {.out = out,
                              .intel = writer->options->format == AIK_FORMAT_IHEX,
                              .address_bytes = 2U + (highest > 0xffff) + (highest > 0xffffff)};
    uint8_t stage[STAGE_BYTES];
    size_t most_words = by_word ? 1 : sizeof stage / writer->word_bytes;
    for (const aiki_series *next = writer->series; next < writer->series_end; next++) {
        for (aiki_series words = *next; words.count;) {
            uint64_t address = words.address;
            size_t count = words.count < most_words ? (size_t)words.count : most_words;
            take_words(stage, &words, count, writer);
            if (by_word)
                put_data(&recorder, address, stage, writer->word_bytes);
            else
                add_bytes(&recorder, address * writer->word_bytes, stage,
                          count * writer->word_bytes);
        }
    }
    flush(&recorder);
    if (recorder.intel)
        put_intel(&recorder, AIKI_INTEL_END, 0, NULL, 0);
    else /* S9 ends S1 records, S8 ends S2 and S7 ends S3 */
        put_motorola(&recorder, 11 - recorder.address_bytes, 0, NULL, 0);
    /* AIK ends every file in an empty line, on which Digital's loader of Intel HEX fails. */
    return aiki_put_text(recorder.out, recorder.intel && !writer->options->like_aik ? "" : "\n");
}
