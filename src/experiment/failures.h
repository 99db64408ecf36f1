/* The trials that failed in a run that went on without them. */
#ifndef ASSAY_EXPERIMENT_FAILURES_H
#define ASSAY_EXPERIMENT_FAILURES_H

#include <pthread.h>

#include "experiment/job.h"

typedef struct Failure {
    Job job;
    const char *cause;
    const char *last_lines; /* of standard error; "" if there were none */
} Failure;

/* Start with (FailureLog){.lock = PTHREAD_MUTEX_INITIALIZER}, and free the arena at the end. */
struct FailureLog {
    pthread_mutex_t lock;
    Arena arena;
    Failure *items;
    size_t count;
    size_t capacity;
};

/* Performs a job. A failure that the experiment can survive is logged, and any other is returned.
 */
MUST_USE Status job_attempt(Context *context, const Experiment *experiment, Job job, Buffer *lines);

/* By learner, data set and split, with the resubstitution last, whatever the threads did. `log` may
 * be NULL. */
void sort_failures(FailureLog *log);

#endif
