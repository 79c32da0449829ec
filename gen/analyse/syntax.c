/* The walk over what a program writes for a form: see facts.h. */
#include "analyse/facts.h"

gen_syntax_walk gen_walk_syntax(const gen_spec *spec, uint32_t form) {
    return (gen_syntax_walk){.form = gen_form_at(spec, form),
                             .element = gen_form_at(spec, form)->elements,
                             .rest = spec->isa.strings + spec->isa.patterns[form].syntax};
}

bool gen_step_syntax(gen_syntax_walk *walk) {
    if (!walk->rest)
        return false;
    const char *at = strchr(walk->rest, AIK_SYNTAX_OPERAND);
    walk->marks = (aiki_label){walk->rest,
                               (uint32_t)(at ? (size_t)(at - walk->rest) : strlen(walk->rest)), 0};
    walk->rest = at ? at + 1 : NULL;
    walk->slot = GEN_NO_SLOT;
    walk->operand = NULL;
    if (!at)
        return true;
    while (walk->element->takes != AIK_TOKEN_WORD && walk->element->takes < AIK_EDGE_SIGNED)
        walk->element++;
    walk->follows =
        walk->element > walk->form->elements ? walk->element[-1].takes : AIK_TOKEN_COMMA;
    walk->takes = walk->element->takes;
    walk->slot = walk->element++->operand;
    walk->operand = &walk->form->operands[walk->slot];
    return true;
}
