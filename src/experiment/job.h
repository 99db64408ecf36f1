/* One job of an experiment: a trial, and putting its result in the record. */
#ifndef ASSAY_EXPERIMENT_JOB_H
#define ASSAY_EXPERIMENT_JOB_H

#include "experiment/experiment.h"

typedef enum Work { WORK_SPLIT, WORK_RESUBSTITUTION, WORK_SHORTCUT } Work;

typedef struct Job {
    Work work;
    DatasetRun *run;
    Record *record;
    size_t split;
    Siblings *siblings; /* may be NULL */
} Job;

static inline size_t job_learner(Job job) {
    return (size_t)(job.record - job.run->records);
}

/* Appends a split's predictions to `lines`, unless that is NULL. */
MUST_USE Status job_perform(Context *context, const Experiment *experiment, Job job, Buffer *lines);

/* Makes the recheck of this number, if the learner's cache has so many. */
MUST_USE Status job_recheck(Context *context, const DatasetRun *run, const Record *record,
                            size_t number);

/* Fills in what the records need of a job whose trial failed. */
MUST_USE Status job_leave_blank(Context *context, Job job);

#endif
