/* Questions about the syntax tree: see tree.h. */
#include "model/tree.h"

#include <assert.h>

void gen_tree_init(gen_tree *tree, aiki_report *report, bool *failed) {
    *tree = (gen_tree){.report = report, .arena = aiki_arena_new(failed), .owner.failed = failed};
    AIKI_OWN(&tree->owner, tree->files);
    AIKI_OWN(&tree->owner, tree->numbers);
    AIKI_OWN(&tree->owner, tree->wide_numbers);
}

void gen_tree_free(gen_tree *tree) {
    aiki_owner_free(&tree->owner);
    aiki_arena_free(&tree->arena);
}

/* ---- Places ---- */

typedef uint32_t position_of(const void *items, uint32_t index);

/* How many of the items, which are in order, start at or before a position. */
static uint32_t count_up_to(uint32_t position, const void *items, uint32_t count,
                            position_of *start) {
    uint32_t low = 0;
    while (low < count) {
        uint32_t middle = low + (count - low) / 2;
        if (start(items, middle) <= position)
            low = middle + 1;
        else
            count = middle;
    }
    return low;
}

static uint32_t file_start(const void *items, uint32_t index) {
    return ((gen_file *const *)items)[index]->base;
}

static uint32_t statement_start(const void *items, uint32_t index) {
    return ((const gen_statement *)items)[index].root->span.at;
}

static uint32_t span_start(const void *items, uint32_t index) {
    return ((const aiki_span *)items)[index].at;
}

static const gen_file *file_at(const gen_tree *tree, uint32_t position) {
    uint32_t count =
        count_up_to(position, (const void *)tree->files.items, tree->files.count, file_start);
    return count ? tree->files.items[count - 1] : NULL;
}

static bool holds(aiki_span outer, aiki_span inner) {
    return inner.at >= outer.at && inner.at + inner.length <= outer.at + outer.length;
}

const gen_statement *gen_statement_at(const gen_tree *tree, uint32_t position) {
    assert(tree->keeps_statements);
    const gen_file *file = file_at(tree, position);
    uint32_t count = file ? count_up_to(position, file->statements.items, file->statements.count,
                                        statement_start)
                          : 0;
    const gen_statement *found = count ? &file->statements.items[count - 1] : NULL;
    return found && holds(found->root->span, (aiki_span){position, 0}) ? found : NULL;
}

static uint32_t node_end(const void *items, uint32_t index) {
    aiki_span span = ((const gen_tree_node *)items)[index].span;
    return span.at + span.length;
}

/* A statement's nodes are in the order of their ends. */
const gen_tree_node *gen_node_at(const gen_tree *tree, aiki_span span) {
    const gen_statement *statement = gen_statement_at(tree, span.at);
    if (!statement || !holds(statement->root->span, span))
        return NULL;
    const gen_tree_node *node = gen_first_leaf(statement->root);
    node +=
        count_up_to(span.at + span.length - 1, node, (uint32_t)(statement->root - node), node_end);
    while (!holds(node->span, span))
        node++;
    return node;
}

/* ---- Tokens ---- */

static bool same_leaf(const gen_tree *tree, const gen_tree_node *left, const gen_tree_node *right) {
    if (left->kind == GEN_TREE_NUMBER)
        return tree->numbers.items[left->value] == tree->numbers.items[right->value];
    if (left->kind <= GEN_TREE_KEYWORD || left->kind == GEN_TREE_MARK)
        return left->value == right->value;
    return left->span.length == right->span.length &&
           memcmp(aiki_span_text(tree->report, left->span),
                  aiki_span_text(tree->report, right->span), left->span.length) == 0;
}

bool gen_same_tokens(const gen_tree *tree, const gen_tree_node *left, const gen_tree_node *right) {
    const gen_tree_node *ours = gen_first_leaf(left);
    const gen_tree_node *theirs = gen_first_leaf(right);
    bool same = left - ours == right - theirs;
    for (; same && ours <= left; ours++, theirs++)
        same = ours->kind == theirs->kind && (!gen_is_leaf(ours) || same_leaf(tree, ours, theirs));
    return same;
}

bool gen_has_mark(const gen_tree_node *node, uint32_t token) {
    for (const gen_tree_node *each = gen_first_leaf(node); each <= node; each++)
        if (gen_is_mark(each, token))
            return true;
    return false;
}

/* ---- Comments ---- */

aiki_label gen_comment_text(const gen_tree *tree, aiki_span comment) {
    const char *text = aiki_span_text(tree->report, comment);
    uint32_t mark = (uint32_t)strspn(text, *text == ';' ? ";" : "/");
    return (aiki_label){text + mark, comment.length - mark, 0};
}

static bool is_word(const char *text, size_t length, const char *wanted) {
    return length == strlen(wanted) && memcmp(text, wanted, length) == 0;
}

/* Looks for the word "accept", and for `code` among the words after it. */
static bool comment_accepts(const gen_tree *tree, aiki_span comment, const char *code) {
    aiki_label text = gen_comment_text(tree, comment);
    bool accepting = false;
    for (const char *word = text.text; word < text.text + text.length;) {
        size_t length = strcspn(word, " \t,;:.()\r\n");
        if (accepting && is_word(word, length, code))
            return true;
        accepting |= is_word(word, length, "accept");
        word += length + 1;
    }
    return false;
}

bool gen_is_accepted(const gen_tree *tree, aiki_span span, const char *code) {
    const gen_file *file = file_at(tree, span.at);
    if (!file || !file->comments.count)
        return false;
    const aiki_span *comments = file->comments.items;
    uint32_t first = count_up_to(span.at, comments, file->comments.count, span_start);
    uint32_t last_line = aiki_place_of(tree->report, span.at + span.length).line;
    for (uint32_t i = first;
         i < file->comments.count && aiki_place_of(tree->report, comments[i].at).line <= last_line;
         i++)
        if (comment_accepts(tree, comments[i], code))
            return true;
    for (uint32_t line = aiki_place_of(tree->report, span.at).line; first-- > 0;) {
        aiki_place place = aiki_place_of(tree->report, comments[first].at);
        if (place.line != --line || strspn(place.text, " \t") < place.offset)
            break;
        if (comment_accepts(tree, comments[first], code))
            return true;
    }
    return false;
}
