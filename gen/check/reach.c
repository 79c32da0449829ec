/* Finds alternatives that no program can use.
 *
 * That a search found no instance is not enough to say so. It is a proof only if every test that
 * decides compares one operand with a constant, since then all values between two edges fare alike,
 * or if an earlier alternative plainly takes whatever this one does. */
#include "check/checker.h"

static bool is_plain(const gen_expr *expr) {
    gen_linear sum;
    uint32_t slot = expr->slots ? (uint32_t)__builtin_ctzll(expr->slots) : 0;
    return gen_linear_of(expr, slot, &sum) && sum.slot == 1 && !sum.names && !sum.next &&
           (sum.here == 0 || sum.here == -1);
}

static bool is_simple(const gen_expr *test) {
    if (test->op == AIK_OP_BOTH || test->op == AIK_OP_EITHER)
        return is_simple(test->left) && is_simple(test->right);
    if (test->op == AIK_OP_NOT)
        return is_simple(test->left);
    if (test->op >= AIK_OP_LESS && test->op <= AIK_OP_UNEQUAL)
        return (gen_is_constant(test->right) && is_plain(test->left)) ||
               (gen_is_constant(test->left) && is_plain(test->right));
    return gen_is_constant(test) || test->op == AIK_OP_SLOT;
}

/* Whether the edges of `target` tell all about when `form` matches. */
static bool is_decided(const gen_form *form, const gen_form *target) {
    for (uint32_t i = 0; i < form->operand_count; i++) {
        const aik_operand *row = &form->operands[i].row;
        const aik_operand *other = &target->operands[i].row;
        if (row->needs || other->multiple % row->multiple || row->wrap_bits != other->wrap_bits ||
            (row->kind == AIK_OPERAND_RELATIVE) != (other->kind == AIK_OPERAND_RELATIVE))
            return false;
    }
    for (uint32_t i = 0; i < form->condition_count; i++) {
        const gen_expr *test = form->conditions[i].test;
        if (!is_simple(test) || (test->traits & GEN_HAS_HERE && !(target->traits & GEN_HAS_HERE)))
            return false;
    }
    return form == target || !form->call_count;
}

static bool holds_class(const gen_checker *checker, const aik_operand *outer,
                        const gen_operand *inner) {
    const gen_spec *spec = checker->spec;
    if (outer->kind == AIK_OPERAND_LITERAL)
        return inner->row.kind == AIK_OPERAND_LITERAL && inner->row.target == outer->target;
    if (inner->row.kind == AIK_OPERAND_LITERAL)
        return aiki_member(&spec->isa, outer->target, gen_name_at(spec, inner->row.target)->row) !=
               AIK_NO_MEMBER;
    for (const gen_member *member = inner->type->members.first;
         member && inner->row.target != outer->target; member = member->next)
        if (aiki_member(&spec->isa, outer->target, gen_name_at(spec, member->name)->row) ==
            AIK_NO_MEMBER)
            return false;
    return true;
}

static bool holds_operand(const gen_checker *checker, const aik_operand *outer,
                          const gen_operand *operand) {
    const aik_operand *inner = &operand->row;
    if (outer->kind >= AIK_OPERAND_CLASS)
        return holds_class(checker, outer, operand);
    if (outer->needs && outer->needs != inner->needs)
        return false;
    if (outer->min == INT64_MIN && outer->max == INT64_MAX && outer->multiple == 1)
        return true;
    return outer->kind == inner->kind && outer->bias == inner->bias && outer->min <= inner->min &&
           outer->max >= inner->max && inner->multiple % outer->multiple == 0 &&
           (!inner->wrap_bits || inner->wrap_bits == outer->wrap_bits);
}

static bool covers(const gen_checker *checker, const gen_form *earlier, const gen_form *form) {
    for (uint32_t i = 0; i < form->operand_count; i++)
        if (!holds_operand(checker, &earlier->operands[i].row, &form->operands[i]))
            return false;
    for (uint32_t i = 0; i < earlier->condition_count; i++) {
        const gen_expr *test = earlier->conditions[i].test;
        bool implied = gen_is_constant(test) && test->value;
        for (uint32_t j = 0; j < form->condition_count; j++)
            implied |= gen_same_expr(test, form->conditions[j].test);
        if (!implied || (test->traits & (GEN_HAS_EFFECT | GEN_HAS_NEXT)))
            return false;
    }
    return !earlier->call_count;
}

static bool is_unreachable(const gen_checker *checker, uint32_t index) {
    const gen_form *form = gen_form_at(checker->spec, index);
    const gen_search *search = &checker->searches[index];
    if (search->outcome > GEN_SHADOWED)
        return false;
    if (search->outcome == GEN_REFUSED)
        return search->exhaustive && is_decided(form, form) && !form->call_count;
    const gen_form *last = gen_form_at(checker->spec, search->last_winner);
    /* To replace a line is what .prefer is for. */
    if (gen_form_at(checker->spec, search->first_winner)->rank != form->rank)
        return false;
    if (covers(checker, last, form))
        return true;
    bool proved = search->exhaustive && index - search->first_winner <= GEN_NEAR_FORMS &&
                  is_decided(form, form);
    for (uint32_t i = search->first_winner; i <= search->last_winner && proved; i++)
        proved = is_decided(gen_form_at(checker->spec, i), form);
    return proved;
}

static void say_unreachable(void *user, uint32_t index, aiki_span place) {
    gen_checker *checker = user;
    const gen_search *search = &checker->searches[index];
    bool shadowed = search->outcome == GEN_SHADOWED;
    if (!gen_finding(checker, AIKI_UNREACHABLE, place, place,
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
        alive[i] = !is_unreachable(checker, i);
    gen_visit_dead_places(spec, alive, say_unreachable, checker);
}
