/* Makes a decoded instruction into what the encoder takes: literals come back, registers are names
 * again, and the numbers that stand for modes and lists are lines. */
#include "compile/modes.h"
#include "decode/steps.h"
#include "test/tester.h"

typedef struct {
    gen_probe *probe;
    gen_instance *instance;
    const int64_t *value;
    uint32_t operand_count;
    uint32_t line_count;
} undecoder;

static bool add_operand(undecoder *u, int64_t operand) {
    if (u->operand_count == AIK_MAX_OPERANDS)
        return false;
    u->instance->operands[u->operand_count++] = operand;
    return true;
}

static bool add_line(undecoder *u, int64_t line, bool continued) {
    if (u->line_count == GEN_MAX_INSTANCE_LINES)
        return false;
    u->instance->continued |= (uint64_t)continued << u->line_count;
    u->instance->lines[u->line_count++] = (uint16_t)line;
    return true;
}

/* The name that the decoder would print, or else the first that has the value. */
static int64_t name_of(const undecoder *u, const gen_form *form, uint32_t slot, int64_t value) {
    const gen_spec *spec = u->probe->spec;
    const aik_decoder *decoder = spec->isa.decoder;
    const aik_encoding *encoding = u->probe->inverses[form->index].encoding;
    for (uint32_t i = 0; encoding && i < encoding->extract_count; i++) {
        const aik_extract *extract = &decoder->extracts[encoding->first_extract + i];
        if (extract->slot == slot && (extract->flags & AIK_EXTRACT_CLASS))
            return aiki_spelling_of(decoder, extract, value);
    }
    const gen_member *member = form->operands[slot].type->members.first;
    while (member && member->value != value)
        member = member->next;
    return member ? gen_name_at(spec, member->name)->row : AIK_NO_NAME;
}

static bool add_form(undecoder *u, const gen_form *form);

static bool add_mode(undecoder *u, const gen_mode *mode) {
    bool room = true;
    if (gen_is_class_list(mode)) {
        for (uint64_t rest = (uint64_t)*u->value++; rest && room; rest &= rest - 1)
            room = add_line(u, 0, rest & (rest - 1)) &&
                   add_operand(u, name_of(u, mode->lines[0], 0, __builtin_ctzll(rest)));
        return room;
    }
    for (int64_t left = mode->list ? *u->value++ : 1; left > 0 && room; left--) {
        int64_t line = *u->value++;
        room = add_line(u, line, left > 1) && add_form(u, mode->lines[line]);
    }
    return room;
}

static bool add_form(undecoder *u, const gen_form *form) {
    bool room = true;
    for (uint32_t slot = 0; slot < form->operand_count && room; slot++) {
        const gen_operand *operand = &form->operands[slot];
        switch ((aik_operand_kind)operand->row.kind) {
        case AIK_OPERAND_OUTPUT: break;
        case AIK_OPERAND_MODE: room = add_mode(u, operand->entered); break;
        case AIK_OPERAND_CLASS: room = add_operand(u, name_of(u, form, slot, *u->value++)); break;
        case AIK_OPERAND_LITERAL:
            room = add_operand(u, gen_name_at(u->probe->spec, operand->row.target)->row);
            break;
        default:
            room = add_operand(u, gen_is_literal(operand)
                                      ? operand->row.min
                                      : aiki_wrap(&u->probe->machine, *u->value++));
        }
    }
    return room;
}

bool gen_undecode(gen_probe *probe, const aik_instruction *decoded, int64_t here,
                  gen_instance *instance) {
    *instance = (gen_instance){.form = decoded->id, .here = here, .unwritten = true};
    return add_form(&(undecoder){probe, instance, decoded->operands, 0, 0},
                    gen_form_at(probe->spec, decoded->id));
}
