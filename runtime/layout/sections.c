/* Sections: where words go, and how the sections of a segment follow one another. */
#include "layout/layout.h"

#include <inttypes.h>
#include <stdlib.h>

enum { LARGE_FILL_BYTES = 4096 };

static const aik_segment_row *segment_of(const aiki_layout *layout, uint32_t section) {
    return &layout->isa->segments[aiki_section_row(layout, section)->segment];
}

static bool starts_segment(const aik_isa *isa, uint32_t row) {
    return row == 0 || isa->sections[row - 1].segment != isa->sections[row].segment;
}

void aiki_section_init(aiki_layout *layout, uint32_t index, uint32_t row) {
    aiki_section *section = &layout->sections.items[index];
    section->bytes = aiki_qcol_new(&layout->report->failed);
    section->row = row;
    section->base = section->here = section->end = segment_of(layout, index)->base;
    section->alignment = 1;
    section->fixed_epoch = index == row && starts_segment(layout->isa, row);
    section->rank = section->fixed_epoch                               ? AIKI_SEGMENT_RANK
                    : index == row && layout->isa->sections[row].first ? AIKI_FIRST_RANK
                                                                       : 0;
    layout->pass.section = &layout->sections.items[layout->pass.section_index];
}

/* While reading, and in an empty section, no address takes the quick way through aiki_emit. */
static void enter(aiki_layout *layout, uint32_t index) {
    const aik_segment_row *segment = segment_of(layout, index);
    aiki_section *section = layout->pass.section = &layout->sections.items[index];
    bool writes = !layout->pass.reading && !aiki_section_row(layout, index)->empty;
    layout->pass.section_index = index;
    layout->pass.address_limit = writes ? segment->base + segment->depth : 0;
    layout->machine.here = section->here;
    layout->machine.region = section->region;
    layout->machine.drift = section->drift;
    layout->encoder.margin = section->sizing.margin;
    layout->pass.tracks_drift =
        !aiki_reads_as_gnu(&section->sizing) &&
        (!layout->machine.narrow || layout->machine.symbols.pass > AIKI_PLAIN_PASSES);
    aiki_encoder_use(&layout->encoder, segment);
}

static void leave(aiki_layout *layout) {
    aiki_section *section = layout->pass.section;
    section->here = layout->machine.here;
    section->region = layout->machine.region;
    section->drift = layout->machine.drift;
    section->sizing.margin = layout->encoder.margin;
    if (section->here > section->end)
        section->end = section->here;
}

void aiki_sections_rewind(aiki_layout *layout) {
    for (uint32_t i = 0; i < layout->sections.count; i++) {
        aiki_section *section = &layout->sections.items[i];
        section->here = section->end = section->open_address = section->base;
        section->bytes.length = section->open_offset = 0;
        uint32_t least = i == section->row ? layout->isa->sections[i].alignment : 0;
        section->pool = (aiki_pool){0};
        section->alignment = least ? least : 1;
        section->region = AIKI_FIRST_REGION + i;
        section->overflowed = section->code = false;
        aiki_sizing *sizing = &section->sizing;
        section->drift = aiki_wrapping_add(section->drift, sizing->slack);
        sizing->margin = UINT64_MAX;
        sizing->grew = sizing->shrank = sizing->refilled = sizing->restarts = false;
    }
    aiki_ccol_truncate(&layout->claims.any, 0);
    aiki_ccol_truncate(&layout->extents.any, 0);
    aiki_pools_rewind(layout);
    enter(layout, 0);
}

void aiki_section_switch(aiki_layout *layout, uint32_t index) {
    leave(layout);
    enter(layout, index);
}

static void close_extent(aiki_layout *layout, uint32_t index) {
    aiki_section *section = &layout->sections.items[index];
    uint32_t size = (uint32_t)section->bytes.length - section->open_offset;
    if (size)
        AIKI_APPEND(layout->extents,
                    (aiki_extent){section->open_address, index, section->open_offset,
                                  size / aiki_word_bytes(segment_of(layout, index)->word_bits)});
    section->open_offset += size;
}

void aiki_section_move(aiki_layout *layout, int64_t address) {
    close_extent(layout, layout->pass.section_index);
    leave(layout);
    layout->machine.here = layout->pass.section->open_address = address;
    layout->pass.section->overflowed = false;
}

static int compare_keys(const void *left, const void *right) {
    const uint64_t *ours = left;
    const uint64_t *theirs = right;
    return *ours < *theirs ? -1 : *ours > *theirs;
}

/* A key is the row, the rank and the index, in 16, 24 and 24 bits. Once sorted, the index alone. */
static void sort_sections(aiki_layout *layout) {
    for (uint32_t i = 0; i < layout->sections.count; i++) {
        const aiki_section *section = &layout->sections.items[i];
        if (section->rank)
            AIKI_APPEND(layout->order,
                        (uint64_t)section->row << 48 | (section->rank & aiki_mask(24)) << 24 | i);
    }
    uint64_t *keys = layout->order.items;
    if (layout->order.count)
        qsort(keys, layout->order.count, sizeof *keys, compare_keys);
    for (uint32_t i = 0; i < layout->order.count; i++)
        keys[i] &= aiki_mask(24);
}

static aiki_section *ordered(const aiki_layout *layout, uint32_t place) {
    return &layout->sections.items[(uint32_t)layout->order.items[place]];
}

/* As a linker does: the first part of a row is aligned for the strictest of them all. */
static int64_t alignment_at(const aiki_layout *layout, uint32_t place) {
    const aiki_section *section = ordered(layout, place);
    if (ordered(layout, place - 1)->row == section->row)
        return section->continues ? 1 : section->alignment;
    int64_t alignment = 1;
    for (; place < layout->order.count && ordered(layout, place)->row == section->row; place++)
        if (ordered(layout, place)->alignment > alignment)
            alignment = ordered(layout, place)->alignment;
    return alignment;
}

bool aiki_sections_place(aiki_layout *layout) {
    leave(layout);
    if (!layout->order.count)
        sort_sections(layout);
    if (layout->report->failed)
        return false;
    bool moved = false;
    int64_t end = 0;
    int64_t filled_end = 0; /* as in a linker, a row with nothing in it moves no other */
    bool filled = true;
    for (uint32_t place = 0; place < layout->order.count; place++) {
        aiki_section *section = ordered(layout, place);
        if (place && ordered(layout, place - 1)->row != section->row) {
            end = filled_end = filled ? end : filled_end;
            filled = false;
        }
        filled |= section->rank == AIKI_SEGMENT_RANK || section->end != section->base;
        int64_t base = section->base;
        if (section->rank != AIKI_SEGMENT_RANK) {
            int64_t alignment = alignment_at(layout, place);
            base = aiki_wrapping_add(end, alignment - 1) & -alignment;
        }
        close_extent(layout, (uint32_t)layout->order.items[place]);
        section->drift = aiki_wrapping_subtract(base, section->base);
        section->word_count = aiki_wrapping_subtract(section->end, section->base);
        section->base = base;
        end = aiki_wrapping_add(section->end, section->drift);
        moved |= section->drift != 0;
    }
    return moved;
}

static bool all_zero(const uint8_t *bytes, size_t size) {
    return size == 0 || (bytes[0] == 0 && memcmp(bytes, bytes + 1, size - 1) == 0);
}

/* One message for each extent is enough. */
static bool first_fault(aiki_layout *layout) {
    bool first = !layout->pass.section->overflowed;
    layout->pass.section->overflowed = true;
    return aiki_fault_now(layout) && first;
}

static void check_end(aiki_layout *layout, uint64_t end) {
    const aik_segment_row *segment = segment_of(layout, layout->pass.section_index);
    uint64_t limit = (uint64_t)(segment->base + segment->depth);
    if (end > limit && first_fault(layout))
        aiki_say(layout->report, AIKI_OVERFLOW, aiki_step_span(layout),
                 "this reaches the address 0x%" PRIx64 ", but the segment '%s' ends at 0x%" PRIx64,
                 end - 1, layout->isa->strings + segment->text, limit - 1);
}

static void claim(aiki_layout *layout, uint64_t word_count) {
    if (!layout->pass.reading)
        aiki_claim_words(layout, layout->pass.section_index, layout->machine.here, word_count,
                         layout->machine.symbols.step);
}

void aiki_reserve(aiki_layout *layout, int64_t word_count) {
    int64_t here = layout->machine.here;
    if (word_count && here >= 0)
        check_end(layout, (uint64_t)here + (uint64_t)word_count);
    claim(layout, (uint64_t)word_count);
    bool overflowed = layout->pass.section->overflowed;
    aiki_section_move(layout, aiki_wrapping_add(here, word_count));
    layout->pass.section->overflowed = overflowed;
}

/* Says whether `word_count` words, which repeat `item`, are to be written at `here`. */
static bool admit(aiki_layout *layout, const uint8_t *item, size_t item_size, uint64_t word_count) {
    const aik_isa *isa = layout->isa;
    const aik_section *row = aiki_section_row(layout, layout->pass.section_index);
    int64_t here = layout->machine.here;
    if (layout->pass.reading || !word_count)
        return false;
    if (here < 0 || word_count > (uint64_t)(INT64_MAX - here)) {
        if (first_fault(layout))
            aiki_say(layout->report, AIKI_ADDRESS, aiki_step_span(layout),
                     here < 0 ? "this would go at the negative address %" PRId64
                              : "from the address %" PRId64 ", this would run past any memory",
                     here);
        return false;
    }
    check_end(layout, (uint64_t)here + word_count);
    if (row->empty) {
        claim(layout, word_count);
        if (!all_zero(item, item_size) && aiki_fault_now(layout))
            aiki_say(layout->report, AIKI_ADDRESS, aiki_step_span(layout),
                     "the section '%s' is left out of the image, so it can hold only zeros",
                     isa->strings + row->text);
        return false;
    }
    if (word_count <=
        (AIKI_MAX_IMAGE_BYTES - layout->pass.image_bytes) / layout->encoder.word_bytes)
        return true;
    if (aiki_fault_now(layout) && !layout->pass.too_large)
        aiki_say(layout->report, AIKI_LIMIT, aiki_step_span(layout),
                 "the images would take more than %d MiB", AIKI_MAX_IMAGE_BYTES >> 20);
    layout->pass.too_large = true;
    return false;
}

void aiki_emit_copies(aiki_layout *layout, const uint8_t *item, uint32_t item_words,
                      uint64_t count) {
    size_t item_size = (size_t)item_words * layout->encoder.word_bytes;
    uint64_t word_count;
    if (__builtin_mul_overflow(count, item_words, &word_count))
        word_count = INT64_MAX;
    if (admit(layout, item, item_size, word_count)) {
        size_t size = item_size * (size_t)count;
        aiki_qcol *out = &layout->pass.section->bytes;
        layout->pass.image_bytes += size;
        /* Only the last pass pays for a large fill. */
        bool postpone = count > 1 && size > LARGE_FILL_BYTES && !layout->pass.reporting;
        uint8_t *room = postpone ? NULL : aiki_qcol_reserve(out, size + 8);
        layout->pass.postponed |= postpone;
        if (room)
            aiki_repeat(memcpy(room, item, item_size), item_size, size);
        out->length += room ? size : 0;
    }
    layout->machine.here = aiki_wrapping_add(layout->machine.here, (int64_t)word_count);
}

void aiki_emit_checked(aiki_layout *layout, const uint8_t *bytes, uint32_t word_count) {
    if (!layout->pass.reading)
        aiki_emit_copies(layout, bytes, word_count, 1);
    else
        layout->machine.here = aiki_wrapping_add(layout->machine.here, word_count);
}
