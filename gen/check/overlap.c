/* Finds two instructions that give the same words.
 *
 * The faulty forms are just those that the decoder may be unable to invert, so this works forwards.
 * The bits that never change among a form's instances pick the pairs worth a look; then the
 * operands of one form are steered towards the words of the other. Of two forms that meet:
 *
 *     each gives all the words of the other      a finding, unless one is plainly a second spelling
 *     one gives some of the words of the other   a special case
 *     each has words of its own                  a finding, unless both are special cases of others
 */
#include "check/checker.h"

enum {
    MAX_BYTES = 64,      /* of an instruction that is compared */
    MAX_NEIGHBOURS = 16, /* that one form is compared with */
    MAX_VISITS = 4096,   /* nodes that a search for them may see */
    STEERING_PASSES = 3,
    EITHER = 2, /* the branch of the trie for a bit that varies */
};

typedef struct {
    uint8_t bytes[MAX_BYTES + 8];
    uint32_t size;
} words;

typedef struct {
    uint64_t mask; /* of the bits among the first 64 places that no instance changed */
    uint64_t bits;
    uint32_t size; /* in bytes */
    uint32_t next; /* 1 + the next form in the same leaf */
    bool listed;
} footprint;

typedef struct {
    uint32_t branches[3]; /* after the last bit, the first is 1 + a form */
} node;

typedef struct {
    gen_checker *checker;
    gen_probe *probe;
    const gen_inverse *inverses;
    gen_sampler *samplers[2];
    footprint *footprints;
    aiki_ccol nodes;
} finder;

typedef struct {
    uint32_t forms[MAX_NEIGHBOURS];
    uint32_t count;
    uint32_t visits;
} neighbours;

/* ---- Pairs worth a look ---- */

static words last_words(const gen_probe *probe) {
    words last = {.size = probe->encoder.word_count * probe->encoder.word_bytes};
    memcpy(last.bytes, probe->encoder.bytes, last.size < MAX_BYTES ? last.size : MAX_BYTES);
    return last;
}

static bool add_to_footprint(void *user, const gen_instance *instance) {
    finder *f = user;
    footprint *print = &f->footprints[instance->form];
    words found = last_words(f->probe);
    if (!print->size)
        *print =
            (footprint){aiki_mask(8 * found.size), aiki_load(found.bytes), found.size, 0, true};
    print->mask &= ~(print->bits ^ aiki_load(found.bytes));
    print->listed = found.size && found.size == print->size && found.size <= MAX_BYTES;
    return print->listed;
}

static uint32_t branch_of(const footprint *print, uint32_t place) {
    return print->mask >> place & 1 ? print->bits >> place & 1 : EITHER;
}

/* A pattern with nothing but its operands in it is a way to write data. */
static bool has_opcode(const gen_form *form) {
    for (uint32_t i = 0; i < form->piece_count; i++)
        if (form->pieces[i].kind == GEN_FIELD_BITS && !form->pieces[i].value->slots &&
            !(form->pieces[i].value->traits & GEN_HAS_EFFECT))
            return true;
    return false;
}

static void list_form(finder *f, uint32_t index) {
    const gen_form *form = gen_form_at(f->checker->spec, index);
    const gen_search *search = &f->checker->searches[index];
    gen_form_kind kind = f->inverses[index].kind;
    footprint *print = &f->footprints[index];
    /* A form that does not fill its words has been reported, and all its bits are out of place. */
    if (search->outcome != GEN_ENCODED || !has_opcode(form) || kind == GEN_TEMPLATE ||
        gen_name_at(f->checker->spec, form->mnemonic)->label.text[0] == '.' ||
        (form->width_bits > 0 && form->width_bits % f->probe->encoder.word_bits))
        return;
    gen_sampler_open(f->samplers[0], index);
    if (!gen_sample_all(f->samplers[0], &search->best, add_to_footprint, f))
        return;
    uint32_t at = 0;
    for (uint32_t place = 0; place < 64; place++) {
        uint32_t branch = branch_of(print, place);
        if (!AIKI_ITEMS(f->nodes, node)[at].branches[branch]) {
            uint32_t added = gen_append(&f->nodes, &(node){{0}}, 1);
            AIKI_ITEMS(f->nodes, node)[at].branches[branch] = added;
        }
        at = AIKI_ITEMS(f->nodes, node)[at].branches[branch];
    }
    print->next = AIKI_ITEMS(f->nodes, node)[at].branches[0];
    AIKI_ITEMS(f->nodes, node)[at].branches[0] = index + 1;
}

static const gen_binding *bindings_of(const gen_spec *spec, const gen_form *form) {
    const gen_alternative *alternative = gen_name_at(spec, form->mnemonic)->alternatives.first;
    while (alternative->pattern != form->pattern)
        alternative = alternative->next;
    return alternative->bindings;
}

/* Whether two members of a class were written as `a|b`. */
static bool are_one_entry(const gen_spec *spec, const gen_member *left, const gen_member *right) {
    const gen_member *first = left->span.at < right->span.at ? left : right;
    const gen_member *last = first == left ? right : left;
    for (; first != last && first->value == last->value; first = first->next) {
        const char *after = aiki_span_text(spec->report, first->span) + first->span.length;
        if (after[strspn(after, " \t")] != '|')
            return false;
    }
    return first == last;
}

static bool are_names_of_one(const gen_spec *spec, const gen_form *left, const gen_form *right) {
    const gen_binding *ours = bindings_of(spec, left);
    const gen_binding *theirs = bindings_of(spec, right);
    bool family = ours != NULL;
    for (; ours && theirs && family; ours = ours->next, theirs = theirs->next)
        family = are_one_entry(spec, ours->member, theirs->member);
    return family && !gen_name_at(spec, left->mnemonic)->base &&
           !gen_name_at(spec, right->mnemonic)->base;
}

static const gen_piece *next_constant(const gen_form *form, const gen_piece *piece) {
    while (piece < form->pieces + form->piece_count && piece->value->slots)
        piece++;
    return piece < form->pieces + form->piece_count ? piece : NULL;
}

/* Modes that bring no constant bits of their own are ways to write one operand. */
static bool have_same_constants(const gen_form *left, const gen_form *right) {
    const gen_piece *ours = next_constant(left, left->pieces);
    const gen_piece *theirs = next_constant(right, right->pieces);
    while (ours && theirs && ours->value->span.at == theirs->value->span.at) {
        ours = next_constant(left, ours + 1);
        theirs = next_constant(right, theirs + 1);
    }
    return !ours && !theirs;
}

static uint32_t literal_count(const gen_form *form) {
    uint32_t count = 0;
    for (uint32_t i = 0; i < form->operand_count; i++)
        count += gen_is_literal(&form->operands[i]);
    return count;
}

static const gen_piece *next_bits(const gen_form *form, const gen_piece *piece) {
    while (piece < form->pieces + form->piece_count && piece->kind != GEN_FIELD_BITS)
        piece++;
    return piece < form->pieces + form->piece_count ? piece : NULL;
}

/* As `asl` is to `asl a`. With as many literal words, it is more likely a line that was copied. */
static bool is_respelt(const gen_spec *spec, const gen_form *left, const gen_form *right) {
    const gen_piece *ours = next_bits(left, left->pieces);
    const gen_piece *theirs = next_bits(right, right->pieces);
    while (ours && theirs && ours->span.length == theirs->span.length &&
           memcmp(aiki_span_text(spec->report, ours->span),
                  aiki_span_text(spec->report, theirs->span), ours->span.length) == 0) {
        ours = next_bits(left, ours + 1);
        theirs = next_bits(right, theirs + 1);
    }
    return !ours && !theirs &&
           (!literal_count(left) || literal_count(left) != literal_count(right));
}

/* Whether a field is the name of the other's mnemonic, as in `li8:4`. */
static bool borrows(const gen_spec *spec, const gen_form *form, const gen_form *other) {
    for (uint32_t i = 0; i < form->piece_count; i++) {
        aiki_label text = gen_span_label(spec, form->pieces[i].value->span);
        if (gen_is_constant(form->pieces[i].value) &&
            gen_find(spec, text.text, text.length) == other->mnemonic)
            return true;
    }
    return false;
}

/* Whether the form works something out from a number, as `%hi` does, and so restates an operand. */
static bool computes(gen_spec *spec, uint32_t index) {
    const gen_form *form = gen_form_at(spec, index);
    uint64_t unused = gen_unused_operands(form);
    for (uint32_t i = 0; i < form->operand_count; i++)
        if (form->operands[i].row.kind < AIK_OPERAND_CLASS && !gen_is_literal(&form->operands[i]) &&
            !(unused >> i & 1) && !gen_facts_of(spec, index)->operands[i].kept_bits)
            return true;
    return false;
}

static bool are_one_instruction(gen_spec *spec, uint32_t one, uint32_t other) {
    const gen_form *left = gen_form_at(spec, one);
    const gen_form *right = gen_form_at(spec, other);
    if (left->mnemonic == right->mnemonic && (computes(spec, one) || computes(spec, other)))
        return true;
    if (left->mnemonic == right->mnemonic && left->pattern == right->pattern)
        return have_same_constants(left, right);
    if (left->mnemonic == right->mnemonic)
        return is_respelt(spec, left, right);
    return gen_name_at(spec, left->mnemonic)->base == right->mnemonic ||
           gen_name_at(spec, right->mnemonic)->base == left->mnemonic ||
           (left->pattern == right->pattern && are_names_of_one(spec, left, right));
}

/* A longer form that starts like a shorter one and goes on with another opcode is using it, as an
   instruction or as a prefix that carries bits. It collides if nothing but operands follows, or if
   its start is a bare prefix. */
static bool are_comparable(const finder *f, uint32_t left, uint32_t right) {
    const aiki_encoder *encoder = &f->probe->encoder;
    uint32_t longer = f->footprints[left].size > f->footprints[right].size ? left : right;
    const footprint *print = &f->footprints[longer];
    uint64_t start = aiki_mask(8 * f->footprints[longer == left ? right : left].size);
    uint64_t used = 0;
    for (uint32_t place = 0; place < 64; place += 8 * encoder->word_bytes)
        used |= aiki_mask(encoder->word_bits) << place;
    return !(print->mask & used & ~start) ||
           (f->inverses[longer].kind == GEN_REAL && !(start & ~print->mask));
}

static void find_neighbours(const finder *f, uint32_t index, uint32_t at, uint32_t place,
                            neighbours *found) {
    gen_spec *spec = f->checker->spec;
    const footprint *print = &f->footprints[index];
    const uint32_t *branches = AIKI_ITEMS(f->nodes, node)[at].branches;
    /* Its own branch comes first, so the forms most like it do. */
    uint32_t own = place < 64 ? branch_of(print, place) : 0;
    for (uint32_t i = 0; i <= EITHER && place < 64; i++) {
        uint32_t branch = (own + i) % (EITHER + 1);
        if (branches[branch] && (branch == own || branch == EITHER || own == EITHER) &&
            found->count < MAX_NEIGHBOURS && found->visits++ < MAX_VISITS)
            find_neighbours(f, index, branches[branch], place + 1, found);
    }
    for (uint32_t link = place == 64 ? branches[0] : 0;
         link && found->count < MAX_NEIGHBOURS && found->visits++ < MAX_VISITS;
         link = f->footprints[link - 1].next)
        if (link - 1 != index && are_comparable(f, index, link - 1) &&
            !are_one_instruction(spec, index, link - 1))
            found->forms[found->count++] = link - 1;
}

/* ---- Steering ---- */

/* How many bits differ, as far as both go. */
static uint32_t distance(gen_probe *probe, const gen_instance *instance, const words *target) {
    if (gen_probe_run(probe, instance) != GEN_ENCODED)
        return UINT32_MAX;
    uint32_t size = probe->encoder.word_count * probe->encoder.word_bytes;
    uint32_t count = 0;
    for (uint32_t i = 0; i < size && i < target->size && i < MAX_BYTES; i++)
        count += (uint32_t)__builtin_popcount(probe->encoder.bytes[i] ^ target->bytes[i]);
    return count;
}

/* Of adding a power of two and taking it away, one turns a single bit of the field. */
static bool nth_move(gen_sampler *sampler, uint32_t slot, uint32_t n, gen_instance *instance) {
    const gen_domain *domain = &sampler->domains[slot];
    uint64_t span = (uint64_t)domain->high - (uint64_t)domain->low;
    uint32_t powers = domain->word ? 0 : 64 - (uint32_t)__builtin_clzll(span | 1);
    if (n >= 2 * powers)
        return gen_sample_edge(sampler, slot, n - 2 * powers, instance);
    uint64_t step = (uint64_t)1 << n / 2;
    instance->operands[slot] =
        aiki_wrapping_add(instance->operands[slot], (int64_t)(n % 2 ? 0 - step : step));
    return true;
}

/* Changes the operands to bring the words as near to the target as they will come. */
static bool steer(finder *f, gen_sampler *sampler, gen_instance *instance, const words *target) {
    uint32_t best = distance(f->probe, instance, target);
    uint32_t before = UINT32_MAX;
    for (uint32_t pass = 0; pass < STEERING_PASSES && best && best < before; pass++) {
        before = best;
        for (uint32_t slot = 0; slot < sampler->form->operand_count; slot++) {
            int64_t kept = instance->operands[slot];
            for (uint32_t n = 0; best && nth_move(sampler, slot, n, instance); n++) {
                uint32_t now = distance(f->probe, instance, target);
                kept = now < best ? instance->operands[slot] : kept;
                best = now < best ? now : best;
                instance->operands[slot] = kept;
            }
        }
    }
    return best == 0;
}

static words words_of(finder *f, const gen_instance *instance) {
    gen_probe_run(f->probe, instance);
    return last_words(f->probe);
}

/* Opens the samplers at two forms, and looks for instances of them that have the same words. */
static bool meet(finder *f, uint32_t left, uint32_t right, gen_instance pair[2]) {
    pair[0] = f->checker->searches[left].best;
    pair[1] = f->checker->searches[right].best;
    pair[0].setting = pair[1].setting = pair[0].setting.name ? pair[0].setting : pair[1].setting;
    for (int side = 0; side < 2; side++) {
        if (gen_probe_run(f->probe, &pair[side]) != GEN_ENCODED)
            return false;
        gen_sampler_open(f->samplers[side], pair[side].form);
    }
    for (int turn = 0; turn < 4; turn++) {
        words target = words_of(f, &pair[turn % 2]);
        if (steer(f, f->samplers[!(turn % 2)], &pair[!(turn % 2)], &target))
            return true;
    }
    return false;
}

/* Whether the form changes a bit that the other never does, within the words of both. */
static bool has_words_of_its_own(const finder *f, uint32_t index, uint32_t other) {
    const footprint *print = &f->footprints[index];
    return ~print->mask & aiki_mask(8 * print->size) & f->footprints[other].mask;
}

/* Whether the other form of a pair that has met gives all the words of the one on this side. */
static bool lies_within(finder *f, const gen_instance pair[2], int side) {
    gen_instance own = pair[side];
    if (has_words_of_its_own(f, own.form, pair[!side].form))
        return false;
    for (uint32_t round = 0; gen_sample_round(f->samplers[side], round, &own); round++) {
        gen_instance other = pair[!side];
        words target = words_of(f, &own);
        if (!steer(f, f->samplers[!side], &other, &target))
            return false;
    }
    return true;
}

/* ---- Judging ---- */

/* Whether the form is the short way of a pseudo-instruction, as when `li` needs one word only. */
static bool is_shortcut(const finder *f, uint32_t index) {
    const gen_spec *spec = f->checker->spec;
    const gen_form *form = gen_form_at(spec, index);
    const aik_shape *shape = &spec->isa.shapes[form->shape];
    uint32_t last = shape->first_pattern + shape->pattern_count - 1;
    const gen_form *fallback = gen_form_at(spec, last);
    return last != index &&
           (f->inverses[last].kind != GEN_REAL || f->inverses[index].kind == GEN_PSEUDO) &&
           (fallback->call_count || fallback->width_bits > form->width_bits);
}

/* Whether some other form, not a shortcut, gives all its words: with `strictly`, and more. */
static bool is_case_of_another(finder *f, uint32_t index, bool strictly) {
    neighbours found = {.count = 0};
    gen_instance pair[2];
    find_neighbours(f, index, 0, 0, &found);
    for (uint32_t i = 0; i < found.count; i++)
        if ((strictly || !is_shortcut(f, found.forms[i])) &&
            !has_words_of_its_own(f, index, found.forms[i]) &&
            meet(f, index, found.forms[i], pair) && lies_within(f, pair, 0) &&
            !(strictly && lies_within(f, pair, 1)))
            return true;
    return false;
}

static bool is_pseudo(finder *f, uint32_t index) {
    return is_shortcut(f, index) && is_case_of_another(f, index, false);
}

static bool collide(finder *f, uint32_t left, uint32_t right, gen_instance pair[2], bool *wholly) {
    const gen_spec *spec = f->checker->spec;
    bool crossing = has_words_of_its_own(f, left, right);
    if (crossing != has_words_of_its_own(f, right, left) ||
        borrows(spec, gen_form_at(spec, left), gen_form_at(spec, right)) ||
        borrows(spec, gen_form_at(spec, right), gen_form_at(spec, left)) ||
        !meet(f, left, right, pair))
        return false;
    *wholly = !crossing;
    if (crossing ? is_case_of_another(f, left, true) && is_case_of_another(f, right, true)
                 : !lies_within(f, pair, 0) || !lies_within(f, pair, 1))
        return false;
    return !is_pseudo(f, left) && !is_pseudo(f, right);
}

/* Where a mnemonic of a template or a family got its number, or else its pattern. */
static aiki_span blamed_place(const gen_spec *spec, const gen_form *blamed, const gen_form *rival) {
    const gen_name *name = gen_name_at(spec, blamed->mnemonic);
    return name->base && blamed->pattern->owner != blamed->mnemonic &&
                   blamed->mnemonic != rival->mnemonic
               ? name->span
               : blamed->pattern->span;
}

static bool say_collision(finder *f, const gen_instance pair[2], bool wholly) {
    gen_checker *checker = f->checker;
    gen_spec *spec = checker->spec;
    const gen_form *form = gen_form_at(spec, pair[0].form);
    const gen_form *other = gen_form_at(spec, pair[1].form);
    const char *code = aiki_code_name(AIKI_SAME_ENCODING);
    if (gen_accepts(spec, other->pattern->span, code) ||
        gen_accepts(spec, blamed_place(spec, other, form), code))
        return false;
    const char *text = gen_form_text(checker, pair[1].form);
    aiki_label theirs = gen_keep_text(spec, text, strlen(text));
    if (!gen_finding(checker, AIKI_SAME_ENCODING, form->pattern->span,
                     blamed_place(spec, form, other), "'%s' %s be told from '%s'",
                     gen_form_text(checker, pair[0].form), wholly ? "cannot" : "cannot always",
                     theirs.text))
        return false;
    gen_note_instance(checker, &pair[0], false);
    gen_note_instance(checker, &pair[1],
                      other->pattern->span.at != blamed_place(spec, form, other).at);
    aiki_note(checker->report, AIKI_NOWHERE,
              "give one of them another opcode; if they are one instruction, %s'; accept %s'",
              spec->extended ? "write one with '=>', or add " : "add ", code);
    return true;
}

static bool stands_later(const gen_spec *spec, uint32_t index, uint32_t other_index) {
    const gen_form *form = gen_form_at(spec, index);
    const gen_form *other = gen_form_at(spec, other_index);
    uint32_t ours = blamed_place(spec, form, other).at;
    uint32_t theirs = blamed_place(spec, other, form).at;
    return ours != theirs ? ours > theirs : index > other_index;
}

static void compare_forms(finder *f) {
    gen_checker *checker = f->checker;
    /* Names that nothing defines are all 0, so their forms collide in droves. One example does. */
    bool unbound_said = false;
    for (uint32_t i = 0; i < checker->spec->forms.count; i++) {
        neighbours found = {.count = 0};
        if (f->footprints[i].listed)
            find_neighbours(f, i, 0, 0, &found);
        for (uint32_t j = 0; j < found.count; j++) {
            uint32_t other = found.forms[j];
            bool unbound = checker->unbound[i] || checker->unbound[other];
            gen_instance pair[2];
            bool wholly = false;
            if (stands_later(checker->spec, i, other) && !(unbound && unbound_said) &&
                collide(f, i, other, pair, &wholly) && say_collision(f, pair, wholly)) {
                unbound_said |= unbound;
                break;
            }
        }
    }
}

void gen_check_overlaps(gen_checker *checker) {
    gen_spec *spec = checker->spec;
    finder f = {.checker = checker,
                .probe = checker->probe,
                .inverses = checker->probe->inverses,
                .samplers = {checker->sampler, gen_sampler_new(checker->probe)},
                .footprints = gen_zeroed(spec, spec->forms.count * sizeof(footprint)),
                .nodes = AIKI_CCOL(node, &spec->failed)};
    gen_append(&f.nodes, &(node){{0}}, 1);
    /* Backwards, so that each leaf lists its forms in their order. */
    for (uint32_t i = spec->forms.count; i-- > 0;)
        list_form(&f, i);
    compare_forms(&f);
    aiki_ccol_free(&f.nodes);
    gen_sampler_free(f.samplers[1]);
}
