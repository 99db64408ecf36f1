/* A file for each model, with a row for each data set and a column for each resample, as tsml-eval
 * and aeon publish them. */
#include "roles/scores/layouts.h"
#include "roles/scores/scale.h"
#include "roles/scores/summaries.h"
#include "roles/scores/tool.h"
#include <math.h>
#include <string.h>

static bool is_corner(const Column *column) {
    return text_equal_folded(column->name, "resamples:") ||
           text_equal_folded(column->name, "folds:");
}

static bool recognises(const Table *header) {
    return header->column_count > 1 && is_corner(header->columns);
}

static ColumnUse use_of(const Column *column, const ScoresOptions *options) {
    (void)options;
    return is_corner(column) ? USE_NAMES : USE_NUMBERS;
}

/* The measure ends the file's name: ROCKET_accuracy. */
static Scale scale_of_file(const Table *table, const ScoresOptions *options) {
    const char *last = strrchr(table->name, '_');
    return last != NULL && names_only_a_measure(last + 1) ? scale_from_name(last + 1, options)
                                                          : plain_scale("score");
}

static Status read_resamples(Context *context, const Table *table, const ScoresOptions *options,
                             Frame *frame) {
    const Scale guess = scale_of_file(table, options);
    const char *wanted = wanted_measure(options);
    if (options->cluster != NULL ||
        (wanted != NULL && !text_equal(scale_from_name(wanted, options).name, guess.name))) {
        return BAD_USAGE(context,
                         "%s has only one model's %s on each resample; leave out ⟦--value⟧, ⟦-m⟧ "
                         "and ⟦--cluster⟧",
                         table->source, guess.name);
    }
    TRY(frame_from_columns(context, table, &(ScoreColumns){.dataset = table->columns}, frame));
    for (size_t index = 1; index < table->column_count; index++) {
        TRY(frame_add_series(context, frame, &table->columns[index]));
    }
    TRY(drop_summary_series(context, false, frame));
    TRY(frame_name_series(context, frame, KEY_REPEAT));
    TRY(frame_name_by_file(context, frame));
    frame->meaning = options->rows == ROWS_ITEMS ? ROWS_ITEMS : ROWS_DATASETS;
    frame->repeats_are_splits = !isnan(options->test_fraction);
    frame->layout = "a row for each data set, a column for each resample";
    return settle_scale(context, guess, options, frame, NULL);
}

const Tool resamples_table = {recognises, use_of, read_resamples};
