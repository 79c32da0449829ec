/* The layout of an instruction set's tables: what aikgen writes and libaik reads.
 *
 * Only generated code should include this. Rows refer to one another by index, and to text by its
 * offset in `strings`, so loading a table costs no relocations. Offset 0 is the empty string and
 * name 0 is no name. A statement finds its bits along this path:
 *
 *     name_slots -> names -> edges -> shapes -> patterns -> operands, actions, fields, calls */
#ifndef AIK_TABLES_H
#define AIK_TABLES_H

#include <aik/aik.h>

#define AIK_TABLE_VERSION 2
/* Generated code refers to this object, so it links only with a runtime of its own version. */
extern const uint32_t aik_table_version_2;

enum {
    AIK_MAX_OPERANDS = 64,
    AIK_MAX_SLOTS = 128, /* operands and the values computed from them */
    AIK_MAX_WORD_BITS = 1024,
    AIK_MAX_INSTRUCTION_BITS = 4096,
};

typedef enum {
#define AIK_TOKEN(name, spelling, binary, level, prefix, assignment) AIK_TOKEN_##name,
#include <aik/tokens.def>
    AIK_TOKEN_COUNT
} aik_token_kind;

typedef enum {
#define AIK_OP(name, data_words) AIK_OP_##name,
#include <aik/ops.def>
    AIK_OP_COUNT
} aik_op;

/* One word of expression code. */
#define AIK_CODE(op, argument) ((uint32_t)(op) | (uint32_t)(argument) << 8)

typedef enum {
#define AIK_DIRECTIVE(name, word, operands, traits) AIK_DIRECTIVE_##name,
#include <aik/directives.def>
    AIK_DIRECTIVE_COUNT
} aik_directive_kind;

/* ---- Names ---- */

/* The names with these indices are in every table. */
enum {
    AIK_NO_NAME,
    AIK_NAME_THIS,
    AIK_NAME_LOWFIRST,
    AIK_NAME_PASSES,
    AIK_NAME_REQUIRECOLON,
    AIK_NAME_VERSION,
    AIK_NAME_AUTOALIGN, /* nameless in a plain AIK spec */
};

/* What a name does, and so what its `target` is. */
typedef enum {
    AIK_ROLE_PLAIN,
    AIK_ROLE_MNEMONIC,  /* its first edge */
    AIK_ROLE_DIRECTIVE, /* a directive */
    AIK_ROLE_SECTION,   /* a section */
    AIK_ROLE_FUNCTION,  /* a function */
} aik_role;

enum {
    AIK_NAME_SYMBOL = 1 << 0,     /* it has a value: the symbol with the same index */
    AIK_NAME_DEFINED = 1 << 1,    /* the spec sets that value */
    AIK_NAME_REFERENCED = 1 << 2, /* the spec reads it */
    AIK_NAME_WORD = 1 << 3,       /* a register name or a literal word of some pattern */
    AIK_NAME_YIELDS = 1 << 4,     /* a directive whose name a program may take for itself */
    AIK_NAME_SILENT = 1 << 5,     /* a mnemonic that never emits a word */
};

typedef struct {
    uint64_t key; /* the first eight bytes, low byte first */
    int64_t value;
    uint32_t text;
    uint32_t target;
    uint16_t length;
    uint8_t role;
    uint8_t token; /* AIK_TOKEN_WORD, or the operator that this name is an alias of */
    uint8_t flags;
} aik_name;

/* A register class. Name n has the value members[first_member + n - first_name]. */
typedef struct {
    uint32_t text;
    uint32_t first_name;
    uint32_t name_count;
    uint32_t first_member;
} aik_class;

#define AIK_NO_MEMBER INT32_MIN

/* ---- Operand syntax ---- */

/* Beside these, an edge takes one token: a punctuation mark, AIK_TOKEN_WORD for any register name
   or literal word, or AIK_TOKEN_END. */
enum {
    AIK_EDGE_SIGNED = AIK_TOKEN_COUNT, /* an expression that starts with its sign */
    AIK_EDGE_EXPRESSION,
};

/* The edges that leave one point of a mnemonic's syntax are adjacent, in order of preference. */
typedef struct {
    uint32_t next; /* the first edge after this one; for AIK_TOKEN_END, the shape */
    uint8_t takes;
    bool last;
    bool operator_follows; /* a pattern goes on with an operator after this expression */
    bool no_parentheses;   /* here `(x)` is an addressing mode, and not the expression x */
} aik_edge;

enum {
    AIK_SHAPE_FIXED_SIZE = 1 << 0, /* all its patterns have one length */
    AIK_SHAPE_EFFECTS = 1 << 1,    /* one of them assigns a name */
    AIK_SHAPE_RIVALS = 1 << 2,     /* on the way here, there was another way to go */
};

/* The alternatives of a mnemonic that have the same punctuation, words and expressions in the
   same places. They are adjacent, in the order in which they are tried. */
typedef struct {
    uint32_t mnemonic;
    uint32_t first_pattern;
    uint32_t pattern_count;
    uint8_t operand_count;
    uint8_t flags;
} aik_shape;

/* ---- Patterns ---- */

/* An operand comes in as a number, or as a name's index. Its value goes to the slot of its index.
 */
typedef enum {
    AIK_OPERAND_VALUE,    /* a number from min to max */
    AIK_OPERAND_RELATIVE, /* an address; its value is the distance from `.` + bias */
    AIK_OPERAND_CLASS,    /* a member of the class `target` */
    AIK_OPERAND_LITERAL,  /* the name `target` */
} aik_operand_kind;

/* What a type needs of a value, beside its range. */
typedef enum {
    AIK_NEEDS_NOTHING,
    AIK_NEEDS_CONSTANT, /* known at its line, and no address */
    AIK_NEEDS_SYMBOLIC, /* anything else */
    AIK_NEEDS_LOCAL,    /* an address that moves with the instruction */
    AIK_NEEDS_KNOWN,    /* anything that has a value yet */
    AIK_NEEDS_BASED,    /* likewise; and in `label - 1`, the label must be in range too */
} aik_needs;

typedef struct {
    int64_t min;
    int64_t max;
    int32_t bias;
    uint32_t multiple; /* 1 for any number */
    uint32_t target;
    /* Of a class, as in its row: every operand of a program would wait for that one more load. */
    uint32_t first_name;
    uint32_t name_count;
    uint32_t first_member;
    uint32_t text; /* its name in the pattern; empty for a literal word or number */
    uint8_t kind;
    uint8_t wrap_bits; /* if not 0, values that are equal in so many bits are the same */
    uint8_t needs;
} aik_operand;

/* What does not reduce to operand and field rows. Conditions come first. */
typedef enum {
    AIK_ACTION_CONDITION, /* the alternative fails if `code` gives 0; `detail` is its text */
    AIK_ACTION_VALUE,     /* puts the result of `code` in `slot` */
    AIK_ACTION_BITS, /* appends `code` from bit `slot` up, as wide as the code `detail` says (0: a
                        word) */
    AIK_ACTION_FITS, /* `code`, or else operand `slot`, must fit `detail` bits with either sign */
    AIK_ACTION_REACHES, /* `code`, the distance to operand `slot`, must fit them signed */
    AIK_ACTION_STEPS,   /* that distance must be a multiple of `detail` */
    AIK_ACTION_TARGET,  /* operand `slot` is an address, so it may not be a mnemonic */
    AIK_ACTION_WARN,    /* if `code` is not 0, says the text `detail` */
    AIK_ACTION_ERROR,
    AIK_ACTION_ORDERED, /* an error unless a word has `detail` bits, which its byte order is for */
    AIK_ACTION_LEAVES,  /* in no table: the encoder finds that an offset leaves its label's range */
    AIK_ACTION_UNUSED,  /* warns once that an operand is never encoded; `detail` is the text */
    AIK_ACTION_PARTIAL, /* warns once if the fields do not fill whole words */
} aik_action_kind;

typedef struct {
    uint32_t code;
    uint32_t detail;
    uint8_t kind;
    uint8_t slot;
    uint8_t word_shift; /* FITS, REACHES: if not 0, word_shift - 1 + a word's bits are kept too */
    int8_t step_shift;  /* REACHES: the distance counts steps of 2 to this power words */
} aik_action;

/* The step_shift of steps that are no power of two, and so cannot go round a segment. */
#define AIK_NEVER_WRAPS INT8_MIN

/* bits |= (slots[slot] >> shift & ones) << place, with `width` ones. Those bits all lie in the
   slot, so that is the same as a rotation of it, and then `mask`. */
typedef struct {
    uint64_t mask;
    uint8_t slot;
    uint8_t shift;
    uint8_t width;
    uint8_t place;
    uint8_t rotation;
} aik_field;

typedef enum {
    AIK_ARGUMENT_OPERAND, /* an operand of the caller, as it came in */
    AIK_ARGUMENT_NAME,
    AIK_ARGUMENT_CODE,
} aik_argument_kind;

typedef struct {
    uint32_t value;
    uint8_t kind;
    bool distance; /* CODE: where it must fit, it must do so as for REACHES */
    int8_t step_shift;
} aik_argument;

/* One instruction of a pseudo-instruction, with an argument for each operand of the shape. */
typedef struct {
    uint32_t shape;
    uint32_t first_argument;
    uint32_t skipped; /* how many of the shape's first patterns are not tried */
} aik_call;

enum {
    AIK_PATTERN_PIECES = 1 << 0, /* its bits come from BITS actions, not from fields */
    AIK_PATTERN_NEXT = 1 << 1,   /* it reads .next */
    AIK_PATTERN_CONDITIONS_ONLY =
        1 << 2, /* only the conditions of another shape's pattern: it fails */
};

/* In `syntax`, this stands for the next operand. */
#define AIK_SYNTAX_OPERAND '\1'

/* One alternative, with its modes, its family and `.this` resolved. */
typedef struct {
    uint64_t bits; /* the constant fields; the first field is at the top of `width_bits` */
    uint32_t first_operand;
    uint32_t first_action;
    uint32_t first_field;
    uint32_t first_call;
    uint16_t action_count;
    uint8_t field_count;
    uint8_t call_count;
    uint8_t width_bits;
    uint8_t flags;
    uint32_t shape;
    uint32_t syntax; /* what follows the mnemonic */
    uint32_t file;
    uint32_t line;
} aik_pattern;

/* ---- Directives, functions and memory ---- */

typedef enum { AIK_ORDER_DEFAULT, AIK_ORDER_LITTLE, AIK_ORDER_BIG } aik_order;

typedef struct {
    /* DATA, STRING, FLOAT: an item's bits (0: a word). COMMON: the section. PACKED, TEXT: 1 to add
       a zero byte. ENDIF: 1 if it may stand with no block open. CHOOSE: a text, in which a line of
       words and a line with an instruction take turns. */
    uint32_t argument;
    uint8_t kind;
    uint8_t order;
} aik_directive;

typedef struct {
    uint32_t code;
    uint32_t parameter_count;
} aik_function;

typedef struct {
    int64_t base;
    int64_t depth;
    uint32_t text;
    uint32_t word_bits;
    uint8_t format;
} aik_segment_row;

/* An item that alignment pads with. */
typedef struct {
    uint64_t value;
    uint32_t word_count;
} aik_padding;

/* The sections of a segment are adjacent, in the order of their addresses. Each has one at least.
   A section's paddings go from short to long. */
typedef struct {
    uint32_t text;
    uint32_t segment;
    uint32_t first_padding;
    uint32_t padding_count;
    uint32_t alignment; /* if not 0, its least; and each part is padded to its own at the end */
    bool empty;         /* it takes addresses, but puts no words in the image */
    bool first;         /* it goes before its parts, even if the program uses those earlier */
} aik_section;

/* ---- The syntax of programs ---- */

enum {
    AIK_CHAR_NAME_START = 1 << 0,
    AIK_CHAR_NAME_PART = 1 << 1,
    AIK_CHAR_COMMENT = 1 << 2, /* the first character of a comment mark */
    AIK_CHAR_SEPARATOR = 1 << 3,
    AIK_CHAR_HEX = 1 << 4, /* a prefix of numbers */
    AIK_CHAR_BINARY = 1 << 5,
    AIK_CHAR_OCTAL = 1 << 6,
    AIK_CHAR_LOCAL = 1 << 7, /* a label that starts with it is local */
};

enum {
    AIK_DIALECT_EXTENDED = 1 << 0,         /* the spec starts with .aikgen: 64-bit values */
    AIK_DIALECT_FOLD_NAMES = 1 << 1,       /* case is ignored in the spec's names */
    AIK_DIALECT_FOLD_SYMBOLS = 1 << 2,     /* and in the program's */
    AIK_DIALECT_SHARED_NAMES = 1 << 3,     /* a label may be spelt like a mnemonic or directive */
    AIK_DIALECT_BLOCK_COMMENTS = 1 << 4,   /* as in C */
    AIK_DIALECT_HEX_SUFFIX = 1 << 5,       /* 0ffh */
    AIK_DIALECT_BINARY_SUFFIX = 1 << 6,    /* 1010b */
    AIK_DIALECT_OCTAL_SUFFIX = 1 << 7,     /* 17o, 17q */
    AIK_DIALECT_BINARY_DOTS = 1 << 8,      /* after a binary prefix, a dot is 0 */
    AIK_DIALECT_DECIMAL_ZERO = 1 << 9,     /* 017 is seventeen */
    AIK_DIALECT_C_ESCAPES = 1 << 10,       /* between single quotes too */
    AIK_DIALECT_NO_ESCAPES = 1 << 11,      /* a backslash is itself; a quote is doubled */
    AIK_DIALECT_BRACES = 1 << 12,          /* braces are punctuation, and join no lines */
    AIK_DIALECT_TRUE_IS_ONES = 1 << 13,    /* a comparison that holds gives -1 */
    AIK_DIALECT_LITTLE = 1 << 14,          /* data goes low word first */
    AIK_DIALECT_INCREMENTS = 1 << 15,      /* ++ and -- are tokens */
    AIK_DIALECT_REGIONS = 1 << 16,         /* a type asks whether its operand is an address */
    AIK_DIALECT_TRUE_IS_OPERAND = 1 << 17, /* && and || give the operand that decides */
    AIK_DIALECT_HERE_IS_LINE = 1 << 18,    /* in a data list, `.` is where the list starts */
    AIK_DIALECT_STRING_VALUES = 1 << 19,   /* "a" is a value, as 'a' is */
    AIK_DIALECT_ANGLES_ASK = 1 << 20,      /* < and > may stand in conditions only */
    AIK_DIALECT_FORWARD_ONCE = 1 << 21,    /* what is read before it is set may not change */
    AIK_DIALECT_GNU_SIZES = 1 << 23,       /* of two layouts that hold, take that of GNU as */
    AIK_DIALECT_WORDS_YIELD = 1 << 24,     /* once T0 is defined, it is not the register t0 */
    AIK_DIALECT_TEXT_MACROS = 1 << 25,     /* quotes only group an argument */
    AIK_DIALECT_HERE_IS_OFFSET = 1 << 26,  /* `. = 8` fills up to 8 from the section's start */
};

/* What the CPU's assemblers read in different ways, and programs may therefore not write. */
enum {
    AIK_UNCLEAR_ZEROS = 1 << 0,     /* 010 */
    AIK_UNCLEAR_ESCAPES = 1 << 1,   /* "\e", or with no escapes any backslash */
    AIK_UNCLEAR_HERE = 1 << 2,      /* `.` after the first item of a list */
    AIK_UNCLEAR_ORIGIN = 1 << 3,    /* a label on the line of an origin */
    AIK_UNCLEAR_CASE = 1 << 4,      /* one variable set in two spellings */
    AIK_UNCLEAR_REGISTERS = 1 << 5, /* an operand that is both a register and a constant */
    AIK_UNCLEAR_FLOATS = 1 << 6,    /* nan, and a number half-way between two floats */
    AIK_UNCLEAR_COMMAS = 1 << 7,    /* at the end of a list */
    AIK_UNCLEAR_COUNTS = 1 << 8,    /* 0 bytes of a file */
    AIK_UNCLEAR_OFFSETS = 1 << 9,   /* `label + 8` outside a BASED type that holds the label */
};

/* What a token does in an expression; AIK_OP_NONE where it does nothing. */
typedef struct {
    uint8_t binary; /* for AIK_OP_CALL, it calls `function` */
    uint8_t level;
    uint8_t prefix;       /* likewise; only one of the two can be a call */
    uint8_t prefix_level; /* its operand takes in binary operators from this level up */
    uint8_t assignment;
    bool unclear; /* assemblers differ on its result, so it may stand in conditions only */
    uint16_t function;
} aik_operator;

/* The binary operators that may not follow an operator's operand without parentheses, since
   assemblers group the two differently. Bit n is the token AIK_TOKEN_STAR + n. */
typedef struct {
    uint32_t binary;
    uint32_t prefix;
} aik_disputes;

enum { AIK_TIGHTEST_LEVEL = 255, AIK_MAX_COMMENT_MARKS = 4, AIK_COMMENT_MARK_SIZE = 4 };

typedef struct {
    uint8_t characters[256];
    aik_operator operators[AIK_TOKEN_COUNT];
    aik_disputes disputes[AIK_TOKEN_COUNT];
    char comment_marks[AIK_MAX_COMMENT_MARKS][AIK_COMMENT_MARK_SIZE]; /* each terminated */
    uint32_t flags;
    uint32_t unclear;
    uint32_t
        aligned; /* 1 + a function: whether some assemblers skip this alignment in code; or 0 */
    uint8_t here_token; /* stands for the location counter, as the dot does */
} aik_dialect;

struct aik_isa {
    const uint32_t *version; /* &aik_table_version_2 */
    const char *strings;     /* ends in eight zero bytes, so a name can be read a word at a time */
    const aik_name *names;
    const uint32_t *name_slots; /* name_mask + 1 indices of names, by hash, probed linearly */
    const uint32_t *assigned;   /* the names that patterns assign */
    const aik_class *classes;
    const int32_t *members;
    const aik_edge *edges;
    const aik_shape *shapes;
    const aik_pattern *patterns;
    const aik_operand *operands;
    const aik_action *actions;
    const aik_field *fields;
    const aik_call *calls;
    const aik_argument *arguments;
    const uint32_t *code; /* offset 0 is no code */
    const aik_directive *directives;
    const aik_function *functions;
    const aik_segment_row *segments;
    const aik_section *sections;
    const aik_padding *paddings;
    const struct aik_decoder *decoder; /* NULL if the tables were made only to assemble */
    uint32_t name;                     /* of the instruction set */
    uint32_t string_count;             /* in bytes */
    uint32_t name_count;
    uint32_t name_mask;
    uint32_t assigned_count;
    uint32_t class_count;
    uint32_t member_count;
    uint32_t edge_count;
    uint32_t shape_count;
    uint32_t pattern_count;
    uint32_t operand_count;
    uint32_t action_count;
    uint32_t field_count;
    uint32_t call_count;
    uint32_t argument_count;
    uint32_t code_count;
    uint32_t directive_count;
    uint32_t function_count;
    uint32_t segment_count;
    uint32_t section_count;
    uint32_t padding_count;
    aik_dialect dialect;
};

#endif
