/* What the encoder does with a form, as a circuit: see prover.h. It follows encode/encode.c. */
#include "check/prover.h"

#include <stdlib.h>

enum { MOST_WIDTHS = 65 }; /* that one field may have */

/* A form whose expressions are being worked out. */
typedef struct {
    gen_prover *prover;
    gen_circuit *circuit;
    const gen_form *form;
    uint32_t index;
    uint32_t first_slot;
    gen_bit running; /* the part that is being worked out is not skipped */
    gen_bit sound;   /* nothing has faulted */
    gen_number next;
    bool has_next;
} frame;

static void append_bit(gen_prover *prover, gen_bit bit) {
    gen_append(&prover->bits.any, &bit, 1);
}

static gen_number any_number(gen_prover *prover, gen_bounds range, int64_t first_value) {
    if (!prover->spec->extended)
        range = gen_common_bounds(range, (gen_bounds){INT32_MIN, INT32_MAX});
    return gen_input_number(prover->circuit, range.min, range.max, first_value);
}

static void require(gen_prover *prover, gen_bit bit) {
    prover->given = gen_and(prover->circuit, prover->given, bit);
}

static gen_bit has_value(gen_circuit *circuit, const gen_number *number, int64_t value) {
    return gen_are_equal(circuit, number->bits, gen_fixed_number(value).bits, 64);
}

/* ---- The state ---- */

static gen_number here_plus(gen_prover *prover, int64_t offset) {
    const aik_segment_row *row = gen_code_row(prover->spec);
    gen_bounds segment = {row->base, row->base + (row->depth - 1)};
    gen_number term = gen_fixed_number(offset);
    prover->stateful = true;
    if (!prover->has_here && prover->freedom != GEN_AT_HOME) {
        prover->here = any_number(prover, segment, prover->probe->home);
        require(prover, gen_is_within(prover->circuit, &prover->here, segment.min, segment.max));
    }
    prover->has_here = true;
    return gen_compute(prover->circuit, AIK_OP_ADD, &prover->here, &term);
}

/* Where the length varies, it is taken for any at all. */
static gen_number next_of(frame *f) {
    gen_prover *prover = f->prover;
    if (f->has_next)
        return f->next;
    const gen_facts *facts = gen_facts_of(prover->spec, f->index);
    gen_number here = here_plus(prover, 0);
    gen_number length = facts->width_varies || f->form->call_count
                            ? gen_input_number(f->circuit, 0, AIKI_MAX_ENCODED_BYTES, 1)
                            : gen_fixed_number(facts->word_count);
    f->has_next = true;
    return f->next = gen_compute(f->circuit, AIK_OP_ADD, &here, &length);
}

static const aiki_symbol *symbol_of(const gen_prover *prover, uint32_t name) {
    return &prover->probe->machine.symbols.items[gen_name_at(prover->spec, name)->row];
}

static bool is_variable(const gen_prover *prover, uint32_t index) {
    const gen_name *name = gen_name_at(prover->spec, index);
    bool found = prover->any_name || name->assigned ||
                 !(symbol_of(prover, index)->flags & AIKI_SYMBOL_DEFINED);
    for (uint32_t i = 1; i < prover->probe->setting_count; i++)
        found |= prover->probe->settings[i].name == name->row;
    return found;
}

/* A name as the instruction has it so far. */
static gen_variable variable_of(gen_prover *prover, uint32_t name) {
    gen_circuit *circuit = prover->circuit;
    for (uint32_t i = prover->assigned.count; i-- > 0;)
        if (prover->assigned.items[i].name == name)
            return prover->assigned.items[i];
    gen_bit any_changed = GEN_ZERO;
    for (uint32_t i = 0; i < prover->variables.count; i++) {
        if (prover->variables.items[i].name == name)
            return prover->variables.items[i];
        any_changed = gen_or(circuit, any_changed, prover->variables.items[i].changed);
    }
    int64_t first_value = symbol_of(prover, name)->value.number;
    gen_variable variable = {name, GEN_ZERO, gen_fixed_number(first_value)};
    bool varies = is_variable(prover, name);
    prover->stateful |= varies;
    if (!varies || prover->freedom == GEN_AT_HOME)
        return variable;
    variable.changed = gen_input_bit(circuit, false);
    gen_number other = any_number(prover, GEN_ANY_VALUE, first_value);
    variable.value = gen_choose(circuit, variable.changed, &other, &variable.value);
    if (prover->freedom == GEN_ONE_VARIABLE)
        require(prover, gen_not(gen_and(circuit, any_changed, variable.changed)));
    gen_append(&prover->variables.any, &variable, 1);
    return variable;
}

static gen_bit is_defined(gen_prover *prover, uint32_t name) {
    return symbol_of(prover, name)->flags & AIKI_SYMBOL_DEFINED ? GEN_ONE
                                                                : variable_of(prover, name).changed;
}

/* ---- Expressions ---- */

static gen_number evaluate(frame *f, const gen_expr *expr);

static void fault_if(frame *f, gen_bit test) {
    f->sound = gen_and(f->circuit, f->sound, gen_not(gen_and(f->circuit, f->running, test)));
}

static gen_bit holds(frame *f, const gen_expr *expr) {
    gen_number value = evaluate(f, expr);
    return gen_is_nonzero(f->circuit, &value);
}

static gen_number evaluate_if(frame *f, gen_bit test, const gen_expr *expr) {
    gen_bit running = f->running;
    f->running = gen_and(f->circuit, running, test);
    gen_number value = f->running == GEN_ZERO ? gen_fixed_number(0) : evaluate(f, expr);
    f->running = running;
    return value;
}

static gen_number assign(frame *f, const gen_expr *expr) {
    gen_prover *prover = f->prover;
    aik_op op = (aik_op)expr->value;
    uint32_t target = (uint32_t)expr->left->value;
    gen_number value = evaluate(f, expr->right);
    gen_variable old = {.value = value};
    if (expr->left->op == AIK_OP_SLOT)
        old.value = prover->slots.items[f->first_slot + target];
    else if (!aiki_replaces(op) || f->running != GEN_ONE)
        old = variable_of(prover, target);
    if (!aiki_replaces(op)) {
        fault_if(f, gen_faults(f->circuit, op, &value));
        value = gen_compute(f->circuit, op, &old.value, &value);
    }
    gen_variable now = {target, gen_or(f->circuit, f->running, old.changed),
                        gen_choose(f->circuit, f->running, &value, &old.value)};
    if (expr->left->op == AIK_OP_SLOT)
        prover->slots.items[f->first_slot + target] = now.value;
    else
        gen_append(&prover->assigned.any, &now, 1);
    return op == AIK_OP_INCREMENT || op == AIK_OP_DECREMENT ? old.value : value;
}

static gen_number choose(frame *f, const gen_expr *expr) {
    gen_bit test = holds(f, expr->left);
    gen_number if_so = evaluate_if(f, test, expr->right);
    gen_number if_not = evaluate_if(f, gen_not(test), expr->other);
    return gen_choose(f->circuit, test, &if_so, &if_not);
}

static gen_number operate(frame *f, const gen_expr *expr) {
    gen_number left = evaluate(f, expr->left);
    gen_number right = left;
    if (expr->op == AIK_OP_BOTH || expr->op == AIK_OP_EITHER)
        right = evaluate_if(f, gen_is_nonzero(f->circuit, &left) ^ (expr->op == AIK_OP_EITHER),
                            expr->right);
    else if (expr->right)
        right = evaluate(f, expr->right);
    fault_if(f, gen_faults(f->circuit, (aik_op)expr->op, &right));
    return gen_compute(f->circuit, (aik_op)expr->op, &left, &right);
}

static gen_number evaluate(frame *f, const gen_expr *expr) {
    gen_prover *prover = f->prover;
    if (gen_is_constant(expr))
        return gen_fixed_number(expr->value);
    if (gen_circuit_is_full(f->circuit))
        return any_number(prover, GEN_ANY_VALUE, 0);
    switch (expr->op) {
    case AIK_OP_SLOT: return prover->slots.items[f->first_slot + expr->value];
    case AIK_OP_HERE: return here_plus(prover, 0);
    case AIK_OP_NEXT: return next_of(f);
    case AIK_OP_DEFINED: return (gen_number){{is_defined(prover, (uint32_t)expr->value)}};
    case AIK_OP_SYMBOL:
        fault_if(f, gen_not(is_defined(prover, (uint32_t)expr->value)));
        return variable_of(prover, (uint32_t)expr->value).value;
    case AIK_OP_ASSIGN: return assign(f, expr);
    case AIK_OP_UNLESS: return choose(f, expr);
    default: return expr->left ? operate(f, expr) : any_number(prover, GEN_ANY_VALUE, 0);
    }
}

/* The caller adds the slots. */
static frame open_frame(gen_prover *prover, uint32_t index) {
    aiki_ccol_truncate(&prover->assigned.any, 0);
    return (frame){prover,          prover->circuit,     gen_form_at(prover->spec, index),
                   index,           prover->slots.count, .running = GEN_ONE,
                   .sound = GEN_ONE};
}

static gen_bit meets_conditions(frame *f) {
    gen_bit all = GEN_ONE;
    for (uint32_t i = 0; i < f->form->condition_count; i++)
        all = gen_and(f->circuit, all, holds(f, f->form->conditions[i].test));
    return all;
}

/* ---- Classes ---- */

static int compare_names(const void *left_name, const void *right_name) {
    const gen_class_name *left = left_name;
    const gen_class_name *right = right_name;
    if (left->value != right->value)
        return left->value < right->value ? -1 : 1;
    return left->name < right->name ? -1 : 1;
}

static const gen_class_values *class_of(gen_prover *prover, const gen_operand *operand) {
    gen_spec *spec = prover->spec;
    gen_class_values *it = &prover->classes[operand->row.target];
    if (it->names)
        return it;
    const gen_member *first = operand->type->members.first;
    uint32_t count = 0;
    for (const gen_member *member = first; member; member = member->next)
        count++;
    uint32_t *rows = gen_zeroed(spec, (count + 1) * sizeof *rows);
    *it = (gen_class_values){gen_zeroed(spec, (count + 1) * sizeof *it->names), 0, UINT64_MAX, 0};
    for (const gen_member *member = first; member; member = member->next) {
        if (!member->name)
            continue;
        rows[it->count] = gen_name_at(spec, member->name)->row;
        int64_t value = aiki_member(&spec->isa, operand->row.target, rows[it->count]);
        it->names[it->count] = (gen_class_name){value, it->count};
        it->all_ones &= (uint64_t)value;
        it->any_ones |= (uint64_t)value;
        it->count++;
    }
    qsort(it->names, it->count, sizeof *it->names, compare_names);
    for (uint32_t i = 0; i < it->count; i++)
        it->names[i].name = rows[it->names[i].name];
    return it;
}

/* Values that follow one another make one test. */
static gen_bit is_in_class(gen_circuit *circuit, const gen_class_values *it,
                           const gen_number *value) {
    gen_bit any = GEN_ZERO;
    for (uint32_t i = 0, first = 0; i < it->count; i++) {
        if (i + 1 < it->count && it->names[i + 1].value - it->names[i].value <= 1)
            continue;
        any = gen_or(circuit, any,
                     gen_is_within(circuit, value, it->names[first].value, it->names[i].value));
        first = i + 1;
    }
    return any;
}

static uint32_t first_with_value(const gen_class_values *it, int64_t value) {
    uint32_t low = 0;
    for (uint32_t high = it->count - 1; low < high;) {
        uint32_t middle = low + (high - low) / 2;
        if (it->names[middle].value < value)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

/* ---- Operands ---- */

static gen_bit state_bit(gen_prover *prover) {
    prover->stateful = true;
    return prover->freedom == GEN_ANY_STATE ? gen_input_bit(prover->circuit, true) : GEN_ONE;
}

static gen_bit meets_needs(gen_prover *prover, const aik_operand *row, gen_unknown_operand *it) {
    if (row->needs && !it->has_needs) {
        it->has_needs = true;
        it->address = gen_input_bit(prover->circuit, it->address);
        it->local = state_bit(prover);
        it->known = state_bit(prover);
    }
    switch ((aik_needs)row->needs) {
    case AIK_NEEDS_NOTHING: return GEN_ONE;
    case AIK_NEEDS_CONSTANT: return gen_not(it->address);
    case AIK_NEEDS_SYMBOLIC: return it->address;
    case AIK_NEEDS_LOCAL: return gen_and(prover->circuit, it->address, it->local);
    case AIK_NEEDS_KNOWN: return it->known;
    default: return gen_and(prover->circuit, it->known, state_bit(prover));
    }
}

static gen_bit is_of_type(gen_circuit *circuit, const aik_operand *row, const gen_number *value) {
    gen_bit within = gen_is_within(circuit, value, row->min, row->max);
    return gen_and(circuit, within, gen_is_multiple(circuit, value, row->multiple));
}

/* What its conditions leave of the type gives it fewer inputs, and so more bits that are fixed. */
static gen_unknown_operand new_operand(gen_prover *prover, uint32_t index, uint32_t slot) {
    const gen_form *form = gen_form_at(prover->spec, index);
    const gen_operand *operand = &form->operands[slot];
    const aik_operand *row = &operand->row;
    const gen_instance *first = &prover->searches[index].best;
    gen_unknown_operand it = {operand, .address = first->relative >> slot & 1};
    gen_bounds range = {row->min, row->max};
    int64_t value = first->operands[slot];
    if (row->kind == AIK_OPERAND_LITERAL)
        return it;
    const gen_facts *facts = gen_facts_of(prover->spec, index);
    if (facts->possible && !(form->traits & GEN_HAS_NAME))
        range = facts->operands[slot].limits.range;
    if (row->kind == AIK_OPERAND_CLASS) {
        const gen_class_values *names = class_of(prover, operand);
        it.value = any_number(prover, range, aiki_member(prover->probe->isa, row->target, value));
        for (uint32_t i = 0; i < 64; i++)
            if (!((names->all_ones ^ names->any_ones) >> i & 1))
                it.value.bits[i] = names->all_ones >> i & 1;
        return it;
    }
    if (row->kind == AIK_OPERAND_RELATIVE)
        value = aiki_wrapping_subtract(value, aiki_wrapping_add(first->here, row->bias));
    it.value = any_number(prover, range, value);
    for (uint32_t i = 0; !(row->multiple >> i & 1); i++)
        it.value.bits[i] = GEN_ZERO;
    return it;
}

static gen_bit takes_own(gen_prover *prover, gen_unknown_operand *it) {
    const aik_operand *row = &it->operand->row;
    if (row->kind == AIK_OPERAND_LITERAL)
        return GEN_ONE;
    if (row->kind == AIK_OPERAND_CLASS)
        return is_in_class(prover->circuit, class_of(prover, it->operand), &it->value);
    gen_bit needs = meets_needs(prover, row, it);
    return gen_and(prover->circuit, needs, is_of_type(prover->circuit, row, &it->value));
}

static void write_name(gen_prover *prover, gen_unknown_operand *it) {
    gen_circuit *circuit = prover->circuit;
    const gen_class_values *names = class_of(prover, it->operand);
    gen_bit any = GEN_ZERO;
    it->written = gen_input_number(circuit, 0, names->count - 1, 0);
    for (uint32_t i = 0; i < names->count; i++) {
        gen_bit chosen = has_value(circuit, &it->written, i);
        any =
            gen_or(circuit, any,
                   gen_and(circuit, chosen, has_value(circuit, &it->value, names->names[i].value)));
    }
    require(prover, any);
}

/* With `wrap`, several numbers stand for one value. */
static void write_number(gen_prover *prover, gen_unknown_operand *it) {
    gen_circuit *circuit = prover->circuit;
    const aik_operand *row = &it->operand->row;
    it->written = it->value;
    if (row->kind == AIK_OPERAND_RELATIVE) {
        gen_number origin = here_plus(prover, row->bias);
        it->written = gen_compute(circuit, AIK_OP_ADD, &it->written, &origin);
    }
    if (!row->wrap_bits || row->wrap_bits >= 64)
        return;
    gen_number turns = gen_input_number(circuit, -2, 1, 0);
    gen_number bits = gen_fixed_number(row->wrap_bits);
    gen_number more = gen_compute(circuit, AIK_OP_SHIFT_LEFT, &turns, &bits);
    it->written = gen_compute(circuit, AIK_OP_ADD, &it->written, &more);
    gen_bit plain = has_value(circuit, &turns, 0);
    require(prover,
            gen_or(circuit, plain, gen_fits_bits(circuit, &it->written, row->wrap_bits, false)));
}

static const gen_number *written(gen_prover *prover, gen_unknown_operand *it) {
    if (!it->has_written)
        (it->operand->row.kind == AIK_OPERAND_CLASS ? write_name : write_number)(prover, it);
    it->has_written = true;
    return &it->written;
}

static int32_t value_in(const gen_spec *spec, const aik_operand *row, uint32_t name) {
    if (row->kind == AIK_OPERAND_CLASS)
        return aiki_member(&spec->isa, row->target, name);
    return gen_name_at(spec, row->target)->row == name ? 0 : AIK_NO_MEMBER;
}

static gen_bit takes_word(gen_prover *prover, const aik_operand *row, gen_unknown_operand *it,
                          gen_number *value) {
    const aik_operand *own = &it->operand->row;
    *value = it->value;
    if (own->kind == row->kind && own->target == row->target)
        return GEN_ONE;
    if (own->kind == AIK_OPERAND_LITERAL) {
        int32_t number = value_in(prover->spec, row, gen_name_at(prover->spec, own->target)->row);
        *value = gen_fixed_number(number);
        return number != AIK_NO_MEMBER;
    }
    const gen_class_values *names = class_of(prover, it->operand);
    gen_bit any = GEN_ZERO;
    for (uint32_t i = 0; i < names->count; i++) {
        int32_t number = value_in(prover->spec, row, names->names[i].name);
        if (number == AIK_NO_MEMBER)
            continue;
        gen_bit chosen = has_value(prover->circuit, written(prover, it), i);
        gen_number theirs = gen_fixed_number(number);
        any = gen_or(prover->circuit, any, chosen);
        if (number != names->names[i].value)
            *value = gen_choose(prover->circuit, chosen, &theirs, value);
    }
    return any;
}

static gen_bit takes_number(gen_prover *prover, const aik_operand *row, gen_unknown_operand *it,
                            gen_number *value) {
    gen_circuit *circuit = prover->circuit;
    const aik_operand *own = &it->operand->row;
    *value = it->value;
    if (own->kind != row->kind || own->bias != row->bias || own->wrap_bits) {
        gen_number origin =
            row->kind == AIK_OPERAND_RELATIVE ? here_plus(prover, row->bias) : gen_fixed_number(0);
        *value = gen_compute(circuit, AIK_OP_SUBTRACT, written(prover, it), &origin);
    }
    if (row->wrap_bits) {
        gen_number wrapped = *value;
        for (uint32_t i = row->wrap_bits; i < 64; i++)
            wrapped.bits[i] = row->min < 0 ? wrapped.bits[i - 1] : GEN_ZERO;
        gen_bit outside = gen_not(gen_is_within(circuit, value, row->min, row->max));
        gen_bit fits = gen_fits_bits(circuit, written(prover, it), row->wrap_bits, false);
        *value = gen_choose(circuit, gen_and(circuit, outside, fits), &wrapped, value);
    }
    gen_bit needs = meets_needs(prover, row, it);
    return gen_and(circuit, needs, is_of_type(circuit, row, value));
}

gen_bit gen_rival_takes(gen_prover *prover, const gen_unknown *unknown, uint32_t rival) {
    frame f = open_frame(prover, rival);
    gen_bit all = GEN_ONE;
    for (uint32_t slot = 0; slot < f.form->operand_count; slot++) {
        const aik_operand *row = &f.form->operands[slot].row;
        gen_number value;
        gen_bit takes = (row->kind >= AIK_OPERAND_CLASS ? takes_word : takes_number)(
            prover, row, gen_operand_of(prover, unknown, slot), &value);
        all = gen_and(f.circuit, all, takes);
        gen_append(&prover->slots.any, &value, 1);
    }
    return gen_and(f.circuit, all, meets_conditions(&f));
}

gen_number gen_measure_of(gen_prover *prover, const gen_unknown *unknown, uint32_t slot) {
    const gen_unknown_operand *it = gen_operand_of(prover, unknown, slot);
    if (it->operand->row.kind != AIK_OPERAND_VALUE ||
        !gen_facts_of(prover->spec, unknown->form)->operands[slot].distance)
        return it->value;
    gen_number here = here_plus(prover, 0);
    return gen_compute(prover->circuit, AIK_OP_SUBTRACT, &it->value, &here);
}

/* ---- Strings of bits ---- */

static gen_layout layout_at(const gen_prover *prover, gen_string string, uint32_t i) {
    return prover->layouts.items[string.first_layout + i];
}

/* Adds a layout to the last string that was begun. One of the same width takes it in. */
static void add_layout(gen_prover *prover, gen_string *string, gen_layout added) {
    gen_circuit *circuit = prover->circuit;
    for (uint32_t i = 0; i < string->layout_count; i++) {
        gen_layout *old = &prover->layouts.items[string->first_layout + i];
        if (old->width_bits != added.width_bits)
            continue;
        uint32_t first = prover->bits.count;
        for (uint32_t j = 0; j < added.width_bits; j++)
            append_bit(prover,
                       gen_choose_bit(circuit, added.when, prover->bits.items[added.first_bit + j],
                                      prover->bits.items[old->first_bit + j]));
        *old = (gen_layout){gen_or(circuit, old->when, added.when), first, added.width_bits};
        return;
    }
    gen_append(&prover->layouts.any, &added, 1);
    string->layout_count++;
}

static gen_layout join_layouts(gen_prover *prover, gen_layout top, gen_layout low) {
    gen_layout both = {gen_and(prover->circuit, top.when, low.when), top.first_bit,
                       top.width_bits + low.width_bits};
    if (top.first_bit + top.width_bits == low.first_bit)
        return both;
    both.first_bit = prover->bits.count;
    for (uint32_t i = 0; i < both.width_bits; i++)
        append_bit(prover,
                   prover->bits.items[i < top.width_bits ? top.first_bit + i
                                                         : low.first_bit + i - top.width_bits]);
    return both;
}

static gen_string join(gen_prover *prover, gen_string top, gen_string low) {
    gen_string both = {prover->layouts.count, 0};
    for (uint32_t i = 0; i < top.layout_count * low.layout_count; i++) {
        gen_layout ours = layout_at(prover, top, i / low.layout_count);
        gen_layout theirs = layout_at(prover, low, i % low.layout_count);
        if (i && gen_circuit_is_full(prover->circuit))
            prover->incomplete = true;
        else if (ours.width_bits + theirs.width_bits <= AIK_MAX_INSTRUCTION_BITS)
            add_layout(prover, &both, join_layouts(prover, ours, theirs));
    }
    return both;
}

static gen_layout layout_of(gen_prover *prover, gen_bit when, const gen_number *value,
                            int64_t width_bits) {
    gen_layout layout = {when, prover->bits.count, width_bits < 0 ? 0 : (uint32_t)width_bits};
    for (uint32_t i = layout.width_bits; i-- > 0;)
        append_bit(prover, value->bits[i < 64 ? i : 63]);
    return layout;
}

/* The solver lists the values that a computed width can have. */
static gen_string string_of(frame *f, const gen_piece *piece, gen_bit taken) {
    gen_prover *prover = f->prover;
    gen_circuit *circuit = f->circuit;
    gen_number value = evaluate(f, piece->value);
    gen_string string = {prover->layouts.count, 0};
    if (!piece->width || gen_is_constant(piece->width)) {
        add_layout(prover, &string,
                   layout_of(prover, GEN_ONE, &value, gen_piece_bits(prover->spec, piece)));
        return string;
    }
    gen_number zero = gen_fixed_number(0);
    gen_number width = evaluate(f, piece->width);
    width = gen_compute(circuit, AIK_OP_MAXIMUM, &width, &zero);
    gen_bit other = gen_and(circuit, gen_and(circuit, taken, prover->given),
                            gen_is_within(circuit, &width, 0, AIK_MAX_INSTRUCTION_BITS));
    gen_answer answer;
    while ((answer = gen_solve(circuit, other)) == GEN_YES && string.layout_count < MOST_WIDTHS) {
        int64_t bits = gen_number_value(circuit, &width);
        gen_bit when = has_value(circuit, &width, bits);
        add_layout(prover, &string, layout_of(prover, when, &value, bits));
        other = gen_and(circuit, other, gen_not(when));
        if (gen_circuit_is_full(circuit))
            break;
    }
    prover->incomplete |= answer != GEN_NO;
    return string;
}

/* Cuts the joined fields into words. Returns whether one of their layouts holds. */
static gen_bit place_words(gen_prover *prover, gen_unknown *unknown, gen_string fields) {
    gen_circuit *circuit = prover->circuit;
    uint32_t word_bits = prover->probe->encoder.word_bits;
    uint32_t word_places = 8 * aiki_word_bytes(word_bits);
    gen_bit any = GEN_ZERO;
    for (uint32_t i = 0; i < fields.layout_count; i++) {
        uint32_t words = (layout_at(prover, fields, i).width_bits + word_bits - 1) / word_bits;
        unknown->word_count = words > unknown->word_count ? words : unknown->word_count;
    }
    unknown->first_place = prover->bits.count;
    unknown->place_count = unknown->word_count * word_places;
    unknown->first_presence = unknown->first_place + unknown->place_count;
    for (uint32_t i = 0; i < unknown->place_count + unknown->word_count; i++)
        append_bit(prover, GEN_ZERO);
    for (uint32_t i = 0; i < fields.layout_count; i++) {
        gen_layout layout = layout_at(prover, fields, i);
        gen_bit *bits = prover->bits.items;
        gen_bit when = i ? layout.when : GEN_ONE;
        uint32_t words = (layout.width_bits + word_bits - 1) / word_bits;
        any = gen_or(circuit, any, layout.when);
        for (uint32_t word = 0; word < unknown->word_count; word++)
            bits[unknown->first_presence + word] =
                gen_choose_bit(circuit, when, word < words, bits[unknown->first_presence + word]);
        for (uint32_t low = 0; low < layout.width_bits; low += word_bits) {
            gen_bit *place = bits + unknown->first_place + gen_place_of(prover->spec, words, low);
            for (uint32_t j = low; j < low + word_bits; j++, place++)
                *place = gen_choose_bit(
                    circuit, when,
                    j < layout.width_bits ? bits[layout.first_bit + layout.width_bits - 1 - j] : 0,
                    *place);
        }
    }
    return any;
}

gen_bit gen_have_same_words(gen_prover *prover, const gen_unknown *left, const gen_unknown *right,
                            bool wholly) {
    gen_circuit *circuit = prover->circuit;
    const gen_bit *bits = prover->bits.items;
    uint32_t places = 8 * prover->probe->encoder.word_bytes;
    if (!left->word_count || !right->word_count)
        return wholly ? gen_are_equal(circuit, bits + left->first_place, bits + right->first_place,
                                      left->word_count == right->word_count ? left->place_count : 0)
                      : GEN_ZERO;
    gen_bit all = wholly
                      ? GEN_ONE
                      : gen_and(circuit, bits[left->first_presence], bits[right->first_presence]);
    for (uint32_t word = 0; word < left->word_count && word < right->word_count; word++) {
        gen_bit ours = bits[left->first_presence + word];
        gen_bit theirs = bits[right->first_presence + word];
        gen_bit same = gen_are_equal(circuit, bits + left->first_place + (size_t)word * places,
                                     bits + right->first_place + (size_t)word * places, places);
        all = gen_and(circuit, all, gen_or(circuit, same, gen_not(gen_and(circuit, ours, theirs))));
        if (wholly)
            all = gen_and(circuit, all, gen_not(gen_xor(circuit, ours, theirs)));
    }
    return all;
}

/* ---- Unknowns ---- */

static gen_bit passes(frame *f, const gen_fit *fit) {
    const aiki_encoder *encoder = &f->prover->probe->encoder;
    const aik_action *action = &fit->action;
    uint32_t bits = aiki_kept_bits(action, encoder->word_bits);
    bool reaches = action->kind == AIK_ACTION_REACHES;
    gen_number value = evaluate(f, fit->value);
    if (action->kind == AIK_ACTION_STEPS)
        return gen_is_multiple(f->circuit, &value, action->detail);
    if (reaches && aiki_spans_segment(bits, action->step_shift, encoder->depth))
        return GEN_ONE;
    if (action->is_unsigned && bits < 64)
        return gen_is_within(f->circuit, &value, 0, (int64_t)aiki_mask(bits));
    return gen_fits_bits(f->circuit, &value, bits, reaches);
}

static void add_fits(frame *f, gen_unknown *unknown) {
    for (const gen_fit *fit = f->form->fits; fit < f->form->fits + f->form->fit_count; fit++) {
        gen_bit fails = gen_not(passes(f, fit));
        fault_if(f, fails);
        if (fit->action.slot == f->prover->watched && fit->action.kind != AIK_ACTION_STEPS &&
            fit->value->slots == (uint64_t)1 << fit->action.slot &&
            !(fit->value->traits & (GEN_HAS_HERE | GEN_HAS_NEXT)))
            unknown->wide = gen_or(f->circuit, unknown->wide, fails);
    }
}

static void add_words(frame *f, gen_unknown *unknown) {
    gen_prover *prover = f->prover;
    const gen_form *form = f->form;
    gen_string fields = {prover->layouts.count, 0};
    add_layout(prover, &fields, (gen_layout){GEN_ONE, prover->bits.count, 0});
    for (const gen_piece *piece = form->pieces; piece < form->pieces + form->piece_count; piece++) {
        if (piece->kind == GEN_FIELD_BITS)
            fields = join(prover, fields, string_of(f, piece, unknown->taken));
        else if (piece->kind == GEN_FIELD_ERROR)
            fault_if(f, holds(f, piece->value));
        else if (piece->value->traits & (GEN_HAS_EFFECT | GEN_HAS_SLOT_EFFECT))
            evaluate(f, piece->value);
    }
    fault_if(f, gen_not(place_words(prover, unknown, fields)));
}

static void add_arguments(frame *f, gen_unknown *unknown) {
    gen_prover *prover = f->prover;
    unknown->first_place = prover->bits.count;
    for (uint32_t i = 0; i < f->form->call_count; i++) {
        const gen_flat_call *call = &f->form->calls[i];
        for (uint32_t j = 0; j < call->argument_count; j++) {
            if (!call->arguments[j].expr)
                continue;
            gen_number value = evaluate(f, call->arguments[j].expr);
            gen_append(&prover->bits.any, value.bits, 64);
        }
    }
    unknown->place_count = prover->bits.count - unknown->first_place;
}

gen_unknown *gen_add_unknown(gen_prover *prover, uint32_t form, const gen_unknown *twin,
                             uint64_t shared) {
    gen_unknown *unknown = &prover->unknowns[prover->unknown_count++];
    frame f = open_frame(prover, form);
    *unknown = (gen_unknown){form, prover->operands.count, .taken = GEN_ONE};
    for (uint32_t slot = 0; slot < f.form->operand_count; slot++) {
        gen_unknown_operand it = shared >> slot & 1 ? *gen_operand_of(prover, twin, slot)
                                                    : new_operand(prover, form, slot);
        unknown->taken = gen_and(f.circuit, unknown->taken, takes_own(prover, &it));
        gen_append(&prover->operands.any, &it, 1);
        gen_append(&prover->slots.any, &it.value, 1);
    }
    unknown->taken = gen_and(f.circuit, unknown->taken, meets_conditions(&f));
    add_fits(&f, unknown);
    (f.form->call_count ? add_arguments : add_words)(&f, unknown);
    unknown->encodes = gen_and(f.circuit, unknown->taken, f.sound);
    return unknown;
}

static int64_t read_operand(gen_prover *prover, const gen_unknown_operand *it, int64_t here) {
    const aik_operand *row = &it->operand->row;
    int64_t value = gen_number_value(prover->circuit, it->has_written ? &it->written : &it->value);
    if (row->kind == AIK_OPERAND_LITERAL)
        return gen_name_at(prover->spec, row->target)->row;
    if (row->kind == AIK_OPERAND_CLASS) {
        const gen_class_values *names = class_of(prover, it->operand);
        uint64_t index = it->has_written ? (uint64_t)value : first_with_value(names, value);
        return index < names->count ? names->names[index].name : AIK_NO_NAME;
    }
    if (row->kind == AIK_OPERAND_RELATIVE && !it->has_written)
        return aiki_wrapping_add(value, aiki_wrapping_add(here, row->bias));
    return value;
}

void gen_read_answer(gen_prover *prover, gen_unknown *unknown) {
    const gen_circuit *circuit = prover->circuit;
    gen_instance *instance = &unknown->instance;
    *instance = (gen_instance){unknown->form, .here = gen_number_value(circuit, &prover->here)};
    for (uint32_t i = 0; i < prover->variables.count; i++) {
        const gen_variable *it = &prover->variables.items[i];
        if (gen_bit_value(circuit, it->changed))
            instance->setting = (gen_setting){gen_name_at(prover->spec, it->name)->row,
                                              gen_number_value(circuit, &it->value)};
    }
    for (uint32_t slot = 0; slot < gen_form_at(prover->spec, unknown->form)->operand_count;
         slot++) {
        const gen_unknown_operand *it = gen_operand_of(prover, unknown, slot);
        instance->operands[slot] = read_operand(prover, it, instance->here);
        instance->relative |= (uint64_t)gen_bit_value(circuit, it->address) << slot;
    }
}

gen_prover *gen_prover_new(gen_probe *probe, const gen_search *searches) {
    gen_spec *spec = probe->spec;
    gen_prover *prover = gen_zeroed(spec, sizeof *prover);
    prover->spec = spec;
    prover->probe = probe;
    prover->circuit = gen_circuit_new(spec);
    prover->searches = searches;
    prover->classes = gen_zeroed(spec, (spec->classes.count + 1) * sizeof *prover->classes);
    prover->watched = GEN_NO_SLOT;
    AIKI_OWN(&spec->owner, prover->rivals);
    AIKI_OWN(&spec->owner, prover->operands);
    AIKI_OWN(&spec->owner, prover->variables);
    AIKI_OWN(&spec->owner, prover->assigned);
    AIKI_OWN(&spec->owner, prover->slots);
    AIKI_OWN(&spec->owner, prover->layouts);
    AIKI_OWN(&spec->owner, prover->bits);
    return prover;
}

void gen_begin_question(gen_prover *prover, gen_freedom freedom) {
    aiki_ccol *columns[] = {&prover->rivals.any, &prover->operands.any, &prover->variables.any,
                            &prover->slots.any,  &prover->layouts.any,  &prover->bits.any};
    for (size_t i = 0; i < AIKI_LENGTH(columns); i++)
        aiki_ccol_truncate(columns[i], 0);
    gen_circuit_clear(prover->circuit);
    prover->freedom = freedom;
    prover->stateful = prover->incomplete = prover->has_here = false;
    prover->given = GEN_ONE;
    prover->here = gen_fixed_number(prover->probe->home);
    prover->unknown_count = 0;
}
