/* The public call for a paired test on plain arrays. */
#include "api/arguments.h"
#include "assay/arrays.h"
#include "base/limits.h"
#include "base/number.h"
#include "commands/shared/inference.h"

#include <math.h>

static Status check_sizes(Context *context, size_t count, size_t folds) {
    if (count == 0 || count > MAX_ROWS) {
        return BAD_INPUT(context, "a test needs from 1 to %s pairs of scores",
                         number_count(MAX_ROWS).text);
    }
    if (folds == 1) {
        return BAD_USAGE(context, "`folds` must be 2 or more, or 0 for scores that are not folds");
    }
    if (folds > 0 && count % folds != 0) {
        return BAD_USAGE(context, "%zu scores do not make whole repeats of %zu folds", count,
                         folds);
    }
    return ASSAY_OK;
}

static Status copy_scores(Context *context, const char *name, const double *scores, size_t count,
                          double *copy) {
    if (scores == NULL) {
        return BAD_USAGE(context, "`%s` is NULL", name);
    }
    for (size_t task = 0; task < count; task++) {
        if (!isfinite(scores[task])) {
            return BAD_INPUT(context,
                             "%s[%zu] is missing or infinite; correct that pair or leave it out",
                             name, task);
        }
        copy[task] = scores[task];
    }
    return ASSAY_OK;
}

static Status test_arrays(Context *context, const char *name, const double *a, const double *b,
                          size_t count, size_t folds, Inference *result) {
    TRY(check_sizes(context, count, folds));
    double *values;
    NEW_UNSET(context->arena, values, 2 * count);
    TRY(copy_scores(context, "a", a, count, values));
    TRY(copy_scores(context, "b", b, count, values + count));
    const Resampling resampling = {
        .split_count = count, .folds = folds, .test_ratio = 1 / ((double)folds - 1)};
    const Scores scores = {.scale = {.minimum = NAN, .maximum = NAN},
                           .model_count = 2,
                           .task_kind = folds > 0 ? TASK_FOLD : TASK_ITEM,
                           .task_count = count,
                           .repeat_count = 1,
                           .values = values,
                           .design.resampling = folds > 0 ? &resampling : NULL};
    ComparisonData data = {.scores = &scores};
    const Method *test;
    TRY(choose_test(context, name, &data, &test));
    if (test->abilities & GIVES_POSTERIOR) {
        return BAD_USAGE(context, "the test '%s' has no p-value to return; use the compare command",
                         test->entry.name);
    }
    TRY(prepare_test(context, test, NULL, &data));
    return test_pair(context, test, &data, 0, 1, result);
}

assay_status assay_paired_test(const char *test, const double *a, const double *b, size_t count,
                               size_t folds, double level, assay_test_result *result,
                               assay_error *error) {
    Call call;
    Inference found = inference_undefined(NULL, "the call failed");
    Status status = call_open_at_level(&call, level, error);
    if (status == ASSAY_OK && result == NULL) {
        return call_close(&call, BAD_USAGE(&call.context, "`result` is NULL"));
    }
    if (status == ASSAY_OK) {
        status = call_close(&call, test_arrays(&call.context, test, a, b, count, folds, &found));
    }
    if (result != NULL) {
        *result = (assay_test_result){.difference = found.estimate,
                                      .statistic = found.statistic,
                                      .p = found.p,
                                      .reason = found.reason};
    }
    return status;
}
