/* The JSON format. An object of plain values, such as an estimate, takes one line, as does a list
 * of numbers; everything else has a line for each member. */
#include "base/parallel.h"
#include "report/format.h"
#include "report/tree.h"

#include <string.h>

enum { INDENT = 2, STAGE_SIZE = 8192, LONGEST_INTEGER = 20, PIECE_ITEMS = 64, ROUND_PIECES = 64 };

/* Tokens are a few bytes each, so they are gathered before they go to the output. */
typedef struct Writer {
    Context *context;
    const Report *report; /* the one that holds the values */
    Status status;
    Buffer *output;
    const Value *left_out; /* a member of the root that is not its first; may be NULL */
    size_t length;
    char stage[STAGE_SIZE];
} Writer;

static void flush(Writer *writer) {
    buffer_add_bytes(writer->output, writer->stage, writer->length);
    writer->length = 0;
}

/* Takes the next `length` bytes, which the caller fills. */
static inline char *take(Writer *writer, size_t length) {
    if (writer->length + length > STAGE_SIZE) {
        flush(writer);
    }
    writer->length += length;
    return writer->stage + writer->length - length;
}

static inline void write_token(Writer *writer, const char *token) {
    const size_t length = strlen(token);
    memcpy(take(writer, length), token, length); // NOLINT(bugprone-not-null-terminated-result)
}

static void write_integer(Writer *writer, size_t value) {
    size_t length = 1;
    for (size_t power = 10; length < LONGEST_INTEGER && value >= power; power *= 10) {
        length++;
    }
    char *digits = take(writer, length);
    for (; length > 0; value /= 10) {
        digits[--length] = (char)('0' + value % 10);
    }
}

static void write_escape(Writer *writer, uint32_t character) {
    static const char hexadecimal[] = "0123456789abcdef";
    if (character == '"' || character == '\\' || character == '\n') {
        *take(writer, 1) = '\\';
        *take(writer, 1) = (char)(character == '\n' ? 'n' : character);
        return;
    }
    write_token(writer, "\\u");
    for (unsigned shift = 16; shift > 0; shift -= 4) {
        *take(writer, 1) = hexadecimal[(character >> (shift - 4)) & 15U];
    }
}

static bool is_plain(char byte) {
    return byte >= ' ' && byte <= '~' && byte != '"' && byte != '\\';
}

/* Copies the bytes that need no thought, as far as the stage has room, and returns their count. */
static size_t write_plain_run(Writer *writer, const char *text) {
    char *room = writer->stage + writer->length;
    const size_t most = STAGE_SIZE - writer->length;
    size_t length = 0;
    for (; length < most && is_plain(text[length]); length++) {
        room[length] = text[length];
    }
    writer->length += length;
    return length;
}

/* More is escaped than JSON asks for, since JSON is shown on terminals too. */
static void write_string(Writer *writer, const char *text) {
    *take(writer, 1) = '"';
    for (text += write_plain_run(writer, text); *text != '\0';
         text += write_plain_run(writer, text)) {
        uint32_t character = 0;
        const size_t length = utf8_decode(text, strnlen(text, 4), &character);
        if (!is_plain(*text) && (length == 1 || is_control_character(character))) {
            write_escape(writer, character);
        } else {
            memcpy(take(writer, length), text, length);
        }
        text += length;
    }
    *take(writer, 1) = '"';
}

static void write_line_break(Writer *writer, size_t depth) {
    char *line = take(writer, 1 + INDENT * depth);
    line[0] = '\n';
    memset(line + 1, ' ', INDENT * depth);
}

static bool fits_one_line(const Container *container, bool is_object) {
    if (container->deferred != NULL) {
        return container->count == 0;
    }
    for (size_t i = 0; container->indices == NULL && i < container->count; i++) {
        const int32_t type = ~container->members[i]->value.tag;
        if (type == ASSAY_LIST || type == ASSAY_OBJECT || (type == ASSAY_TEXT && !is_object)) {
            return false;
        }
    }
    return true;
}

static void write_value(Writer *writer, const Value *value, size_t depth);

/* Some pieces of a deferred list, which threads make, write and forget side by side. */
typedef struct Round {
    const Container *list;
    size_t depth;
    size_t first;
    Arena arenas[ROUND_PIECES];
    Buffer pieces[ROUND_PIECES];
} Round;

static Status write_piece(Context *context, void *shared, size_t piece) {
    Round *round = shared;
    const size_t first = round->first + piece * PIECE_ITEMS;
    const size_t count = round->list->count;
    const size_t end = count - first < PIECE_ITEMS ? count : first + PIECE_ITEMS;
    Report scratch = {.arena = *context->arena};
    const Value *items = deferred_make(round->list->deferred, first, end, &scratch);
    *context->arena = scratch.arena;
    if (scratch.out_of_memory) {
        return ASSAY_OUT_OF_MEMORY;
    }
    Buffer *text = &round->pieces[piece];
    text->arena = &round->arenas[piece];
    text->length = 0;
    Writer writer = {.context = context, .report = &scratch, .output = text};
    for (size_t index = first; index < end; index++) {
        write_token(&writer, index > 0 ? "," : "");
        write_line_break(&writer, round->depth);
        write_value(&writer, assay_value_at(items, index - first), round->depth);
    }
    flush(&writer);
    return text->out_of_memory ? ASSAY_OUT_OF_MEMORY : writer.status;
}

static void write_deferred_items(Writer *writer, const Container *list, size_t depth) {
    Round round = {.list = list, .depth = depth};
    Context team = *writer->context;
    team.threads = list->deferred->items.threads;
    flush(writer);
    while (round.first < list->count && writer->status == ASSAY_OK) {
        const size_t left = (list->count - round.first + PIECE_ITEMS - 1) / PIECE_ITEMS;
        const size_t count = left < ROUND_PIECES ? left : ROUND_PIECES;
        writer->status = parallel_for(&team, count, write_piece, &round);
        if (round.first == 0) { /* a generous guess, since untouched pages cost nothing */
            buffer_reserve(writer->output, left * round.pieces[0].length / 2 * 3);
        }
        for (size_t piece = 0; piece < count; piece++) {
            buffer_add_bytes(writer->output, round.pieces[piece].bytes, round.pieces[piece].length);
        }
        round.first += count * PIECE_ITEMS;
    }
    for (size_t piece = 0; piece < ROUND_PIECES; piece++) {
        arena_free(&round.arenas[piece]);
    }
}

/* The depth of the tree is set by the code that built it, never by the data. */
static void write_container(Writer *writer, const Container *container, bool is_object,
                            size_t depth) {
    const bool one_line = fits_one_line(container, is_object);
    *take(writer, 1) = is_object ? '{' : '[';
    if (&container->node.value == container->report->stream_rows) {
        flush(writer);
        writer->status = stream_write_rows(writer->context, &container->report->stream,
                                           (RowMarks){"\n    [", "]", ",", "\""}, writer->output);
    } else if (container->deferred != NULL) {
        write_deferred_items(writer, container, depth + 1);
    }
    for (size_t i = 0; container->deferred == NULL && i < container->count; i++) {
        if (is_object && &container->members[i]->value == writer->left_out) {
            continue;
        }
        if (i > 0) {
            *take(writer, 1) = ',';
        }
        if (!one_line) {
            write_line_break(writer, depth + 1);
        } else if (i > 0 && container->indices == NULL) {
            *take(writer, 1) = ' ';
        }
        if (is_object) {
            write_string(writer, container->members[i]->key);
            write_token(writer, ": ");
        }
        write_value(writer, assay_value_at(&container->node.value, i), depth + 1);
    }
    if (!one_line) {
        write_line_break(writer, depth);
    }
    *take(writer, 1) = is_object ? '}' : ']';
}

static void write_value(Writer *writer, const Value *value, size_t depth) {
    if (value->tag >= 0) {
        write_integer(writer, (size_t)value->tag);
        return;
    }
    const assay_type type = (assay_type)~value->tag;
    switch (type) {
    case ASSAY_NULL:
        write_token(writer, "null");
        break;
    case ASSAY_BOOLEAN:
        write_token(writer, ((const Scalar *)value)->integer != 0 ? "true" : "false");
        break;
    case ASSAY_INTEGER:
        write_integer(writer, ((const Scalar *)value)->integer);
        break;
    case ASSAY_NUMBER:
        write_token(writer, number_exact(((const Scalar *)value)->number).text);
        break;
    case ASSAY_TEXT:
        write_string(writer, assay_report_spell(writer->report, ((const Scalar *)value)->text,
                                                writer->context->spelling));
        break;
    case ASSAY_LIST:
    case ASSAY_OBJECT:
        write_container(writer, (const Container *)value, type == ASSAY_OBJECT, depth);
        break;
    }
}

typedef struct JsonSettings {
    bool figures;
} JsonSettings;

static const Parameter parameters[] = {
    {PARAMETER(SWITCH, "figures", JsonSettings, figures), .fallback = "yes",
     .help = "list any figures that were drawn"},
    {0},
};

static Status render_json(Context *context, const Report *report, const void *settings,
                          Buffer *output) {
    Writer writer = {.context = context, .report = report, .output = output};
    if (!((const JsonSettings *)settings)->figures) {
        writer.left_out = assay_value_find(report->root, "figures");
    }
    write_value(&writer, report->root, 0);
    write_token(&writer, "\n");
    flush(&writer);
    return writer.status;
}

const Format json_format = {
    .entry = {"json", "every figure in full, for programs", parameters, sizeof(JsonSettings)},
    .extension = ".json",
    .render = render_json,
};
