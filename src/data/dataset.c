/* Readying a data set's features once for a whole run. */
#include "data/dataset.h"
#include "base/parallel.h"
#include "base/sort.h"
#include "data/sparse.h"
#include <math.h>

/* Below this many cells, starting threads costs more than the sorting. */
enum { MIN_PARALLEL_CELLS = 20000 };

Status dataset_fill_in(Context *context, const char *reason, Dataset *dataset) {
    if (dataset->sparse == NULL || dataset->features != NULL) {
        return ASSAY_OK;
    }
    Column *features = NULL;
    TRY(sparse_fill_in(context, dataset->sparse, dataset->source, reason, NULL, 0, &features));
    dataset->features = features;
    return ASSAY_OK;
}

/* The arrays of a SortedFeature, made beforehand since a task's own memory does not last. */
typedef struct SortJob {
    const double *numbers;
    size_t row_count;
    int32_t *order;
    int32_t *ranks;
    double *distinct;
    SortedFeature *sorted;
} SortJob;

static Status sort_feature(Context *context, void *jobs, size_t index) {
    const SortJob *job = (const SortJob *)jobs + index;
    TRY(progress_poll(context));
    TRY(sort_order(context->arena, job->numbers, job->row_count, job->order));
    size_t known_count = 0;
    size_t distinct_count = 0;
    for (size_t at = 0; at < job->row_count; at++) {
        const int32_t row = job->order[at];
        const double value = job->numbers[row];
        if (isnan(value)) {
            job->ranks[row] = MISSING_CODE;
            continue;
        }
        if (distinct_count == 0 || value != job->distinct[distinct_count - 1]) {
            job->distinct[distinct_count++] = value + 0.0; /* never -0.0 */
        }
        job->ranks[row] = (int32_t)distinct_count - 1;
        known_count++;
    }
    *job->sorted = (SortedFeature){.order = job->order,
                                   .known_count = known_count,
                                   .ranks = job->ranks,
                                   .distinct = job->distinct,
                                   .distinct_count = distinct_count};
    return ASSAY_OK;
}

Status dataset_sort_features(Context *context, Dataset *dataset) {
    if (dataset->sorted != NULL) {
        return ASSAY_OK;
    }
    const size_t row_count = dataset->row_count;
    SortedFeature *sorted = NULL;
    SortJob *jobs = NULL;
    size_t job_count = 0;
    NEW(context->arena, sorted, dataset->feature_count);
    NEW(context->arena, jobs, dataset->feature_count);
    for (size_t feature = 0; feature < dataset->feature_count; feature++) {
        if (dataset->features[feature].type == COLUMN_NUMERIC) {
            SortJob *job = &jobs[job_count++];
            *job = (SortJob){.numbers = dataset->features[feature].numbers,
                             .row_count = row_count,
                             .sorted = &sorted[feature]};
            NEW_UNSET(context->arena, job->order, row_count);
            NEW_UNSET(context->arena, job->ranks, row_count);
            NEW_UNSET(context->arena, job->distinct, row_count);
        }
    }
    Context sorting = *context;
    if (job_count * row_count < MIN_PARALLEL_CELLS) {
        sorting.threads = 1;
    }
    TRY(parallel_for(&sorting, job_count, sort_feature, jobs));
    dataset->sorted = sorted;
    return ASSAY_OK;
}
