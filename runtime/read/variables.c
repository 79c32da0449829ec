/* In a dialect with `variables`, a name that instructions use and nothing defines is a constant:
 * the next free address, in order of first use. Which names those are shows only at the end. */
#include "read/reader.h"

#include <inttypes.h>

static bool lacks_definition(const aiki_symbol *symbol) {
    return !symbol->pass && !symbol->label.scope &&
           !(symbol->flags & (AIKI_SYMBOL_MAYBE | AIKI_SYMBOL_REPORTED));
}

/* Whether its patterns spell out every number, as `D=D+1` does. */
static bool has_literals_only(const aik_isa *isa, const aik_shape *shape) {
    const aik_operand *rows = isa->operands + isa->patterns[shape->first_pattern].first_operand;
    for (uint32_t i = 0; i < shape->operand_count; i++)
        if (rows[i].text && rows[i].kind != AIK_OPERAND_CLASS)
            return false;
    return shape->pattern_count;
}

/* Names are addresses here, so `D=R1` does not mean `D=1`. Nor does `D=!0`, where `!` inverts. */
bool aiki_refuse_stand_in(aiki_reader *reader, const aiki_token *mnemonic) {
    for (const aiki_token *token = mnemonic + 1; token < &AIKI_LAST(reader->tokens); token++) {
        bool is_name = token->kind == AIK_TOKEN_WORD &&
                       !(reader->isa->names[token->name].flags & AIK_NAME_WORD);
        if (!is_name && !(token->kind == AIK_TOKEN_NUMBER && token[-1].kind == AIK_TOKEN_BANG))
            continue;
        const aik_shape *shape = aiki_matching_shape(reader, mnemonic);
        if (!shape || !has_literals_only(reader->isa, shape))
            return false;
        aiki_fail_at(reader, token, AIKI_NO_MATCH, "no form of this statement takes %s here");
        aiki_say_failure(reader);
        return true;
    }
    return false;
}

void aiki_note_variables(aiki_reader *reader, const aiki_step *step) {
    const uint32_t *code = reader->layout->code.items;
    /* In `D=A+M`, the register stands where a pattern has a 1. It is no variable. */
    if (step->kind != AIKI_STEP_INSTRUCTION ||
        has_literals_only(reader->isa, &reader->isa->shapes[step->target]))
        return;
    for (uint32_t at = step->code; at < reader->layout->code.count;
         at += aiki_op_words(aiki_code_op(code[at]))) {
        uint32_t index = code[at] >> 8;
        if (aiki_code_op(code[at]) != AIK_OP_SYMBOL ||
            !lacks_definition(&reader->machine->symbols.items[index]))
            continue;
        AIKI_APPEND(
            reader->undefined,
            (struct aiki_use){index, aiki_token_span(reader, &AIKI_LAST(reader->tokens) - 1)});
        reader->traces++; /* a use in a block that turns out to be skipped takes no address */
    }
}

void aiki_define_variables(aiki_reader *reader) {
    const aik_dialect *dialect = &reader->isa->dialect;
    int64_t address = dialect->first_variable;
    for (uint32_t i = 0; i < reader->undefined.count && !reader->gave_up; i++) {
        struct aiki_use use = reader->undefined.items[i];
        const aiki_symbol *symbol = &reader->machine->symbols.items[use.symbol];
        if (!lacks_definition(symbol))
            continue;
        if (address > dialect->last_variable) {
            aiki_give_up(reader, use.span,
                         "there is no room for the variable '%.*s': the addresses from %" PRId64
                         " to %" PRId64 " are taken",
                         (int)symbol->label.length, symbol->label.text, dialect->first_variable,
                         dialect->last_variable);
            return;
        }
        reader->text.length = 0;
        aiki_qcol_printf(&reader->text, "%.*s = %" PRId64, (int)symbol->label.length,
                         symbol->label.text, address++);
        aiki_read_definition(reader, "<variables>", AIK_OP_EQUATE);
    }
}
