/* One run of the disassembler. It first plans what each word is, and then writes that out:
 *
 *     names.c    labels, the names of hints, and the dialect's directives
 *     write.c    items -> text
 *     verify.c   asks the assembler about a line, or about the whole
 *     reach.c    finds the branches that a label might make longer
 *     plan.c     words -> items
 *     dis.c      runs them, and falls back if the whole does not assemble as planned */
#ifndef AIKI_DIS_JOB_H
#define AIKI_DIS_JOB_H

#include "decode/phrase.h"
#include "dis/dis.h"

enum { AIKI_NAME_ROOM = 64 }; /* for a label that is made up, with its padding */

typedef enum {
    AIKI_ITEM_INSTRUCTION,
    AIKI_ITEM_DOUBTFUL, /* one that may have another size if it is written with a label */
    AIKI_ITEM_SHADOW,   /* one that no text gives: data, with the instruction in a comment */
    AIKI_ITEM_DATA,
} aiki_item_kind;

typedef struct {
    unsigned kind : 2;
    unsigned reading : 10; /* DATA: the words of each datum. Of a phrase, all its words */
    unsigned index : 20;   /* of the encoding. DATA: how many words */
} aiki_item;

/* Words at consecutive addresses. */
typedef struct {
    int64_t address;
    size_t word_count;
    const uint8_t *bytes;
    size_t first_mark;
    uint32_t section;
    uint32_t item_end;
} aiki_area;

/* How far a branch goes in one direction before the assembler takes another form. */
typedef struct {
    uint64_t words;      /* at least */
    uint64_t safe_words; /* it spans so many, whatever grows among them */
    bool final;
} aiki_reach;

/* What is known of an encoding. */
typedef struct {
    uint64_t addresses; /* a bit for each extract that is one */
    uint64_t unproved;  /* those where only assembling the whole shows what a label does */
    /* Whether its text is read back rightly: without a negative number, and with one. */
    bool asked[2];
    bool legible[2];
    bool may_be_negative;
    bool chosen;           /* it needs no trial */
    bool settled;          /* whatever its operands are, it is taken, and gives no label */
    uint16_t growth_words; /* at most, of a branch whose reach decides its size; or 0 */
    aiki_reach reach[2];   /* backwards and forwards */
} aiki_traits;

typedef struct {
    aiki_label label; /* as it is written */
    int64_t value;
    bool placed; /* a label that lies in the image */
} aiki_dis_name;

/* A name of the tables that the source sets before anything else. */
typedef struct {
    uint32_t name;
    int64_t value;
} aiki_start_value;

/* A directive for data of some length. */
typedef struct {
    uint32_t name; /* AIK_NO_NAME if there is none */
    bool low_first;
} aiki_data_word;

typedef struct {
    const aik_isa *isa;
    const aik_decoder *decoder;
    const aiki_dis_options *options;
    const aik_segment *image;
    aiki_report *report;
    uint32_t word_bits;
    uint32_t word_bytes;
    bool narrow;
    bool dotted;     /* a number is no branch target, so one with no label is written from `.` */
    bool doubtful;   /* only assembling the whole can tell that the plan holds */
    bool unlabelled; /* it did not hold with labels */

    aiki_arena arena;
    aiki_owner owner;
    AIKI_COLUMN(aiki_area) areas;
    AIKI_COLUMN(aiki_item) items;
    AIKI_COLUMN(struct aiki_branch) branches; /* for reach.c */
    uint32_t growth_factor;                   /* no branch gets more than so many times as long */
    /* For each item that is a phrase: how many operands it has, and then those. */
    AIKI_COLUMN(int64_t) phrases;
    aiki_qcol scratch;
    uint8_t *marks; /* a bit for each word that has a label */
    size_t mark_bytes;
    aiki_traits *traits;
    aiki_trial *trial;
    aiki_symbol *variables; /* isa->assigned, after the items so far */
    aik_context *context;
    AIKI_COLUMN(aiki_start_value) start_values;

    AIKI_COL_OF(aiki_dis_name) names; /* aiki_dis_name: the hints' names, from index 1 on */
    AIKI_COLUMN(uint64_t) placed; /* the mark of each that is placed, and below that its index */
    char prefix[AIKI_NAME_ROOM / 2];
    uint32_t prefix_length;
    uint32_t address_digits;
    size_t line_room; /* no line is longer */
    uint32_t unit_words;
    aiki_data_word word, pair, unit;
    uint32_t bits_directive;
    uint32_t origin_directive;
} aiki_job;

/* Of an item that is not data. */
static inline uint32_t aiki_item_words(const aiki_job *job, aiki_item item) {
    const aik_encoding *encoding = &job->decoder->encodings[item.index];
    return encoding->flags & AIK_ENCODING_PHRASE ? item.reading : encoding->word_count;
}

static inline aiki_area *aiki_area_at(const aiki_job *job, uint32_t index) {
    return &job->areas.items[index];
}

AIKI_INLINE aiki_window aiki_window_in(const aiki_job *job, const aiki_area *area,
                                       size_t offset_words) {
    return aiki_window_at(area->bytes + (offset_words * job->word_bytes),
                          area->word_count - offset_words, job->word_bytes,
                          area->address + (int64_t)offset_words);
}

/* ---- names.c ---- */

#define AIKI_NO_MARK SIZE_MAX
enum { AIKI_PLACED_INDEX_BITS = 24 };

/* Returns false after an error. */
bool aiki_choose_names(aiki_job *job);
size_t aiki_search_mark(const aiki_job *job, int64_t address);

/* The mark of the word at an address that an instruction in `from` has, or AIKI_NO_MARK. */
AIKI_INLINE size_t aiki_mark_of(const aiki_job *job, const aiki_area *from, int64_t address) {
    uint64_t offset = (uint64_t)address - (uint64_t)from->address;
    if (offset < from->word_count)
        return from->first_mark + (size_t)offset;
    return job->dotted ? AIKI_NO_MARK : aiki_search_mark(job, address);
}

AIKI_INLINE void aiki_set_mark(const aiki_job *job, size_t mark) {
    job->marks[mark / 8] |= (uint8_t)(1U << mark % 8);
}

/* How many of `count` words from `mark` on come before one with a label. */
AIKI_INLINE size_t aiki_unmarked(const aiki_job *job, size_t mark, size_t count) {
    for (size_t done = 0; done < count; done += 56) {
        uint64_t bits = aiki_load(job->marks + ((mark + done) / 8)) >> (mark + done) % 8;
        if (bits & aiki_mask(56)) {
            done += (size_t)__builtin_ctzll(bits);
            return done < count ? done : count;
        }
    }
    return count;
}

/* The hints' uses from an address on. */
const aiki_hint_use *aiki_uses_from(const aiki_hints *hints, int64_t address);
/* Gives operands the names that the hints have for them, with their values, and returns a bit for
   each. Sets *missed if this encoding has no number where there is a name. */
uint64_t aiki_apply_uses(aiki_job *job, const aik_encoding *encoding, const aiki_window *window,
                         int64_t *values, aiki_label *names, bool *missed);

/* ---- write.c ---- */

/* As aiki_extract, but a target that is written from `.` does not wrap round. */
AIKI_INLINE bool aiki_job_extract(const aiki_job *job, const aik_encoding *encoding,
                                  uint32_t reading, const aiki_window *window, int64_t *values) {
    if (!aiki_extract(job->decoder, encoding, reading, window, values))
        return false;
    uint64_t rest = job->dotted ? job->traits[encoding - job->decoder->encodings].addresses : 0;
    for (; rest; rest &= rest - 1) {
        int index = __builtin_ctzll(rest);
        uint32_t bits = job->decoder->extracts[encoding->first_extract + (uint32_t)index].wrap_bits;
        if (bits)
            values[index] = aiki_wrapping_add(
                window->address,
                aiki_sign_extend((uint64_t)values[index] - (uint64_t)window->address, bits));
    }
    return true;
}

/* With `cautious`, doubtful instructions have numbers in place of labels further down. */
void aiki_write_source(aiki_job *job, aiki_qcol *out, bool cautious);
/* Appends a program of one instruction, with the spec's variables as they are now. */
void aiki_write_probe(aiki_job *job, aiki_qcol *out, const aiki_area *area,
                      const aik_encoding *encoding, const int64_t *values, int64_t address);

/* ---- verify.c ---- */

/* Whether the assembler reads the instruction's text back as these words. */
bool aiki_probe(aiki_job *job, const aiki_area *area, const aik_encoding *encoding,
                const int64_t *values, const aiki_window *window);
/* Whether the text, which must be padded, assembles to the image. */
bool aiki_verify(aiki_job *job, const char *text, size_t length);

/* ---- reach.c ---- */

/* Needs the traits' addresses, and adds their growth. */
void aiki_learn_growth(aiki_job *job);
/* The next item is a branch with `growth_words`, to a label that may be too far to be safe. */
void aiki_note_branch(aiki_job *job, const aik_encoding *encoding, const int64_t *values,
                      int64_t address);
/* Ends a plan. The items that it makes doubtful need no test, as long as they get no labels. */
void aiki_doubt_branches(aiki_job *job);

/* ---- plan.c ---- */

typedef enum { AIKI_PLAN_DATA, AIKI_PLAN_REAL, AIKI_PLAN_PSEUDO } aiki_plan_kind;

/* Replaces the items, and adds to the marks. */
void aiki_plan(aiki_job *job, aiki_plan_kind kind);

#endif
