/* Finds alternatives that no program can use. That a search found no instance is not enough to say
 * so: the prover must show that there is none, whatever the program sets. */
#include "check/checker.h"
#include "compile/modes.h"
#include "encode/phrase.h"

static bool is_plain_line(const gen_form *line) {
    bool plain = !(line->traits & GEN_HAS_EFFECT);
    for (uint32_t i = 0; i < line->operand_count; i++)
        plain &= !line->operands[i].entered;
    return plain;
}

/* Whether earlier lines with the same syntax take all that a line of an entered mode does. An
   instruction that tests the value of a part might refuse those, and come to this one. */
static bool is_line_hidden(gen_prover *prover, const gen_form *line) {
    const gen_mode *mode = line->mode;
    for (uint32_t i = 0; i < mode->output_count; i++)
        if (mode->outputs[i].kind == GEN_OUTPUT_VALUE)
            return false;
    if (mode->list || !is_plain_line(line))
        return false;
    prover->extent = GEN_OUTLINES;
    gen_begin_question(prover, GEN_ANY_STATE);
    const gen_unknown *unknown = gen_add_unknown(prover, line->index, 0);
    gen_bit left = unknown->focus_taken;
    for (gen_form *const *it = mode->lines; *it != line; it++)
        if (is_plain_line(*it) && (*it)->element_count == line->element_count &&
            (!line->element_count || memcmp((*it)->elements, line->elements,
                                            line->element_count * sizeof *line->elements) == 0))
            left = gen_and(prover->circuit, left,
                           gen_not(gen_rival_takes(prover, unknown, (*it)->index)));
    prover->extent = GEN_ALL_LINES;
    return gen_solve(prover->circuit, gen_and(prover->circuit, left, prover->given)) == GEN_NO;
}

/* It looks only at names, classes and constants. */
static bool may_take(const gen_spec *spec, const gen_form *caller, const gen_argument *argument,
                     const aik_operand *row) {
    const aik_operand *own =
        argument->kind == AIK_ARGUMENT_OPERAND ? &caller->operands[argument->index].row : NULL;
    if (argument->kind == AIK_ARGUMENT_CODE)
        return !gen_is_constant(argument->expr) || row->kind != AIK_OPERAND_VALUE ||
               row->wrap_bits ||
               (argument->expr->value >= row->min && argument->expr->value <= row->max);
    if (row->kind < AIK_OPERAND_CLASS)
        return true;
    if (!own || own->kind == AIK_OPERAND_LITERAL)
        return aiki_row_takes(&spec->isa, row,
                              gen_name_at(spec, own ? own->target : argument->index)->row);
    const gen_member *member = caller->operands[argument->index].type->members.first;
    while (member && !aiki_row_takes(&spec->isa, row, gen_name_at(spec, member->name)->row))
        member = member->next;
    return member != NULL;
}

static bool may_match(const gen_spec *spec, const gen_form *caller, uint32_t index) {
    const aik_isa *isa = &spec->isa;
    const gen_flat_call *call = &caller->calls[index];
    const aik_call *row = &isa->calls[isa->patterns[caller->index].first_call + index];
    const aik_shape *shape = &isa->shapes[row->shape];
    bool found = row->mode != 0;
    for (uint32_t i = row->skipped; i < shape->pattern_count && !found; i++) {
        const aik_operand *operand =
            isa->operands + isa->patterns[shape->first_pattern + i].first_operand;
        found = true;
        for (uint32_t j = 0; j < call->argument_count && found; j++)
            if (aiki_has_operand(call->arguments[j].takes))
                found = may_take(spec, caller, &call->arguments[j], operand++);
    }
    return found;
}

/* The call of a pseudo-instruction that no alternative can take, or NULL. */
static const gen_flat_call *hopeless_call(const gen_spec *spec, const gen_form *form) {
    for (uint32_t i = 0; i < form->call_count; i++)
        if (!may_match(spec, form, i))
            return &form->calls[i];
    return NULL;
}

void gen_find_instance(gen_checker *checker, uint32_t form) {
    gen_prover *prover = checker->prover;
    gen_search *search = &checker->searches[form];
    const gen_form *own = gen_form_at(checker->spec, form);
    if (gen_is_flat(own)) {
        gen_sampler_open(checker->sampler, form);
        *search = gen_sample_first(checker->sampler);
    }
    if (search->outcome > GEN_SHADOWED)
        return;
    checker->dead[form] = hopeless_call(checker->spec, own);
    if (checker->dead[form])
        return;
    prover->any_name = true;
    gen_answer answer = gen_prove_instance(prover, form, GEN_FAULTY, GEN_PLAIN);
    if (answer == GEN_YES) {
        search->best = prover->unknowns[0].instance;
        search->outcome = gen_probe_run(checker->probe, &search->best);
    } else if (prover->first_rival != GEN_NO_FORM) {
        search->best = prover->rivalled;
        search->outcome = GEN_SHADOWED;
    }
    /* To replace a line is what .prefer is for. */
    checker->dead[form] = own->mode ? answer != GEN_YES && is_line_hidden(prover, own)
                                    : answer == GEN_NO && !prover->outranked;
    prover->any_name = false;
}

static void say_unreachable(void *user, uint32_t index, aiki_span place) {
    gen_checker *checker = user;
    const gen_search *search = &checker->searches[index];
    bool shadowed = search->outcome == GEN_SHADOWED;
    const gen_flat_call *call = hopeless_call(checker->spec, gen_form_at(checker->spec, index));
    if (call) {
        if (gen_finding(checker, AIKI_UNREACHABLE, place, place,
                        "'%s' is never used: it stands for an instruction that does not exist",
                        gen_form_text(checker, index)))
            aiki_note(checker->report, call->span, "no alternative of this takes these operands");
        return;
    }
    if (gen_has_said(checker, AIKI_PRECEDENCE, place) ||
        !gen_finding(checker, AIKI_UNREACHABLE, place, place,
                     shadowed ? "'%s' is never used: an earlier alternative always matches"
                              : "'%s' is never used: its conditions cannot hold",
                     gen_form_text(checker, index)))
        return;
    if (shadowed)
        gen_note_instance(checker, &search->best, true);
    aiki_note(checker->report, AIKI_NOWHERE,
              shadowed ? "the first that matches is taken, so put the narrower one first"
                       : "check the direction of each comparison, and '&&' against '||'");
}

void gen_check_reach(gen_checker *checker) {
    gen_spec *spec = checker->spec;
    bool *alive = gen_zeroed(spec, gen_pattern_count(spec) * sizeof *alive);
    for (uint32_t i = 0; i < gen_pattern_count(spec); i++)
        alive[i] = !checker->dead[i];
    gen_visit_dead_places(spec, alive, say_unreachable, checker);
}
