/* Prints an aik_isa as constant C data: one row a line, with its index and meaning in a comment.
 * C has no empty arrays, so an empty table is printed with one row that its count leaves out. */
#include "emit/emit.h"

#include "emit/c_text.h"
#include "emit/ids.h"
#include "emit/layout.h"

/* Appends to a row's comment. */
typedef void describer(aiki_qcol *out, const aik_isa *isa, uint32_t index);

typedef struct {
    const char *type;
    const char *member;
    const char *count_member; /* NULL if the count is implied */
    const void *rows;
    size_t row_bytes;
    uint32_t count;
    const gen_column *columns;
    describer *describe;
} table;

/* ---- Comments ---- */

static void put_text(aiki_qcol *out, const aik_isa *isa, uint32_t offset) {
    gen_c_comment(out, isa->strings + offset, strlen(isa->strings + offset));
}

static void describe_name(aiki_qcol *out, const aik_isa *isa, uint32_t index) {
    gen_c_comment(out, isa->strings + isa->names[index].text, isa->names[index].length);
}

static void describe_slot(aiki_qcol *out, const aik_isa *isa, uint32_t index) {
    describe_name(out, isa, isa->name_slots[index]);
}

static void describe_assigned(aiki_qcol *out, const aik_isa *isa, uint32_t index) {
    describe_name(out, isa, isa->assigned[index]);
}

static void describe_class(aiki_qcol *out, const aik_isa *isa, uint32_t index) {
    put_text(out, isa, isa->classes[index].text);
}

static void describe_shape(aiki_qcol *out, const aik_isa *isa, uint32_t index) {
    describe_name(out, isa, isa->shapes[index].mnemonic);
}

static void describe_operand(aiki_qcol *out, const aik_isa *isa, uint32_t index) {
    const aik_operand *operand = &isa->operands[index];
    if (operand->kind == AIK_OPERAND_LITERAL)
        describe_name(out, isa, operand->target);
    else if (isa->strings[operand->text])
        put_text(out, isa, operand->text);
    else
        gen_c_integer(out, operand->min);
}

static void describe_pattern(aiki_qcol *out, const aik_isa *isa, uint32_t index) {
    const aik_pattern *pattern = &isa->patterns[index];
    put_text(out, isa, pattern->file);
    aiki_qcol_printf(out, ":%u  ", pattern->line);
    describe_shape(out, isa, pattern->shape);
    const char *syntax = isa->strings + pattern->syntax;
    if (*syntax && *syntax != ' ')
        aiki_qcol_putc(out, ' ');
    for (uint32_t operand = pattern->first_operand; *syntax; syntax++) {
        if (*syntax == AIK_SYNTAX_OPERAND && operand < isa->operand_count)
            describe_operand(out, isa, operand++);
        else
            gen_c_comment(out, syntax, 1);
    }
}

static void describe_call(aiki_qcol *out, const aik_isa *isa, uint32_t index) {
    describe_shape(out, isa, isa->calls[index].shape);
}

static void describe_segment(aiki_qcol *out, const aik_isa *isa, uint32_t index) {
    put_text(out, isa, isa->segments[index].text);
}

static void describe_section(aiki_qcol *out, const aik_isa *isa, uint32_t index) {
    put_text(out, isa, isa->sections[index].text);
}

static void describe_encoding(aiki_qcol *out, const aik_isa *isa, uint32_t index) {
    describe_pattern(out, isa, isa->decoder->encodings[index].pattern);
}

static void describe_candidate(aiki_qcol *out, const aik_isa *isa, uint32_t index) {
    describe_encoding(out, isa, isa->decoder->candidates[index]);
}

static void describe_spelling(aiki_qcol *out, const aik_isa *isa, uint32_t index) {
    describe_name(out, isa, isa->decoder->spellings[index].name);
}

static void describe_switch(aiki_qcol *out, const aik_isa *isa, uint32_t index) {
    describe_encoding(out, isa, isa->decoder->switches[index].encoding);
}

static void end_row(aiki_qcol *out, const aik_isa *isa, describer *describe, uint32_t index) {
    aiki_qcol_printf(out, ", /* %u: ", index);
    size_t bare = out->length;
    if (describe)
        describe(out, isa, index);
    if (out->length == bare && !*out->failed)
        out->length -= 2;
    aiki_qcol_puts(out, " */\n");
}

/* ---- Tables ---- */

static void put_table(aiki_qcol *out, const aik_isa *isa, const table *printed) {
    aiki_qcol_printf(out, "\nstatic const %s %s[] = {", printed->type, printed->member);
    if (printed->count)
        aiki_qcol_putc(out, '\n');
    else
        aiki_qcol_puts(out, printed->columns->name ? "{0}" : "0");
    for (uint32_t i = 0; i < printed->count; i++) {
        aiki_qcol_puts(out, "    ");
        gen_put_row(out, printed->columns, (const char *)printed->rows + i * printed->row_bytes);
        end_row(out, isa, printed->describe, i);
    }
    aiki_qcol_puts(out, "};\n");
}

/* As characters, because a compiler need not take a literal of more than 4095. */
static void put_strings(aiki_qcol *out, const aik_isa *isa) {
    aiki_qcol_puts(out, "\nstatic const char strings[] = {\n");
    for (uint32_t at = 0; at < isa->string_count;) {
        uint32_t start = at;
        aiki_qcol_puts(out, "    ");
        for (; isa->strings[at]; at++) {
            gen_c_character(out, isa->strings[at]);
            aiki_qcol_puts(out, ", ");
        }
        aiki_qcol_putc(out, '0');
        for (at++; at < isa->string_count && !isa->strings[at]; at++)
            aiki_qcol_puts(out, ", 0");
        end_row(out, isa, put_text, start);
    }
    aiki_qcol_puts(out, "};\n");
}

static void put_code(aiki_qcol *out, const aik_isa *isa) {
    static const uint8_t data_words[256] = {
#define AIK_OP(name, data_words) data_words,
#include <aik/ops.def>
    };
    aiki_qcol_printf(out, "\nstatic const uint32_t code[] = {%s", isa->code_count ? "\n" : "0");
    for (uint32_t at = 0; at < isa->code_count;) {
        uint32_t start = at++;
        uint8_t op = (uint8_t)isa->code[start];
        uint32_t argument = isa->code[start] >> 8;
        aiki_qcol_puts(out, "    AIK_CODE(");
        gen_put_constant(out, gen_op_constants, op);
        aiki_qcol_puts(out, ", ");
        gen_c_integer(out, op == AIK_OP_SMALL ? (int32_t)isa->code[start] >> 8 : (int32_t)argument);
        aiki_qcol_putc(out, ')');
        for (; at <= start + data_words[op] && at < isa->code_count; at++)
            aiki_qcol_printf(out, ", %#x", isa->code[at]);
        end_row(out, isa, NULL, start);
    }
    aiki_qcol_puts(out, "};\n");
}

static void put_characters(aiki_qcol *out, const aik_dialect *dialect) {
    aiki_qcol_puts(out, "        .characters = {\n");
    for (size_t i = 0; i < AIKI_LENGTH(dialect->characters); i++) {
        /* The first keeps the list from being empty. */
        if (i > 0 && !dialect->characters[i])
            continue;
        aiki_qcol_puts(out, "            [");
        if (i >= ' ' && i <= '~')
            gen_c_character(out, (char)i);
        else
            gen_c_integer(out, (int64_t)i);
        aiki_qcol_puts(out, "] = ");
        gen_put_flags(out, gen_character_flags, dialect->characters[i]);
        aiki_qcol_puts(out, ",\n");
    }
    aiki_qcol_puts(out, "        },\n");
}

static void put_token_row(aiki_qcol *out, size_t token, const gen_column *columns,
                          const void *row) {
    aiki_qcol_puts(out, "            [");
    gen_put_constant(out, gen_token_constants, token);
    aiki_qcol_puts(out, "] = ");
    gen_put_row(out, columns, row);
    aiki_qcol_puts(out, ",\n");
}

static void put_dialect(aiki_qcol *out, const aik_dialect *dialect) {
    aiki_qcol_puts(out, "    .dialect = {\n");
    put_characters(out, dialect);
    aiki_qcol_puts(out, "        .operators = {\n");
    for (size_t i = 0; i < AIK_TOKEN_COUNT; i++)
        put_token_row(out, i, gen_operator_columns, &dialect->operators[i]);
    aiki_qcol_puts(out, "        },\n        .disputes = {\n");
    for (size_t i = 0; i < AIK_TOKEN_COUNT; i++)
        if (i == 0 || dialect->disputes[i].binary || dialect->disputes[i].prefix)
            put_token_row(out, i, gen_dispute_columns, &dialect->disputes[i]);
    aiki_qcol_puts(out, "        },\n        .comment_marks = {");
    for (size_t i = 0; i < AIK_MAX_COMMENT_MARKS; i++) {
        aiki_qcol_puts(out, i ? ", " : "");
        gen_c_string(out, dialect->comment_marks[i], strlen(dialect->comment_marks[i]));
    }
    aiki_qcol_puts(out, "},\n        .flags = ");
    gen_put_flags(out, gen_dialect_flags, dialect->flags);
    aiki_qcol_puts(out, ",\n        .unclear = ");
    gen_put_flags(out, gen_unclear_flags, dialect->unclear);
    aiki_qcol_printf(out, ",\n        .aligned = %u,\n        .here_token = ", dialect->aligned);
    gen_put_constant(out, gen_token_constants, dialect->here_token);
    aiki_qcol_puts(out, ",\n    },\n");
}

/* ---- Files ---- */

void gen_emit_object_name(aiki_qcol *out, const aik_isa *isa) {
    gen_c_prefix(out, isa->strings + isa->name);
    aiki_qcol_puts(out, "_isa");
}

static void put_object(aiki_qcol *out, const aik_isa *isa, const char *before, const char *after) {
    aiki_qcol_puts(out, before);
    gen_emit_object_name(out, isa);
    aiki_qcol_puts(out, after);
}

static void put_banner(aiki_qcol *out, const char *spec_file) {
    aiki_qcol_puts(out, GEN_C_BANNER " from ");
    gen_c_comment(out, spec_file, strlen(spec_file));
    aiki_qcol_puts(out, ". Edit that file, not this one. */\n");
}

/* clang-format off */
#define TABLE(type, member, count, columns, describe) \
    {#type, #member, #count, isa->member, sizeof(type), isa->count, columns, describe}
#define DECODER_TABLE(type, member, count, columns, describe) \
    {#type, #member, #count, decoder->member, sizeof(type), decoder->count, columns, describe}
/* clang-format on */

static void put_decoder(aiki_qcol *out, const aik_isa *isa) {
    const aik_decoder *decoder = isa->decoder;
    const table tables[] = {
        DECODER_TABLE(aik_node, nodes, node_count, gen_node_columns, NULL),
        DECODER_TABLE(uint32_t, candidates, candidate_count, gen_index_columns, describe_candidate),
        DECODER_TABLE(aik_encoding, encodings, encoding_count, gen_encoding_columns,
                      describe_encoding),
        DECODER_TABLE(aik_extract, extracts, extract_count, gen_extract_columns, NULL),
        DECODER_TABLE(aik_slice, slices, slice_count, gen_slice_columns, NULL),
        DECODER_TABLE(aik_spelling, spellings, spelling_count, gen_spelling_columns,
                      describe_spelling),
        DECODER_TABLE(aik_switch, switches, switch_count, gen_switch_columns, describe_switch),
    };
    for (size_t i = 0; i < AIKI_LENGTH(tables); i++)
        put_table(out, isa, &tables[i]);
    aiki_qcol_puts(out, "\nstatic const aik_decoder decoder = {\n");
    for (const table *each = tables; each < tables + AIKI_LENGTH(tables); each++)
        aiki_qcol_printf(out, "    .%s = %s, .%s = %u,\n", each->member, each->member,
                         each->count_member, each->count);
    aiki_qcol_printf(out,
                     "    .segment = %u,\n    .symbol_count = %u,\n    .step_words = %u,\n};\n",
                     decoder->segment, decoder->symbol_count, decoder->step_words);
}

void gen_emit_source(aiki_qcol *out, const aik_isa *isa, const char *spec_file) {
    const table tables[] = {
        TABLE(aik_name, names, name_count, gen_name_columns, describe_name),
        {"uint32_t", "name_slots", NULL, isa->name_slots, sizeof(uint32_t), isa->name_mask + 1,
         gen_index_columns, describe_slot},
        TABLE(uint32_t, assigned, assigned_count, gen_index_columns, describe_assigned),
        TABLE(aik_class, classes, class_count, gen_class_columns, describe_class),
        TABLE(int32_t, members, member_count, gen_member_columns, NULL),
        TABLE(aik_edge, edges, edge_count, gen_edge_columns, NULL),
        TABLE(aik_shape, shapes, shape_count, gen_shape_columns, describe_shape),
        TABLE(aik_pattern, patterns, pattern_count, gen_pattern_columns, describe_pattern),
        TABLE(aik_operand, operands, operand_count, gen_operand_columns, describe_operand),
        TABLE(aik_action, actions, action_count, gen_action_columns, NULL),
        TABLE(aik_field, fields, field_count, gen_field_columns, NULL),
        TABLE(aik_call, calls, call_count, gen_call_columns, describe_call),
        TABLE(aik_argument, arguments, argument_count, gen_argument_columns, NULL),
        TABLE(aik_directive, directives, directive_count, gen_directive_columns, NULL),
        TABLE(aik_function, functions, function_count, gen_function_columns, NULL),
        TABLE(aik_segment_row, segments, segment_count, gen_segment_columns, describe_segment),
        TABLE(aik_section, sections, section_count, gen_section_columns, describe_section),
        TABLE(aik_padding, paddings, padding_count, gen_padding_columns, NULL),
    };
    put_banner(out, spec_file);
    aiki_qcol_printf(out,
                     "#include <aik/decoder.h>\n\n_Static_assert(AIK_TABLE_VERSION == %d, "
                     "\"tables and runtime differ: run aikgen again\");\n",
                     AIK_TABLE_VERSION);
    put_strings(out, isa);
    for (size_t i = 0; i < AIKI_LENGTH(tables); i++)
        put_table(out, isa, &tables[i]);
    put_code(out, isa);
    put_decoder(out, isa);
    put_object(out, isa, "\nextern const aik_isa ", ";\n");
    put_object(out, isa, "const aik_isa ", " = {\n");
    aiki_qcol_printf(out,
                     "    .version = &aik_table_version_%d,\n"
                     "    .name = %u,\n"
                     "    .strings = strings, .string_count = %u,\n",
                     AIK_TABLE_VERSION, isa->name, isa->string_count);
    for (const table *each = tables; each < tables + AIKI_LENGTH(tables); each++)
        aiki_qcol_printf(out, "    .%s = %s, .%s = %u,\n", each->member, each->member,
                         each->count_member ? each->count_member : "name_mask",
                         each->count_member ? each->count : isa->name_mask);
    aiki_qcol_printf(out, "    .code = code, .code_count = %u,\n", isa->code_count);
    aiki_qcol_puts(out, "    .decoder = &decoder,\n");
    put_dialect(out, &isa->dialect);
    aiki_qcol_puts(out, "};\n");
}

static void put_ids(aiki_qcol *out, const aik_isa *isa) {
    aiki_arena arena = aiki_arena_new(out->failed);
    aiki_col ids = gen_name_ids(isa, &arena, out->failed);
    if (ids.records.count > 1)
        aiki_qcol_puts(out, "\n/* The ids that aik_decode gives. */\ntypedef enum {\n");
    for (uint32_t i = 1; i < ids.records.count; i++) {
        const gen_id *id = &AIKI_ITEMS(ids.records, gen_id)[i];
        size_t start = out->length;
        aiki_qcol_puts(out, "    ");
        gen_c_prefix(out, isa->strings + isa->name);
        gen_capitalize(out, start);
        aiki_qcol_printf(out, "_%s = %u, /* ", id->name.text, id->pattern);
        describe_pattern(out, isa, id->pattern);
        aiki_qcol_puts(out, " */\n");
    }
    if (ids.records.count > 1) {
        aiki_qcol_puts(out, "} ");
        gen_c_prefix(out, isa->strings + isa->name);
        aiki_qcol_puts(out, "_id;\n");
    }
    aiki_col_free(&ids);
    aiki_arena_free(&arena);
}

void gen_emit_header(aiki_qcol *out, const aik_isa *isa, const char *spec_file) {
    put_banner(out, spec_file);
    put_object(out, isa, "#ifndef AIK_HAS_", "\n");
    put_object(out, isa, "#define AIK_HAS_", "\n");
    put_object(out, isa,
               "\n#include <aik/decode.h>\n"
               "\n#ifdef __cplusplus\nextern \"C\" {\n#endif\n"
               "\n/* For aik_context_new and aik_decode. */\nextern const aik_isa ",
               ";\n");
    put_ids(out, isa);
    aiki_qcol_puts(out, "\n#ifdef __cplusplus\n}\n#endif\n\n#endif\n");
}
