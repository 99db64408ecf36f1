/* Scores that arrive on pipes. Whenever there are new lines, all so far are read again as a file
 * is, so a pipe takes any layout, and stops at the very item at which the file would. */
#include "commands/compare/compute/sequence.h"

#include "io/input_file.h"
#include "io/stream.h"
#include "roles/resolver.h"
#include <math.h>

/* Fewer lines may not show all the models, what the columns are, or the scores' limits. */
enum { MIN_TELLING_LINES = 50 };

typedef struct Pipes {
    Stream *streams; /* by input; closed for a file */
    Arguments arguments;
    bool are_all; /* of the inputs */
} Pipes;

/* The pipes come first, since the first input gives the items their order. */
static Status open_pipes(Context *context, const Arguments *given, Pipes *pipes, size_t *count) {
    NEW(context->arena, pipes->arguments.inputs, given->input_count);
    size_t placed = 0;
    for (size_t pass = 0; pass < 2; pass++) {
        for (const Input *at = given->inputs; at < given->inputs + given->input_count; at++) {
            if ((at->path != NULL && path_is_stream(at->path)) == (pass == 0)) {
                TRY(pass == 0 ? stream_open(context, at->path, &pipes->streams[(*count)++])
                              : ASSAY_OK);
                pipes->arguments.inputs[placed++] = *at;
            }
        }
    }
    pipes->are_all = *count == given->input_count;
    return ASSAY_OK;
}

/* What has come so far. A last line without its end is taken only if nothing else decides. */
typedef struct Arrival {
    bool has_ended;
    bool is_text;
    size_t line_count;
    const Stream *cut; /* a stream that ended in the middle of a line, or NULL */
} Arrival;

static Arrival arrival_of(const Stream *streams, size_t count) {
    Arrival arrival = {.has_ended = true, .is_text = true, .line_count = SIZE_MAX};
    for (const Stream *stream = streams; stream < streams + count; stream++) {
        const bool is_text =
            stream->line_count > 0 && is_utf8_text(stream->bytes, stream->whole_lines);
        arrival.has_ended &= stream->has_ended;
        arrival.is_text &= is_text;
        arrival.line_count =
            stream->line_count < arrival.line_count ? stream->line_count : arrival.line_count;
        arrival.cut = is_text && stream->whole_lines < stream->length ? stream : arrival.cut;
    }
    return arrival;
}

static void offer_bytes(Pipes *pipes, size_t count, bool takes_all) {
    for (size_t index = 0; index < count; index++) {
        const Stream *stream = &pipes->streams[index];
        pipes->arguments.inputs[index].bytes = stream->bytes != NULL ? stream->bytes : "";
        pipes->arguments.inputs[index].length = takes_all ? stream->length : stream->whole_lines;
    }
}

static Status choose_models(Context *context, void *flagged, const Table *header, ColumnUse *uses) {
    const Claim claim = {"the models", "model", MEANS_MODEL, USE_NAMES, .needs_whole_name = true};
    const Column *column = NULL;
    Resolver resolver;
    TRY(resolver_open(context, header, &resolver));
    TRY(resolve_flag(&resolver, &claim, *(const char **)flagged, &column));
    TRY(resolve_name(&resolver, &claim, &column));
    resolver_copy_uses(&resolver, uses);
    return ASSAY_OK;
}

/* Until a column of models comes round to one of them again, others may be yet to come. A fault is
 * left for the full reading to find. */
static bool may_lack_models(Context *context, const SequenceRequest *request, Input input) {
    const char *flagged = request->input->scores.model;
    const ColumnChooser chooser = {.choose = choose_models, .state = (void *)&flagged};
    Table table;
    if (read_table(context, input, &request->input->reading, &chooser, &table) != ASSAY_OK) {
        return false;
    }
    for (const Column *at = table.columns; at < table.columns + table.column_count; at++) {
        if (at->type == COLUMN_NOMINAL && !read_tests_column(&request->input->reading, at)) {
            size_t runs = 1;
            for (size_t row = 1; row < table.row_count; row++) {
                runs += at->codes[row] != at->codes[row - 1];
            }
            return runs <= at->level_count;
        }
    }
    return false;
}

/* Whether an answer from the lines so far could stand. */
static bool is_telling(Context *context, const SequenceRequest *request, const Pipes *pipes,
                       Arrival arrival) {
    const ScoresOptions *options = &request->input->scores;
    const Error no_error = *context->error;
    const size_t note_count = context->journal->count;
    const bool lacks_models = pipes->arguments.input_count == 1 &&
                              may_lack_models(context, request, *pipes->arguments.inputs);
    *context->error = no_error;
    context->journal->count = note_count;
    return !lacks_models && (arrival.line_count >= MIN_TELLING_LINES ||
                             (!isnan(options->minimum) && !isnan(options->maximum)));
}

/* A fault counts once more lines have not cured it. */
static Status follow(Context *context, const SequenceRequest *request, Pipes *pipes, size_t count,
                     Sequence *sequence) {
    const ArenaMark mark = arena_mark(context->arena);
    const size_t note_count = context->journal->count;
    const Error no_error = *context->error;
    Error fault = no_error;
    size_t whole_items = 0;
    bool was_settled = false;
    Arrival arrival = {0};
    while (!arrival.has_ended) {
        TRY(streams_await(context, pipes->streams, count));
        arrival = arrival_of(pipes->streams, count);
        if (!arrival.is_text || request->shuffles) {
            continue;
        }
        offer_bytes(pipes, count, false);
        const bool may_end = !arrival.has_ended && is_telling(context, request, pipes, arrival);
        sequence->waits = pipes->are_all;
        const Status status = sequence_of_inputs(context, request, &pipes->arguments, sequence);
        const bool is_fault = status == ASSAY_BAD_INPUT || status == ASSAY_BAD_USAGE;
        if (is_fault ? may_end && arrival.line_count >= MIN_TELLING_LINES &&
                           text_equal(fault.message, context->error->message)
                     : status != ASSAY_OK || (may_end && sequence->has_stopped)) {
            return status;
        }
        fault = *context->error;
        whole_items = is_fault ? 0 : sequence->test.count;
        was_settled = !is_fault && sequence->has_stopped;
        *context->error = no_error;
        context->journal->count = note_count;
        arena_rewind(context->arena, mark);
    }
    offer_bytes(pipes, count, !was_settled);
    sequence->waits = false;
    const Status status = sequence_of_inputs(context, request, &pipes->arguments, sequence);
    const bool is_cut =
        arrival.cut != NULL && whole_items > 0 && !was_settled &&
        (status == ASSAY_OK ? sequence->test.count == whole_items : status == ASSAY_BAD_INPUT);
    if (!is_cut) {
        return status;
    }
    return BAD_INPUT(context,
                     "%s, line %zu: the input ends in the middle of this line, before "
                     "the answer was known; see why the program that wrote it stopped",
                     input_name(arrival.cut->path), arrival.cut->line_count + 1);
}

Status sequence_run(Context *context, const SequenceRequest *request, Sequence *sequence) {
    const Arguments *given = request->arguments;
    Pipes pipes = {.arguments = *given};
    size_t count = 0;
    *sequence = (Sequence){0};
    NEW(context->arena, pipes.streams, given->input_count);
    Status status = open_pipes(context, given, &pipes, &count);
    if (status == ASSAY_OK) {
        status = count > 0 ? follow(context, request, &pipes, count, sequence)
                           : sequence_of_inputs(context, request, given, sequence);
    }
    for (size_t index = 0; index < count; index++) {
        stream_close(&pipes.streams[index]);
    }
    return status;
}
