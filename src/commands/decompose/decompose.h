/* Bias and variance studies: from a generator, a data set or others' predictions to a Report. */
#ifndef ASSAY_COMMANDS_DECOMPOSE_DECOMPOSE_H
#define ASSAY_COMMANDS_DECOMPOSE_DECOMPOSE_H

#include "data/predictions.h"
#include "experiment/trial_cache.h"
#include "infer/decomposition.h"
#include "report/report.h"

/* One model's result. */
typedef struct Breakdown {
    const char *model;
    const char *dataset;
    const char *family;  /* in a sweep, the learner as it was typed; else NULL */
    const char *setting; /* in a sweep, the parameter's value */
    double number;       /* that value, or NaN if it is no number */
    Problem problem;
    bool knows_truth;
    size_t run_count;
    Decomposition decomposition;
} Breakdown;

typedef struct Breakdowns {
    Breakdown *items;
    size_t count;
    size_t capacity;
} Breakdowns;

/* The learners to train. Each fills the Breakdown at its own index, which already has its names. */
typedef struct LearnerList {
    const Spec *learners;
    Breakdown *results;
    size_t count;
    const Tuning *tuning;
    double threshold;  /* if not NaN, two classes are fitted as 0 and 1, and the fit is cut here */
    TrialCache *cache; /* may be NULL; the caller closes it */
    const char *runs_flag; /* the one that sets the number of training sets, for messages */
} LearnerList;

/* Each training set is drawn afresh, and all are tested on the same `test_count` points. */
MUST_USE Status decompose_generator(Context *context, const LearnerList *learner_list,
                                    const Spec *generator, size_t run_count, size_t test_count,
                                    Report *report);

/* Each split of the plan is a training set. If the data set has a test file, the plan divides the
 * other rows, and all its training sets are tested on that file. */
MUST_USE Status decompose_dataset(Context *context, const LearnerList *learner_list,
                                  const Dataset *dataset, const Spec *plan, Report *report);

/* Where test points recur, each model gets a Breakdown; otherwise the models are the runs of one.
 */
MUST_USE Status decompose_predictions(Context *context, const Predictions *predictions,
                                      Breakdowns *results, Report *report);

/* Refuses a panel in which no point is predicted twice, and notes the points that are not. `cure`
 * ends either message. */
MUST_USE Status check_panel(Context *context, const Panel *panel, const char *source,
                            const char *cure);

MUST_USE Status breakdown_fill(Context *context, const Panel *panel, Breakdown *breakdown);

/* `parameter` is the one that was swept, or NULL. A family's results are next to each other. */
MUST_USE Status report_breakdowns(Context *context, const Breakdowns *results,
                                  const char *parameter, Report *report);

/* figures.c: the parts of one family's loss against its parameter, and those of each result. */
MUST_USE Status draw_sweep(Context *context, const Breakdown *results, size_t count,
                           const Breakdown *best, const char *parameter, Report *report);
MUST_USE Status draw_breakdowns(Context *context, const Breakdowns *results, Report *report);

#endif
