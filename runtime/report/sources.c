/* Turns positions into files and lines. A text gets its index of lines when it is first needed. */
#include "report/report.h"

uint32_t aiki_source_add(aiki_report *report, aiki_source source) {
    source.base = 1;
    if (report->sources.count)
        source.base += AIKI_LAST(report->sources).base + AIKI_LAST(report->sources).length;
    if (source.length >= UINT32_MAX - source.base) {
        report->failed = true;
        return 0;
    }
    return AIKI_APPEND(report->sources, source) ? source.base : 0;
}

static aiki_source *find_source(const aiki_report *report, uint32_t position) {
    aiki_source *sources = report->sources.items;
    uint32_t low = 0;
    for (uint32_t high = report->sources.count; high - low > 1;) {
        uint32_t middle = low + (high - low) / 2;
        *(sources[middle].base <= position ? &low : &high) = middle;
    }
    return &sources[low];
}

const aiki_source *aiki_source_at(const aiki_report *report, uint32_t position) {
    return find_source(report, position);
}

const char *aiki_span_text(const aiki_report *report, aiki_span span) {
    const aiki_source *source = find_source(report, span.at);
    return source->text + (span.at - source->base);
}

const char *aiki_first_line(const aiki_source *source) {
    return source->text + (memcmp(source->text, "\xef\xbb\xbf", 3) == 0 ? 3 : 0);
}

/* A line ends in LF, in CR LF or in a lone CR. */
const char *aiki_next_line(const char *line, const char *end) {
    line += strcspn(line, "\r\n");
    while (line < end && !*line)
        line += 1 + strcspn(line + 1, "\r\n");
    return line + (line[0] == '\r' && line[1] == '\n' ? 2 : 1);
}

static bool index_lines(aiki_report *report, aiki_source *source) {
    uint32_t first = report->line_starts.count;
    const char *text = source->text;
    const char *end = text + source->length;
    for (const char *line = aiki_first_line(source); line <= end; line = aiki_next_line(line, end))
        if (!AIKI_APPEND(report->line_starts, (uint32_t)(line - text)))
            return false;
    source->lines = first + 1;
    source->line_count = report->line_starts.count - first;
    return true;
}

static aiki_place place_in(aiki_report *report, aiki_source *source, uint32_t position) {
    if (!source->lines && !index_lines(report, source))
        return (aiki_place){.file = source->name, .line = 1, .text = ""};
    const uint32_t *starts = report->line_starts.items + source->lines - 1;
    uint32_t offset = position - source->base;
    uint32_t low = 0;
    for (uint32_t high = source->line_count; high - low > 1;) {
        uint32_t middle = low + (high - low) / 2;
        *(starts[middle] <= offset ? &low : &high) = middle;
    }
    uint32_t start = starts[low];
    uint32_t end = low + 1 < source->line_count ? starts[low + 1] : source->length;
    while (end > start && (source->text[end - 1] == '\n' || source->text[end - 1] == '\r'))
        end--;
    offset = offset < start ? start : offset > end ? end : offset;
    return (aiki_place){source->name, low + 1, source->text + start, end - start, offset - start};
}

/* An expansion remembers where its body is, so that nested ones cost no more than others. */
static aiki_place locate(aiki_report *report, aiki_source *source, uint32_t position) {
    const aiki_source *sources = report->sources.items;
    aiki_place place = place_in(report, source, position);
    if (source->kind == AIKI_SOURCE_FILE)
        return place;
    if (!source->file) {
        aiki_source *holder = find_source(report, source->body);
        source->first_line = locate(report, holder, source->body).line;
        source->file = holder->file ? holder->file : (uint32_t)(holder - sources) + 1;
    }
    place.file = sources[source->file - 1].name;
    place.line += source->first_line - 1;
    return place;
}

aiki_place aiki_place_of(aiki_report *report, uint32_t position) {
    return locate(report, find_source(report, position), position);
}
