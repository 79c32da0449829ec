/* Asks the assembler itself. The encoder says what a shape and its operands give, but only the
 * assembler knows how text is cut into those, and where labels settle. */
#include "assemble/assemble.h"
#include "dis/job.h"
#include "image/image.h"

/* The image's reader has let these addresses pass, and padding may follow a probe's words. */
static bool assemble(aiki_job *job, const char *text, size_t length, aik_segment *segment) {
    static const char *const waived[] = {"no-error=segment-overflow"};
    const aik_options options = {.warnings = waived, .warning_count = AIKI_LENGTH(waived)};
    if (!job->context)
        job->context = aik_context_new(job->isa);
    aik_status status = job->context && !job->report->failed
                            ? aiki_assemble_in_place(job->context, "", text, length, &options)
                            : AIK_ENOMEM;
    job->report->failed |= status == AIK_ENOMEM;
    return status == AIK_OK &&
           aik_segment_read(job->context, aik_segment_at(job->context, job->options->segment),
                            segment);
}

bool aiki_probe(aiki_job *job, const aiki_area *area, const aik_encoding *encoding,
                const int64_t *values, const aiki_window *window) {
    aiki_qcol *text = &job->scratch;
    aik_segment segment;
    text->length = 0;
    aiki_write_probe(job, text, area, encoding, values, window->address);
    return assemble(job, aiki_qcol_text(text), text->length, &segment) && segment.extent_count &&
           segment.extents->address == window->address &&
           segment.extents->word_count >= encoding->word_count &&
           memcmp(segment.extents->bytes, window->bytes,
                  (size_t)encoding->word_count * job->word_bytes) == 0;
}

bool aiki_verify(aiki_job *job, const char *text, size_t length) {
    aik_segment segment;
    aiki_image made;
    if (!assemble(job, text, length, &segment) || !aiki_image_flatten(&made, &segment, job->report))
        return false;
    bool same = made.segment.extent_count == job->image->extent_count;
    for (size_t i = 0; i < made.segment.extent_count && same; i++) {
        const aik_extent *ours = &made.segment.extents[i];
        const aik_extent *theirs = &job->image->extents[i];
        same = ours->address == theirs->address && ours->word_count == theirs->word_count &&
               memcmp(ours->bytes, theirs->bytes, ours->word_count * job->word_bytes) == 0;
    }
    aiki_image_free(&made);
    return same;
}
