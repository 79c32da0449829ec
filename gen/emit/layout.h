/* The layout of aik/tables.h and aik/decoder.h, as data. A member that is added there is added in
 * layout.c. */
#ifndef GEN_LAYOUT_H
#define GEN_LAYOUT_H

#include "emit/rows.h"

extern const gen_c_constant gen_token_constants[]; /* and the other things that an edge takes */
extern const gen_c_constant gen_op_constants[];
extern const gen_c_constant gen_character_flags[];
extern const gen_c_constant gen_dialect_flags[];
extern const gen_c_constant gen_unclear_flags[];

extern const gen_column gen_index_columns[];
extern const gen_column gen_member_columns[];
extern const gen_column gen_name_columns[];
extern const gen_column gen_class_columns[];
extern const gen_column gen_edge_columns[];
extern const gen_column gen_shape_columns[];
extern const gen_column gen_operand_columns[];
extern const gen_column gen_action_columns[];
extern const gen_column gen_field_columns[];
extern const gen_column gen_argument_columns[];
extern const gen_column gen_call_columns[];
extern const gen_column gen_pattern_columns[];
extern const gen_column gen_directive_columns[];
extern const gen_column gen_function_columns[];
extern const gen_column gen_segment_columns[];
extern const gen_column gen_padding_columns[];
extern const gen_column gen_section_columns[];
extern const gen_column gen_operator_columns[];
extern const gen_column gen_dispute_columns[];

extern const gen_column gen_node_columns[];
extern const gen_column gen_encoding_columns[];
extern const gen_column gen_extract_columns[];
extern const gen_column gen_slice_columns[];
extern const gen_column gen_spelling_columns[];
extern const gen_column gen_switch_columns[];

#endif
