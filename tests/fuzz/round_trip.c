/* Any image disassembles to source that assembles to the same words at the same addresses.
 *
 * The first byte chooses the spec and the options, the second the segment and the address, and the
 * third where a gap goes. The rest is the words. */
#include "fuzz.h"
#include "image/extents.h"

#include <stdio.h>
#include <stdlib.h>

enum { PSEUDO = 0x10, ADDRESSES = 0x20, AT_THE_END = 0x40, HEAD_BYTES = 3, GAP_WORDS = 3 };

void fuzz_disassembly(const aik_isa *isa, const aik_segment *image,
                      const aiki_dis_options *options) {
    aiki_report report;
    aiki_report_init(&report);
    aiki_qcol source = aiki_qcol_new(&report.failed);
    bool done = aiki_disassemble(&source, isa, image, options, NULL, &report);
    if (getenv("FUZZ_SHOW"))
        (void)fputs(aiki_qcol_text(&source), stderr);
    if (done) {
        aik_context *context = aik_context_new(isa);
        aik_segment again;
        FUZZ_REQUIRE(context && aik_assemble(context, "source", aiki_qcol_text(&source),
                                             source.length, NULL) == AIK_OK);
        FUZZ_REQUIRE(aik_segment_read(context, aik_segment_at(context, options->segment), &again));
        FUZZ_REQUIRE(fuzz_same_words(image, &again));
        aik_context_free(context);
    }
    aiki_qcol_free(&source);
    FUZZ_REQUIRE(fuzz_end_report(&report) == !done);
}

void fuzz_words(const aik_isa *isa, const uint8_t *bytes, size_t length) {
    if (length <= HEAD_BYTES)
        return;
    uint32_t index = bytes[1] % 8 == 1 ? bytes[1] / 8U % isa->segment_count : 0;
    const aik_segment_row *row = &isa->segments[index];
    uint32_t word_bytes = aiki_word_bytes(row->word_bits);
    int64_t count = (int64_t)((length - HEAD_BYTES) / word_bytes);
    int64_t slack = row->depth - count - GAP_WORDS;
    if (!count || slack < 0)
        return;
    uint8_t *words = malloc((size_t)count * word_bytes);
    FUZZ_REQUIRE(words);
    memcpy(words, bytes + HEAD_BYTES, (size_t)count * word_bytes);
    for (int64_t i = 1; i <= count; i++)
        words[i * word_bytes - 1] &= aiki_top_byte_mask(row->word_bits);

    int64_t offset = bytes[1] < slack ? bytes[1] : slack;
    int64_t start = row->base + (bytes[0] & AT_THE_END ? slack - offset : offset);
    int64_t split = bytes[2] && bytes[2] < count ? bytes[2] : count;
    aik_extent extents[] = {
        {start, (size_t)split, words},
        {start + split + GAP_WORDS, (size_t)(count - split), words + split * word_bytes}};
    aik_segment image = {.name = isa->strings + row->text,
                         .word_bits = row->word_bits,
                         .base = row->base,
                         .depth = row->depth,
                         .extents = extents,
                         .extent_count = split < count ? 2 : 1};
    fuzz_disassembly(
        isa, &image,
        &(aiki_dis_options){.segment = index, bytes[0] & PSEUDO, bytes[0] & ADDRESSES, NULL});
    free(words);
}

void fuzz_round_trip(const uint8_t *bytes, size_t length) {
    if (length)
        fuzz_words(fuzz_isa(bytes[0]), bytes, length);
}
