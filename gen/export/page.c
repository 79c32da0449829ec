/* The markup of a document: see page.h. */
#include "export/page.h"

void gen_page_html(gen_page *page, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    if (page->html)
        aiki_qcol_vprintf(page->out, format, arguments);
    va_end(arguments);
}

static void either(gen_page *page, const char *html, const char *markdown) {
    aiki_qcol_puts(page->out, page->html ? html : markdown);
}

static void open_tag(gen_page *page, const char *tag, const char *style) {
    gen_page_html(page, style ? "<%s class=\"%s\">" : "<%s>", tag, style);
}

void gen_page_begin(gen_page *page, aiki_label title) {
    page->colours.any = AIKI_COL(gen_coloured, &page->description->spec->failed);
    page->contents = aiki_qcol_new(page->out->failed);
    aiki_col_add_blanks(&page->colours.any, 1);
    if (!page->html)
        return;
    aiki_qcol_puts(page->out,
                   "<!DOCTYPE html>\n<html lang=\"en\">\n<head>\n<meta charset=\"utf-8\">\n"
                   "<meta name=\"viewport\" content=\"width=device-width, initial-scale=1\">\n"
                   "<title>");
    gen_page_text(page, title);
    aiki_qcol_puts(page->out, "</title>\n<style>\n");
    for (const char *const *line = gen_style_sheet; *line; line++)
        aiki_qcol_printf(page->out, "%s\n", *line);
    aiki_qcol_puts(page->out, "</style>\n</head>\n<body>\n");
}

void gen_page_end(gen_page *page) {
    either(page, "</body>\n</html>\n", "");
    aiki_qcol_free(&page->contents);
    aiki_col_free(&page->colours.any);
}

void gen_page_heading(gen_page *page, int level, aiki_label title, const char *anchor) {
    if (page->html)
        aiki_qcol_printf(page->out, anchor ? "<h%d id=\"%s\">" : "<h%d>", level, anchor);
    else
        aiki_qcol_printf(page->out, "%s%.*s ", level > 1 ? "\n" : "", level, "####");
    gen_page_prose(page, title);
    gen_page_html(page, "</h%d>", level);
    aiki_qcol_putc(page->out, '\n');
}

void gen_page_chapter(gen_page *page, const char *title, const char *anchor) {
    gen_page_heading(page, 2, gen_label_of(title), anchor);
    aiki_qcol_printf(&page->contents, "<a href=\"#%s\">%s</a>\n", anchor, title);
}

void gen_page_open_paragraph(gen_page *page, const char *style) {
    open_tag(page, "p", style);
    either(page, "", "\n");
}

void gen_page_close_paragraph(gen_page *page) {
    either(page, "</p>\n", "\n");
}

void gen_page_paragraphs(gen_page *page, aiki_label prose) {
    while (prose.length) {
        gen_page_open_paragraph(page, NULL);
        gen_page_prose(page, gen_take_until(&prose, '\n'));
        gen_page_close_paragraph(page);
    }
}

void gen_page_table(gen_page *page, const char *style, aiki_label titles, bool titled) {
    uint32_t count = 0;
    either(page, "<div class=\"scroll\">", "\n|");
    open_tag(page, "table", style);
    either(page, titled ? "<thead><tr>" : "", "");
    for (; titles.length && (titled || !page->html); count++) {
        either(page, "<th>", " ");
        gen_page_text(page, gen_take_until(&titles, '|'));
        either(page, "</th>", " |");
    }
    either(page, titled ? "</tr></thead>\n<tbody>\n" : "<tbody>\n", "\n|");
    while (count--)
        either(page, "", "---|");
    either(page, "", "\n");
    page->in_table = true;
}

static void end_row(gen_page *page) {
    if (page->in_row)
        either(page, "</td></tr>\n", " |\n");
    page->in_row = false;
}

void gen_page_row(gen_page *page) {
    end_row(page);
    either(page, "<tr>", "");
}

void gen_page_cell(gen_page *page, const char *style) {
    either(page, page->in_row ? "</td>" : "", page->in_row ? " | " : "| ");
    open_tag(page, "td", style);
    page->in_row = true;
}

void gen_page_end_table(gen_page *page) {
    end_row(page);
    either(page, "</tbody></table></div>\n", "");
    page->in_table = false;
}

void gen_page_text(gen_page *page, aiki_label text) {
    gen_put_text(page->out, text, page->html ? GEN_AS_HTML : GEN_AS_MARKDOWN);
}

static gen_markup code_markup(const gen_page *page) {
    return page->html ? GEN_AS_HTML : page->in_table ? GEN_AS_MARKDOWN_CELL : GEN_AS_MARKDOWN_CODE;
}

void gen_page_code(gen_page *page, aiki_label code) {
    either(page, "<code>", "");
    gen_put_text(page->out, code, code_markup(page));
    either(page, "</code>", "");
}

/* In a comment, `this` is code. */
void gen_page_prose(gen_page *page, aiki_label prose) {
    while (prose.length) {
        aiki_label rest = prose;
        aiki_label before = gen_take_until(&rest, '`');
        aiki_label code = gen_take_until(&rest, '`');
        if (!code.length || code.text + code.length == prose.text + prose.length ||
            (rest.length && rest.text[0] == '`'))
            break;
        gen_page_text(page, before);
        gen_page_code(page, code);
        prose = rest;
    }
    gen_page_text(page, prose);
}

void gen_page_printf(gen_page *page, const char *format, ...) {
    aiki_qcol text = aiki_qcol_new(page->out->failed);
    va_list arguments;
    va_start(arguments, format);
    aiki_qcol_vprintf(&text, format, arguments);
    va_end(arguments);
    gen_page_text(page, (aiki_label){aiki_qcol_text(&text), (uint32_t)text.length, 0});
    aiki_qcol_free(&text);
}

/* A name keeps its colour through the page, until it meets another with the same in one topic. */
uint32_t gen_page_colour(gen_page *page, aiki_label operand) {
    uint32_t index =
        aiki_col_intern(&page->colours.any, operand, aiki_hash(operand.text, operand.length));
    if (!index)
        gen_out_of_memory();
    gen_coloured *it = &page->colours.items[index];
    uint32_t colour = (it->colour ? it->colour : index) - 1;
    for (uint32_t tried = 0; tried < GEN_COLOUR_COUNT; tried++, colour++) {
        uint32_t *wearer = &page->wearers[colour % GEN_COLOUR_COUNT];
        if (!*wearer || *wearer == index) {
            *wearer = index;
            break;
        }
    }
    it->colour = colour % GEN_COLOUR_COUNT + 1;
    return it->colour - 1;
}

void gen_page_open_topic(gen_page *page) {
    memset(page->wearers, 0, sizeof page->wearers);
    either(page, "<section class=\"topic\">\n", "");
}

void gen_page_close_topic(gen_page *page) {
    either(page, "</section>\n", "");
}

void gen_page_phrases(gen_page *page, const gen_phrase *phrases, uint32_t count) {
    aiki_qcol joined = aiki_qcol_new(page->out->failed);
    either(page, "<code>", "");
    for (const gen_phrase *phrase = phrases; phrase < phrases + count; phrase++) {
        if (!page->html) {
            aiki_qcol_append(&joined, phrase->text.text, phrase->text.length);
            continue;
        }
        if (phrase->operand >= 0)
            gen_page_html(page, "<var class=\"c%u\">", gen_page_colour(page, phrase->text));
        gen_page_text(page, phrase->text);
        aiki_qcol_puts(page->out, phrase->operand >= 0 ? "</var>" : "");
    }
    gen_put_text(page->out, (aiki_label){aiki_qcol_text(&joined), (uint32_t)joined.length, 0},
                 code_markup(page));
    either(page, "</code>", "");
    aiki_qcol_free(&joined);
}

void gen_page_break(gen_page *page) {
    either(page, "<br>", "<br>");
}
