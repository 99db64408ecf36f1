/* Trials that are kept in a store, and taken from it in place of training again. */
#ifndef ASSAY_EXPERIMENT_TRIAL_CACHE_H
#define ASSAY_EXPERIMENT_TRIAL_CACHE_H

#include <stdatomic.h>

#include "base/dictionary.h"
#include "experiment/trial.h"
#include "store/register.h"
#include "store/writer.h"

typedef struct StoreOptions {
    const char *path;
    const char *shard;
    TextList trusted;
} StoreOptions;

extern const OptionGroup store_options;
extern const OptionGroup unsharded_store_options;

typedef struct TrialCache {
    Store store;
    Shard shard;
    int64_t run;
    StoreWriter *writer;
    Arena arena;          /* outlasts the rounds */
    TextList trusted;     /* learners whose trials are not rechecked */
    Dictionary rechecked; /* each learner, data set and earlier run that has had its recheck */
    size_t trial_count;   /* of all shards */
    atomic_size_t trained_count;
    atomic_size_t reused_count;
} TrialCache;

typedef struct CachedDataset {
    TrialCache *cache;
    int64_t id;
    size_t split_count;
    int64_t training_split; /* the split whose training rows are resubstituted */
    atomic_bool *is_queued; /* by split */

    /* The caller sets it for trials on other rows or another target than the plan's. They are kept
     * under the learner's name followed by these words, and are no part of the store's results. */
    const char *variant;
} CachedDataset;

enum { MAX_RECHECKS = 8 };

/* One learner's trials. A slot is a split's number or, after those, the resubstitution. */
typedef struct LearnerCache {
    const CachedDataset *dataset;
    int64_t id;
    size_t first_place; /* among all the trials, which are dealt to the shards in turn */
    bool *is_held;      /* by slot: the store had it when the run began */
    size_t recheck_slots[MAX_RECHECKS]; /* held slots to train again before any other */
    size_t recheck_count;
} LearnerCache;

/* Checks the flags, and sets `cache` to NULL without --store. It touches no file. */
MUST_USE Status trial_cache_new(Context *context, const StoreOptions *options, TrialCache **cache);

/* Open, add the data sets and learners, and start, once for each round of trials; then close,
 * whatever has happened. A round's plan and metrics are those of the first. */
MUST_USE Status trial_cache_open(Context *context, TrialCache *cache, const Spec *plan,
                                 MetricList metrics);
MUST_USE Status trial_cache_add_dataset(Context *context, TrialCache *cache, const Dataset *dataset,
                                        const Splits *splits, CachedDataset *cached);

/* `learner` is the learner's own spec or, for a setting of a grid, the grid's. */
MUST_USE Status trial_cache_add_learner(Context *context, const CachedDataset *dataset,
                                        const Spec *learner, const PreparedLearner *prepared,
                                        bool has_resubstitution,
                                        const LearnerCache **learner_cache);
MUST_USE Status trial_cache_start(Context *context, TrialCache *cache);

/* Returns `status`, or the failure to keep the last trials. `cache` may be NULL. */
MUST_USE Status trial_cache_close(Context *context, TrialCache *cache, Status status);

/* The rest are for tasks. With a NULL cache, they own every slot and keep nothing. */
bool learner_cache_owns(const LearnerCache *cache, size_t slot);

/* Recalls the slot's trial or, if the store lacks it, trains and keeps it. */
MUST_USE Status learner_cache_trial(Context *context, const LearnerCache *cache,
                                    const PreparedLearner *learner, size_t slot, const Split *split,
                                    size_t replicate, Trial *trial);

/* Trains a held slot again, and fails unless the predictions are the stored ones. */
MUST_USE Status learner_cache_recheck(Context *context, const LearnerCache *cache,
                                      const PreparedLearner *learner, size_t slot,
                                      const Split *split, size_t replicate);

/* Recalls, or takes and keeps, the leave-one-out predictions that need no refitting. */
MUST_USE Status learner_cache_shortcut(Context *context, const LearnerCache *cache,
                                       const PreparedLearner *learner, Rows rows, double *outputs,
                                       bool *is_done);

#endif
