/* A thread that commits finished trials in groups. Tasks do not wait for the disk, and a trial
 * reaches it soon, however long the next ones take. */
#ifndef ASSAY_STORE_SCRIBE_H
#define ASSAY_STORE_SCRIBE_H

#include "store/trials.h"

typedef struct Scribe Scribe;

/* Until it is stopped, `store` is reached only through the scribe, from any thread. */
MUST_USE Status scribe_start(Context *context, Store *store, int64_t run, Scribe **scribe);

/* Queues a copy. It waits while the queue is full, and fails once any commit has. */
MUST_USE Status scribe_add(Context *context, Scribe *scribe, const StoredTrial *trial);

/* As stored_trial_find. The notes' codes last as long as the context that started the scribe. */
MUST_USE Status scribe_find(Context *context, Scribe *scribe, TrialKey key, Recollection *found);

/* Commits what is queued, even after a failure. Returns `status`, unless that is ASSAY_OK and a
 * commit failed. `scribe` may be NULL. */
MUST_USE Status scribe_stop(Context *context, Scribe *scribe, Status status);

#endif
