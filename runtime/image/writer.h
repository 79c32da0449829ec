/* What the writer of one format gets: a checked list of series, and room for the whole file.
 *
 * Each format has two functions. aiki_size_* bounds the bytes that its series take, and aiki_put_*
 * stores the file at `out` with no further check and returns its end. */
#ifndef AIKI_WRITER_H
#define AIKI_WRITER_H

#include "image/extents.h"
#include "image/text.h"

/* Room beyond aiki_size_*, for a file's fixed opening and ending. */
enum { AIKI_FRAME_BYTES = 512 };

/* Words at consecutive addresses. A gap is a series too: its stride is 0, so one word fills it. */
typedef struct {
    uint64_t address;
    uint64_t count;
    const uint8_t *bytes;
    size_t stride;
} aiki_series;

typedef struct {
    const aik_segment *segment; /* in the words of the memory, and as deep */
    const aiki_write_options *options;
    uint32_t word_bytes;
    uint32_t hex_digits; /* of a word */
    uint32_t origin_bytes;
    const aiki_series *series;
    const aiki_series *series_end;
    uint64_t series_count;
    uint64_t word_count; /* of all series */
    uint64_t highest;    /* address; 0 if there are no words */
} aiki_writer;

/* Where addresses count words, a record holds one word, which no loader can misplace. */
static inline bool aiki_record_a_word(const aiki_writer *writer) {
    return writer->options->word_addresses && writer->word_bytes > 1;
}

/* ---- Files of words (write_words.c) ---- */

uint64_t aiki_size_verilog(const aiki_writer *writer);
char *aiki_put_verilog(char *out, const aiki_writer *writer);
char *aiki_put_bits(char *out, const aiki_writer *writer);
uint64_t aiki_size_mif(const aiki_writer *writer);
char *aiki_put_mif(char *out, const aiki_writer *writer);
uint64_t aiki_size_coe(const aiki_writer *writer);
char *aiki_put_coe(char *out, const aiki_writer *writer);
uint64_t aiki_size_logisim(const aiki_writer *writer);
char *aiki_put_logisim(char *out, const aiki_writer *writer);
uint64_t aiki_size_c(const aiki_writer *writer);
char *aiki_put_c(char *out, const aiki_writer *writer);

/* ---- Files of bytes (write_bytes.c) ---- */

uint64_t aiki_size_bin(const aiki_writer *writer);
char *aiki_put_bin(char *out, const aiki_writer *writer);
uint64_t aiki_size_obj(const aiki_writer *writer);
char *aiki_put_obj(char *out, const aiki_writer *writer);
uint64_t aiki_size_records(const aiki_writer *writer);
char *aiki_put_records(char *out, const aiki_writer *writer);

#endif
