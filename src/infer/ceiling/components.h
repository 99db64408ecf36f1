/* Variance components of repeated runs, and the posterior of the best true score on each task. */
#ifndef ASSAY_INFER_CEILING_COMPONENTS_H
#define ASSAY_INFER_CEILING_COMPONENTS_H

#include "infer/ceiling/series.h"

/* The runs of each model on each task, in utilities. The first two models are the leaders. */
typedef struct Runs {
    const Scores *scores;
    const Scores *means;
    double factor;
    double *abilities;   /* by model: its mean */
    double noise;        /* the mean variance between runs of one model on one task */
    double interaction;  /* the task-by-model variance of the true scores */
    double *noises;      /* by task: the same, pooled over its models */
    const size_t *tasks; /* on which the posterior is worked out: all, or an even sample */
    size_t task_count;
} Runs;

/* Fills in, for each of `runs->tasks`, the posterior mean of the best true score less the leaders'
 * average. A run passes with chance Phi(model + task + task-by-model), where the
 * last two are normal. Their variances are those that give the runs' `noise` and `interaction`, the
 * method of moments. O(cells x 64 x the likely values of a task's effect). */
MUST_USE Status probit_gaps(Context *context, const Runs *runs, double *gaps);

#endif
