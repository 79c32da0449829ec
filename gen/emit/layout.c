/* Describes the rows of aik/tables.h to the C emitter: see layout.h. */
#include "emit/layout.h"

#include <aik/decoder.h>

const gen_c_constant gen_token_constants[] = {
#define AIK_TOKEN(name, spelling, binary, level, prefix, assignment) GEN_CONSTANT(AIK_TOKEN_##name),
#include <aik/tokens.def>
    GEN_CONSTANT(AIK_EDGE_SIGNED),
    GEN_CONSTANT(AIK_EDGE_EXPRESSION),
    {0},
};

const gen_c_constant gen_op_constants[] = {
#define AIK_OP(name, data_words) GEN_CONSTANT(AIK_OP_##name),
#include <aik/ops.def>
    {0},
};

static const gen_c_constant directive_kinds[] = {
#define AIK_DIRECTIVE(name, word, operands, traits) GEN_CONSTANT(AIK_DIRECTIVE_##name),
#include <aik/directives.def>
    {0},
};

static const gen_c_constant formats[] = {
#define AIK_FORMAT(NAME, name, extension, other_extensions, help) GEN_CONSTANT(AIK_FORMAT_##NAME),
#include <aik/formats.def>
    {0},
};

static const gen_c_constant roles[] = {
    GEN_CONSTANT(AIK_ROLE_PLAIN),     GEN_CONSTANT(AIK_ROLE_MNEMONIC),
    GEN_CONSTANT(AIK_ROLE_DIRECTIVE), GEN_CONSTANT(AIK_ROLE_SECTION),
    GEN_CONSTANT(AIK_ROLE_FUNCTION),  {0},
};

static const gen_c_constant name_flags[] = {
    GEN_CONSTANT(AIK_NAME_SYMBOL),
    GEN_CONSTANT(AIK_NAME_DEFINED),
    GEN_CONSTANT(AIK_NAME_REFERENCED),
    GEN_CONSTANT(AIK_NAME_WORD),
    GEN_CONSTANT(AIK_NAME_YIELDS),
    GEN_CONSTANT(AIK_NAME_SILENT),
    {0},
};

static const gen_c_constant shape_flags[] = {
    GEN_CONSTANT(AIK_SHAPE_FIXED_SIZE),
    GEN_CONSTANT(AIK_SHAPE_EFFECTS),
    GEN_CONSTANT(AIK_SHAPE_RIVALS),
    {0},
};

static const gen_c_constant operand_kinds[] = {
    GEN_CONSTANT(AIK_OPERAND_VALUE),
    GEN_CONSTANT(AIK_OPERAND_RELATIVE),
    GEN_CONSTANT(AIK_OPERAND_CLASS),
    GEN_CONSTANT(AIK_OPERAND_LITERAL),
    {0},
};

static const gen_c_constant action_kinds[] = {
    GEN_CONSTANT(AIK_ACTION_CONDITION),
    GEN_CONSTANT(AIK_ACTION_VALUE),
    GEN_CONSTANT(AIK_ACTION_BITS),
    GEN_CONSTANT(AIK_ACTION_FITS),
    GEN_CONSTANT(AIK_ACTION_REACHES),
    GEN_CONSTANT(AIK_ACTION_STEPS),
    GEN_CONSTANT(AIK_ACTION_TARGET),
    GEN_CONSTANT(AIK_ACTION_WARN),
    GEN_CONSTANT(AIK_ACTION_ERROR),
    GEN_CONSTANT(AIK_ACTION_ORDERED),
    GEN_CONSTANT(AIK_ACTION_UNUSED),
    GEN_CONSTANT(AIK_ACTION_PARTIAL),
    {0},
};

static const gen_c_constant argument_kinds[] = {
    GEN_CONSTANT(AIK_ARGUMENT_OPERAND),
    GEN_CONSTANT(AIK_ARGUMENT_NAME),
    GEN_CONSTANT(AIK_ARGUMENT_CODE),
    {0},
};

static const gen_c_constant pattern_flags[] = {
    GEN_CONSTANT(AIK_PATTERN_PIECES),
    GEN_CONSTANT(AIK_PATTERN_NEXT),
    GEN_CONSTANT(AIK_PATTERN_CONDITIONS_ONLY),
    {0},
};

static const gen_c_constant orders[] = {
    GEN_CONSTANT(AIK_ORDER_DEFAULT),
    GEN_CONSTANT(AIK_ORDER_LITTLE),
    GEN_CONSTANT(AIK_ORDER_BIG),
    {0},
};

const gen_c_constant gen_character_flags[] = {
    GEN_CONSTANT(AIK_CHAR_NAME_START),
    GEN_CONSTANT(AIK_CHAR_NAME_PART),
    GEN_CONSTANT(AIK_CHAR_COMMENT),
    GEN_CONSTANT(AIK_CHAR_SEPARATOR),
    GEN_CONSTANT(AIK_CHAR_HEX),
    GEN_CONSTANT(AIK_CHAR_BINARY),
    GEN_CONSTANT(AIK_CHAR_OCTAL),
    GEN_CONSTANT(AIK_CHAR_LOCAL),
    {0},
};

const gen_c_constant gen_dialect_flags[] = {
    GEN_CONSTANT(AIK_DIALECT_EXTENDED),
    GEN_CONSTANT(AIK_DIALECT_FOLD_NAMES),
    GEN_CONSTANT(AIK_DIALECT_FOLD_SYMBOLS),
    GEN_CONSTANT(AIK_DIALECT_SHARED_NAMES),
    GEN_CONSTANT(AIK_DIALECT_BLOCK_COMMENTS),
    GEN_CONSTANT(AIK_DIALECT_HEX_SUFFIX),
    GEN_CONSTANT(AIK_DIALECT_BINARY_SUFFIX),
    GEN_CONSTANT(AIK_DIALECT_OCTAL_SUFFIX),
    GEN_CONSTANT(AIK_DIALECT_BINARY_DOTS),
    GEN_CONSTANT(AIK_DIALECT_DECIMAL_ZERO),
    GEN_CONSTANT(AIK_DIALECT_C_ESCAPES),
    GEN_CONSTANT(AIK_DIALECT_NO_ESCAPES),
    GEN_CONSTANT(AIK_DIALECT_BRACES),
    GEN_CONSTANT(AIK_DIALECT_TRUE_IS_ONES),
    GEN_CONSTANT(AIK_DIALECT_LITTLE),
    GEN_CONSTANT(AIK_DIALECT_INCREMENTS),
    GEN_CONSTANT(AIK_DIALECT_REGIONS),
    GEN_CONSTANT(AIK_DIALECT_TRUE_IS_OPERAND),
    GEN_CONSTANT(AIK_DIALECT_HERE_IS_LINE),
    GEN_CONSTANT(AIK_DIALECT_STRING_VALUES),
    GEN_CONSTANT(AIK_DIALECT_ANGLES_ASK),
    GEN_CONSTANT(AIK_DIALECT_FORWARD_ONCE),
    GEN_CONSTANT(AIK_DIALECT_GNU_SIZES),
    GEN_CONSTANT(AIK_DIALECT_WORDS_YIELD),
    GEN_CONSTANT(AIK_DIALECT_TEXT_MACROS),
    GEN_CONSTANT(AIK_DIALECT_HERE_IS_OFFSET),
    {0},
};

const gen_c_constant gen_unclear_flags[] = {
    GEN_CONSTANT(AIK_UNCLEAR_ZEROS),
    GEN_CONSTANT(AIK_UNCLEAR_ESCAPES),
    GEN_CONSTANT(AIK_UNCLEAR_HERE),
    GEN_CONSTANT(AIK_UNCLEAR_ORIGIN),
    GEN_CONSTANT(AIK_UNCLEAR_CASE),
    GEN_CONSTANT(AIK_UNCLEAR_REGISTERS),
    GEN_CONSTANT(AIK_UNCLEAR_FLOATS),
    GEN_CONSTANT(AIK_UNCLEAR_COMMAS),
    GEN_CONSTANT(AIK_UNCLEAR_COUNTS),
    GEN_CONSTANT(AIK_UNCLEAR_OFFSETS),
    {0},
};

const gen_column gen_index_columns[] = {{NULL, 0, sizeof(uint32_t), GEN_ROW_UNSIGNED, NULL}};
const gen_column gen_member_columns[] = {{NULL, 0, sizeof(int32_t), GEN_ROW_SIGNED, NULL}};

const gen_column gen_name_columns[] = {
    GEN_COLUMN(aik_name, key, HEX, NULL),
    GEN_COLUMN(aik_name, value, SIGNED, NULL),
    GEN_COLUMN(aik_name, text, UNSIGNED, NULL),
    GEN_COLUMN(aik_name, target, UNSIGNED, NULL),
    GEN_COLUMN(aik_name, length, UNSIGNED, NULL),
    GEN_COLUMN(aik_name, role, ENUM, roles),
    GEN_COLUMN(aik_name, token, ENUM, gen_token_constants),
    GEN_COLUMN(aik_name, flags, FLAGS, name_flags),
    {0},
};

const gen_column gen_class_columns[] = {
    GEN_COLUMN(aik_class, text, UNSIGNED, NULL),
    GEN_COLUMN(aik_class, first_name, UNSIGNED, NULL),
    GEN_COLUMN(aik_class, name_count, UNSIGNED, NULL),
    GEN_COLUMN(aik_class, first_member, UNSIGNED, NULL),
    {0},
};

const gen_column gen_edge_columns[] = {
    GEN_COLUMN(aik_edge, next, UNSIGNED, NULL),
    GEN_COLUMN(aik_edge, takes, ENUM, gen_token_constants),
    GEN_COLUMN(aik_edge, last, BOOLEAN, NULL),
    GEN_COLUMN(aik_edge, operator_follows, BOOLEAN, NULL),
    GEN_COLUMN(aik_edge, no_parentheses, BOOLEAN, NULL),
    {0},
};

const gen_column gen_shape_columns[] = {
    GEN_COLUMN(aik_shape, mnemonic, UNSIGNED, NULL),
    GEN_COLUMN(aik_shape, first_pattern, UNSIGNED, NULL),
    GEN_COLUMN(aik_shape, pattern_count, UNSIGNED, NULL),
    GEN_COLUMN(aik_shape, operand_count, UNSIGNED, NULL),
    GEN_COLUMN(aik_shape, flags, FLAGS, shape_flags),
    {0},
};

const gen_column gen_operand_columns[] = {
    GEN_COLUMN(aik_operand, min, SIGNED, NULL),
    GEN_COLUMN(aik_operand, max, SIGNED, NULL),
    GEN_COLUMN(aik_operand, bias, SIGNED, NULL),
    GEN_COLUMN(aik_operand, multiple, UNSIGNED, NULL),
    GEN_COLUMN(aik_operand, target, UNSIGNED, NULL),
    GEN_COLUMN(aik_operand, first_name, UNSIGNED, NULL),
    GEN_COLUMN(aik_operand, name_count, UNSIGNED, NULL),
    GEN_COLUMN(aik_operand, first_member, UNSIGNED, NULL),
    GEN_COLUMN(aik_operand, text, UNSIGNED, NULL),
    GEN_COLUMN(aik_operand, kind, ENUM, operand_kinds),
    GEN_COLUMN(aik_operand, wrap_bits, UNSIGNED, NULL),
    GEN_COLUMN(aik_operand, needs, UNSIGNED, NULL),
    {0},
};

const gen_column gen_action_columns[] = {
    GEN_COLUMN(aik_action, code, UNSIGNED, NULL),
    GEN_COLUMN(aik_action, detail, UNSIGNED, NULL),
    GEN_COLUMN(aik_action, kind, ENUM, action_kinds),
    GEN_COLUMN(aik_action, slot, UNSIGNED, NULL),
    GEN_COLUMN(aik_action, word_shift, UNSIGNED, NULL),
    GEN_COLUMN(aik_action, step_shift, SIGNED, NULL),
    {0},
};

const gen_column gen_field_columns[] = {
    GEN_COLUMN(aik_field, mask, HEX, NULL),
    GEN_COLUMN(aik_field, slot, UNSIGNED, NULL),
    GEN_COLUMN(aik_field, shift, UNSIGNED, NULL),
    GEN_COLUMN(aik_field, width, UNSIGNED, NULL),
    GEN_COLUMN(aik_field, place, UNSIGNED, NULL),
    GEN_COLUMN(aik_field, rotation, UNSIGNED, NULL),
    {0},
};

const gen_column gen_argument_columns[] = {
    GEN_COLUMN(aik_argument, value, UNSIGNED, NULL),
    GEN_COLUMN(aik_argument, kind, ENUM, argument_kinds),
    GEN_COLUMN(aik_argument, distance, UNSIGNED, NULL),
    GEN_COLUMN(aik_argument, step_shift, SIGNED, NULL),
    {0},
};

const gen_column gen_call_columns[] = {
    GEN_COLUMN(aik_call, shape, UNSIGNED, NULL),
    GEN_COLUMN(aik_call, first_argument, UNSIGNED, NULL),
    GEN_COLUMN(aik_call, skipped, UNSIGNED, NULL),
    {0},
};

const gen_column gen_pattern_columns[] = {
    GEN_COLUMN(aik_pattern, bits, HEX, NULL),
    GEN_COLUMN(aik_pattern, first_operand, UNSIGNED, NULL),
    GEN_COLUMN(aik_pattern, first_action, UNSIGNED, NULL),
    GEN_COLUMN(aik_pattern, first_field, UNSIGNED, NULL),
    GEN_COLUMN(aik_pattern, first_call, UNSIGNED, NULL),
    GEN_COLUMN(aik_pattern, action_count, UNSIGNED, NULL),
    GEN_COLUMN(aik_pattern, field_count, UNSIGNED, NULL),
    GEN_COLUMN(aik_pattern, call_count, UNSIGNED, NULL),
    GEN_COLUMN(aik_pattern, width_bits, UNSIGNED, NULL),
    GEN_COLUMN(aik_pattern, flags, FLAGS, pattern_flags),
    GEN_COLUMN(aik_pattern, shape, UNSIGNED, NULL),
    GEN_COLUMN(aik_pattern, syntax, UNSIGNED, NULL),
    GEN_COLUMN(aik_pattern, file, UNSIGNED, NULL),
    GEN_COLUMN(aik_pattern, line, UNSIGNED, NULL),
    {0},
};

const gen_column gen_directive_columns[] = {
    GEN_COLUMN(aik_directive, argument, UNSIGNED, NULL),
    GEN_COLUMN(aik_directive, kind, ENUM, directive_kinds),
    GEN_COLUMN(aik_directive, order, ENUM, orders),
    {0},
};

const gen_column gen_function_columns[] = {
    GEN_COLUMN(aik_function, code, UNSIGNED, NULL),
    GEN_COLUMN(aik_function, parameter_count, UNSIGNED, NULL),
    {0},
};

const gen_column gen_segment_columns[] = {
    GEN_COLUMN(aik_segment_row, base, SIGNED, NULL),
    GEN_COLUMN(aik_segment_row, depth, SIGNED, NULL),
    GEN_COLUMN(aik_segment_row, text, UNSIGNED, NULL),
    GEN_COLUMN(aik_segment_row, word_bits, UNSIGNED, NULL),
    GEN_COLUMN(aik_segment_row, format, ENUM, formats),
    {0},
};

const gen_column gen_padding_columns[] = {
    GEN_COLUMN(aik_padding, value, HEX, NULL),
    GEN_COLUMN(aik_padding, word_count, UNSIGNED, NULL),
    {0},
};

const gen_column gen_section_columns[] = {
    GEN_COLUMN(aik_section, text, UNSIGNED, NULL),
    GEN_COLUMN(aik_section, segment, UNSIGNED, NULL),
    GEN_COLUMN(aik_section, first_padding, UNSIGNED, NULL),
    GEN_COLUMN(aik_section, padding_count, UNSIGNED, NULL),
    GEN_COLUMN(aik_section, alignment, UNSIGNED, NULL),
    GEN_COLUMN(aik_section, empty, BOOLEAN, NULL),
    GEN_COLUMN(aik_section, first, BOOLEAN, NULL),
    {0},
};

const gen_column gen_operator_columns[] = {
    GEN_COLUMN(aik_operator, binary, ENUM, gen_op_constants),
    GEN_COLUMN(aik_operator, level, UNSIGNED, NULL),
    GEN_COLUMN(aik_operator, prefix, ENUM, gen_op_constants),
    GEN_COLUMN(aik_operator, prefix_level, UNSIGNED, NULL),
    GEN_COLUMN(aik_operator, assignment, ENUM, gen_op_constants),
    GEN_COLUMN(aik_operator, unclear, UNSIGNED, NULL),
    GEN_COLUMN(aik_operator, function, UNSIGNED, NULL),
    {0},
};

const gen_column gen_dispute_columns[] = {
    GEN_COLUMN(aik_disputes, binary, HEX, NULL),
    GEN_COLUMN(aik_disputes, prefix, HEX, NULL),
    {0},
};

/* ---- aik/decoder.h ---- */

static const gen_c_constant encoding_flags[] = {
    GEN_CONSTANT(AIK_ENCODING_REAL),
    GEN_CONSTANT(AIK_ENCODING_EXACT),
    GEN_CONSTANT(AIK_ENCODING_CHOSEN),
    GEN_CONSTANT(AIK_ENCODING_SIMPLE),
    {0},
};

static const gen_c_constant extract_flags[] = {
    GEN_CONSTANT(AIK_EXTRACT_RELATIVE),
    GEN_CONSTANT(AIK_EXTRACT_NEGATED),
    GEN_CONSTANT(AIK_EXTRACT_CLASS),
    GEN_CONSTANT(AIK_EXTRACT_ADDRESS),
    GEN_CONSTANT(AIK_EXTRACT_HEX),
    GEN_CONSTANT(AIK_EXTRACT_SEARCHED),
    {0},
};

const gen_column gen_node_columns[] = {
    GEN_COLUMN(aik_node, first, UNSIGNED, NULL),
    GEN_COLUMN(aik_node, count, UNSIGNED, NULL),
    GEN_COLUMN(aik_node, place, UNSIGNED, NULL),
    GEN_COLUMN(aik_node, width, UNSIGNED, NULL),
    {0},
};

const gen_column gen_encoding_columns[] = {
    GEN_COLUMN(aik_encoding, mask, HEX, NULL),
    GEN_COLUMN(aik_encoding, bits, HEX, NULL),
    GEN_COLUMN(aik_encoding, pattern, UNSIGNED, NULL),
    GEN_COLUMN(aik_encoding, first_extract, UNSIGNED, NULL),
    GEN_COLUMN(aik_encoding, word_count, UNSIGNED, NULL),
    GEN_COLUMN(aik_encoding, reading_count, UNSIGNED, NULL),
    GEN_COLUMN(aik_encoding, extract_count, UNSIGNED, NULL),
    GEN_COLUMN(aik_encoding, flags, FLAGS, encoding_flags),
    {0},
};

const gen_column gen_extract_columns[] = {
    GEN_COLUMN(aik_extract, low, SIGNED, NULL),
    GEN_COLUMN(aik_extract, addend, SIGNED, NULL),
    GEN_COLUMN(aik_extract, first_slice, UNSIGNED, NULL),
    GEN_COLUMN(aik_extract, first_spelling, UNSIGNED, NULL),
    GEN_COLUMN(aik_extract, spelling_count, UNSIGNED, NULL),
    GEN_COLUMN(aik_extract, reading_count, UNSIGNED, NULL),
    GEN_COLUMN(aik_extract, slice_count, UNSIGNED, NULL),
    GEN_COLUMN(aik_extract, slot, UNSIGNED, NULL),
    GEN_COLUMN(aik_extract, width, UNSIGNED, NULL),
    GEN_COLUMN(aik_extract, wrap_bits, UNSIGNED, NULL),
    GEN_COLUMN(aik_extract, flags, FLAGS, extract_flags),
    {0},
};

const gen_column gen_slice_columns[] = {
    GEN_COLUMN(aik_slice, offset, SIGNED, NULL),    GEN_COLUMN(aik_slice, place, UNSIGNED, NULL),
    GEN_COLUMN(aik_slice, shift, UNSIGNED, NULL),   GEN_COLUMN(aik_slice, width, UNSIGNED, NULL),
    GEN_COLUMN(aik_slice, inverted, BOOLEAN, NULL), {0},
};

const gen_column gen_spelling_columns[] = {
    GEN_COLUMN(aik_spelling, value, SIGNED, NULL),
    GEN_COLUMN(aik_spelling, name, UNSIGNED, NULL),
    {0},
};

const gen_column gen_switch_columns[] = {
    GEN_COLUMN(aik_switch, encoding, UNSIGNED, NULL),
    GEN_COLUMN(aik_switch, reading, UNSIGNED, NULL),
    {0},
};
