/* Runs and writes single instructions: see probe.h. */
#include "analyse/probe.h"

#include <inttypes.h>
#include <stdlib.h>

enum { HOME_OFFSET = 0x1000, LARGEST_DECIMAL = 255 };

aiki_col gen_keys_new(gen_spec *spec) {
    aiki_col keys = AIKI_COL(aiki_label, &spec->failed);
    if (!aiki_col_add_blanks(&keys, 1))
        gen_out_of_memory();
    return keys;
}

/* The store's hash is blind to one bit of each byte, as names need; the scope makes up for that. */
static aiki_label with_scope(aiki_label label) {
    for (size_t i = 0; i < label.length; i++)
        label.scope = label.scope * 3 + (label.text[i] >> 5 & 1);
    return label;
}

bool gen_has_pair(const aiki_col *keys, uint32_t first, uint32_t second) {
    uint32_t padded[2 + AIKI_TEXT_PADDING / 4] = {first, second};
    aiki_label label = with_scope((aiki_label){(const char *)padded, 2 * sizeof first, 0});
    return aiki_col_find(keys, label, aiki_hash(label.text, label.length));
}

bool gen_add_key(gen_spec *spec, aiki_col *keys, const void *key, size_t size) {
    aiki_label label = with_scope(gen_keep_text(spec, key, size));
    uint32_t known = keys->records.count;
    uint32_t number = aiki_col_intern(keys, label, aiki_hash(label.text, label.length));
    if (!number)
        gen_out_of_memory();
    return number == known;
}

/* ---- Settings ---- */

static void add_setting(gen_probe *probe, uint32_t name, int64_t value) {
    gen_setting setting = {gen_name_at(probe->spec, name)->row, value};
    if (probe->setting_count == GEN_MAX_SETTINGS ||
        (gen_is_defined(probe->spec, name) && gen_value_of(probe->spec, name) == value))
        return;
    for (uint32_t i = 0; i < probe->setting_count; i++)
        if (probe->settings[i].name == setting.name && probe->settings[i].value == value)
            return;
    probe->settings[probe->setting_count++] = setting;
}

/* A name that is tested by itself is a switch. One that limits an operand is taken as constant. */
static void find_settings(gen_probe *probe, const gen_expr *test) {
    if (!test || !(test->traits & GEN_HAS_NAME))
        return;
    if (test->op == AIK_OP_SYMBOL || test->op == AIK_OP_DEFINED) {
        add_setting(probe, (uint32_t)test->value, 0);
        add_setting(probe, (uint32_t)test->value, 1);
    } else if (test->op >= AIK_OP_LESS && test->op <= AIK_OP_UNEQUAL &&
               test->left->op == AIK_OP_SYMBOL && !test->right->slots) {
        const gen_expr *limit = gen_assume_constants(probe->spec, test->right);
        int64_t step = test->op == AIK_OP_GREATER || test->op == AIK_OP_LESS_EQUAL ? 1 : -1;
        if (gen_is_constant(limit)) {
            add_setting(probe, (uint32_t)test->left->value, limit->value);
            add_setting(probe, (uint32_t)test->left->value, aiki_wrapping_add(limit->value, step));
        }
    } else if (!test->slots || test->op == AIK_OP_BOTH || test->op == AIK_OP_EITHER ||
               test->op == AIK_OP_NOT) {
        find_settings(probe, test->left);
        find_settings(probe, test->right);
    }
}

/* ---- Rivals ---- */

/* The first operand for which a form takes one word or number only. */
typedef struct {
    int64_t value;
    uint32_t slot; /* AIK_MAX_OPERANDS if there is none */
    uint32_t form;
} pin;

static pin pin_of(const gen_spec *spec, uint32_t index) {
    const gen_form *form = gen_form_at(spec, index);
    for (uint32_t slot = 0; slot < form->operand_count; slot++) {
        const aik_operand *row = &form->operands[slot].row;
        if (gen_is_literal(&form->operands[slot]))
            return (pin){row->kind == AIK_OPERAND_LITERAL ? row->target : row->min, slot, index};
        for (uint32_t i = 0; i < form->condition_count && !form->operands[slot].type; i++) {
            const gen_expr *test = form->conditions[i].test;
            if (test->op == AIK_OP_EQUAL && test->left->op == AIK_OP_SLOT &&
                test->left->value == slot && gen_is_constant(test->right) &&
                !(form->traits & GEN_HAS_SLOT_EFFECT))
                return (pin){test->right->value, slot, index};
        }
    }
    return (pin){0, AIK_MAX_OPERANDS, index};
}

static int compare_pins(const void *left_pin, const void *right_pin) {
    const pin *left = left_pin;
    const pin *right = right_pin;
    if (left->value != right->value)
        return left->value < right->value ? -1 : 1;
    return left->form < right->form ? -1 : 1;
}

/* A shape of thousands of alternatives is mostly a table, with one for each word or number. The
   leading ones that pin the same operand need only be tried against those with their own value. */
static void find_rivals(gen_probe *probe, const aik_shape *shape, pin *pins) {
    uint32_t count = 0;
    for (uint32_t i = 0; i < shape->pattern_count; i++) {
        pins[i] = pin_of(probe->spec, shape->first_pattern + i);
        probe->first_rivals[shape->first_pattern + i] = shape->first_pattern;
        count += count == i && pins[i].slot == pins[0].slot && pins[i].slot != AIK_MAX_OPERANDS &&
                 !(shape->flags & AIK_SHAPE_EFFECTS);
    }
    qsort(pins, count, sizeof *pins, compare_pins);
    for (uint32_t i = 0, first = 0; i < count; i++) {
        first = pins[i].value == pins[first].value ? first : i;
        probe->first_rivals[pins[i].form] = pins[first].form;
    }
}

/* ---- Running ---- */

gen_probe *gen_probe_new(gen_spec *spec) {
    gen_probe *probe = malloc(sizeof *probe);
    if (!probe)
        gen_out_of_memory();
    const aik_isa *isa = probe->isa = &spec->isa;
    probe->spec = spec;
    probe->inverses = gen_build_decoder(spec);
    probe->segment = isa->decoder->segment;
    const aik_segment_row *segment = &isa->segments[probe->segment];
    int64_t middle = segment->depth / 2 & -16;
    probe->home = segment->base + (middle < HOME_OFFSET ? middle : HOME_OFFSET);
    probe->effects = AIKI_CCOL(gen_setting, &spec->failed);
    probe->owner = (aiki_owner){.failed = &spec->failed};
    aiki_machine_init(&probe->machine, isa, &probe->owner);
    if (!aiki_symbols_add_names(&probe->machine.symbols, isa))
        gen_out_of_memory();
    aiki_encoder_init(&probe->encoder, &probe->machine);
    aiki_encoder_use(&probe->encoder, segment);
    probe->first_rivals = gen_zeroed(spec, spec->forms.count * sizeof(uint32_t));
    pin *pins = gen_zeroed(spec, spec->forms.count * sizeof *pins);
    for (uint32_t i = 0; i < isa->shape_count; i++)
        find_rivals(probe, &isa->shapes[i], pins);
    probe->settings[0] = (gen_setting){0};
    probe->setting_count = 1;
    for (uint32_t i = 0; i < spec->forms.count; i++) {
        const gen_form *form = gen_form_at(spec, i);
        for (uint32_t j = 0; j < form->condition_count; j++)
            find_settings(probe, form->conditions[j].test);
        for (uint32_t j = 0; j < form->piece_count; j++)
            if (form->pieces[j].kind == GEN_FIELD_ERROR)
                find_settings(probe, form->pieces[j].value);
    }
    return probe;
}

void gen_probe_free(gen_probe *probe) {
    aiki_owner_free(&probe->owner);
    aiki_ccol_free(&probe->effects);
    free(probe);
}

void gen_probe_define(gen_probe *probe, uint32_t name) {
    probe->machine.symbols.items[name].flags |= AIKI_SYMBOL_DEFINED;
    probe->machine.symbols.items[name].pass = UINT32_MAX;
}

/* Notes what the names on a list of the machine have become, and gives them their values back. */
static void undo(gen_probe *probe, aiki_ccol *list) {
    for (uint32_t i = 0; i < list->count; i++) {
        uint32_t name = AIKI_ITEMS(*list, uint32_t)[i];
        gen_append(&probe->effects,
                   &(gen_setting){name, probe->machine.symbols.items[name].value.number}, 1);
        probe->machine.symbols.items[name] = aiki_symbol_for_name(probe->isa, name);
    }
    aiki_ccol_truncate(list, 0);
}

/* Tries the alternatives from `first` up to the instance's own. */
static bool encode(gen_probe *probe, const gen_instance *instance, uint32_t first) {
    aik_shape shape = probe->isa->shapes[probe->isa->patterns[first].shape];
    shape.first_pattern = first;
    shape.pattern_count = instance->form - first + 1;
    aiki_machine *machine = &probe->machine;
    aiki_symbol *set = &machine->symbols.items[instance->setting.name];
    aiki_symbol before = *set;
    set->value.number = instance->setting.value;
    gen_probe_define(probe, instance->setting.name);
    machine->symbols.items[AIK_NAME_THIS].value.number = probe->isa->names[shape.mnemonic].value;
    /* A type may ask whether its operand was written as an address or as a number. */
    aiki_value operands[AIK_MAX_OPERANDS];
    for (uint32_t slot = 0; slot < shape.operand_count; slot++)
        operands[slot] = (aiki_value){instance->operands[slot],
                                      instance->unwritten              ? AIKI_ANY_REGION
                                      : instance->relative >> slot & 1 ? machine->region
                                                                       : AIKI_NO_REGION,
                                      0};
    machine->here = instance->here;
    machine->faulted = false;
    aiki_ccol_truncate(&machine->symbols.guesses.any, 0);
    aiki_ccol_truncate(&probe->effects, 0);
    bool encoded = aiki_encode(&probe->encoder, &shape, operands, 0);
    undo(probe, &machine->symbols.touched.any);
    undo(probe, &machine->symbols.written.any);
    *set = before;
    return encoded;
}

bool gen_probe_alone(gen_probe *probe, const gen_instance *instance) {
    return encode(probe, instance, instance->form);
}

/* Trying the form alone first keeps a refusal cheap, however many alternatives come before. */
gen_outcome gen_probe_run(gen_probe *probe, const gen_instance *instance) {
    const aiki_encoder *encoder = &probe->encoder;
    uint32_t first = probe->first_rivals[instance->form];
    if (!gen_probe_alone(probe, instance))
        return GEN_REFUSED;
    if (instance->form != first && !encode(probe, instance, first))
        return GEN_REFUSED;
    if (encoder->pattern != instance->form)
        return GEN_SHADOWED;
    return probe->machine.faulted || aiki_found_error(encoder) ? GEN_FAULTY : GEN_ENCODED;
}

/* ---- Writing ---- */

void gen_put_number(int64_t value, aiki_qcol *out) {
    uint64_t size = value < 0 ? 0 - (uint64_t)value : (uint64_t)value;
    aiki_qcol_printf(out, size > LARGEST_DECIMAL ? "%s0x%" PRIx64 : "%s%" PRIu64,
                     value < 0 ? "-" : "", size);
}

static void put_name(const aik_isa *isa, uint32_t name, aiki_qcol *out) {
    aiki_qcol_puts(out, isa->strings + isa->names[name].text);
}

/* `enclosed` keeps a sign, or a sum, from joining the operand before it. */
static void put_value(const gen_instance *instance, int64_t dot, uint32_t slot, bool enclosed,
                      aiki_qcol *out) {
    int64_t value = instance->operands[slot];
    bool relative = instance->relative >> slot & 1;
    enclosed &= relative || value < 0;
    aiki_qcol_puts(out, enclosed ? "(" : "");
    if (relative) {
        value = aiki_wrapping_subtract(value, dot);
        aiki_qcol_puts(out, value < 0 ? "." : ".+");
    }
    gen_put_number(value, out);
    aiki_qcol_puts(out, enclosed ? ")" : "");
}

void gen_put_instance(const gen_probe *probe, const gen_instance *instance, aiki_qcol *out) {
    const aik_isa *isa = probe->isa;
    const gen_form *form = gen_form_at(probe->spec, instance->form);
    uint32_t word_bits = probe->encoder.word_bits;
    uint32_t bits = form->width_bits > 0 ? (uint32_t)form->width_bits : 0;
    int64_t dot = aiki_dot_in(isa, instance->here, (bits + word_bits - 1) / word_bits);
    put_name(isa, isa->shapes[form->shape].mnemonic, out);
    aiki_qcol_puts(out, aiki_has_gap(isa, &isa->patterns[instance->form]) ? " " : "");
    for (gen_syntax_walk walk = gen_walk_syntax(probe->spec, instance->form);
         gen_step_syntax(&walk);) {
        aiki_qcol_printf(out, "%.*s", GEN_TEXT(walk.marks));
        if (walk.operand && walk.takes == AIK_TOKEN_WORD) {
            put_name(isa, (uint32_t)instance->operands[walk.slot], out);
        } else if (walk.operand) {
            bool negative =
                instance->operands[walk.slot] < 0 && !(instance->relative >> walk.slot & 1);
            out->length -= walk.takes == AIK_EDGE_SIGNED && negative; /* its plus */
            put_value(instance, dot, walk.slot,
                      walk.follows >= AIK_EDGE_SIGNED || walk.follows == AIK_TOKEN_MINUS, out);
        }
    }
}

void gen_put_setting(const gen_probe *probe, gen_setting setting, aiki_qcol *out) {
    put_name(probe->isa, setting.name, out);
    aiki_qcol_puts(out, aiki_assignment_spelling(&probe->isa->dialect));
    gen_put_number(setting.value, out);
}

void gen_put_words(const uint8_t *bytes, uint32_t word_count, uint32_t word_bits, aiki_qcol *out) {
    for (uint32_t i = 0; i < word_count; i++, bytes += aiki_word_bytes(word_bits)) {
        aiki_qcol_putc(out, ' ');
        for (uint32_t digit = (word_bits + 3) / 4; digit-- > 0;)
            aiki_qcol_putc(out, "0123456789abcdef"[bytes[digit / 2] >> digit % 2 * 4 & 15]);
    }
}
