/* The resampling loop. */
#include "base/bootstrap.h"

#include "base/parallel.h"
#include <string.h>

enum { MAX_TASKS = 128 };

typedef struct Job {
    Bootstrap bootstrap;
    size_t task_count;
    double *replicates;
} Job;

static Status replicate_range(Context *context, void *shared, size_t task) {
    const Job *job = shared;
    const Bootstrap *bootstrap = &job->bootstrap;
    const size_t count = bootstrap->resamples;
    const size_t end = (task + 1) * count / job->task_count;
    double *values = NULL;
    NEW_UNSET(context->arena, values, bootstrap->value_count);
    const ArenaMark mark = arena_mark(context->arena);
    for (size_t index = task * count / job->task_count; index < end; index++) {
        TRY(progress_poll(context));
        Resample resample = {index, random_stream(context->seed, bootstrap->purpose, index),
                             values};
        TRY(bootstrap->replicate(context, bootstrap->shared, &resample));
        for (size_t value = 0; value < bootstrap->value_count; value++) {
            job->replicates[value * count + index] = values[value];
        }
        arena_rewind(context->arena, mark);
        progress_advance(context, 1);
    }
    return ASSAY_OK;
}

Status bootstrap_run(Context *context, Bootstrap bootstrap, double *replicates) {
    Job job = {bootstrap, bootstrap.resamples < MAX_TASKS ? bootstrap.resamples : MAX_TASKS, NULL};
    job.replicates = replicates;
    Context own = *context; /* so that a task goes on counting its own stage's steps */
    progress_begin(&own, "resampling", bootstrap.resamples);
    TRY(parallel_for(&own, job.task_count, replicate_range, &job));
    progress_begin(&own, "analysing", 0);
    return ASSAY_OK;
}

void draw_with_replacement(Random *random, size_t count, int32_t *counts) {
    memset(counts, 0, count * sizeof *counts);
    for (size_t draw = 0; draw < count; draw++) {
        counts[random_below(random, (uint32_t)count)]++;
    }
}
