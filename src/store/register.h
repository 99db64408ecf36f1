/* What a run enters in a store before it trains. Each call refuses what would mix the run's trials
 * with others that are not comparable. They belong in one transaction. */
#ifndef ASSAY_STORE_REGISTER_H
#define ASSAY_STORE_REGISTER_H

#include "base/text.h"
#include "data/dataset.h"
#include "data/scores.h"
#include "store/store.h"

/* Leave-one-out's refits are kept under the learner's name, a comma and these words. */
#define STORE_REFIT_VARIANT "in folds"

/* The definition of a built-in learner that has been revised ends with this and the number. */
#define STORE_REVISION_MARK ", revision "

typedef struct Shard {
    size_t number; /* from 1 */
    size_t count;  /* 0 for a run that is not shared out */
} Shard;

/* The fields of these three are the columns of the same names in schema.c. */
typedef struct StoredRun {
    int64_t revision;
    const char *study_plan;
    const char *plan;
    const char *metrics;
    Shard shard;
} StoredRun;

typedef struct StoredPlan {
    const char *description;
    const char *combination;
    bool is_optimistic;
    Resampling resampling;
} StoredPlan;

typedef struct StoredEntrant {
    int64_t dataset;
    const char *learner;
    const char *setting;
    const char *definition;
    bool is_optimistic;
    size_t split_count;
    int64_t training_split; /* or STORE_NULL */
    const char *undoing;    /* as for register_dataset */
} StoredEntrant;

MUST_USE Status register_run(Context *context, Store *store, const StoredRun *run, int64_t *id);

/* `undoing` may be NULL, or the flags that a refusal is to suggest. */
MUST_USE Status register_dataset(Context *context, Store *store, const Dataset *dataset,
                                 const StoredPlan *plan, const char *undoing, int64_t *id);

/* Marks in `is_held` the splits whose trials the store has, and after them the training trial. */
MUST_USE Status register_entrant(Context *context, Store *store, const StoredEntrant *entrant,
                                 int64_t *id, bool *is_held);

/* What one run gave of an entrant's trials, numbered as in `is_held`. */
typedef struct Contribution {
    int64_t run;
    size_t first_slot;
    size_t last_slot;
} Contribution;

typedef struct ContributionList {
    Contribution *items;
    size_t count;
    size_t capacity;
} ContributionList;

/* Of every run but `own_run`, the earliest first. */
MUST_USE Status list_contributions(Context *context, Store *store, const StoredEntrant *entrant,
                                   int64_t id, int64_t own_run, ContributionList *list);

/* After any change to data sets or entrants. Learners are compared on the same splits, so each is
 * expected on all that any run has made of its data set. Trials on the side are not. */
MUST_USE Status expect_every_split(Context *context, Store *store);

/* Likewise. Refuses two revisions of one built-in learner, whatever their settings or data. */
MUST_USE Status refuse_mixed_revisions(Context *context, Store *store);

/* Appends a target's costs as JSON. */
void costs_format(Buffer *json, const Target *target);

#endif
