/* What a command is given beside its options. */
#ifndef ASSAY_COMMANDS_ARGUMENTS_H
#define ASSAY_COMMANDS_ARGUMENTS_H

#include "formats/read.h"
#include "metric/metric.h"
#include "plan/given.h"

/* A learner of the caller's own. */
typedef struct CallbackLearner {
    const char *name;
    const char *identity;
    assay_learner_callback callback;
    void *user;
    unsigned traits; /* of LearnerTrait */
    size_t position; /* how many values of --learner came before it */
} CallbackLearner;

typedef struct Arguments {
    Input *inputs; /* a word that is no file, such as a count, is in `path` */
    size_t input_count;
    CallbackLearner *learners;
    size_t learner_count;
    MetricList metrics; /* the caller's own, whose names are among the values of --metric */
    GivenSplitList splits;
    struct KeptPredictions *kept_predictions; /* for a run to fill; may be NULL */
    assay_dialogue_callback on_dialogue;      /* may be NULL */
    void *dialogue_user;
    const Catalog *commands; /* for `list`, which is itself among them */
} Arguments;

#endif
