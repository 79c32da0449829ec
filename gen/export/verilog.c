/* Prints the macros and a combinational decoder, in Verilog-2001: see arms.h. */
#include "export/arms.h"

static void put_arms(gen_arms *m, const gen_instruction *it) {
    aiki_qcol *out = &m->items;
    const char *prefix = m->d->prefix.text;
    const char *name = it->identifier.text;
    aiki_label matches = gen_format(m->d->spec, "(instr[%u:0] & `%s_MASK_%s) == `%s_MATCH_%s",
                                    it->fixed_width_bits - 1, prefix, name, prefix, name);
    for (gen_begin_arms(m, it, "instr"); gen_next_arm(m);) {
        aiki_qcol_printf(out, "        %s: begin", gen_declare_arm(m, matches).text);
        gen_put_remark(out, it->syntax);
        aiki_qcol_printf(out, "\n            id = `%s_ID_%s;\n            length = `%s_LENGTH_%s",
                         prefix, name, prefix, name);
        for (uint32_t i = 0; i < it->operand_count; i++) {
            aiki_qcol_printf(out, ";\n            operand%u = ", i);
            gen_put_operand(out, m, i);
        }
        aiki_qcol_puts(out, ";\n        end\n");
    }
}

static void put_entered(gen_arms *m, uint32_t operand_count) {
    gen_widths widths = gen_widths_of(m->d);
    uint32_t bits = m->design->operand_bits;
    aiki_qcol_printf(&m->items,
                     "        entered_valid: begin\n"
                     "            id = entered_operands[%u:0];\n"
                     "            length = entered_length[%u:0];\n",
                     widths.id_bits - 1, widths.length_bits - 1);
    for (uint32_t i = 0; i < operand_count; i++)
        aiki_qcol_printf(&m->items, "            operand%u = entered_operands[%u:%u];\n", i,
                         ((i + 2) * bits) - 1, (i + 1) * bits);
    aiki_qcol_puts(&m->items, "        end\n");
}

/* Returns how many operands there may be. An id, a line and a count of items go where they do. */
static uint32_t size_operands(gen_design *design) {
    const gen_description *d = design->d;
    uint32_t count = 0;
    for (const gen_instruction *it = d->instructions; it < d->instructions + d->count; it++) {
        count = gen_larger(count, it->form->enters ? 0 : it->operand_count);
        gen_make_room(design, it);
    }
    for (uint32_t i = 0; i < d->decoder->layout_count && d->decoder->opening_count; i++) {
        const aik_line_layout *layout = &d->decoder->layouts[i];
        if (!layout->decodable)
            continue;
        gen_make_room(design, &d->lines[i]);
        design->operand_bits = gen_larger(
            design->operand_bits, gen_bits_for(gen_pattern_count(d->spec) | AIK_MAX_OPERANDS));
        if (!d->lines[i].form->mode)
            count = gen_larger(
                count, gen_reach_of_line(d, layout, (int32_t)d->most_prefixes).operand_count);
    }
    design->row_bits = (count + 2) * design->operand_bits;
    return count;
}

static void put_ports(aiki_qcol *out, const gen_design *design, uint32_t operand_count) {
    const gen_description *d = design->d;
    gen_widths widths = gen_widths_of(d);
    aiki_qcol_printf(out,
                     "\n/* The widths of the decoder's outputs. */\n"
                     "`define %s_DECODER_LENGTH_BITS %u\n"
                     "`define %s_DECODER_ID_BITS %u\n"
                     "`define %s_DECODER_OPERAND_BITS %u\n",
                     d->prefix.text, widths.length_bits, d->prefix.text, widths.id_bits,
                     d->prefix.text, design->operand_bits);
    aiki_qcol_printf(out,
                     "\n/* Decodes the instruction that starts in the lowest parcel of instr.\n"
                     "   Operands come in the order of the syntax. A register is its number, a\n"
                     "   negative number has its sign extended, and a branch has its target. */\n"
                     "/* verilator lint_off DECLFILENAME */\n"
                     "/* verilator lint_off UNUSED */\n"
                     "module %s (\n"
                     "    input wire [%u:0] instr,\n"
                     "    input wire [%u:0] pc, /* its address */\n"
                     "    output wire valid,\n"
                     "    output reg [%u:0] id,\n"
                     "    output reg [%u:0] length%s /* in words; 0 unless it is valid */\n",
                     gen_module_name(d, "").text, d->longest_bits - 1, d->address_bits - 1,
                     widths.id_bits - 1, widths.length_bits - 1, operand_count ? "," : "");
    for (uint32_t i = 0; i < operand_count; i++)
        aiki_qcol_printf(out, "    output reg [%u:0] operand%u%s\n", design->operand_bits - 1, i,
                         i + 1 < operand_count ? "," : "");
    aiki_qcol_puts(out, ");\n");
}

static void put_decoder(aiki_qcol *out, gen_design *design) {
    const gen_description *d = design->d;
    uint32_t operand_count = size_operands(design);
    uint32_t length_bits = gen_widths_of(d).length_bits;
    gen_arms m;
    gen_begin_module(&m, design);
    for (uint32_t i = 0; i < operand_count; i++)
        aiki_qcol_printf(&m.items, "        operand%u = %u'd0;\n", i, design->operand_bits);
    aiki_qcol_puts(&m.items, "        case (1'b1)\n");
    for (uint32_t i = 0; i < d->count - d->decoder->opening_count; i++)
        put_arms(&m, &d->instructions[d->precedence[i]]);
    if (gen_enter_modes(&m))
        put_entered(&m, operand_count);
    aiki_qcol_printf(&m.wires, "\n    assign valid = length != %u'd0;\n", length_bits);
    put_ports(out, design, operand_count);
    gen_end_module(out, &m, "",
                   gen_format(d->spec,
                              "        default: begin\n"
                              "            id = `%s_NO_ID;\n            length = %u'd0;\n"
                              "        end\n        endcase\n",
                              d->prefix.text, length_bits)
                       .text);
}

bool gen_put_verilog(aiki_qcol *out, const gen_description *d) {
    gen_design design = {.d = d, .operand_bits = 1, .modules = aiki_qcol_new(&d->spec->failed)};
    aiki_qcol_printf(out, "`ifndef %s_DECODER_V\n`define %s_DECODER_V\n", d->prefix.text,
                     d->prefix.text);
    gen_put_constants(out, d, true);
    put_decoder(out, &design);
    aiki_qcol_append(out, design.modules.data, design.modules.length);
    aiki_qcol_puts(
        out, "/* verilator lint_on UNUSED */\n/* verilator lint_on DECLFILENAME */\n\n`endif\n");
    aiki_qcol_free(&design.modules);
    return !design.refused;
}
