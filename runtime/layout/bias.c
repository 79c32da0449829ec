/* Labels that carry a bias: in data, an address that is an offset from one goes through the
 * dialect's function. Everywhere else the label is the plain address. */
#include "layout/layout.h"

/* `index` is a value's base, or a symbol whose value has one. */
static bool is_biased(const aiki_layout *layout, uint32_t index) {
    if (index == AIKI_HERE_BASE)
        return aiki_section_row(layout, layout->pass.section_index)->biased;
    const aiki_symbol *symbol = &layout->machine.symbols.items[index];
    return (symbol->flags & AIKI_SYMBOL_BIASED) ||
           (symbol->value.base == index && !(symbol->flags & AIKI_SYMBOL_SPEC) &&
            layout->isa->sections[symbol->section].biased);
}

static int64_t with_bias(aiki_layout *layout, int64_t address, uint32_t width_bits) {
    return aiki_call_function(layout, layout->isa->dialect.bias - 1, address, width_bits);
}

/* `code` goes on after a symbol. */
static bool is_subtracted(aiki_code_range code) {
    const uint32_t *at = code.at;
    if (at < code.end && aiki_code_op(*at) == AIK_OP_PLACE)
        at += aiki_op_words(AIK_OP_PLACE);
    return at < code.end && *at == AIK_OP_SUBTRACT;
}

static bool is_above_plain_base(const aiki_layout *layout, const aiki_symbol *symbol) {
    uint32_t base = symbol->value.base;
    return !is_biased(layout, base) && symbol->step < layout->machine.symbols.items[base].step;
}

static void refuse_mixture(aiki_layout *layout, const aiki_symbol *symbol, uint32_t width_bits) {
    if (with_bias(layout, symbol->value.number, width_bits) != symbol->value.number &&
        aiki_fault_now(layout))
        aiki_say(layout->report, AIKI_UNCLEAR, aiki_step_span(layout),
                 "assemblers differ on whether '%.*s' keeps its bias here; use a biased label plus "
                 "a number, or a plain label at the same address",
                 (int)symbol->label.length, symbol->label.text);
}

bool aiki_apply_bias(aiki_layout *layout, aiki_code_range code, aiki_value *value,
                     uint32_t width_bits) {
    const aik_dialect *dialect = &layout->isa->dialect;
    if (!dialect->bias || !aiki_is_known(*value))
        return false;
    bool biased = value->base && is_biased(layout, value->base);
    for (uint32_t index; (index = aiki_next_symbol(&code)) != 0;) {
        const aiki_symbol *symbol = &layout->machine.symbols.items[index];
        uint32_t base = symbol->value.base;
        if (!base || !(is_biased(layout, index) || is_biased(layout, base)) || is_subtracted(code))
            continue;
        biased |= base == value->base;
        if ((dialect->unclear & AIK_UNCLEAR_BIASES) &&
            (base != value->base || is_above_plain_base(layout, symbol)))
            refuse_mixture(layout, symbol, width_bits);
    }
    if (biased)
        value->number = with_bias(layout, value->number, width_bits);
    return biased;
}
