/* Prints the macros and a combinational decoder, in Verilog-2001.
 *
 * Each guess that libaik would make at an instruction's operands is an arm: a wire that says
 * whether it holds, and an item of one `case`, in which the first that holds wins. Operands that
 * are tested get signed wires as wide as the spec's arithmetic, of which synthesis keeps little. */
#include "emit/c_text.h"
#include "export/constants.h"
#include "export/demands.h"

#include <inttypes.h>

typedef struct {
    const gen_description *d;
    aiki_qcol wires;
    aiki_qcol items;
    aiki_ccol tests;
    uint32_t test_bits;
    uint32_t operand_bits;
    uint32_t operand_count;
    /* The arm: */
    const gen_instruction *it;
    uint32_t reading;
    gen_guess guesses[AIK_MAX_OPERANDS];
} module;

static void put_wire_name(aiki_qcol *out, const module *m, const char *kind, int32_t number) {
    aiki_qcol_printf(out, number < 0 ? "%s" : "%s%d", kind, number);
    aiki_qcol_printf(out, m->reading ? "r%u_" : "_", m->reading);
    aiki_qcol_append(out, m->it->identifier.text, m->it->identifier.length);
}

static void put_macro(aiki_qcol *out, const module *m, const char *kind) {
    aiki_qcol_printf(out, "`%.*s_%s_%.*s", GEN_TEXT(m->d->prefix), kind,
                     GEN_TEXT(m->it->identifier));
}

static void put_bits(aiki_qcol *out, uint32_t bit, uint32_t width_bits) {
    aiki_qcol_printf(out, width_bits > 1 ? "instr[%u:%u]" : "instr[%u]", bit + width_bits - 1, bit);
}

static void put_unsigned(aiki_qcol *out, uint64_t value, uint32_t width_bits) {
    value &= aiki_mask(width_bits);
    aiki_qcol_printf(out, value < 100 ? "%u'd%" PRIu64 : "%u'h%" PRIx64, width_bits, value);
}

static void put_term(aiki_qcol *out, int64_t value, uint32_t width_bits) {
    if (!value)
        return;
    aiki_qcol_puts(out, value < 0 ? " - " : " + ");
    put_unsigned(out, value < 0 ? 0 - (uint64_t)value : (uint64_t)value, width_bits);
}

static void put_address(aiki_qcol *out, const module *m, uint32_t width_bits) {
    if (width_bits > m->d->address_bits)
        aiki_qcol_printf(out, "{%u'd0, pc}", width_bits - m->d->address_bits);
    else
        aiki_qcol_printf(out, width_bits < m->d->address_bits ? "pc[%u:0]" : "pc", width_bits - 1);
}

/* ---- Operands ---- */

static bool carries(const gen_placed *operand) {
    for (uint32_t i = 0; i < operand->run_count; i++)
        if (operand->runs[i].slice->offset)
            return true;
    return false;
}

/* Where a field holds part of a sum, the carry from the bits below it has to be taken off. That
   takes a wire for each field; all the arms of an instruction share them. */
static void declare_carries(module *m, uint32_t index) {
    const gen_placed *operand = &m->it->operands[index];
    aiki_label below = gen_label_of("64'd0");
    for (uint32_t i = 0; i < operand->run_count; i++) {
        const gen_run *run = &operand->runs[i];
        aiki_label name =
            gen_format(m->d->spec, "raw%u_%u_%.*s", index, i + 1, GEN_TEXT(m->it->identifier));
        aiki_qcol_printf(&m->wires, "    wire [63:0] %s = %s | (({%u'd0, %s", name.text, below.text,
                         64 - run->width_bits, run->slice->inverted ? "~" : "");
        put_bits(&m->wires, run->bit, run->width_bits);
        aiki_qcol_printf(&m->wires, "} - ((%s", below.text);
        put_term(&m->wires, run->slice->offset, 64);
        aiki_qcol_printf(&m->wires, ") >> %u)) & 64'h%" PRIx64 ") << %u;\n", run->shift,
                         aiki_mask(run->width_bits), run->shift);
        below = name;
    }
}

/* The fields joined, with zeros in the gaps, and with zeros or the sign on top. */
static void put_raw(aiki_qcol *out, const module *m, uint32_t index, uint32_t width_bits,
                    bool extend_sign) {
    const gen_placed *operand = &m->it->operands[index];
    if (carries(operand)) {
        aiki_qcol_printf(out, "raw%u_%u_%.*s[%u:0]", index, operand->run_count,
                         GEN_TEXT(m->it->identifier), width_bits - 1);
        return;
    }
    const char *joint = "{";
    uint32_t top = width_bits;
    for (const gen_run *run = operand->runs + operand->run_count; run-- > operand->runs;) {
        if (run->shift >= top)
            continue;
        uint32_t width = top - run->shift < run->width_bits ? top - run->shift : run->width_bits;
        uint32_t gap = top - run->shift - width;
        const char *invert = run->slice->inverted ? "~" : "";
        if (gap && extend_sign && top == width_bits)
            aiki_qcol_printf(out, "%s{%u{%sinstr[%u]}}", joint, gap, invert, run->bit + width - 1);
        else if (gap)
            aiki_qcol_printf(out, "%s%u'd0", joint, gap);
        aiki_qcol_printf(out, "%s%s", gap ? ", " : joint, invert);
        put_bits(out, run->bit, width);
        joint = ", ";
        top = run->shift;
    }
    aiki_qcol_printf(out, top ? "%s%u'd0}" : "}", joint, top);
}

/* The first number from `low` up that has the fields' bits. */
static void put_number(aiki_qcol *out, const module *m, uint32_t index, uint32_t width_bits) {
    const gen_placed *operand = &m->it->operands[index];
    const gen_guess *guess = &m->guesses[index];
    const gen_run *last = operand->run_count ? &operand->runs[operand->run_count - 1] : NULL;
    uint64_t mask = aiki_mask(operand->extract->width);
    bool is_signed = (uint64_t)guess->low == ~(mask >> 1) && !guess->paged && last &&
                     last->shift + last->width_bits == operand->extract->width && !carries(operand);
    bool turns = !guess->paged && !is_signed && ((uint64_t)guess->low & mask);
    aiki_qcol_puts(out, turns ? "((" : "");
    put_raw(out, m, index, width_bits, is_signed);
    if (turns) {
        put_term(out, aiki_wrapping_subtract(0, guess->low), width_bits);
        aiki_qcol_puts(out, ") & ");
        put_unsigned(out, mask, width_bits);
        aiki_qcol_putc(out, ')');
    }
    if (!guess->paged) {
        put_term(out, is_signed ? 0 : guess->low, width_bits);
        return;
    }
    aiki_qcol_puts(out, " + ((");
    put_address(out, m, width_bits);
    put_term(out, guess->low, width_bits);
    aiki_qcol_puts(out, ") & ");
    put_unsigned(out, ~mask, width_bits);
    aiki_qcol_putc(out, ')');
}

/* As aik_decode gives it, or as the pattern's expressions see it. */
static void put_operand(aiki_qcol *out, const module *m, uint32_t index, bool for_pattern) {
    const aik_extract *extract = m->it->operands[index].extract;
    uint32_t width_bits = for_pattern ? m->test_bits : m->operand_bits;
    bool distance = for_pattern && m->guesses[index].distance;
    int addresses = ((extract->flags & AIK_EXTRACT_RELATIVE) != 0) - distance;
    bool wraps = addresses > 0 && extract->wrap_bits && extract->wrap_bits < width_bits;
    aiki_qcol_puts(out, wraps ? "(" : "");
    aiki_qcol_puts(out, extract->flags & AIK_EXTRACT_NEGATED ? "-(" : "");
    put_number(out, m, index, width_bits);
    aiki_qcol_puts(out, extract->flags & AIK_EXTRACT_NEGATED ? ")" : "");
    put_term(out,
             aiki_wrapping_subtract(extract->addend,
                                    distance ? m->it->form->operands[extract->slot].row.bias : 0),
             width_bits);
    if (addresses) {
        aiki_qcol_puts(out, addresses > 0 ? " + " : " - ");
        put_address(out, m, width_bits);
    }
    if (wraps) {
        aiki_qcol_puts(out, ") & ");
        put_unsigned(out, aiki_mask(extract->wrap_bits), width_bits);
    }
}

/* ---- Tests ---- */

static void put_value(aiki_qcol *out, const module *m, const gen_expr *expr);

static const char *spelling_of(aik_op op) {
    static const char spellings[AIK_OP_COUNT][4] = {
        [AIK_OP_IDENTITY] = "+", [AIK_OP_NEGATE] = "-",        [AIK_OP_COMPLEMENT] = "~",
        [AIK_OP_MULTIPLY] = "*", [AIK_OP_DIVIDE] = "/",        [AIK_OP_REMAINDER] = "%",
        [AIK_OP_ADD] = "+",      [AIK_OP_SUBTRACT] = "-",      [AIK_OP_SHIFT_LEFT] = "<<<",
        [AIK_OP_LESS] = "<",     [AIK_OP_SHIFT_RIGHT] = ">>>", [AIK_OP_SHIFT_LOGICAL] = ">>",
        [AIK_OP_GREATER] = ">",  [AIK_OP_LESS_EQUAL] = "<=",   [AIK_OP_GREATER_EQUAL] = ">=",
        [AIK_OP_EQUAL] = "==",   [AIK_OP_UNEQUAL] = "!=",      [AIK_OP_MINIMUM] = "<",
        [AIK_OP_MAXIMUM] = ">",  [AIK_OP_AND] = "&",           [AIK_OP_XOR] = "^",
        [AIK_OP_OR] = "|",       [AIK_OP_BOTH] = "&&",         [AIK_OP_AND_THEN] = "&&",
        [AIK_OP_EITHER] = "||",  [AIK_OP_OR_ELSE] = "||",
    };
    return spellings[op];
}

static bool compares(aik_op op) {
    return op >= AIK_OP_LESS && op <= AIK_OP_UNEQUAL;
}

static bool joins(aik_op op) {
    return op == AIK_OP_BOTH || op == AIK_OP_EITHER || op == AIK_OP_AND_THEN ||
           op == AIK_OP_OR_ELSE;
}

typedef void expression_printer(aiki_qcol *out, const module *m, const gen_expr *expr);

static void put_binary(aiki_qcol *out, const module *m, const gen_expr *expr,
                       expression_printer *put_side) {
    aiki_qcol_putc(out, '(');
    put_side(out, m, expr->left);
    aiki_qcol_printf(out, " %s ", spelling_of((aik_op)expr->op));
    put_side(out, m, expr->right);
    aiki_qcol_putc(out, ')');
}

/* One bit: whether it is not 0. */
static void put_truth(aiki_qcol *out, const module *m, const gen_expr *expr) {
    if (compares(expr->op) || joins(expr->op)) {
        put_binary(out, m, expr, joins(expr->op) ? put_truth : put_value);
    } else if (expr->op == AIK_OP_NOT || expr->op == AIK_OP_TRUTH) {
        aiki_qcol_puts(out, expr->op == AIK_OP_NOT ? "(!" : "");
        put_truth(out, m, expr->left);
        aiki_qcol_puts(out, expr->op == AIK_OP_NOT ? ")" : "");
    } else {
        aiki_qcol_putc(out, '(');
        put_value(out, m, expr);
        aiki_qcol_printf(out, " != %u'sd0)", m->test_bits);
    }
}

static void put_leaf(aiki_qcol *out, const module *m, const gen_expr *expr) {
    if (expr->op == AIK_OP_SLOT) {
        put_wire_name(out, m, "slot", (int32_t)expr->value);
    } else if (expr->op == AIK_OP_HERE) {
        aiki_qcol_puts(out, "$signed(");
        put_address(out, m, m->test_bits);
        aiki_qcol_putc(out, ')');
    } else {
        aiki_qcol_printf(out, expr->value < 0 ? "%u'sh%" PRIx64 : "%u'sd%" PRIu64, m->test_bits,
                         (uint64_t)expr->value & aiki_mask(m->test_bits));
    }
}

/* Signed, and `test_bits` wide. */
static void put_value(aiki_qcol *out, const module *m, const gen_expr *expr) {
    aik_op op = expr->op;
    if (!expr->left) {
        put_leaf(out, m, expr);
        return;
    }
    if (op == AIK_OP_MINIMUM || op == AIK_OP_MAXIMUM) {
        aiki_qcol_puts(out, op == AIK_OP_MINIMUM ? "least(" : "most(");
        put_value(out, m, expr->left);
        aiki_qcol_puts(out, ", ");
        put_value(out, m, expr->right);
    } else if (op == AIK_OP_UNLESS) {
        aiki_qcol_putc(out, '(');
        put_truth(out, m, expr->left);
        aiki_qcol_puts(out, " ? ");
        put_value(out, m, expr->right);
        aiki_qcol_puts(out, " : ");
        put_value(out, m, expr->other);
    } else if (compares(op) || joins(op) || op == AIK_OP_NOT || op == AIK_OP_TRUTH) {
        aiki_qcol_putc(out, '(');
        put_truth(out, m, expr);
        aiki_qcol_printf(out, " ? %u'sd1 : %u'sd0", m->test_bits, m->test_bits);
    } else if (expr->right) {
        put_binary(out, m, expr, put_value);
        return;
    } else {
        aiki_qcol_printf(out, "(%s", spelling_of(op));
        put_value(out, m, expr->left);
    }
    aiki_qcol_putc(out, ')');
}

static void declare_piece(module *m, const gen_test *test, uint32_t number) {
    aiki_qcol_printf(&m->wires, "    wire signed [%u:0] ", m->test_bits - 1);
    put_wire_name(&m->wires, m, "field", (int32_t)number);
    aiki_qcol_puts(&m->wires, " = ");
    put_value(&m->wires, m, test->value);
    aiki_qcol_puts(&m->wires, ";\n");
}

/* A field that is wider than the arithmetic repeats the sign. */
static void put_piece_test(aiki_qcol *out, const module *m, const gen_test *test, uint32_t number) {
    for (uint32_t low = 0, width; low < test->width_bits; low += width) {
        uint32_t bit = gen_bit_of_position(m->d, m->it, test->position + low);
        for (width = 1;
             low + width < test->width_bits && low + width < m->test_bits &&
             gen_bit_of_position(m->d, m->it, test->position + low + width) == bit + width;)
            width++;
        uint32_t from = low < m->test_bits ? low : m->test_bits - 1;
        aiki_qcol_puts(out, low ? " && " : "");
        put_bits(out, bit, width);
        aiki_qcol_puts(out, " == ");
        put_wire_name(out, m, "field", (int32_t)number);
        aiki_qcol_printf(out, "[%u:%u]", from + width - 1, from);
    }
}

/* ---- Arms ---- */

static void put_wires(module *m) {
    const gen_test *tests = AIKI_ITEMS(m->tests, gen_test);
    aiki_qcol *out = &m->wires;
    uint64_t slots = 0;
    for (uint32_t i = 0; i < m->tests.count; i++)
        slots |= tests[i].value->slots;
    for (uint32_t i = 0; i < m->it->operand_count; i++) {
        uint32_t slot = m->it->operands[i].extract->slot;
        if (!(slots >> slot & 1))
            continue;
        aiki_qcol_printf(out, "    wire signed [%u:0] ", m->test_bits - 1);
        put_wire_name(out, m, "slot", (int32_t)slot);
        aiki_qcol_puts(out, " = ");
        put_operand(out, m, i, true);
        aiki_qcol_puts(out, ";\n");
    }
    for (uint32_t i = 0; i < m->tests.count; i++)
        if (tests[i].width_bits)
            declare_piece(m, &tests[i], i);
    aiki_qcol_puts(out, "    wire ");
    put_wire_name(out, m, "is", -1);
    aiki_qcol_printf(out, " = (instr[%u:0] & ", m->it->fixed_width_bits - 1);
    put_macro(out, m, "MASK");
    aiki_qcol_puts(out, ") == ");
    put_macro(out, m, "MATCH");
    for (uint32_t i = 0; i < m->tests.count; i++) {
        aiki_qcol_puts(out, "\n        && ");
        if (tests[i].width_bits)
            put_piece_test(out, m, &tests[i], i);
        else
            put_truth(out, m, tests[i].value);
    }
    aiki_qcol_puts(out, ";\n");
}

static void put_item(module *m) {
    aiki_qcol *out = &m->items;
    aiki_qcol_puts(out, "        ");
    put_wire_name(out, m, "is", -1);
    aiki_qcol_puts(out, ": begin");
    gen_put_remark(out, m->it->syntax);
    aiki_qcol_puts(out, "\n            id = ");
    put_macro(out, m, "ID");
    aiki_qcol_puts(out, ";\n            length = ");
    put_macro(out, m, "LENGTH");
    for (uint32_t i = 0; i < m->it->operand_count; i++) {
        aiki_qcol_printf(out, ";\n            operand%u = ", i);
        put_operand(out, m, i, false);
    }
    aiki_qcol_puts(out, ";\n        end\n");
}

static bool put_arms(module *m, const gen_instruction *it) {
    m->it = it;
    for (uint32_t i = 0; i < it->operand_count; i++)
        if (carries(&it->operands[i]))
            declare_carries(m, i);
    for (m->reading = 0; m->reading < it->encoding->reading_count; m->reading++) {
        gen_guess_operands(m->d, it->encoding, m->reading, m->guesses);
        gen_verdict verdict = gen_gather_tests(m->d, it, m->guesses, &m->tests);
        if (verdict == GEN_UNTESTABLE) {
            aiki_say(m->d->spec->report, AIKI_EXPORT, it->form->pattern->span,
                     "the bits of '%.*s' depend on an assignment, which no decoder can follow",
                     GEN_TEXT(it->mnemonic));
            return false;
        }
        if (verdict == GEN_NEVER)
            continue;
        put_wires(m);
        put_item(m);
        if (!m->tests.count)
            break;
    }
    return true;
}

/* ---- The module ---- */

static uint32_t larger(uint32_t left, uint32_t right) {
    return left > right ? left : right;
}

static uint32_t bits_needed(const module *m, const aik_extract *extract, const gen_guess *guess) {
    if (guess->paged || (extract->flags & AIK_EXTRACT_RELATIVE))
        return larger(extract->width, larger(extract->wrap_bits, m->d->address_bits));
    return gen_bits_between(guess->raw.min, guess->raw.max);
}

static void size_operands(module *m) {
    for (const gen_instruction *it = m->d->instructions; it < m->d->instructions + m->d->count;
         it++) {
        m->operand_count = larger(m->operand_count, it->operand_count);
        for (uint32_t reading = 0; reading < it->encoding->reading_count; reading++) {
            gen_guess_operands(m->d, it->encoding, reading, m->guesses);
            for (uint32_t i = 0; i < it->operand_count; i++)
                m->operand_bits = larger(m->operand_bits,
                                         bits_needed(m, it->operands[i].extract, &m->guesses[i]));
        }
    }
}

static void put_ports(aiki_qcol *out, const module *m, gen_widths widths) {
    const gen_description *d = m->d;
    aiki_qcol_printf(out,
                     "\n/* The widths of the decoder's outputs. */\n"
                     "`define %s_DECODER_LENGTH_BITS %u\n"
                     "`define %s_DECODER_ID_BITS %u\n"
                     "`define %s_DECODER_OPERAND_BITS %u\n",
                     d->prefix.text, widths.length_bits, d->prefix.text, widths.id_bits,
                     d->prefix.text, m->operand_bits);
    aiki_qcol_puts(out,
                   "\n/* Decodes the instruction that starts in the lowest parcel of instr.\n"
                   "   Operands come in the order of the syntax. A register is its number, a\n"
                   "   negative number has its sign extended, and a branch has its target. */\n"
                   "/* verilator lint_off DECLFILENAME */\n"
                   "/* verilator lint_off UNUSED */\n"
                   "module ");
    gen_c_prefix(out, d->isa->strings + d->isa->name);
    aiki_qcol_printf(out,
                     "_decoder (\n"
                     "    input wire [%u:0] instr,\n"
                     "    input wire [%u:0] pc, /* its address */\n"
                     "    output wire valid,\n"
                     "    output reg [%u:0] id,\n"
                     "    output reg [%u:0] length%s /* in words; 0 unless it is valid */\n",
                     d->longest_bits - 1, d->address_bits - 1, widths.id_bits - 1,
                     widths.length_bits - 1, m->operand_count ? "," : "");
    for (uint32_t i = 0; i < m->operand_count; i++)
        aiki_qcol_printf(out, "    output reg [%u:0] operand%u%s\n", m->operand_bits - 1, i,
                         i + 1 < m->operand_count ? "," : "");
    aiki_qcol_puts(out, ");\n");
}

static void put_function(aiki_qcol *out, module *m, const char *name, char comparison) {
    if (strstr(aiki_qcol_text(&m->wires), gen_format(m->d->spec, "%s(", name).text))
        aiki_qcol_printf(out,
                         "    function signed [%u:0] %s(input signed [%u:0] a, b);\n"
                         "        %s = a %c b ? a : b;\n    endfunction\n",
                         m->test_bits - 1, name, m->test_bits - 1, name, comparison);
}

static void put_module(aiki_qcol *out, module *m) {
    const char *prefix = m->d->prefix.text;
    gen_widths widths = gen_widths_of(m->d);
    put_ports(out, m, widths);
    put_function(out, m, "least", '<');
    put_function(out, m, "most", '>');
    aiki_qcol_append(out, m->wires.data, m->wires.length);
    aiki_qcol_printf(out, "\n    assign valid = length != %u'd0;\n\n    always @* begin\n",
                     widths.length_bits);
    for (uint32_t i = 0; i < m->operand_count; i++)
        aiki_qcol_printf(out, "        operand%u = %u'd0;\n", i, m->operand_bits);
    aiki_qcol_puts(out, "        case (1'b1)\n");
    aiki_qcol_append(out, m->items.data, m->items.length);
    aiki_qcol_printf(out,
                     "        default: begin\n"
                     "            id = `%s_NO_ID;\n            length = %u'd0;\n"
                     "        end\n        endcase\n    end\nendmodule\n"
                     "/* verilator lint_on UNUSED */\n/* verilator lint_on DECLFILENAME */\n",
                     prefix, widths.length_bits);
}

bool gen_put_verilog(aiki_qcol *out, const gen_description *d) {
    module m = {.d = d,
                .wires = aiki_qcol_new(&d->spec->failed),
                .items = aiki_qcol_new(&d->spec->failed),
                .tests = AIKI_CCOL(gen_test, &d->spec->failed),
                .test_bits = d->spec->extended ? 64 : 32,
                .operand_bits = 1};
    bool sound = true;
    size_operands(&m);
    for (uint32_t i = 0; i < d->count && sound; i++)
        sound = put_arms(&m, &d->instructions[d->precedence[i]]);
    aiki_qcol_printf(out, "`ifndef %s_DECODER_V\n`define %s_DECODER_V\n", d->prefix.text,
                     d->prefix.text);
    gen_put_constants(out, d, true);
    put_module(out, &m);
    aiki_qcol_puts(out, "\n`endif\n");
    aiki_qcol_free(&m.wires);
    aiki_qcol_free(&m.items);
    aiki_ccol_free(&m.tests);
    return sound;
}
