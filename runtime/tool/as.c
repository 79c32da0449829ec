/* Assembles a file: decides where each segment goes, runs the engine, and makes the outputs. */
#include "tool/as.h"

#include "assemble/assemble.h"
#include "image/image.h"
#include "tool/formats.h"
#include "tool/metadata.h"
#include "tool/segments.h"

#include <aik/tables.h>
#include <aik/tool.h>

static const aiki_option output = {"o", "output", "FILE",
                                   "write the first segment to FILE (-: standard output);\n"
                                   "-o SEGMENT=FILE names the file of any segment.\n"
                                   "An extension such as .bin chooses the format"};
static const aiki_option fill = {NULL, "fill", "WORD", "fill the gaps of an image with WORD"};
static const aiki_option pad = {NULL, "pad", NULL, "fill each image out to its memory's depth"};
static const aiki_option split = {NULL, "split", NULL,
                                  "write each byte of the words to its own file:\n"
                                  "rom.0.bin has the lowest, then rom.1.bin"};
const aiki_option aiki_option_define = {"D", "define", "NAME[=VALUE]",
                                        "define NAME before the program (default: as 1)"};

/* ---- Naming ---- */

typedef struct {
    const char *path;
    bool named;  /* by -o */
    bool beside; /* a file that -o names; it is needed only if the segment holds words */
    aiki_memory memory;
} destination;

static bool unknown_segment(aiki_run *run, const char *name, const char *value) {
    aiki_unknown_segment(run, "-o", name);
    aiki_note(&run->report, AIKI_NOWHERE, "for a file of that name, write './%s'", value);
    return false;
}

static bool read_destination(aiki_run *run, const char *value, destination *destinations) {
    size_t segment = 0;
    size_t length = strcspn(value, "=/");
    const char *path = value;
    if (value[length] == '=') {
        const char *name = aiki_format_text(run, "%.*s", (int)length, value);
        if (!aiki_find_segment(run->isa, name, &segment))
            return unknown_segment(run, name, value);
        path += length + 1;
    }
    const char *name = aiki_segment_name(run->isa, segment);
    if (!*path)
        return aiki_trouble(run, AIKI_USAGE, "-o gives no file for the segment '%s'", name);
    if (destinations[segment].path)
        return aiki_trouble(run, AIKI_USAGE, "-o gives two files for the segment '%s'", name);
    destinations[segment] = (destination){.path = path, .named = true};
    return true;
}

/* A segment that -o does not name goes beside the first file that it does, or beside the program.
 */
static destination *name_outputs(aiki_run *run, const char *program) {
    size_t count = run->isa->segment_count;
    destination *destinations =
        aiki_need(aiki_arena_take(&run->report.arena, count * sizeof *destinations));
    memset(destinations, 0, count * sizeof *destinations);
    aiki_texts given = aiki_values(run, &output);
    for (size_t i = 0; i < given.count; i++)
        if (!read_destination(run, given.items[i], destinations))
            return NULL;
    if (given.count == count)
        return destinations;
    const char *stem = NULL;
    for (size_t i = 0; i < count && !stem; i++)
        if (destinations[i].path && !aiki_is_stream(destinations[i].path))
            stem = aiki_path_stem(run, destinations[i].path);
    if (!stem)
        stem = program ? aiki_path_stem(run, program) : "stdin";
    for (size_t i = 0; i < count; i++)
        if (!destinations[i].path)
            destinations[i] = (destination){
                .path = aiki_format_text(run, "%s.%s", stem, aiki_segment_extension(run->isa, i)),
                .beside = given.count != 0};
    return destinations;
}

static bool choose_memories(aiki_run *run, destination *destinations) {
    for (size_t i = 0; i < run->isa->segment_count; i++)
        if (!aiki_chosen_memory(run, i, &destinations[i].memory))
            return false;
    return true;
}

/* ---- Images ---- */

enum { MOST_OLD_LANES = 16 };

/* What one file is to hold. */
typedef struct {
    aik_segment segment;
    aiki_write_options options;
    bool is_lane;
    uint32_t lane;
} image_order;

static bool make_image(aiki_qcol *out, image_order order, aiki_report *report) {
    if (!order.is_lane)
        return aiki_image_write(out, &order.segment, &order.options, report);
    aiki_image lane;
    bool made = aiki_image_lane(&lane, &order.segment, order.lane, &order.options, report) &&
                aiki_image_write(out, &lane.segment, &order.options, report);
    aiki_image_free(&lane);
    return made;
}

static bool is_same_image_raw(const aiki_qcol *old, image_order order) {
    aiki_report report;
    aiki_report_init(&report);
    aiki_qcol raw = aiki_qcol_new(&report.failed);
    order.options.format = AIK_FORMAT_BIN;
    bool same =
        make_image(&raw, order, &report) &&
        (raw.length < AIKI_TELLING_BYTES ? raw.length : AIKI_TELLING_BYTES) == old->length &&
        memcmp(old->data, raw.data, old->length) == 0;
    aiki_qcol_free(&raw);
    aiki_report_free(&report);
    return same;
}

static bool is_well_known_file(const aiki_qcol *old) {
    static const char *const starts[] = {"\177ELF",    "\211PNG", "PK\3\4",
                                         "\37\213\10", "%PDF",    "\377\330\377"};
    for (size_t i = 0; i < AIKI_LENGTH(starts); i++)
        if (old->length >= strlen(starts[i]) &&
            memcmp(old->data, starts[i], strlen(starts[i])) == 0)
            return true;
    return false;
}

/* An earlier run may have had another format. Of raw bytes that have lost their stamp, this can
   only tell that they are nobody's text, program or picture. */
static aiki_ownership is_image(aiki_qcol *old, const void *subject) {
    const image_order *order = subject;
    bool raw = aiki_is_raw(order->options.format) || aiki_is_raw(order->segment.format);
    bool bits =
        order->options.format == AIK_FORMAT_BITS || order->segment.format == AIK_FORMAT_BITS;
    aik_format format;
    if (aiki_opens_as_image(old->data, old->length, &format))
        return format == order->options.format || format == order->segment.format
                   ? AIKI_OURS
                   : AIKI_PERHAPS_OURS;
    return (raw && !aiki_is_text(old->data, old->length) && !is_well_known_file(old)) ||
                   (bits && strspn(aiki_qcol_text(old), "01\n") == old->length) ||
                   is_same_image_raw(old, *order)
               ? AIKI_PERHAPS_OURS
               : AIKI_NOT_OURS;
}

static const aiki_file_kind image_kind = {
    .matches = is_image,
    .telling_bytes = AIKI_TELLING_BYTES,
    .complaint = "does not look like an image that aikgen wrote",
    .advice = "move or remove it, or name the segment's file with 'aikgen as -o SEGMENT=FILE'"};

static bool add_image(aiki_run *run, image_order order, const destination *place) {
    aiki_output file = {.path = order.options.path,
                        .incidental = place->beside,
                        .only_renews = place->beside && order.segment.extent_count == 0};
    if (!place->named || order.is_lane) {
        file.kind = &image_kind;
        file.stamped = aiki_is_raw(order.options.format) ||
                       order.options.format == AIK_FORMAT_BITS ||
                       order.options.format != order.segment.format;
        file.subject = memcpy(aiki_need(aiki_arena_take(&run->report.arena, sizeof order)), &order,
                              sizeof order);
    }
    aiki_qcol *out = aiki_output_add_like(run, file);
    size_t length = 0;
    const uint8_t *bytes =
        order.is_lane ? NULL : aiki_image_in_place(&order.segment, &order.options, &length);
    if (bytes)
        *out = (aiki_qcol){.data = (uint8_t *)bytes, .length = length};
    return bytes || make_image(out, order, &run->report);
}

static void add_lanes(aiki_run *run, image_order order, const destination *place) {
    if (place->named && aiki_is_stream(place->path)) {
        aiki_trouble(run, AIKI_USAGE, "--split needs the name of a file, not '%s'", place->path);
        return;
    }
    const char *stem = aiki_path_stem(run, place->path);
    uint32_t lanes = aiki_word_bytes(aiki_memory_word_bits(place->memory, &order.segment));
    for (order.is_lane = true; order.lane < lanes; order.lane++) {
        order.options.path =
            aiki_format_text(run, "%s.%u%s", stem, order.lane, place->path + strlen(stem));
        if (!add_image(run, order, place))
            return;
    }
    /* An earlier run may have had wider words. */
    image_order none = {order.segment, {.format = order.options.format}, false, 0};
    none.segment.extent_count = 0;
    for (uint32_t lane = lanes; lane < MOST_OLD_LANES; lane++) {
        none.options.path =
            aiki_format_text(run, "%s.%u%s", stem, lane, place->path + strlen(stem));
        add_image(run, none, &(destination){.beside = true});
    }
}

static void add_images(aiki_run *run, const aik_context *context, const destination *destinations,
                       aiki_write_options options) {
    for (size_t i = 0; i < aik_segment_count(context); i++) {
        const destination *place = &destinations[i];
        image_order order = {.options = options};
        aik_segment_read(context, aik_segment_at(context, i), &order.segment);
        /* This is seldom written, so it is not filled: it must cost nothing, and cannot fail. */
        if (place->beside && order.segment.extent_count == 0)
            order.options = (aiki_write_options){.format = options.format};
        order.options.path = place->path;
        order.options.memory = place->memory;
        if (!aiki_value(run, &aiki_option_format))
            aiki_format_of_path(place->path, &order.segment, &order.options.format);
        if (aiki_value(run, &split))
            add_lanes(run, order, place);
        else
            add_image(run, order, place);
    }
}

/* ---- The command ---- */

aik_context *aiki_assemble_input(aiki_run *run, const aiki_input *program) {
    aiki_texts defines = aiki_values(run, &aiki_option_define);
    aik_options options = {.load = aiki_load_file,
                           .user = run,
                           .defines = defines.items,
                           .define_count = defines.count,
                           .warnings = run->warnings.items,
                           .warning_count = run->warnings.count,
                           .keep_lines = aiki_wants_lines(run)};
    aik_context *context = aiki_need(aik_context_new(run->isa));
    aik_status status =
        aiki_assemble_in_place(context, program->path, program->text, program->length, &options);
    if (status == AIK_ENOMEM)
        aiki_out_of_memory();
    if (status != AIK_OK)
        run->status = AIKI_EXIT_FAULTS;
    size_t count = 0;
    const aik_diagnostic *diagnostics = aik_diagnostics(context, &count);
    aiki_show(run, diagnostics, count);
    return context;
}

void aiki_assemble_file(aiki_run *run, const char *path, bool like_aik) {
    aiki_write_options options = {
        .fill_gaps = aiki_value(run, &fill) != NULL,
        .pad = aiki_value(run, &pad) != NULL,
        .word_addresses = aiki_value(run, &aiki_option_word_addresses) != NULL,
        .like_aik = like_aik,
    };
    if (!aiki_chosen_format(run, &options.format) || !aiki_number(run, &fill, &options.fill))
        return;
    destination *destinations = name_outputs(run, strcmp(path, "-") == 0 ? NULL : path);
    aiki_input program;
    if (!destinations || !choose_memories(run, destinations) || !aiki_read(run, path, &program))
        return;
    aik_context *context = aiki_assemble_input(run, &program);
    if (run->status == AIKI_EXIT_DONE) {
        add_images(run, context, destinations, options);
        aiki_add_metadata(run, context);
        aiki_add_dependencies(run);
        aiki_write_outputs(run);
    }
    aik_context_free(context);
}

static void act(aiki_run *run) {
    aiki_assemble_file(run, run->operands.items[0], false);
}

static const aiki_option *const options[] = {
    &output,
    &aiki_option_format,
    &fill,
    &pad,
    &split,
    &aiki_option_word_bits,
    &aiki_option_depth,
    &aiki_option_word_addresses,
    &aiki_option_define,
    &aiki_option_include,
    &aiki_option_listing,
    &aiki_option_symbols,
    &aiki_option_symbols_json,
    &aiki_option_metadata,
    &aiki_option_depend,
    &aiki_option_depend_file,
    NULL,
};

static const aiki_example examples[] = {
    {"prog.s", "writes a file for each segment, such as prog.text and prog.data"},
    {"prog.s -o rom.mif -o data=ram.mif", "names the files, whose extensions choose the format"},
    {"prog.s --fill 0xff --pad -o rom.bin", "writes the whole of a ROM"},
    {"prog.s --word-bits 32 --depth 1024 -o rom.mif", "writes a memory of 1024 32-bit words"},
    {"- -D DEBUG -o -", "reads standard input and writes standard output"},
    {0},
};

const aiki_command aiki_as_command = {
    .name = "as",
    .operands = "PROG",
    .summary = "Assembles a program into memory images.",
    .least_operands = 1,
    .most_operands = 1,
    .needs_isa = true,
    .options = options,
    .examples = examples,
    .act = act,
};

int aik_as_main(const aik_isa *isa, int argc, char **argv) {
    return aiki_tool_main(&aiki_as_command, isa, argc, argv);
}
