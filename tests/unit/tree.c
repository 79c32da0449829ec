/* The syntax tree of a spec and the index of its names, also where the spec has errors. */
#include "engine.h"

#include "model/index.h"
#include "parse/parse.h"

static bool load(void *user, const char *name, const char *from, aik_file *file) {
    static const char text[] = ".names reg r0 r1|sp ; registers\n";
    (void)user;
    (void)from;
    *file = (aik_file){.path = name, .bytes = text, .length = sizeof text - 1, .problem = "absent"};
    return strcmp(name, "regs.aik") == 0;
}

static void parse(engine *e, const char *text) {
    aiki_report_init(&e->report);
    e->context = NULL;
    e->spec =
        gen_parse(&(gen_input){"cpu", "cpu.aik", text, strlen(text), load, NULL}, &e->report, true);
}

/* Leaves as they are written, and any other node as its children in brackets. */
static void put_node(const engine *e, aiki_qcol *out, const gen_tree_node *node) {
    if (gen_is_leaf(node)) {
        aiki_qcol_append(out, aiki_span_text(&e->report, node->span), node->span.length);
        return;
    }
    for (const gen_tree_node *child = gen_first_child(node); child; child = gen_sibling(child)) {
        aiki_qcol_putc(out, child == gen_first_child(node) ? '{' : ' ');
        put_node(e, out, child);
    }
    aiki_qcol_putc(out, '}');
}

static const struct {
    const char *text;
    const char *tree;
    gen_tree_kind kind;
    const char *error; /* what is left of the text where it goes wrong */
} statements[] = {
    {"x = 1+2*3", "{x = {1 + {2 * 3}}}", GEN_TREE_ASSIGNMENT, NULL},
    {"li #v:u8 ?v := (1<<2):4 -v[3:0]",
     "{li # {v : u8} {? v} := {{( {1 << 2} )} : {4 - {v [ 3 : 0 ]}}}}", GEN_TREE_PATTERN, NULL},
    {"a v => b v, 1 => !c", "{a {v} {=> b v , 1} {=> ! c}}", GEN_TREE_PATTERN, NULL},
    {".mode m v := k=1:2 t=", "{.mode m {v} := {k = {1 : 2}} {t =}}", GEN_TREE_MODE, NULL},
    {".names r { a|b ; one\n 4 c }", "{.names r a | b 4 c}", GEN_TREE_NAMES, NULL},
    {".example li #1 := 2", "{.example li #1 := {2}}", GEN_TREE_EXAMPLE, NULL},
    {"li v:u8 := 1:8 (v + ):8", "{li {v : u8} := {1 : 8} ( v + ) : 8}", GEN_TREE_PATTERN, "):8"},
    {".const a 09 b", "{.const a 09 b}", GEN_TREE_CONST, "09 b"},
    {".type", "{.type}", GEN_TREE_TYPE, ""},
};

START_TEST(a_statement_is_kept_as_it_is_written) {
    engine e;
    bool failed = false;
    aiki_qcol text = aiki_qcol_new(&failed);
    aiki_qcol_printf(&text, ".aikgen 1\n%s", statements[_i].text);
    parse(&e, aiki_qcol_text(&text));
    const gen_file *file = e.spec->tree.files.items[0];
    ck_assert_uint_eq(file->statements.count, 2);
    gen_statement statement = file->statements.items[1];
    text.length = 0;
    put_node(&e, &text, statement.root);
    ck_assert_str_eq(aiki_qcol_text(&text), statements[_i].tree);
    ck_assert_uint_eq(statement.root->kind, statements[_i].kind);
    ck_assert(!statement.error_at == !statements[_i].error);
    if (statement.error_at)
        ck_assert_str_eq(aiki_span_text(&e.report, (aiki_span){statement.error_at, 0}),
                         statements[_i].error);
    for (const gen_tree_node *node = gen_first_leaf(statement.root); node <= statement.root; node++)
        ck_assert_ptr_eq(gen_node_at(&e.spec->tree, node->span),
                         gen_first_child(node) && !gen_sibling(gen_first_child(node)) ? node - 1
                                                                                      : node);
    aiki_qcol_free(&text);
    stop_engine(&e);
}
END_TEST

/* Each mention on a line of the spec itself: NAME=MEANING if it defines the name, and otherwise
   NAME>LINE of the definition, with 0 for none. */
static void put_mentions(engine *e, aiki_qcol *out) {
    static const char *const meanings[] = {"operand",   "constant", "mnemonic",
                                           "register",  "function", "section",
                                           "directive", "type",     "part"};
    const gen_index *index = gen_index_of(e->spec);
    uint32_t line = 0;
    for (uint32_t i = 0; i < index->mentions.count; i++) {
        const gen_mention *mention = &index->mentions.items[i];
        const gen_entity *entity = &index->entities.items[mention->entity];
        aiki_place place = aiki_place_of(&e->report, mention->span.at);
        ck_assert_ptr_eq(gen_mention_at(index, mention->span.at + mention->span.length - 1),
                         mention);
        aiki_qcol_printf(out, "%s%.*s", place.line != line ? "\n" : " ",
                         GEN_TEXT(gen_span_label(e->spec, mention->span)));
        line = place.line;
        if (mention->defines)
            aiki_qcol_printf(out, "=%s", meanings[entity->meaning]);
        else
            aiki_qcol_printf(
                out, ">%u",
                entity->definition.at ? aiki_place_of(&e->report, entity->definition.at).line : 0);
    }
}

static const struct {
    const char *spec;
    bool faulty;
    const char *mentions;
} indexes[] = {
    {".aikgen 1\n"
     ".dialect case keywords\n"
     ".include \"regs.aik\"\n"
     ".const v (v + 4) size\n"
     ".segment .text 8 size 0 .BIN\n"
     ".sections .text empty .bss\n"
     ".type near s8 relative size\n"
     ".names cond eq \"ne\"\n"
     ".define low(v) v & size\n"
     ".mode addr [b:REG] := kind=1:4 tail=b:4\n"
     "ld v:reg, m:addr := m.kind low(v):4 m.tail later:4\n"
     "\"b{c:cond}\" t:near := c:8 t:v\n"
     "go t => beq t => ld \"sp\", [r0]\n"
     ".alias ld 3 load\n"
     "later = 2\n"
     ".directive data 8 db\n",
     false,
     "\nv=constant v>4 size=constant"
     "\n.text=section size>4"
     "\n.text>5 .bss=section"
     "\nnear=type s8>0 size>4"
     "\ncond=type eq=register ne=register"
     "\nlow=function v=operand v>9 size>4"
     "\naddr=type b=operand REG>1 kind=part tail=part b>10"
     "\nld=mnemonic v=operand reg>1 m=operand addr>10 m>11 kind>10 low>9 v>11 m>11 tail>10 later>15"
     "\nc=operand cond>8 t=operand near>7 c>12 t>12 v>4"
     "\ngo=mnemonic t=operand beq>12 t>13 ld>11 sp>1 r0>1"
     "\nld>11 load=mnemonic"
     "\nlater=constant"
     "\ndb=directive"
     "\nreg=type r0=register r1=register sp=register"},
    {".aikgen 1\n"
     ".names reg a b ? c\n"
     ".const k (k + ) n\n"
     "add d:reg, s:reg ?(d != := 1:4 d:2 s:k\n"
     ".mode m x:reg := p=(x q=c\n"
     "inc d:reg 1x => add d, c\n"
     "neg o:m := o.q missing\n"
     ".define f(v v + n\n",
     true,
     "\nreg=type a=register b=register c=register"
     "\nk=constant k>3 n=constant"
     "\nadd=mnemonic d=operand reg>2 s=operand reg>2 d>4 d>4 s>4 k>3"
     "\nm=type x=operand reg>2 p=part x>5 q=part c>2"
     "\ninc=mnemonic d=operand reg>2 add>4 d>6 c>2"
     "\nneg=mnemonic o=operand m>5 o>7 q>5 missing>0"
     "\nf=function v=operand v=operand n=operand"},
    {".aikgen 1\n"
     ".names reg a b\n"
     "k = 1\n"
     "push l:reg... by \"/\" := l:8\n"
     "d:reg \"=\" v:u4 = k := d:4 v:4\n"
     "clear => \"\" a \"=\" 0\n",
     false,
     "\nreg=type a=register b=register"
     "\nk=constant"
     "\npush=mnemonic l=operand reg>2 l>4"
     "\nd=operand reg>2 v=operand u4>0 k>3 d>5 v>5"
     "\nclear=mnemonic a>2"},
    /* These two end the model, but not the tree. */
    {".aikgen 1\n.include \"absent.aik\"\nk = 1\nli v := k v\n", true,
     "\nk=constant\nli=mnemonic v=operand k>3 v>4"},
    {".aikgen 1\n.const { k\nli v := k v\n", true, "\nk=constant\nli=mnemonic v=operand k>2 v>3"},
};

START_TEST(each_name_leads_to_its_definition) {
    engine e;
    bool failed = false;
    aiki_qcol text = aiki_qcol_new(&failed);
    parse(&e, indexes[_i].spec);
    ck_assert(aiki_report_has_errors(&e.report) == indexes[_i].faulty);
    put_mentions(&e, &text);
    ck_assert_str_eq(aiki_qcol_text(&text), indexes[_i].mentions);
    aiki_qcol_free(&text);
    stop_engine(&e);
}
END_TEST

START_TEST(a_program_finds_what_a_family_spells) {
    static const char mnemonic[AIKI_TEXT_PADDING] = "bne";
    engine e;
    parse(&e, ".aikgen 1\n.names cond eq ne\n\"b{c:cond}\" := c\n");
    const gen_index *index = gen_index_of(e.spec);
    aiki_label name = {mnemonic, 3, 0};
    const gen_entity *entity = gen_find_entity(index, name, GEN_MEANS_MNEMONIC);
    ck_assert(entity && gen_label_is(gen_span_label(e.spec, entity->definition), "\"b{c:cond}\""));
    ck_assert_ptr_null(gen_find_entity(index, name, GEN_MEANS_REGISTER));
    stop_engine(&e);
}
END_TEST

START_TEST(comments_are_kept_and_accept_findings) {
    engine e;
    parse(&e, ".aikgen 1\r\n"
              "// accept first\r\n"
              "a { := 1 ; accept second\r\n"
              "  .warn(0 \"; accept third\") } ; accept fourth\r\n"
              "b := 2 ;; last");
    const gen_tree *tree = &e.spec->tree;
    const gen_file *file = tree->files.items[0];
    aiki_span a = file->statements.items[1].root->span;
    aiki_span b = file->statements.items[2].root->span;
    ck_assert_uint_eq(file->comments.count, 4);
    ck_assert(gen_label_is(gen_comment_text(tree, file->comments.items[0]), " accept first"));
    ck_assert(gen_label_is(gen_comment_text(tree, file->comments.items[3]), " last"));
    ck_assert(gen_accepts(e.spec, a, "first") && gen_accepts(e.spec, a, "second"));
    ck_assert(!gen_accepts(e.spec, a, "third") && gen_accepts(e.spec, a, "fourth"));
    ck_assert(!gen_accepts(e.spec, b, "fourth"));
    stop_engine(&e);
}
END_TEST

/* As while it is typed. Every character but blanks, braces and comments is in one leaf. */
START_TEST(a_damaged_spec_keeps_all_its_tokens) {
    static const char damage[] = "(){}[]\"':=>?!;.,|- \n0x";
    uint64_t state = (uint64_t)_i;
    char text[1024];
    size_t length = strlen(indexes[0].spec);
    ck_assert_uint_lt(length, sizeof text);
    memcpy(text, indexes[0].spec, length + 1);
    for (uint32_t i = 0; i < 12; i++)
        text[10 + next_random(&state) % (length - 10)] =
            damage[next_random(&state) % strlen(damage)];
    engine e;
    parse(&e, text);
    const gen_file *file = e.spec->tree.files.items[0];
    const gen_index *index = gen_index_of(e.spec);
    for (uint32_t i = 1; i < index->mentions.count; i++)
        ck_assert_uint_le(index->mentions.items[i - 1].span.at +
                              index->mentions.items[i - 1].span.length,
                          index->mentions.items[i].span.at);
    for (uint32_t i = 0; i < file->comments.count; i++)
        memset(text + (file->comments.items[i].at - file->base), ' ',
               file->comments.items[i].length);
    for (uint32_t i = 0; i < file->statements.count; i++) {
        const gen_tree_node *root = file->statements.items[i].root;
        for (const gen_tree_node *node = gen_first_leaf(root); node < root; node++)
            if (gen_is_leaf(node))
                memset(text + (node->span.at - file->base), ' ', node->span.length);
    }
    ck_assert_str_eq(text + strspn(text, " \n{}'\""), "");
    stop_engine(&e);
}
END_TEST

void unit_add_tests(TCase *tests) {
    tcase_add_loop_test(tests, a_statement_is_kept_as_it_is_written, 0, AIKI_LENGTH(statements));
    tcase_add_loop_test(tests, each_name_leads_to_its_definition, 0, AIKI_LENGTH(indexes));
    tcase_add_test(tests, a_program_finds_what_a_family_spells);
    tcase_add_test(tests, comments_are_kept_and_accept_findings);
    tcase_add_loop_test(tests, a_damaged_spec_keeps_all_its_tokens, 0, 300);
}
