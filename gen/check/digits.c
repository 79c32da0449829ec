/* Finds binary digits that are read as octal: 0100 is 64. Some CPUs are described in octal, so a
 * file that has a number such as 0127 is believed, unless the digits are as many as their field's
 * bits. */
#include "check/checker.h"

#include <inttypes.h>

/* Returns the highest digit of an octal number that is 8 or more; otherwise 0. */
static char highest_digit(const gen_spec *spec, const gen_tree_node *node) {
    if (node->kind != GEN_TREE_NUMBER || spec->tree.numbers.items[node->value] < 8)
        return 0;
    aiki_label text = gen_span_label(spec, node->span);
    uint64_t value = 0;
    char highest = 0;
    for (uint32_t i = 0; i < text.length; i++) {
        if (text.text[0] != '0' || text.text[i] < '0' || text.text[i] > '7')
            return 0;
        value = value * 8 + (uint64_t)(text.text[i] - '0');
        highest = (char)(text.text[i] > highest ? text.text[i] : highest);
    }
    return (char)((uint64_t)spec->tree.numbers.items[node->value] == value ? highest : 0);
}

static bool fills_its_field(const gen_spec *spec, const gen_tree_node *node) {
    const gen_tree_node *colon = gen_sibling(node);
    const gen_tree_node *width = gen_is_mark(colon, AIK_TOKEN_COLON) ? gen_sibling(colon) : NULL;
    return width && width->kind == GEN_TREE_NUMBER &&
           spec->tree.numbers.items[width->value] == node->span.length;
}

static void say_octal(gen_checker *checker, const gen_tree_node *root, const gen_tree_node *node) {
    aiki_label text = gen_span_label(checker->spec, node->span);
    int64_t value = checker->spec->tree.numbers.items[node->value];
    if (gen_finding(checker, AIKI_OCTAL, root->span, node->span,
                    "%.*s is octal for its leading zero, and so it is %" PRId64, GEN_TEXT(text),
                    value))
        aiki_note(checker->report, AIKI_NOWHERE, "write 0b%.*s for binary, or else 0x%" PRIx64,
                  GEN_TEXT(text), (uint64_t)value);
}

static void check_file(gen_checker *checker, const gen_file *file) {
    bool octal_is_meant = false;
    for (int pass = 0; pass < 2; pass++) {
        for (uint32_t i = 0; i < file->statements.count; i++) {
            const gen_tree_node *root = file->statements.items[i].root;
            for (const gen_tree_node *node = gen_first_leaf(root); node < root; node++) {
                char highest = highest_digit(checker->spec, node);
                octal_is_meant |= highest > '1';
                if (pass && highest == '1' &&
                    (!octal_is_meant || fills_its_field(checker->spec, node)))
                    say_octal(checker, root, node);
            }
        }
    }
}

void gen_check_digits(gen_checker *checker) {
    for (uint32_t i = 0; i < checker->spec->tree.files.count; i++)
        check_file(checker, checker->spec->tree.files.items[i]);
}
