/* Checks of what was read. */
#include "invariants.h"

#include <math.h>
#include <string.h>

#include "require.h"

/* The checks would otherwise draw the fuzzer's attention, and much of its time. */
#ifdef __clang__
#pragma clang attribute push(__attribute__((no_sanitize("coverage"))), apply_to = function)
#endif

static void check_words(const char *text) {
    REQUIRE(text != NULL && strlen(text) > 0);
}

bool check_status(const Context *context, Status status) {
    for (size_t i = 0; i < context->journal->count; i++) {
        check_words(context->journal->notes[i].text);
    }
    if (status != ASSAY_OK) {
        REQUIRE(status == ASSAY_BAD_INPUT || status == ASSAY_BAD_USAGE);
        check_words(context->error->message);
    }
    return status == ASSAY_OK;
}

static void check_names(const char *const *names, size_t count) {
    for (size_t i = 0; i < count; i++) {
        REQUIRE(names[i] != NULL && strlen(names[i]) < INT32_MAX);
    }
}

static void check_distinct(const char *const *names, size_t count) {
    enum { MAX_COMPARED = 40 };
    check_names(names, count);
    for (size_t i = 0; i < count && i < MAX_COMPARED; i++) {
        for (size_t j = 0; j < i; j++) {
            REQUIRE(!text_equal(names[i], names[j]));
        }
    }
}

/* `codes` may be NULL, as may the arrays below. */
static void check_codes(const int32_t *codes, size_t count, int32_t least, size_t limit) {
    for (size_t i = 0; codes != NULL && i < count; i++) {
        REQUIRE(codes[i] >= least && codes[i] < (int64_t)limit);
    }
}

static void check_range(const double *numbers, size_t count, double least, double most) {
    for (size_t i = 0; numbers != NULL && i < count; i++) {
        REQUIRE(numbers[i] >= least && numbers[i] <= most);
    }
}

static void check_finite(const double *numbers, size_t count, bool may_be_missing) {
    for (size_t i = 0; numbers != NULL && i < count; i++) {
        REQUIRE(isfinite(numbers[i]) || (may_be_missing && isnan(numbers[i])));
    }
}

static void check_weights(const double *weights, size_t count) {
    check_finite(weights, count, false);
    check_range(weights, count, 0, INFINITY);
}

static void check_column(const Column *column, size_t row_count) {
    check_names(&column->name, 1);
    if (column->type == COLUMN_NOMINAL) {
        REQUIRE(column->codes != NULL);
        check_codes(column->codes, row_count, MISSING_CODE, column->level_count);
        check_distinct(column->levels, column->level_count);
    } else if (column->type == COLUMN_NUMERIC) {
        volatile double last = 0;
        for (size_t row = 0; row < row_count; row++) {
            last = column->numbers[row];
        }
        (void)last;
    }
}

static void check_partition(const Column *column, size_t row_count) {
    if (column != NULL) {
        REQUIRE(column->type == COLUMN_NOMINAL);
        check_column(column, row_count);
        check_codes(column->codes, row_count, 0, column->level_count);
    }
}

void check_table(const Table *table) {
    REQUIRE(table->row_count > 0 && table->column_count > 0);
    check_words(table->format);
    for (size_t i = 0; i < table->column_count; i++) {
        check_column(&table->columns[i], table->row_count);
    }
    for (size_t i = 0; i < table->line_run_count; i++) {
        const LineRun *run = &table->line_runs[i];
        REQUIRE(run->row < table->row_count && run->line > 0);
        REQUIRE(i == 0 ? run->row == 0 : run->row > run[-1].row && run->line >= run[-1].line);
    }
}

static void check_lists(const LabelSets *sets, const Rankings *rankings, const int32_t *codes,
                        size_t row_count) {
    REQUIRE((sets != NULL) != (rankings != NULL));
    for (size_t row = 0; row < row_count; row++) {
        const size_t *span = (sets != NULL ? sets->starts : rankings->starts) + codes[row];
        for (size_t at = span[0]; at < span[1]; at++) {
            if (sets != NULL) {
                REQUIRE((size_t)sets->labels[at] < sets->label_count);
                REQUIRE(at == span[0] || sets->labels[at - 1] < sets->labels[at]);
            } else {
                const TiedDocuments *tied = &rankings->ties[at];
                REQUIRE(tied->relevant > 0 && tied->relevant <= tied->count);
                REQUIRE(at == span[0] || tied[-1].before + tied[-1].count <= tied->before);
            }
        }
    }
}

static void check_target(const Target *target, size_t row_count) {
    if (target->kind == TARGET_NUMBERS || target->kind == TARGET_TIMES) {
        REQUIRE(target->values != NULL && target->class_count == 0);
        REQUIRE((target->kind == TARGET_TIMES) == (target->events != NULL));
        check_finite(target->values, row_count, false);
        check_range(target->events, row_count, 0, 1);
        return;
    }
    REQUIRE(target->classes != NULL);
    if (target->kind != TARGET_CLASSES) {
        check_lists(target->sets, target->rankings, target->classes, row_count);
        return;
    }
    check_codes(target->classes, row_count, 0, target->class_count);
    check_codes(&target->positive, 1, MISSING_CODE, target->class_count);
    check_distinct(target->class_names, target->class_count);
    check_finite(target->costs, target->class_count * target->class_count, false);
}

void check_dataset(const Dataset *dataset) {
    const size_t rows = dataset->row_count;
    REQUIRE(rows > dataset->held_out_count);
    for (size_t i = 0; i < dataset->feature_count; i++) {
        const Column *feature = &dataset->features[i];
        REQUIRE(feature->type != COLUMN_SKIPPED);
        check_column(feature, rows);
        check_finite(feature->type == COLUMN_NUMERIC ? feature->numbers : NULL, rows, true);
    }
    check_target(&dataset->target, rows);
    check_weights(dataset->weights, rows);
    check_partition(dataset->groups, rows);
    check_partition(dataset->folds, rows);
    check_range(dataset->times, rows, -INFINITY, INFINITY);
    check_codes(dataset->source_rows, rows, 0, INT32_MAX);
    check_names(dataset->spare_columns.items, dataset->spare_columns.count);
}

static void check_model(const ModelOutputs *model, const Target *actual, size_t rows) {
    check_names(&model->name, 1);
    if (actual->kind == TARGET_LABELS || actual->kind == TARGET_RANKINGS) {
        check_lists(actual->sets, model->rankings, model->classes, rows);
        return;
    }
    if (actual->kind == TARGET_TIMES || model->quantiles != NULL) {
        check_finite(model->values, rows, false);
        check_finite(model->quantiles, actual->levels != NULL ? rows * actual->levels->count : 0,
                     false);
        return;
    }
    if (actual->kind == TARGET_NUMBERS) {
        REQUIRE(model->values != NULL);
        check_finite(model->values, rows, false);
        return;
    }
    REQUIRE(model->classes != NULL || model->probabilities != NULL || model->scores != NULL);
    check_codes(model->classes, rows, 0, actual->class_count);
    check_range(model->probabilities, rows * actual->class_count, 0, 1);
    check_range(model->scores, rows, model->scores_are_probabilities ? 0 : -INFINITY,
                model->scores_are_probabilities ? 1 : INFINITY);
    REQUIRE(model->scores == NULL || actual->positive != MISSING_CODE);
}

static void check_resampling(const Resampling *resampling, size_t count) {
    for (size_t i = 0; resampling != NULL && i < count; i++) {
        REQUIRE(resampling[i].folds > 0 || resampling[i].split_count == 0);
        REQUIRE(!(resampling[i].test_ratio < 0));
    }
}

static void check_predictions(const Predictions *predictions) {
    const size_t rows = predictions->row_count;
    REQUIRE(rows > 0 && predictions->model_count > 0);
    check_names(&predictions->name, 1);
    check_target(&predictions->actual, rows);
    check_weights(predictions->weights, rows);
    check_partition(predictions->clusters, rows);
    if (predictions->subgroups != NULL) {
        check_column(predictions->subgroups, rows);
    }
    check_codes(predictions->items, rows, 0, predictions->item_count);
    check_codes(predictions->splits, rows, 0, predictions->resampling.split_count);
    check_resampling(&predictions->resampling, 1);
    for (size_t i = 0; i < predictions->model_count; i++) {
        check_model(&predictions->models[i], &predictions->actual, rows);
    }
}

static void check_scores(const Scores *scores) {
    REQUIRE(scores->model_count > 0 && scores->task_count > 0 && scores->repeat_count > 0);
    check_names(&scores->name, 1);
    check_names(&scores->scale.name, 1);
    check_distinct(scores->models, scores->model_count);
    check_names(scores->tasks, scores->tasks == NULL ? 0 : scores->task_count);
    check_codes(scores->design.clusters, scores->task_count, 0, scores->design.cluster_count);
    check_names(scores->cluster_names,
                scores->cluster_names == NULL ? 0 : scores->design.cluster_count);
    check_finite(scores->values, scores->model_count * scores->task_count * scores->repeat_count,
                 true);
    check_resampling(scores->design.resampling,
                     scores->task_kind == TASK_FOLD ? 1 : scores->task_count);
    check_resampling(scores->model_resampling, scores->model_count);
}

static void check_votes(const Votes *votes) {
    check_names(votes->models, votes->model_count);
    check_codes(votes->first, votes->count, 0, votes->model_count);
    check_codes(votes->second, votes->count, 0, votes->model_count);
    for (size_t vote = 0; vote < votes->count; vote++) {
        REQUIRE(votes->first[vote] != votes->second[vote]);
        REQUIRE(votes->shares[vote] >= 0 && votes->shares[vote] <= 1);
    }
}

void check_results(const Results *results) {
    if (results->votes != NULL) {
        check_votes(results->votes);
        return;
    }
    if (results->judged != NULL) {
        check_names(results->judged->ratings.models, results->judged->ratings.model_count);
        return;
    }
    REQUIRE(results->prediction_count + scores_benchmark_count(results->scores) +
                results->point_count >
            0);
    for (size_t i = 0; i < results->prediction_count; i++) {
        check_predictions(&results->predictions[i]);
    }
    for (size_t i = 0; i < scores_benchmark_count(results->scores); i++) {
        check_scores(scores_benchmark(results->scores, i));
    }
    if (scores_are_pooled(results->scores)) {
        check_scores(results->scores);
        check_codes(results->scores->design.strata, results->scores->task_count, 0,
                    scores_benchmark_count(results->scores));
    }
    for (size_t i = 0; i < results->point_count; i++) {
        check_names(&results->points[i].model, 1);
        check_range(&results->points[i].false_positive_rate, 1, 0, 1);
        check_range(&results->points[i].true_positive_rate, 1, 0, 1);
    }
}

#ifdef __clang__
#pragma clang attribute pop
#endif
