/* Turns one expansion of a form into an encoding: it lays the bits of the pieces out in the
 * order of memory, keeps the constant ones as a mask, and has the rest give the operands. */
#include "decode/builder.h"

enum { MAX_PLACES = UINT16_MAX };

/* Where the bit `position` of a bound form lies, counting from the low end of its last piece. */
static uint32_t place_of(const gen_decoder_builder *builder, const gen_bound_form *bound,
                         uint32_t position) {
    return (bound->offset_words * 8 * builder->word_bytes) +
           gen_place_of(builder->spec, bound->word_count, position);
}

/* Says whether a name in the tree is of a kind that `is` picks. */
static bool reads(const gen_spec *spec, const gen_expr *expr,
                  bool (*is)(const gen_spec *spec, uint32_t name)) {
    if (!expr || !(expr->traits & GEN_HAS_NAME))
        return false;
    if (!expr->left)
        return expr->op == AIK_OP_SYMBOL && is(spec, (uint32_t)expr->value);
    return reads(spec, expr->left, is) || reads(spec, expr->right, is) ||
           reads(spec, expr->other, is);
}

static bool is_variable(const gen_spec *spec, uint32_t name) {
    return gen_name_at(spec, name)->assigned;
}

static bool is_undefined(const gen_spec *spec, uint32_t name) {
    return !gen_is_defined(spec, name) && !is_variable(spec, name);
}

/* Returns false if it reads a name that only a program could define. */
static bool lay_out(gen_bit_map *map, const gen_bound_form *bound) {
    gen_decoder_builder *builder = map->builder;
    const gen_piece *piece = bound->form->pieces;
    uint32_t top = bound->width_bits;
    for (const gen_piece *end = piece + bound->form->piece_count; piece < end; piece++) {
        uint32_t width = (uint32_t)gen_bound_width(builder->spec, bound, piece);
        map->guessed |= reads(builder->spec, piece->value, is_variable) ||
                        reads(builder->spec, piece->width, is_variable);
        if (!width)
            continue;
        const gen_expr *value = gen_bound_expr(builder->spec, bound, piece->value);
        if (value->op == AIK_OP_SYMBOL && is_undefined(builder->spec, (uint32_t)value->value))
            return false;
        gen_bits bits;
        gen_trace_bits(map, value, width < 64 ? width : 64, &bits);
        top -= width;
        for (uint32_t i = 0; i < width; i++) {
            gen_bit bit = bits.at[i < 64 ? i : 63];
            map->places[place_of(builder, bound, top + i)] = bit;
            map->unknown_count += bit.kind == GEN_UNKNOWN;
            map->unknown_slots |= bit.kind == GEN_UNKNOWN ? value->slots : 0;
        }
    }
    return true;
}

/* Whether the pattern's rows test anything that the extracts do not see to. */
static bool has_tests(const gen_spec *spec, const gen_form *form, const aik_pattern *pattern) {
    for (uint32_t i = 0; i < pattern->action_count; i++) {
        uint8_t kind = spec->isa.actions[pattern->first_action + i].kind;
        if (kind == AIK_ACTION_CONDITION || kind == AIK_ACTION_ERROR)
            return true;
    }
    for (const gen_fit *fit = form->fits; fit < form->fits + form->fit_count; fit++)
        if (form->operands[fit->action.slot].type || !gen_is_term(fit))
            return true;
    return form->call_count || (form->traits & (GEN_HAS_EFFECT | GEN_HAS_SLOT_EFFECT)) ||
           is_variable(spec, AIK_NAME_LOWFIRST);
}

/* Returns why it cannot, or NULL. */
static const char *add_extracts(gen_bit_map *map, aik_encoding *encoding) {
    gen_decoder_builder *builder = map->builder;
    const gen_form *form = map->form;
    uint32_t readings = 1;
    for (uint32_t slot = 0; slot < form->operand_count; slot++) {
        if (!gen_is_extracted(&form->operands[slot]))
            continue;
        if (!gen_add_extract(map, slot))
            return "an operand cannot be worked out from its bits";
        aik_extract *extract = &builder->extracts.items[builder->extracts.count - 1];
        if (readings * extract->reading_count > AIK_MAX_READINGS) {
            if (extract->flags & AIK_EXTRACT_SEARCHED)
                return "too many values of its operands would have to be tried";
            extract->reading_count = 1;
        }
        readings *= extract->reading_count;
        encoding->extract_count++;
    }
    encoding->reading_count = (uint16_t)readings;
    return NULL;
}

static bool is_simple(const gen_decoder_builder *builder, const aik_encoding *encoding) {
    for (uint32_t i = encoding->first_extract; i < builder->extracts.count; i++) {
        const aik_extract *extract = &builder->extracts.items[i];
        if ((extract->flags & AIK_EXTRACT_NEGATED) ||
            ((extract->flags & AIK_EXTRACT_CLASS) && gen_has_gaps(builder, extract)))
            return false;
        for (uint32_t j = 0; j < extract->slice_count; j++) {
            const aik_slice *slice = &builder->slices.items[extract->first_slice + j];
            if (slice->place >= 64 || slice->inverted || slice->offset)
                return false;
        }
    }
    return encoding->reading_count == 1;
}

/* Whether the assembler passes over it while a label further down has no value. */
static bool waits_for_label(const gen_bit_map *map, const aik_encoding *encoding) {
    const aiki_ccol *extracts = &map->builder->extracts.any;
    for (uint32_t i = encoding->first_extract; i < extracts->count; i++) {
        const aik_extract *extract = &AIKI_ITEMS(*extracts, aik_extract)[i];
        uint8_t needs = map->form->operands[extract->slot].row.needs;
        if ((extract->flags & AIK_EXTRACT_ADDRESS) &&
            (needs == AIK_NEEDS_KNOWN || needs == AIK_NEEDS_BASED))
            return true;
    }
    return false;
}

static bool is_stateful(const gen_form *form) {
    uint8_t traits = 0;
    for (uint32_t i = 0; i < form->condition_count; i++)
        traits |= form->conditions[i].test->traits;
    for (uint32_t i = 0; i < form->piece_count; i++)
        traits |= form->pieces[i].width ? form->pieces[i].width->traits : 0;
    return traits & GEN_HAS_NAME;
}

static void set_flags(const gen_bit_map *map, aik_encoding *encoding) {
    const gen_spec *spec = map->builder->spec;
    const aik_pattern *pattern = &spec->isa.patterns[encoding->pattern];
    const aik_shape *shape = &spec->isa.shapes[pattern->shape];
    encoding->flags = is_simple(map->builder, encoding) ? AIK_ENCODING_SIMPLE : 0;
    encoding->flags |= is_stateful(map->form) ? AIK_ENCODING_STATEFUL : 0;
    if (map->builder->other_state || map->guessed || map->unknown_count || map->place_count > 64 ||
        encoding->reading_count > 1 || has_tests(spec, map->form, pattern))
        return;
    encoding->flags |= AIK_ENCODING_EXACT;
    if (shape->first_pattern == encoding->pattern && !waits_for_label(map, encoding))
        encoding->flags |= AIK_ENCODING_CHOSEN;
}

/* The first expansion describes the form. */
static void set_fixed_bits(const gen_bit_map *map, aik_encoding *encoding) {
    gen_inverse *inverse = &map->builder->inverses[encoding->pattern];
    size_t size = (map->place_count / 8) + 8;
    uint8_t *mask = gen_zeroed(map->builder->spec, 2 * size);
    uint8_t *bits = mask + size;
    for (uint32_t place = 0; place < map->place_count; place++) {
        mask[place / 8] |= (uint8_t)((map->places[place].kind <= GEN_ONE) << place % 8);
        bits[place / 8] |= (uint8_t)((map->places[place].kind == GEN_ONE) << place % 8);
    }
    gen_opcode opcode = {mask, bits, map->place_count / 8, 0};
    for (uint32_t i = 0; i < opcode.size_bytes; i++)
        opcode.count += (uint32_t)__builtin_popcount(mask[i]);
    gen_append(&map->builder->opcodes.any, &opcode, 1);
    encoding->mask = aiki_load(mask);
    encoding->bits = aiki_load(bits);
    if (!inverse->mask)
        *inverse =
            (gen_inverse){GEN_REAL, NULL, GEN_NO_FORM, NULL, encoding->word_count, mask, bits};
}

void gen_invert(gen_decoder_builder *builder, const gen_expansion *expansion) {
    gen_spec *spec = builder->spec;
    gen_bit_map map = {.builder = builder,
                       .form = gen_form_at(spec, expansion->form),
                       .expansion = expansion,
                       .place_count = expansion->word_count * 8 * builder->word_bytes};
    aik_encoding encoding = {.pattern = expansion->form,
                             .first_extract = builder->extracts.count,
                             .word_count = (uint16_t)expansion->word_count};
    uint32_t first_slice = builder->slices.count;
    const char *trouble = NULL;
    if (map.place_count > MAX_PLACES || builder->encodings.count == AIK_MAX_ENCODINGS)
        trouble = "it is too large for the decoder's tables";
    else
        map.places = gen_zeroed(spec, (map.place_count + 1) * sizeof(gen_bit));
    for (uint32_t i = 0; i < expansion->bound_count && !trouble; i++)
        if (!lay_out(&map, &expansion->bound_forms[i]))
            trouble = "it reads a name that the spec does not define";
    trouble = trouble ? trouble : add_extracts(&map, &encoding);
    if (trouble) {
        aiki_ccol_truncate(&builder->extracts.any, encoding.first_extract);
        aiki_ccol_truncate(&builder->slices.any, first_slice);
        if (!builder->inverses[expansion->form].mask)
            builder->inverses[expansion->form].reason = trouble;
        return;
    }
    set_flags(&map, &encoding);
    set_fixed_bits(&map, &encoding);
    gen_append(&builder->encodings.any, &encoding, 1);
}
