/* Takes instances of every form through the encoder, the decoder and the encoder again, and names
 * the lines of the spec that nothing reached: see test.h. */
#include "decode/steps.h"
#include "test/tester.h"

#include <aik/decode.h>

typedef struct {
    gen_tester *tester;
    aiki_col said; /* lines of the spec */
    aiki_qcol words;
} round_trip;

/* Makes a decoded instruction into what the encoder takes: literals come back, and registers are
   names again. */
static gen_instance undecode(const gen_tester *tester, const aik_instruction *decoded,
                             int64_t here) {
    const gen_spec *spec = tester->spec;
    const gen_form *form = gen_form_at(spec, decoded->id);
    const int64_t *value = decoded->operands;
    gen_instance instance = {.form = decoded->id, .here = here, .unwritten = true};
    for (uint32_t slot = 0; slot < form->operand_count; slot++) {
        const gen_operand *operand = &form->operands[slot];
        int64_t *result = &instance.operands[slot];
        if (operand->row.kind == AIK_OPERAND_LITERAL)
            *result = gen_name_at(spec, operand->row.target)->row;
        else
            *result = gen_is_literal(operand) ? operand->row.min
                                              : aiki_wrap(&tester->probe->machine, *value++);
    }
    const aik_decoder *decoder = spec->isa.decoder;
    const aik_encoding *encoding = tester->probe->inverses[decoded->id].encoding;
    for (uint32_t i = 0; i < encoding->extract_count; i++) {
        const aik_extract *extract = &decoder->extracts[encoding->first_extract + i];
        if (extract->flags & AIK_EXTRACT_CLASS)
            instance.operands[extract->slot] =
                aiki_spelling_of(decoder, extract, instance.operands[extract->slot]);
    }
    return instance;
}

static void say_mismatch(round_trip *trip, const gen_instance *instance,
                         const gen_instance *decoded) {
    gen_tester *tester = trip->tester;
    const aiki_encoder *encoder = &tester->probe->encoder;
    const aiki_span *span = &gen_form_at(tester->spec, instance->form)->pattern->span;
    aiki_qcol *text = &tester->text;
    if (!gen_add_key(tester->spec, &trip->said, span, sizeof *span) ||
        (!decoded && gen_accepts(tester->spec, *span, aiki_code_name(AIKI_UNDECODED))))
        return;
    text->length = 0;
    aiki_qcol_putc(text, '\'');
    gen_put_instance(tester->probe, instance, text);
    aiki_qcol_puts(text, "' gives");
    gen_put_words(trip->words.data, (uint32_t)(trip->words.length / encoder->word_bytes),
                  encoder->word_bits, text);
    aiki_qcol_puts(text, decoded ? ", which decodes as '" : ", which does not decode");
    if (decoded) {
        gen_put_instance(tester->probe, decoded, text);
        aiki_qcol_puts(text, "', and that gives");
        bool encodes = gen_probe_alone(tester->probe, decoded);
        gen_put_words(encoder->bytes, encodes ? encoder->word_count : 0, encoder->word_bits, text);
        aiki_qcol_puts(text, encodes ? "" : " an error");
    }
    tester->report->order = span->at;
    aiki_say(tester->report, decoded ? AIKI_ROUND_TRIP : AIKI_UNDECODED, *span, "%s",
             aiki_qcol_text(text));
}

/* A real instruction must come back as one instruction. Another may hold words that only a program
   can give a meaning, but what does decode must encode alike. */
static bool visit(void *user, const gen_instance *instance) {
    round_trip *trip = user;
    gen_tester *tester = trip->tester;
    const aiki_encoder *encoder = &tester->probe->encoder;
    gen_form_kind kind = tester->probe->inverses[instance->form].kind;
    bool real = kind == GEN_REAL && !instance->setting.name;
    uint32_t word_count = encoder->word_count;
    aik_instruction decoded;
    tester->counts.instances++;
    trip->words.length = 0;
    aiki_qcol_append(&trip->words, encoder->bytes, (size_t)word_count * encoder->word_bytes);
    for (uint32_t done = 0; done < word_count; done += decoded.word_count) {
        const uint8_t *bytes = trip->words.data + (size_t)done * encoder->word_bytes;
        int64_t here = instance->here + done;
        if (!aik_decode(tester->probe->isa, bytes, word_count - done, here, &decoded)) {
            if (real)
                say_mismatch(trip, instance, NULL);
            return !real;
        }
        gen_instance again = undecode(tester, &decoded, here);
        if (!gen_probe_alone(tester->probe, &again) || encoder->word_count != decoded.word_count ||
            memcmp(encoder->bytes, bytes, (size_t)decoded.word_count * encoder->word_bytes) != 0 ||
            (real && decoded.word_count != word_count)) {
            say_mismatch(trip, instance, &again);
            return false;
        }
    }
    tester->counts.decoded += word_count != 0;
    return true;
}

/* A form that is there to refuse something has done its job if it is chosen. */
static bool only_refuses(const gen_form *form, const gen_search *search) {
    for (uint32_t i = 0; i < form->piece_count && search->outcome == GEN_FAULTY; i++)
        if (form->pieces[i].kind == GEN_FIELD_ERROR)
            return true;
    return false;
}

static void run_round_trips(gen_tester *tester) {
    gen_spec *spec = tester->spec;
    round_trip trip = {tester, gen_keys_new(spec), aiki_qcol_new(&spec->failed)};
    for (uint32_t i = 0; i < spec->forms.count; i++) {
        const gen_form *form = gen_form_at(spec, i);
        gen_search *search = &tester->searches[i];
        if (form->conditions_only || gen_is_template(spec, form->mnemonic))
            continue;
        tester->counts.forms++;
        gen_sampler_open(tester->sampler, i);
        *search = gen_sample_first(tester->sampler);
        tester->reached[i] |= only_refuses(form, search);
        if (search->outcome == GEN_ENCODED)
            gen_sample_all(tester->sampler, &search->best, visit, &trip);
    }
    aiki_col_free(&trip.said);
    aiki_qcol_free(&trip.words);
}

static void say_unreached(void *user, uint32_t index, aiki_span place) {
    static const char reasons[][72] = {
        [GEN_REFUSED] = "no operands were found that it takes",
        [GEN_SHADOWED] = "an earlier alternative took all the operands that were tried",
        [GEN_FAULTY] = "each instance that was tried ends in an error",
        [GEN_ENCODED] = "its text is read as something else"};
    gen_tester *tester = user;
    gen_spec *spec = tester->spec;
    const gen_search *search = &tester->searches[index];
    bool replaced = search->outcome == GEN_SHADOWED &&
                    gen_form_at(spec, search->first_winner)->rank != gen_form_at(spec, index)->rank;
    if (replaced || gen_accepts(spec, place, aiki_code_name(AIKI_UNREACHED)) ||
        gen_accepts(spec, place, aiki_code_name(AIKI_UNREACHABLE)))
        return;
    tester->text.length = 0;
    aiki_describe_pattern(&spec->isa, &spec->isa.patterns[index], &tester->text);
    tester->report->order = place.at;
    aiki_say(tester->report, AIKI_UNREACHED, place, "'%s' is not tested: %s",
             aiki_qcol_text(&tester->text), reasons[search->outcome]);
    aiki_note(tester->report, AIKI_NOWHERE,
              "if 'aikgen check' finds no mistake here, add an .example that uses it");
}

gen_test_counts gen_test(gen_spec *spec, const gen_test_options *options) {
    bool *failed = &spec->failed;
    uint32_t count = spec->forms.count;
    gen_tester tester = {.spec = spec,
                         .report = spec->report,
                         .probe = gen_probe_new(spec),
                         .context = aik_context_new(&spec->isa),
                         .searches = gen_zeroed(spec, count * sizeof(gen_search)),
                         .reached = gen_zeroed(spec, count * sizeof(bool)),
                         .written = gen_zeroed(spec, count * sizeof(bool)),
                         .text = aiki_qcol_new(failed),
                         .lines = AIKI_CCOL(gen_line, failed),
                         .spelling = aiki_qcol_new(failed),
                         .widths = AIKI_CCOL(uint32_t, failed)};
    if (!tester.context)
        gen_out_of_memory();
    tester.sampler = gen_sampler_new(tester.probe);
    gen_test_examples(&tester);
    run_round_trips(&tester);
    gen_make_instances(&tester, options ? options->instances : NULL);
    gen_visit_dead_places(spec, tester.reached, say_unreached, &tester);
    for (uint32_t i = 0; i < count; i++)
        tester.counts.reached +=
            tester.reached[i] && !gen_is_template(spec, gen_form_at(spec, i)->mnemonic);
    if (options && options->against)
        gen_compare_instances(&tester, options->against);
    spec->report->order = UINT32_MAX;
    aiki_qcol_free(&tester.text);
    aiki_qcol_free(&tester.spelling);
    aiki_ccol_free(&tester.lines);
    aiki_ccol_free(&tester.widths);
    aik_context_free(tester.context);
    gen_sampler_free(tester.sampler);
    gen_probe_free(tester.probe);
    if (*failed)
        gen_out_of_memory();
    return tester.counts;
}
