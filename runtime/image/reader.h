/* What the reader of one format gets: a cursor over the file, and a place to put words.
 *
 * The first error moves the cursor to the end and silences all later ones, so a reader need not
 * test each step: its loops run out. */
#ifndef AIKI_READER_H
#define AIKI_READER_H

#include "image/extents.h"

typedef struct {
    char line[3]; /* each is empty if the format has no such comment */
    char open[3];
    char close[3];
} aiki_comments;

extern const aiki_comments aiki_c_comments; /* and Verilog's */
extern const aiki_comments aiki_mif_comments;

typedef struct {
    const char *start;
    const char *at;
    const char *end;
    const aik_segment *description; /* in the words of the memory */
    const aiki_read_options *options;
    aiki_report *report;
    uint32_t source; /* the position of `start`, once a message has needed it */
    bool stopped;

    /* A format's reader sets these before it adds anything. */
    aiki_comments comments;
    uint32_t unit_bits; /* what an address counts: a word, unless this is set to 8 */
    bool in_bytes;      /* the words are bytes, not numbers */
    bool low_first;     /* of those bytes; it starts as the segment and the options have it */
    bool packed;        /* they are one stream of bits, with none to spare between the words */
    bool from_base;     /* address 0 of the file is the segment's base */
    bool overwrites;    /* the format says that the last value for an address counts */

    AIKI_COLUMN(aik_extent) pieces; /* in the order of the file, as are their bytes in `data` */
    aiki_qcol data;
    size_t skipped; /* in a raw file, the bytes before those */
    /* Places are not kept. A fault found late is located by reading again up to its data. */
    size_t sought;
    const char *found;
} aiki_reader;

/* ---- Storing and scanning (scan.c) ---- */

/* Returns room for `count` units from `address` on, or NULL after stopping the reader. */
uint8_t *aiki_reader_add(aiki_reader *reader, const char *place, uint64_t address, uint64_t count);

extern const uint8_t aiki_digit_values[256]; /* 1 + the worth of a hexadecimal digit; else 0 */

void aiki_reader_stop(aiki_reader *reader);
/* The number or name at `place`, in the report's space of positions. */
aiki_span aiki_reader_span(aiki_reader *reader, const char *place);
void aiki_reader_fail(aiki_reader *reader, aiki_code code, const char *place, const char *format,
                      ...) AIKI_PRINTF(4);
/* Fails with "expected WHAT", and says what is at the cursor instead. */
void aiki_reader_expected(aiki_reader *reader, const char *what);

/* Fails because the file's words are wider than those that it is read as, or narrower. `width` is
   theirs, or 0 if it is not known. */
void aiki_reader_wrong_width(aiki_reader *reader, const char *place, uint64_t width);

/* Skips white space and comments. Returns false at the end of the file. */
bool aiki_scan_more(aiki_reader *reader);
void aiki_scan_line_end(aiki_reader *reader); /* moves up to it */
void aiki_scan_name(aiki_reader *reader);     /* skips letters, digits and underscores */
/* Takes `text`, in any case, if it is at the cursor. */
bool aiki_scan_here(aiki_reader *reader, const char *text);
/* The same after white space and comments, and a name must end where `text` does. */
bool aiki_scan_take(aiki_reader *reader, const char *text);
void aiki_scan_need(aiki_reader *reader, const char *text);
/* Reads an address or a count, below 2^63, at the cursor. Gives 0 on failure. */
uint64_t aiki_scan_count(aiki_reader *reader, uint32_t radix, const char *what);
/* Reads the number at the cursor as the unit at `address`. */
void aiki_scan_unit(aiki_reader *reader, uint64_t address, uint32_t radix, bool negative);
/* Repeats the last `pattern` words, which start at `address`, until there are `total`. */
void aiki_reader_repeat(aiki_reader *reader, const char *place, uint64_t address, uint64_t pattern,
                        uint64_t total);

/* ---- The formats (read_words.c, read_logisim.c and read_records.c) ---- */

void aiki_read_verilog(aiki_reader *reader, uint32_t radix);
void aiki_read_mif(aiki_reader *reader);
void aiki_read_coe(aiki_reader *reader);
void aiki_read_c(aiki_reader *reader);
void aiki_read_logisim(aiki_reader *reader);
void aiki_read_intel(aiki_reader *reader);
void aiki_read_motorola(aiki_reader *reader);

#endif
