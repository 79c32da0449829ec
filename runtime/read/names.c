/* Which symbol a word stands for.
 *
 * A local label has the label above it as its scope. The n-th `1:` has the scope NUMERIC + n, and
 * the symbol with the scope NUMERIC itself counts how many there have been. Where `.` is the
 * address after an instruction, that is such a label too, with a dot for its number. */
#include "read/reader.h"

#define NUMERIC UINT32_C(0x80000000)

static bool is_scoped(const aik_isa *isa, const char *text) {
    return (isa->dialect.characters[(uint8_t)text[0]] & AIK_CHAR_LOCAL) ||
           (text[0] == '.' && text[1] == '.');
}

AIKI_INLINE uint32_t intern(aiki_reader *reader, const aiki_token *at, aiki_label label,
                            uint32_t hash) {
    uint32_t index = aiki_col_intern(&reader->machine->symbols.any, label, hash);
    if (index - 1 < AIKI_MAX_SYMBOLS - 1)
        return index;
    if (index)
        aiki_give_up(reader, aiki_token_span(reader, at), "a program may have %d names at most",
                     AIKI_MAX_SYMBOLS);
    return aiki_fail_at(reader, at, AIKI_LIMIT, "there is no room for %s");
}

/* `step` is 0 for the last label of that number, and 1 for the next. */
static uint32_t numeric_label(aiki_reader *reader, const aiki_token *at, const char *digits,
                              uint32_t length, uint32_t step, bool defines) {
    aiki_label label = {digits, length, NUMERIC};
    while (label.length > 1 && *label.text == '0')
        label = (aiki_label){label.text + 1, label.length - 1, NUMERIC};
    uint32_t hash = aiki_hash(label.text, label.length);
    uint32_t counter = intern(reader, at, label, hash);
    if (!counter)
        return 0;
    int64_t *count = &reader->machine->symbols.items[counter].value.number;
    label.scope += 1 + (uint32_t)*count + step;
    *count += defines;
    return intern(reader, at, label, hash);
}

static const char dot_text[1 + AIKI_TEXT_PADDING] = ".";

uint32_t aiki_symbol_for_next(aiki_reader *reader, const aiki_token *dot) {
    reader->next_wanted = true;
    return numeric_label(reader, dot, dot_text, 1, 1, false);
}

void aiki_define_next(aiki_reader *reader, const aiki_token *mnemonic) {
    uint32_t symbol = numeric_label(reader, mnemonic, dot_text, 1, 1, true);
    reader->next_wanted = false;
    if (!symbol)
        return;
    reader->machine->symbols.items[symbol].flags |= AIKI_SYMBOL_LOCAL;
    aiki_keep(reader, (aiki_step){.kind = AIKI_STEP_LABEL, .target = symbol},
              aiki_token_span(reader, mnemonic));
}

void aiki_yield(aiki_reader *reader, const aik_name *name) {
    uint64_t bit = (uint64_t)1 << name->target;
    if (!(reader->memo->yielded & bit) && (reader->directives_used & bit))
        aiki_read_again(reader);
    reader->memo->yielded |= bit;
}

uint32_t aiki_symbol_for_other(aiki_reader *reader, const aiki_token *word) {
    const aik_name *name = &reader->isa->names[word->name];
    if (word->kind == AIK_TOKEN_NEAR_LABEL)
        return numeric_label(reader, word, word->text, word->length - 1,
                             word->text[word->length - 1] == 'f', false);
    if (word->name == AIK_NAME_THIS) {
        /* It has the value of the last mnemonic, so no instruction may be forgotten. */
        aiki_need_detail(reader);
        return AIK_NAME_THIS;
    }
    if (name->flags & AIK_NAME_YIELDS)
        aiki_yield(reader, name);
    else if ((name->flags & AIK_NAME_PATTERNS) && (name[-1].flags & AIK_NAME_SYMBOL))
        return word->name - 1; /* the directive is a mnemonic too, which stands for its number */
    else if ((name->role == AIK_ROLE_DIRECTIVE || name->role == AIK_ROLE_SECTION) &&
             !reader->shared_names)
        return aiki_fail_at(reader, word, AIKI_RESERVED,
                            name->role == AIK_ROLE_SECTION ? "%s names a segment, and has no value"
                                                           : "%s is a directive, and has no value");
    uint32_t scope = is_scoped(reader->isa, word->text) ? reader->scope : 0;
    return intern(reader, word, (aiki_label){word->text, word->length, scope},
                  (uint32_t)word->value);
}

static bool is_word_in_other_case(const aik_isa *isa, const aiki_token *token) {
    const aik_name *name = &isa->names[token->name];
    return token->kind == AIK_TOKEN_WORD && (name->flags & AIK_NAME_WORD) &&
           memcmp(isa->strings + name->text, token->text, token->length) != 0;
}

uint32_t aiki_find_symbol(const aiki_reader *reader, const aiki_token *word) {
    if (reader->isa->names[word->name].flags & AIK_NAME_SYMBOL)
        return word->name;
    uint32_t scope = is_scoped(reader->isa, word->text) ? reader->scope : 0;
    return aiki_col_find(&reader->machine->symbols.any,
                         (aiki_label){word->text, word->length, scope}, (uint32_t)word->value);
}

const aiki_symbol *aiki_symbol_like_word(const aiki_reader *reader, const aiki_token *token) {
    const aiki_symbols *symbols = &reader->machine->symbols;
    if (token->kind != AIK_TOKEN_WORD || !(reader->isa->names[token->name].flags & AIK_NAME_WORD))
        return NULL;
    uint32_t index = aiki_find_symbol(reader, token);
    const aiki_symbol *symbol = &symbols->items[index];
    return symbol->pass && !(symbol->flags & AIKI_SYMBOL_SPEC) ? symbol : NULL;
}

void aiki_yield_words(aiki_reader *reader, const aiki_token *mnemonic) {
    aiki_token *token = reader->tokens.items;
    for (token += mnemonic + 1 - token; token->kind != AIK_TOKEN_END; token++)
        if (is_word_in_other_case(reader->isa, token) && aiki_symbol_like_word(reader, token))
            token->name = 0;
}

static uint32_t symbol_to_define(aiki_reader *reader, const aiki_token *word) {
    if (word->kind == AIK_TOKEN_NUMBER && word->length > 1 &&
        (reader->isa->dialect.flags & AIK_DIALECT_BINARY_SUFFIX) &&
        strspn(word->text, "01") == word->length)
        return aiki_fail_at(reader, word, AIKI_RESERVED,
                            "%s and a 'b' make a binary number; choose another label");
    if (word->kind == AIK_TOKEN_NUMBER)
        return numeric_label(reader, word, word->text, word->length, 1, true);
    if (reader->isa->names[word->name].role == AIK_ROLE_MNEMONIC && !reader->shared_names)
        return aiki_fail_at(reader, word, AIKI_RESERVED, "%s is a mnemonic; choose another name");
    reader->careful |= (reader->isa->dialect.flags & AIK_DIALECT_WORDS_YIELD) &&
                       is_word_in_other_case(reader->isa, word);
    return aiki_symbol_for(reader, word);
}

/* Only an expansion has the marks of macros in it. */
uint32_t aiki_symbol_to_define(aiki_reader *reader, const aiki_token *word) {
    uint32_t symbol = symbol_to_define(reader, word);
    if (word->kind == AIK_TOKEN_NUMBER || is_scoped(reader->isa, word->text) ||
        (reader->depth > 1 && memchr(word->text, '\\', word->length)))
        reader->machine->symbols.items[symbol].flags |= AIKI_SYMBOL_LOCAL;
    return symbol;
}
