/* The options that choose an image's format and memory, for the commands that write or read images.
 */
#ifndef AIKI_TOOL_FORMATS_H
#define AIKI_TOOL_FORMATS_H

#include "image/image.h"
#include "tool/run.h"

extern const aiki_option aiki_option_format;
extern const aiki_option aiki_option_word_addresses;
extern const aiki_option aiki_option_word_bits;
extern const aiki_option aiki_option_depth;

/* Reads -f. Leaves *format alone if the option is absent. */
bool aiki_chosen_format(aiki_run *run, aik_format *format);
/* Reads --word-bits and --depth, as they apply to this segment. */
bool aiki_chosen_memory(aiki_run *run, size_t segment, aiki_memory *memory);

#endif
