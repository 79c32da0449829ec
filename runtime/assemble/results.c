/* The segments and symbols of a program that has assembled, as the public interface gives them. */
#include "assemble/context.h"
#include "lex/lexer.h"

/* The extents of each section go together, and the sections go in order of address. */
static void collect_extents(aik_context *context, aik_segment *segments) {
    const aiki_layout *layout = &context->layout;
    const aiki_extent *written = layout->extents.items;
    aik_extent *extents = aiki_ccol_extend(&context->extents.any, layout->extents.count);
    uint32_t *next = aiki_arena_take(&context->report.arena, layout->sections.count * sizeof *next);
    if (extents && next) {
        memset(next, 0, layout->sections.count * sizeof *next);
        for (uint32_t i = 0; i < layout->extents.count; i++)
            next[written[i].section]++;
        for (uint32_t i = 0, total = 0; i < layout->order.count; i++) {
            uint32_t section = (uint32_t)layout->order.items[i];
            aik_segment *segment = &segments[aiki_section_row(layout, section)->segment];
            uint32_t count = next[section];
            if (!segment->extent_count)
                segment->extents = extents + total;
            segment->extent_count += count;
            next[section] = total;
            total += count;
        }
        for (const aiki_extent *from = written; from < written + layout->extents.count; from++)
            extents[next[from->section]++] =
                (aik_extent){from->address, from->word_count,
                             layout->sections.items[from->section].bytes.data + from->offset};
    }
}

static bool is_listed(const aiki_layout *layout, const aiki_symbol *symbol) {
    return (symbol->flags & AIKI_SYMBOL_DEFINED) && symbol->pass == layout->machine.symbols.pass &&
           !(symbol->flags & AIKI_SYMBOL_LOCAL);
}

void aiki_collect_results(aik_context *context) {
    aiki_layout *layout = &context->layout;
    const aik_isa *isa = layout->isa;
    if (!aiki_col_add_blanks(&context->segments.any, 1 + isa->segment_count))
        return;
    aik_segment *segments = context->segments.items + 1;
    for (uint32_t i = 0; i < isa->segment_count; i++) {
        const aik_segment_row *row = &isa->segments[i];
        segments[i] =
            (aik_segment){.name = isa->strings + row->text,
                          .word_bits = row->word_bits,
                          .base = row->base,
                          .depth = row->depth,
                          .format = (aik_format)row->format,
                          .low_first = aiki_data_low_first(&layout->machine, AIK_ORDER_DEFAULT)};
    }
    collect_extents(context, segments);

    uint32_t *written = layout->machine.symbols.written.items;
    uint32_t count = 0;
    for (uint32_t i = 0; i < layout->machine.symbols.written.count; i++)
        if (is_listed(layout, &layout->machine.symbols.items[written[i]]))
            written[count++] = written[i];
    aiki_ccol_truncate(&layout->machine.symbols.written.any, count);
}

size_t aik_segment_count(const aik_context *context) {
    return context->segments.count ? context->segments.count - 1 : 0;
}

aik_handle aik_segment_at(const aik_context *context, size_t index) {
    return aiki_col_handle(&context->segments.any,
                           index < aik_segment_count(context) ? (uint32_t)index + 1 : 0);
}

bool aik_segment_read(const aik_context *context, aik_handle handle, aik_segment *segment) {
    const aik_segment *found = aiki_col_follow(&context->segments.any, handle);
    if (found)
        *segment = *found;
    return found != NULL;
}

bool aik_segment_word(const aik_segment *segment, int64_t address, uint64_t *word) {
    uint32_t word_bytes = aiki_word_bytes(segment->word_bits);
    for (size_t i = segment->extent_count; i-- > 0;) {
        const aik_extent *extent = &segment->extents[i];
        uint64_t offset = (uint64_t)address - (uint64_t)extent->address;
        if (offset < extent->word_count) {
            uint8_t bytes[8] = {0};
            memcpy(bytes, extent->bytes + offset * word_bytes, word_bytes < 8 ? word_bytes : 8);
            *word = aiki_load(bytes);
            return true;
        }
    }
    return false;
}

size_t aik_symbol_count(const aik_context *context) {
    return aik_segment_count(context) ? context->layout.machine.symbols.written.count : 0;
}

aik_handle aik_symbol_at(const aik_context *context, size_t index) {
    const aiki_layout *layout = &context->layout;
    return aiki_col_handle(
        &layout->machine.symbols.any,
        index < aik_symbol_count(context) ? layout->machine.symbols.written.items[index] : 0);
}

/* Hashing reads a word at a time, so the name is copied to where that is safe. */
aik_handle aik_symbol_find(const aik_context *context, const char *name) {
    const aiki_layout *layout = &context->layout;
    bool failed = false;
    aiki_qcol copy = aiki_qcol_new(&failed);
    aiki_qcol_puts(&copy, name ? name : "");
    aiki_label label = {aiki_qcol_text(&copy), (uint32_t)copy.length, 0};
    uint32_t index = 0;
    if (label.length && !failed && aik_symbol_count(context)) {
        uint32_t hash = aiki_hash(label.text, label.length);
        index = aiki_find_name(layout->isa, label.text, label.length, hash);
        if (!(layout->isa->names[index].flags & AIK_NAME_SYMBOL))
            index = aiki_col_find(&layout->machine.symbols.any, label, hash);
    }
    aiki_qcol_free(&copy);
    return aiki_col_handle(&layout->machine.symbols.any,
                           index && is_listed(layout, &layout->machine.symbols.items[index]) ? index
                                                                                             : 0);
}

bool aik_symbol_read(const aik_context *context, aik_handle handle, aik_symbol *symbol) {
    const aiki_symbol *found = aiki_col_follow(&context->layout.machine.symbols.any, handle);
    if (!found || !aik_symbol_count(context))
        return false;
    bool label = found->flags & AIKI_SYMBOL_LABEL;
    *symbol =
        (aik_symbol){.name = found->label.text,
                     .name_length = found->label.length,
                     .value = found->value.number,
                     .kind = label                               ? AIK_SYMBOL_LABEL
                             : found->flags & AIKI_SYMBOL_EQUATE ? AIK_SYMBOL_CONSTANT
                                                                 : AIK_SYMBOL_VARIABLE,
                     .segment = label ? context->layout.isa->sections[found->section].segment : 0};
    return true;
}
