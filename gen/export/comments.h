/* What the comments of a spec say about its lines.
 *
 *     ; A file's first comment introduces it.
 *
 *     ; ---- A comment that stands alone is a heading ----
 *
 *     ; A topic describes the lines below it, up to an empty line or the next comment.
 *     add d, s := 1:8 d:4 s:4    ; A remark describes its own line.
 *
 * Lines of a comment are joined, and in the result a line feed ends a paragraph. */
#ifndef GEN_EXPORT_COMMENTS_H
#define GEN_EXPORT_COMMENTS_H

#include "model/spec.h"

typedef struct {
    aiki_label title; /* may be empty */
    aiki_label text;
} gen_heading;

typedef struct {
    uint32_t at;      /* where the line starts */
    uint32_t nesting; /* in includes */
    uint32_t heading; /* 0 if there is none above it */
    uint32_t stanza;  /* lines with nothing between them share this, and their topic */
    aiki_label topic;
    aiki_label remark;
    bool among_patterns; /* its stanza has an instruction, from this line on */
} gen_line_notes;

typedef struct {
    aiki_label introduction; /* of the spec, and then of the files that it includes */
    AIKI_COLUMN(gen_heading) headings;
    AIKI_COLUMN(gen_line_notes) lines; /* by position */
} gen_comments;

/* The texts last as long as the spec. The caller frees the columns. */
gen_comments gen_read_comments(gen_spec *spec);
const gen_line_notes *gen_notes_at(const gen_comments *comments, uint32_t position);

#endif
