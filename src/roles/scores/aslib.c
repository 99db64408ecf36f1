/* An ASlib scenario's algorithm_runs.arff, with the description.txt beside it. */
#include "base/number.h"
#include "io/source.h"
#include "roles/scores/layouts.h"
#include "roles/scores/scale.h"
#include "roles/scores/tool.h"
#include <math.h>
#include <string.h>
#include <unistd.h>

enum { PAR10_PENALTY = 10, MAX_MEASURES = 100 };

static const char *const key_names[] = {"instance_id", "repetition", "algorithm", "runstatus",
                                        NULL};

/* What is known of the chosen measure. */
typedef struct Description {
    Scale scale;
    bool is_time;
    double cutoff; /* NaN if unknown */
} Description;

static bool recognises(const Table *header) {
    const char *const *name = key_names;
    while (*name != NULL && table_lookup(header, *name) != NULL) {
        name++;
    }
    return *name == NULL;
}

static bool is_key(const Column *column) {
    const char *const *name = key_names;
    while (*name != NULL && !text_equal_folded(column->name, *name)) {
        name++;
    }
    return *name != NULL;
}

static ColumnUse use_of(const Column *column, const ScoresOptions *options) {
    (void)options;
    return is_key(column) ? USE_NAMES : USE_GUESS;
}

static Status find_value(Context *context, const Table *table, const ScoresOptions *options,
                         const Column **value) {
    const char *wanted = wanted_measure(options);
    if (wanted != NULL) {
        return table_find(context, table, options->value != NULL ? "⟦--value⟧" : "⟦-m⟧", wanted,
                          value);
    }
    for (*value = table->columns; *value < table->columns + table->column_count; ++*value) {
        if (!is_key(*value) && !(*value)->is_row_index) {
            return ASSAY_OK;
        }
    }
    return BAD_INPUT(context, "%s lists ASlib runs, but has no column of performance",
                     table->source);
}

/* One of the words under a top-level key of the YAML, be it a scalar or a list in either style.
 * Empty if there is none. */
static Field word_under(const char *text, const char *key, size_t index) {
    static const char separators[] = " \t\r\n,[]'\"-";
    const char *at = strstr(text, key);
    while (at != NULL && at != text && at[-1] != '\n') {
        at = strstr(at + 1, key);
    }
    for (at = at != NULL ? at + strlen(key) : ""; *at != '\0'; index--) {
        at += strspn(at, separators);
        const Field word = {.text = at, .length = at[-1] == '\n' ? 0 : strcspn(at, " \t\r\n,]'\"")};
        if (index == 0 || word.length == 0) {
            return word;
        }
        at += word.length;
    }
    return (Field){.text = ""};
}

static void parse_description(const char *text, const char *measure, Description *description) {
    const Field cutoff = word_under(text, "algorithm_cutoff_time:", 0);
    double seconds;
    description->cutoff =
        number_parse(cutoff.text, cutoff.length, &seconds) && seconds > 0 ? seconds : NAN;
    for (size_t index = 0; index < MAX_MEASURES; index++) {
        if (field_is_folded(word_under(text, "performance_measures:", index), measure)) {
            const Field maximize = word_under(text, "maximize:", index);
            if (maximize.length > 0) {
                description->scale.lower_is_better =
                    field_is_folded(maximize, "false") || field_is_folded(maximize, "no");
            }
            description->is_time |=
                field_is_folded(word_under(text, "performance_type:", index), "runtime");
        }
    }
}

static Status read_description(Context *context, const Table *table, const char *measure,
                               Description *description) {
    const char *slash = strrchr(table->source, '/');
    const char *path =
        arena_format(context->arena, "%.*sdescription.txt",
                     slash == NULL ? 0 : (int)(slash + 1 - table->source), table->source);
    TRY(allocated(path));
    if (table->line_run_count == 0 || text_equal(table->name, "stdin") || access(path, R_OK) != 0) {
        return ASSAY_OK;
    }
    Source source = {0};
    const Status status = source_open(context, path, NULL, &source);
    const char *text =
        status == ASSAY_OK ? arena_copy_bytes(context->arena, source.bytes, source.length) : NULL;
    source_close(context, &source);
    TRY(status);
    TRY(allocated(text));
    parse_description(text, measure, description);
    add_reading(context, "%s: read for the direction of %s and any time limit.", path, measure);
    return ASSAY_OK;
}

/* What a failed run costs: the time limit, or else the longest time in the file. */
static double time_of_failure(const Table *table, const Column *times, double cutoff) {
    double longest = 0;
    for (size_t row = 0; row < table->row_count; row++) {
        longest = fmax(longest, times->numbers[row]);
    }
    return isnan(cutoff) ? longest
                         : cutoff * (text_equal_folded(times->name, "par10") ? PAR10_PENALTY : 1);
}

/* A run that crashed at once must not pass for a fast one. */
static Status charge_failures(Context *context, const Description *description, Frame *frame) {
    const Table *table = frame->table;
    const Column *statuses = table_lookup(table, "runstatus");
    const Column *given = frame->series.items[0];
    const double charge = time_of_failure(table, given, description->cutoff);
    Column *charged;
    double *numbers;
    NEW(context->arena, charged, 1);
    NEW_UNSET(context->arena, numbers, table->row_count);
    size_t failures = 0;
    size_t raised = 0;
    for (size_t row = 0; row < table->row_count; row++) {
        const bool has_failed =
            !column_is_missing(statuses, row) && !text_equal_folded(cell_text(statuses, row), "ok");
        const bool is_raised =
            has_failed && description->is_time && !(given->numbers[row] >= charge);
        numbers[row] = is_raised ? charge : given->numbers[row];
        failures += has_failed;
        raised += is_raised;
    }
    *charged = *given;
    charged->numbers = numbers;
    frame->series.items[0] = charged;
    if (raised > 0) {
        add_note(
            context, NOTE_FAILED_RUNS,
            "%s: %zu of %zu runs did not end 'ok', and %zu of those had no time or a short one. "
            "They were charged %s, so that a crash does not pass for speed.",
            table->source, failures, table->row_count, raised, number_exact(charge).text);
    } else if (failures > 0) {
        add_note(
            context, NOTE_FAILED_RUNS,
            "%s: %zu of %zu runs did not end 'ok', and count at the %s recorded for them. Means "
            "depend on that penalty more than ranks do.",
            table->source, failures, table->row_count, given->name);
    }
    return ASSAY_OK;
}

static Status read_runs(Context *context, const Table *table, const ScoresOptions *options,
                        Frame *frame) {
    ScoreColumns columns = {.model = table_lookup(table, "algorithm"),
                            .item = table_lookup(table, "instance_id"),
                            .repeat = table_lookup(table, "repetition")};
    TRY(find_value(context, table, options, &columns.value));
    TRY(find_clusters(context, table, options, &columns.cluster));
    const char *measure = columns.value->name;
    Description description = {.scale = scale_from_name(measure, options),
                               .is_time = header_meanings(measure).is_whole[MEANS_DURATION] ||
                                          text_equal_folded(measure, "par1") ||
                                          text_equal_folded(measure, "par10"),
                               .cutoff = NAN};
    TRY(read_description(context, table, measure, &description));
    if (description.is_time) {
        description.scale = (Scale){.name = measure, .lower_is_better = true, .maximum = NAN};
    }
    TRY(frame_open(context, table, frame));
    TRY(frame_add_columns(context, &columns, frame));
    TRY(charge_failures(context, &description, frame));
    frame->meaning = options->rows == ROWS_DATASETS ? ROWS_DATASETS : ROWS_ITEMS;
    TRY(allocated(frame->layout =
                      arena_format(context->arena, "ASlib runs, scores in '%s'", measure)));
    return settle_scale(context, description.scale, options, frame, NULL);
}

const Tool aslib_runs = {recognises, use_of, read_runs};
