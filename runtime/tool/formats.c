/* The options that choose an image's format and memory: see formats.h. */
#include "tool/formats.h"

#include "tool/segments.h"

#include <aik/tables.h>
#include <inttypes.h>

static const char format_help[] = "use this format, whatever the file is called:"
#define AIK_FORMAT(NAME, name, extension, other_extensions, help) "\n  " name ": " help
#include <aik/formats.def>
    ;

static const char format_names[] = ""
#define AIK_FORMAT(NAME, name, extension, other_extensions, help) " " name
#include <aik/formats.def>
    ;

const aiki_option aiki_option_format = {"f", "format", "FORMAT", format_help};
const aiki_option aiki_option_word_addresses = {NULL, "word-addresses", NULL,
                                                "ihex and srec addresses count words, not bytes"};
const aiki_option aiki_option_word_bits = {NULL, "word-bits", "N",
                                           "each word of the file has N bits, and holds several\n"
                                           "of the segment's; SEGMENT=N is for one segment"};
const aiki_option aiki_option_depth = {NULL, "depth", "N",
                                       "the memory has N words of the file's width;\n"
                                       "SEGMENT=N is for one segment"};

bool aiki_chosen_format(aiki_run *run, aik_format *format) {
    const char *name = aiki_value(run, &aiki_option_format);
    return !name || aiki_format_named(name, format) ||
           aiki_trouble(run, AIKI_USAGE, "unknown format '%s'; the formats are:%s", name,
                        format_names);
}

/* Takes the value that names this segment, or else the one that names none; 0 if there is none. */
static bool size_for(aiki_run *run, const aiki_option *option, size_t segment, int64_t *size) {
    aiki_texts given = aiki_values(run, option);
    bool own = false;
    *size = 0;
    for (size_t i = 0; i < given.count; i++) {
        const char *text = given.items[i];
        const char *equals = strchr(text, '=');
        size_t named = segment;
        if (equals) {
            const char *name = aiki_format_text(run, "%.*s", (int)(equals - text), text);
            if (!aiki_find_segment(run->isa, name, &named))
                return aiki_unknown_segment(run, aiki_format_text(run, "--%s", option->name), name);
            text = equals + 1;
        }
        int64_t number = 0;
        if (!aiki_number_in(run, option, text, &number))
            return false;
        if (number < 1)
            return aiki_trouble(run, AIKI_USAGE, "--%s takes a number from 1 to 2^63 - 1, not '%s'",
                                option->name, text);
        if (named == segment && (equals || !own)) {
            *size = number;
            own = equals != NULL;
        }
    }
    return true;
}

bool aiki_chosen_memory(aiki_run *run, size_t segment, aiki_memory *memory) {
    int64_t word_bits = 0;
    if (!size_for(run, &aiki_option_word_bits, segment, &word_bits) ||
        !size_for(run, &aiki_option_depth, segment, &memory->depth))
        return false;
    uint32_t own_bits = run->isa->segments[segment].word_bits;
    if (word_bits > AIK_MAX_WORD_BITS)
        return aiki_trouble(run, AIKI_USAGE, "--word-bits may be %d at most", AIK_MAX_WORD_BITS);
    if (word_bits % own_bits) {
        aiki_trouble(run, AIKI_USAGE,
                     "--word-bits %" PRId64 " is no multiple of %" PRIu32
                     ", the bits in a word of segment '%s'",
                     word_bits, own_bits, aiki_segment_name(run->isa, segment));
        if (run->isa->segment_count > 1)
            aiki_note(&run->report, AIKI_NOWHERE, "for one segment only, write SEGMENT=%" PRId64,
                      word_bits);
        return false;
    }
    memory->word_bits = word_bits == own_bits ? 0 : (uint32_t)word_bits;
    return true;
}
