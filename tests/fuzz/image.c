/* An image reader either refuses a file with an error, or gives words that can be written and read
 * again. The first byte chooses the segment and the options, and the rest is the file;
 * every other length groups the words. */
#include "image/image.h"

#include "fuzz.h"

enum { LOW_FIRST = 8, WORD_ADDRESSES = 16, MOVED = 32, LENIENT = 64, DEEP = 128 };
enum { MOST_REWRITTEN_BYTES = 4096 };

/* Verilog's format keeps the address of every word, at any width. */
static void write_and_read(const aiki_image *image, aiki_report *report) {
    aiki_qcol file = aiki_qcol_new(&report->failed);
    aiki_image again;
    FUZZ_REQUIRE(aiki_image_write(&file, &image->segment,
                                  &(aiki_write_options){.format = AIK_FORMAT_VMEM}, report));
    FUZZ_REQUIRE(aiki_image_read(&again, file.data, file.length, &image->segment,
                                 &(aiki_read_options){.format = AIK_FORMAT_VMEM, .path = "again"},
                                 report));
    FUZZ_REQUIRE(fuzz_same_words(&image->segment, &again.segment));
    aiki_image_free(&again);
    aiki_qcol_free(&file);
}

void fuzz_image(aik_format format, const uint8_t *bytes, size_t length) {
    static const uint32_t widths[] = {8, 16, 32, 1, 12, 64, 65, 1024};
    if (!length)
        return;
    uint8_t choice = bytes[0];
    aik_segment segment = {.name = ".text",
                           .word_bits = widths[choice % AIKI_LENGTH(widths)],
                           .base = choice & DEEP ? 0 : 16,
                           .depth = choice & DEEP ? INT64_MAX : 0x10000,
                           .low_first = choice & LOW_FIRST};
    aiki_read_options options = {.format = format,
                                 .path = "image",
                                 .has_base = choice & MOVED,
                                 .base = 0x200,
                                 .word_addresses = choice & WORD_ADDRESSES};
    if (length % 2 && segment.word_bits < 100)
        options.memory = (aiki_memory){3 * segment.word_bits, 100};
    aiki_report report;
    aiki_report_init(&report);
    if (choice & LENIENT) {
        aiki_report_option(&report, "no-error=overlap");
        aiki_report_option(&report, "no-error=segment-overflow");
    }
    aiki_read_options guessed = options;
    aiki_guess_format(&guessed, bytes + 1, length - 1, &segment, &report);
    FUZZ_REQUIRE(aiki_format_at(guessed.format));
    aiki_image image;
    bool read = aiki_image_read(&image, bytes + 1, length - 1, &segment, &options, &report);
    if (read && image.bytes.length <= MOST_REWRITTEN_BYTES)
        write_and_read(&image, &report);
    aiki_image_free(&image);
    FUZZ_REQUIRE(fuzz_end_report(&report) == !read);
}
