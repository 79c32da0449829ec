/* Seeded properties of every image format: what is written reads back, at any width, and a file
 * that is damaged or cut short is never a crash nor, where the format can tell, another image. */
#include "image_support.h"

enum { SPACE = 200, MOST_EXTENTS = 5, MOST_WORDS = 40, MOST_WORD_BYTES = 128, ROUNDS = 8 };

static const uint32_t widths[] = {1,  2,  3,  4,  5,  7,  8,  9,  12,  15,  16,  17,   24,
                                  31, 32, 33, 36, 63, 64, 65, 72, 127, 128, 257, 1023, 1024};

/* A segment, and beside it a plain array of what it should leave in memory. */
typedef struct {
    aik_segment segment;
    aiki_write_options options;
    aik_extent extents[MOST_EXTENTS + 1];
    uint8_t bytes[MOST_EXTENTS][MOST_WORDS * MOST_WORD_BYTES];
    uint8_t fill[MOST_WORD_BYTES];
    const uint8_t *memory[SPACE]; /* from the base on; NULL where nothing is */
    aiki_report report;
    aiki_qcol file;
} trial;

static uint32_t random_below(uint64_t *state, uint32_t limit) {
    *state = (*state * UINT64_C(6364136223846793005)) + UINT64_C(1442695040888963407);
    return (uint32_t)((*state >> 32) * limit >> 32);
}

static void add_extent(trial *made, uint64_t *state) {
    uint32_t word_bits = made->segment.word_bits;
    size_t word_bytes = aiki_word_bytes(word_bits);
    size_t index = made->segment.extent_count++;
    uint32_t count = 1 + random_below(state, MOST_WORDS);
    uint32_t first = random_below(state, SPACE - count + 1);
    made->extents[index] = (aik_extent){made->segment.base + first, count, made->bytes[index]};
    for (uint32_t i = 0; i < count; i++) {
        uint8_t *word = &made->bytes[index][i * word_bytes];
        for (uint32_t byte = 0; byte < word_bytes; byte++)
            word[byte] = (uint8_t)(random_below(state, 256) & aiki_mask(word_bits - (8 * byte)));
        made->memory[first + i] = word;
    }
}

/* Word-addressed Intel HEX may add words at 0 and 1, so those programs have their own. */
static void lead_with_two_words(trial *made) {
    if (made->options.format != AIK_FORMAT_IHEX || !made->options.word_addresses ||
        made->segment.base)
        return;
    static const uint8_t zeros[2 * MOST_WORD_BYTES];
    memmove(made->extents + 1, made->extents, made->segment.extent_count++ * sizeof *made->extents);
    made->extents[0] = (aik_extent){0, 2, zeros};
    for (size_t i = 0; i < 2; i++)
        made->memory[i] = made->memory[i] ? made->memory[i] : zeros;
}

static void expect_fill(trial *made) {
    aik_format format = made->options.format;
    bool from_base = made->options.pad || format == AIK_FORMAT_COE ||
                     format == AIK_FORMAT_LOGISIM || format == AIK_FORMAT_C ||
                     format == AIK_FORMAT_BITS;
    if (!from_base && !made->options.fill_gaps && !aiki_is_raw(format))
        return;
    uint32_t word_bits = made->segment.word_bits;
    for (uint32_t byte = 0; made->options.fill && 8 * byte < word_bits; byte++)
        made->fill[byte] = (uint8_t)aiki_mask(word_bits - (8 * byte));
    size_t first = 0;
    size_t end = SPACE;
    while (!from_base && !made->memory[first])
        first++;
    while (!made->options.pad && !made->memory[end - 1])
        end--;
    for (size_t i = first; i < end; i++)
        made->memory[i] = made->memory[i] ? made->memory[i] : made->fill;
}

static trial *trial_new(aik_format format, uint32_t word_bits, uint32_t extents, uint64_t *state) {
    /* These straddle the places where records change their kind of address. */
    static const int64_t bases[] = {0, 0x200, 0x8000 - 100, 0x10000 - 100, 0x1000000 - 100};
    trial *made = calloc(1, sizeof *made);
    ck_assert_ptr_nonnull(made);
    made->segment = segment_of(word_bits, made->extents, 0);
    made->segment.base = bases[random_below(state, AIKI_LENGTH(bases))];
    made->segment.depth = SPACE;
    made->segment.low_first = random_below(state, 2);
    made->options.format = format;
    made->options.fill = -(int64_t)random_below(state, 2);
    made->options.fill_gaps = random_below(state, 4) == 0;
    made->options.pad = random_below(state, 4) == 0;
    made->options.word_addresses = random_below(state, 2);
    while (extents--)
        add_extent(made, state);
    lead_with_two_words(made);
    expect_fill(made);
    aiki_report_init(&made->report);
    made->file = aiki_qcol_new(&made->report.failed);
    if (!aiki_image_write(&made->file, &made->segment, &made->options, &made->report) ||
        !made->file.data)
        ck_abort_msg("not written: %s", first_message(&made->report));
    return made;
}

static void trial_free(trial *made) {
    aiki_qcol_free(&made->file);
    aiki_report_free(&made->report);
    free(made);
}

/* Reads a copy with no slack, so that a sanitizer sees any read past its end. */
static bool read_back(trial *made, size_t length, aiki_image *image) {
    aiki_read_options options = {.format = made->options.format,
                                 .path = "image",
                                 .has_base = made->options.format == AIK_FORMAT_BIN,
                                 .base = made->segment.base,
                                 .word_addresses = made->options.word_addresses,
                                 .memory = made->options.memory};
    while (!made->memory[options.base - made->segment.base])
        options.base++;
    options.base -= options.base % (aiki_memory_word_bits(options.memory, &made->segment) /
                                    made->segment.word_bits);
    uint8_t *copy = malloc(length ? length : 1);
    if (!copy)
        abort();
    memcpy(copy, made->file.data, length);
    aiki_report_restart(&made->report);
    bool read = aiki_image_read(image, copy, length, &made->segment, &options, &made->report);
    free(copy);
    ck_assert_int_eq(read, !aiki_report_has_errors(&made->report));
    return read;
}

static bool is_the_memory(const trial *made, const aik_segment *read) {
    size_t word_bytes = aiki_word_bytes(read->word_bits);
    size_t missing = 0;
    for (size_t i = 0; i < SPACE; i++)
        missing += made->memory[i] != NULL;
    int64_t end = -1;
    for (size_t i = 0; i < read->extent_count; i++) {
        const aik_extent *extent = &read->extents[i];
        if (extent->address <= end)
            return false;
        end = extent->address + (int64_t)extent->word_count;
        for (size_t word = 0; word < extent->word_count; word++, missing--) {
            uint64_t index = (uint64_t)(extent->address - read->base) + word;
            if (index >= SPACE || !made->memory[index] ||
                memcmp(made->memory[index], extent->bytes + (word * word_bytes), word_bytes) != 0)
                return false;
        }
    }
    return missing == 0;
}

START_TEST(what_is_written_reads_back) {
    uint64_t state = (uint64_t)_i;
    for (size_t i = 0; i < ROUNDS * AIKI_LENGTH(widths); i++) {
        uint32_t extents = 1 + random_below(&state, MOST_EXTENTS);
        trial *made = trial_new((aik_format)_i, widths[i / ROUNDS], extents, &state);
        aiki_report_option(&made->report, "no-error=overlap");
        aiki_image image;
        bool read = read_back(made, made->file.length, &image);
        ck_assert_msg(read && is_the_memory(made, &image.segment), "trial %zu: %s", i,
                      first_message(&made->report));
        aiki_image_free(&image);
        trial_free(made);
    }
}

START_TEST(a_file_cut_short_is_not_another_image) {
    uint64_t state = (uint64_t)_i;
    aik_format format = (aik_format)_i;
    bool has_end =
        !aiki_is_raw(format) && format != AIK_FORMAT_LOGISIM && format != AIK_FORMAT_BITS;
    bool verilog = format == AIK_FORMAT_VMEM || format == AIK_FORMAT_MEMB;
    trial *made = trial_new(format, 12, 1, &state);
    for (size_t length = verilog ? strlen("//generated by aik") : 0; length < made->file.length;
         length++) {
        aiki_image image;
        if (read_back(made, length, &image) && has_end)
            ck_assert_msg(is_the_memory(made, &image.segment), "cut at %zu", length);
        aiki_image_free(&image);
    }
    trial_free(made);
}

START_TEST(a_damaged_record_is_not_another_image) {
    static const char likely[] = "0123456789abcdefxS:;,@*-[]{}%/#= \n";
    uint64_t state = (uint64_t)_i;
    aik_format format = (aik_format)_i;
    for (size_t i = 0; i < 40 * AIKI_LENGTH(widths); i++) {
        trial *made = trial_new(format, widths[i % 20], 1, &state);
        uint8_t *damaged = &made->file.data[random_below(&state, (uint32_t)made->file.length)];
        /* No checksum covers the type of an S-record. */
        bool covered =
            format == AIK_FORMAT_IHEX ||
            (format == AIK_FORMAT_SREC && damaged > made->file.data && damaged[-1] != 'S');
        *damaged = (uint8_t)(i % 4 ? (uint32_t)likely[random_below(&state, sizeof likely)]
                                   : random_below(&state, 256));
        aiki_image image;
        if (read_back(made, made->file.length, &image) && covered)
            ck_assert_msg(is_the_memory(made, &image.segment), "trial %zu", i);
        aiki_image_free(&image);
        trial_free(made);
    }
}

/* Reading gives whole words of the memory, so what it adds to the program's must be fill. */
static bool holds_the_memory(const trial *made, const aik_segment *read) {
    size_t word_bytes = aiki_word_bytes(read->word_bits);
    size_t missing = 0;
    for (size_t i = 0; i < SPACE; i++)
        missing += made->memory[i] != NULL;
    for (const aik_extent *extent = read->extents; extent < read->extents + read->extent_count;
         extent++) {
        for (size_t word = 0; word < extent->word_count; word++) {
            uint64_t index = (uint64_t)(extent->address - read->base) + word;
            const uint8_t *wanted = index < SPACE ? made->memory[index] : NULL;
            missing -= wanted != NULL;
            if (memcmp(wanted ? wanted : made->fill, extent->bytes + (word * word_bytes),
                       word_bytes) != 0)
                return false;
        }
    }
    return missing == 0;
}

START_TEST(grouped_words_read_back) {
    uint64_t state = (uint64_t)_i;
    for (size_t i = 0; widths[i / ROUNDS] <= 128; i++) {
        uint32_t word_bits = widths[i / ROUNDS];
        trial *made =
            trial_new((aik_format)_i, word_bits, 1 + random_below(&state, MOST_EXTENTS), &state);
        uint32_t group = 2 + random_below(&state, 7);
        made->options.memory.word_bits = group * word_bits;
        for (uint32_t byte = 0; made->options.fill && 8 * byte < word_bits; byte++)
            made->fill[byte] = (uint8_t)aiki_mask(word_bits - (8 * byte));
        made->file.length = 0;
        ck_assert(aiki_image_write(&made->file, &made->segment, &made->options, &made->report));
        made->segment.depth += group; /* for the rest of a last word in a raw file */
        aiki_image image;
        bool read = read_back(made, made->file.length, &image);
        ck_assert_msg(read && holds_the_memory(made, &image.segment), "trial %zu: %s", i,
                      first_message(&made->report));
        aiki_image_free(&image);
        trial_free(made);
    }
}

START_TEST(a_text_image_is_known_under_any_name) {
    static const char *const paths[] = {"a.text", "a.bin", "a.hex", "a.mem", "a.mif"};
    uint64_t state = (uint64_t)_i;
    bool marked = !aiki_is_raw((aik_format)_i) && _i != AIK_FORMAT_BITS;
    for (size_t i = 2; marked && i < AIKI_LENGTH(widths); i++) {
        trial *made = trial_new((aik_format)_i, widths[i], 1, &state);
        ck_assert(aiki_opens_as_image(made->file.data, made->file.length, &(aik_format){0}));
        for (size_t path = 0; path < AIKI_LENGTH(paths); path++) {
            aiki_read_options options = {.path = paths[path]};
            made->segment.format = i % 2 ? AIK_FORMAT_BIN : AIK_FORMAT_VMEM;
            aiki_guess_format(&options, made->file.data, made->file.length, &made->segment,
                              &made->report);
            ck_assert_int_eq(options.format, _i);
        }
        trial_free(made);
    }
}

void unit_add_tests(TCase *tests) {
    int formats = 0;
    while (aiki_format_at((unsigned)formats))
        formats++;
    tcase_add_loop_test(tests, what_is_written_reads_back, 0, formats);
    tcase_add_loop_test(tests, grouped_words_read_back, 0, formats);
    tcase_add_loop_test(tests, a_text_image_is_known_under_any_name, 0, formats);
    tcase_add_loop_test(tests, a_file_cut_short_is_not_another_image, 0, formats);
    tcase_add_loop_test(tests, a_damaged_record_is_not_another_image, 0, formats);
}
