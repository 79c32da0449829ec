/* Finds alternatives that no program can use. That a search found no instance is not enough to say
 * so: the prover must show that there is none, whatever the program sets. */
#include "check/checker.h"
#include "compile/modes.h"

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
