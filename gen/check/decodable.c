/* Finds the instructions that the decoder cannot read back.
 *
 * Its builder says which forms it has given up on. What it makes of a computed field is only a
 * guess, so samples of such a form are decoded too. */
#include "check/checker.h"

#include <aik/decode.h>

static bool say(gen_checker *checker, uint32_t index, const char *reason) {
    aiki_span span = gen_form_at(checker->spec, index)->pattern->span;
    return !gen_has_said(checker, AIKI_LOST_BITS, span) &&
           gen_finding(checker, AIKI_ENCODE_ONLY, span, span, "'%s' cannot be decoded: %s",
                       gen_form_text(checker, index), reason);
}

static void advise(gen_checker *checker) {
    aiki_note(
        checker->report, AIKI_NOWHERE,
        "dis would print it as data; give its operands types and fields that determine them, or "
        "add '; accept encode-only'");
}

static bool visit(void *user, const gen_instance *instance) {
    gen_checker *checker = user;
    const aiki_encoder *encoder = &checker->probe->encoder;
    aik_instruction decoded;
    if (instance->setting.name || aik_decode(checker->probe->isa, encoder->bytes,
                                             encoder->word_count, instance->here, &decoded))
        return true;
    if (say(checker, instance->form, "some of its operands cannot be worked out from its bits")) {
        gen_note_instance(checker, instance, false);
        advise(checker);
    }
    return false;
}

static bool has_computed_field(gen_spec *spec, uint32_t index) {
    for (uint32_t slot = 0; slot < gen_form_at(spec, index)->operand_count; slot++)
        if (gen_facts_of(spec, index)->operands[slot].computed)
            return true;
    return false;
}

void gen_check_decoding(gen_checker *checker) {
    gen_spec *spec = checker->spec;
    const gen_inverse *inverses = gen_build_decoder(spec);
    for (uint32_t i = 0; i < gen_pattern_count(spec); i++) {
        const gen_inverse *inverse = &inverses[i];
        bool flat = i < spec->forms.count;
        /* These have a finding already, which names the cause. */
        if (!gen_should_decode(spec, i) ||
            (flat && (checker->searches[i].outcome != GEN_ENCODED || checker->unbound[i])))
            continue;
        if (inverse->kind == GEN_ENCODE_ONLY && !inverse->is_data) {
            if (say(checker, i, inverse->reason))
                advise(checker);
        } else if (flat && inverse->kind == GEN_REAL &&
                   !(inverse->encoding->flags & AIK_ENCODING_EXACT) &&
                   has_computed_field(spec, i)) {
            gen_sampler_open(checker->sampler, i);
            gen_sample_all(checker->sampler, &checker->searches[i].best, visit, checker);
        }
    }
}
