/* Looks for inputs that make a bit of a circuit 1: see circuit.h.
 *
 * This is the usual search with learning. Each gate that the goal depends on becomes a few clauses,
 * of which one bit at least must be 1. The search guesses a gate, and follows what that forces. If
 * a clause fails, it learns a new one that names the cause, and takes guesses back. Gates that have
 * been in a failure are guessed first. */
#include "prove/circuit.h"

enum {
    MOST_STEPS = 1 << 22, /* clauses that one search may look at */
    FEWEST_STEPS = 1 << 13,
    RESTART_FAILURES = 64,
    UNSET = 2,
};

typedef struct {
    uint32_t watchers[2]; /* the first clause that watches this gate, and its inverse */
    uint32_t reason;      /* the clause that forced it; 0 for a guess */
    uint32_t level;       /* how many guesses had been made */
    uint32_t older;       /* its neighbours in the order of guessing */
    uint32_t newer;
    uint8_t value;
    bool needed;
    bool seen;
} variable;

/* A clause is a run of words. It watches its first two bits, and is in a list for each. */
enum { SIZE, NEXT, BITS = NEXT + 2 };

struct gen_solver {
    gen_gate *gates;
    AIKI_COLUMN(variable) variables;
    AIKI_COLUMN(uint32_t) clauses;
    AIKI_COLUMN(gen_bit) trail; /* the bits that are 1, in the order in which they became so */
    AIKI_COLUMN(gen_bit) learnt;
    uint32_t followed; /* of the trail */
    uint32_t level;
    uint32_t newest;
    uint32_t candidate; /* no newer variable is unset */
    uint32_t steps;
    uint32_t defeats; /* searches that gave up */
};

static variable *variable_of(const gen_solver *s, gen_bit bit) {
    return &s->variables.items[bit / 2];
}

static uint32_t value_of(const gen_solver *s, gen_bit bit) {
    uint32_t value = variable_of(s, bit)->value;
    return value == UNSET ? UNSET : value ^ (bit & 1);
}

static void set(gen_solver *s, gen_bit bit, uint32_t reason) {
    variable *it = variable_of(s, bit);
    it->value = s->gates[bit / 2].value = !(bit & 1);
    it->reason = reason;
    it->level = s->level;
    GEN_APPEND(s->trail, bit);
}

static void watch(gen_solver *s, uint32_t at, uint32_t side) {
    uint32_t *clause = s->clauses.items + at;
    uint32_t *first = &variable_of(s, clause[BITS + side])->watchers[clause[BITS + side] & 1];
    clause[NEXT + side] = *first;
    *first = at;
}

static uint32_t add_clause(gen_solver *s, const gen_bit *bits, uint32_t count) {
    uint32_t at = gen_append(&s->clauses.any, (uint32_t[BITS]){count}, BITS);
    gen_append(&s->clauses.any, bits, count);
    watch(s, at, 0);
    watch(s, at, 1);
    return at;
}

static void make_newest(gen_solver *s, uint32_t index) {
    variable *all = s->variables.items;
    variable *it = &all[index];
    if (index == s->newest)
        return;
    all[it->older].newer = it->newer;
    all[it->newer].older = it->older;
    it->older = s->newest;
    it->newer = 0;
    s->newest = all[s->newest].newer = index;
}

static void add_gate(gen_solver *s, gen_bit out, const gen_gate *gate) {
    gen_bit left = gate->left;
    gen_bit right = gate->right;
    variable_of(s, left)->needed = variable_of(s, right)->needed = true;
    if (gate->kind == GEN_GATE_AND) {
        add_clause(s, (gen_bit[]){gen_not(out), left}, 2);
        add_clause(s, (gen_bit[]){gen_not(out), right}, 2);
        add_clause(s, (gen_bit[]){out, gen_not(left), gen_not(right)}, 3);
        return;
    }
    for (gen_bit i = 0; i < 4; i++)
        add_clause(s, (gen_bit[]){out ^ (i == 0 || i == 3), left ^ (i & 1), right ^ i / 2}, 3);
}

/* The inputs are guessed first, in their order, so that they keep their values where they can. */
static void load(gen_solver *s, gen_bit goal) {
    uint32_t count = goal / 2 + 1;
    aiki_ccol_truncate(&s->variables.any, 0);
    aiki_ccol_truncate(&s->clauses.any, 0);
    aiki_ccol_truncate(&s->trail.any, 0);
    if (!aiki_ccol_extend(&s->variables.any, count))
        gen_out_of_memory();
    for (uint32_t i = 0; i < count; i++)
        s->variables.items[i] = (variable){.value = UNSET, .needed = i == goal / 2};
    gen_append(&s->clauses.any, &(uint32_t){0}, 1);
    s->followed = s->level = s->newest = s->steps = 0;
    for (uint32_t i = count; --i > 0;) {
        if (s->variables.items[i].needed && s->gates[i].kind != GEN_GATE_INPUT) {
            add_gate(s, 2 * i, &s->gates[i]);
            make_newest(s, i);
        }
    }
    for (uint32_t i = count; --i > 0;)
        if (s->variables.items[i].needed && s->gates[i].kind == GEN_GATE_INPUT)
            make_newest(s, i);
    s->candidate = s->newest;
    set(s, goal, 0);
}

/* Visits the clauses that watch a bit which has become 0. Returns one that fails, or 0. */
static uint32_t follow(gen_solver *s, gen_bit lost) {
    for (uint32_t *link = &variable_of(s, lost)->watchers[lost & 1]; *link; s->steps++) {
        uint32_t at = *link;
        uint32_t *clause = s->clauses.items + at;
        gen_bit *bits = clause + BITS;
        uint32_t side = bits[1] == lost;
        uint32_t other = value_of(s, bits[!side]);
        uint32_t spare = 2;
        while (other != 1 && spare < clause[SIZE] && value_of(s, bits[spare]) == 0)
            spare++;
        if (other != 1 && spare < clause[SIZE]) {
            bits[side] = bits[spare];
            bits[spare] = lost;
            *link = clause[NEXT + side];
            watch(s, at, side);
            continue;
        }
        if (other == 0)
            return at;
        if (other == UNSET)
            set(s, bits[!side], at);
        link = &clause[NEXT + side];
    }
    return 0;
}

static void go_back(gen_solver *s, uint32_t level) {
    uint32_t count = s->trail.count;
    while (variable_of(s, s->trail.items[count - 1])->level > level)
        variable_of(s, s->trail.items[--count])->value = UNSET;
    aiki_ccol_truncate(&s->trail.any, count);
    s->followed = count < s->followed ? count : s->followed;
    s->level = level;
    s->candidate = s->newest;
}

/* Replaces the bits of the last level by their causes, until one is left. That goes first. */
static void find_cause(gen_solver *s, uint32_t failed) {
    uint32_t open = 0;
    uint32_t at = s->trail.count;
    gen_bit last = GEN_ZERO;
    aiki_ccol_truncate(&s->learnt.any, 0);
    GEN_APPEND(s->learnt, last);
    do {
        const uint32_t *clause = s->clauses.items + failed;
        for (const gen_bit *bit = clause + BITS; bit < clause + BITS + clause[SIZE]; bit++) {
            variable *it = variable_of(s, *bit);
            if (*bit == last || it->seen || !it->level)
                continue;
            it->seen = true;
            make_newest(s, *bit / 2);
            if (it->level == s->level)
                open++;
            else
                gen_append(&s->learnt.any, bit, 1);
        }
        s->steps += clause[SIZE];
        do
            last = s->trail.items[--at];
        while (!variable_of(s, last)->seen);
        variable_of(s, last)->seen = false;
        failed = variable_of(s, last)->reason;
    } while (--open);
    s->learnt.items[0] = gen_not(last);
}

static void learn(gen_solver *s, uint32_t failed) {
    find_cause(s, failed);
    gen_bit *bits = s->learnt.items;
    for (uint32_t i = 1; i < s->learnt.count; i++) {
        gen_bit bit = bits[i];
        variable_of(s, bit)->seen = false;
        if (variable_of(s, bit)->level > variable_of(s, bits[1])->level) {
            bits[i] = bits[1];
            bits[1] = bit;
        }
    }
    go_back(s, s->learnt.count > 1 ? variable_of(s, bits[1])->level : 0);
    set(s, bits[0], s->learnt.count > 1 ? add_clause(s, bits, s->learnt.count) : 0);
}

static gen_answer search(gen_solver *s, uint32_t most_steps) {
    for (uint32_t failures = 0; s->steps < most_steps;) {
        uint32_t failed = 0;
        while (!failed && s->followed < s->trail.count)
            failed = follow(s, gen_not(s->trail.items[s->followed++]));
        if (failed && !s->level)
            return GEN_NO;
        if (failed) {
            learn(s, failed);
            if (++failures % RESTART_FAILURES == 0)
                go_back(s, 0);
            continue;
        }
        while (s->candidate && s->variables.items[s->candidate].value != UNSET)
            s->candidate = s->variables.items[s->candidate].older;
        if (!s->candidate)
            return GEN_YES;
        s->level++;
        set(s, 2 * s->candidate + !s->gates[s->candidate].value, 0);
    }
    s->defeats++;
    return GEN_UNDECIDED;
}

/* Gives every gate the value that the inputs give it. */
static void simulate(gen_circuit *circuit) {
    for (uint32_t i = 1; i < circuit->gates.count; i++) {
        gen_gate *gate = &circuit->gates.items[i];
        bool left = gen_bit_value(circuit, gate->left);
        bool right = gen_bit_value(circuit, gate->right);
        if (gate->kind != GEN_GATE_INPUT)
            gate->value = gate->kind == GEN_GATE_AND ? left && right : left != right;
    }
}

static gen_solver *solver_of(gen_circuit *circuit) {
    if (!circuit->solver) {
        aiki_owner *owner = &circuit->spec->owner;
        gen_solver *s = circuit->solver = gen_zeroed(circuit->spec, sizeof *s);
        AIKI_OWN(owner, s->variables);
        AIKI_OWN(owner, s->clauses);
        AIKI_OWN(owner, s->trail);
        AIKI_OWN(owner, s->learnt);
    }
    circuit->solver->gates = circuit->gates.items;
    return circuit->solver;
}

gen_answer gen_solve(gen_circuit *circuit, gen_bit goal) {
    if (goal == GEN_ZERO)
        return GEN_NO;
    simulate(circuit);
    if (gen_bit_value(circuit, goal))
        return GEN_YES;
    gen_solver *s = solver_of(circuit);
    load(s, goal);
    uint32_t most_steps = MOST_STEPS / (s->defeats + 1);
    gen_answer answer = search(s, most_steps > FEWEST_STEPS ? most_steps : FEWEST_STEPS);
    simulate(circuit);
    return answer;
}
