/* Looks up the list of image formats by number, by name and by a file's extension. */
#include "image/image.h"

#include <strings.h>

static const aiki_format_info formats[] = {
#define AIK_FORMAT(NAME, name, extension, other_extensions, help)                                  \
    {name, extension, other_extensions, help},
#include <aik/formats.def>
};

const aiki_format_info *aiki_format_at(unsigned format) {
    return format < AIKI_LENGTH(formats) ? &formats[format] : NULL;
}

bool aiki_format_named(const char *name, aik_format *format) {
    for (size_t i = 0; i < AIKI_LENGTH(formats); i++) {
        if (strcasecmp(name, formats[i].name) == 0) {
            *format = (aik_format)i;
            return true;
        }
    }
    return false;
}

/* The list runs its extensions together, as in ".ihex.ihx". */
static bool lists(const char *list, const char *extension) {
    size_t length = strlen(extension);
    for (const char *item = strchr(list, '.'); item; item = strchr(item + 1, '.'))
        if (strncasecmp(item, extension, length) == 0 && (!item[length] || item[length] == '.'))
            return true;
    return false;
}

uint32_t aiki_format_of_path(const char *path, const aik_segment *segment, aik_format *format) {
    const char *extension = strrchr(path, '.');
    *format = segment->format;
    if (!extension || strcmp(extension + 1, segment->name + (segment->name[0] == '.')) == 0)
        return 0;
    uint32_t count = 0;
    for (size_t i = 0; i < AIKI_LENGTH(formats); i++) {
        bool own = lists(formats[i].extension, extension);
        /* Build systems call any assembler's output .obj. */
        if ((!own && !lists(formats[i].other_extensions, extension)) ||
            (i == AIK_FORMAT_OBJ && segment->format != AIK_FORMAT_OBJ))
            continue;
        if (count++ == 0 || (aik_format)i == segment->format || (own && *format != segment->format))
            *format = (aik_format)i;
    }
    return count;
}
