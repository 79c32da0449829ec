/* Finds alternatives that no program can use. That a search found no instance is not enough to say
 * so: the prover must show that there is none, whatever the program sets. */
#include "check/checker.h"

static gen_bit ask_for_instance(gen_prover *prover, void *user) {
    return gen_add_unknown(prover, *(const uint32_t *)user, NULL, 0)->taken;
}

void gen_find_instance(gen_checker *checker, uint32_t form) {
    gen_prover *prover = checker->prover;
    gen_search *search = &checker->searches[form];
    *search = gen_sample_first(checker->sampler);
    if (search->outcome > GEN_SHADOWED)
        return;
    prover->any_name = true;
    gen_answer answer =
        gen_prove(prover, (gen_question){ask_for_instance, &form, .least = GEN_FAULTY});
    prover->any_name = false;
    if (answer == GEN_YES) {
        search->best = prover->unknowns[0].instance;
        search->outcome = gen_probe_run(checker->probe, &search->best);
    } else if (prover->first_rival != GEN_NO_FORM) {
        search->best = prover->rivalled;
        search->outcome = GEN_SHADOWED;
    }
    /* To replace a line is what .prefer is for. */
    checker->dead[form] = answer == GEN_NO && !prover->outranked;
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
    bool *alive = gen_zeroed(spec, spec->forms.count * sizeof *alive);
    for (uint32_t i = 0; i < spec->forms.count; i++)
        alive[i] = !checker->dead[i];
    gen_visit_dead_places(spec, alive, say_unreachable, checker);
}
