/* A thread that commits finished trials in groups. Tasks do not wait for the disk, and a trial
 * reaches it soon, however long the next ones take. */
#ifndef ASSAY_STORE_WRITER_H
#define ASSAY_STORE_WRITER_H

#include "store/trials.h"

typedef struct StoreWriter StoreWriter;

/* Until it is stopped, `store` is reached only through the writer, from any thread. */
MUST_USE Status store_writer_start(Context *context, Store *store, int64_t run,
                                   StoreWriter **writer);

/* Queues a copy. It waits while the queue is full, and fails once any commit has. */
MUST_USE Status store_writer_add(Context *context, StoreWriter *writer, const StoredTrial *trial);

/* Looks a trial up between two commits. The notes' codes last as long as the context that started
 * the writer. */
MUST_USE Status store_writer_find(Context *context, StoreWriter *writer, TrialKey key,
                                  RecalledTrial *found);

/* Commits what is queued, even after a failure. Returns `status`, unless that is ASSAY_OK and a
 * commit failed. `writer` may be NULL. */
MUST_USE Status store_writer_stop(Context *context, StoreWriter *writer, Status status);

#endif
