/* Parallel loops. Threads live only as long as a loop, so that a forked child inherits no pool to
 * hang on, as it would with libgomp. */
#ifndef ASSAY_BASE_PARALLEL_H
#define ASSAY_BASE_PARALLEL_H

#include "base/context.h"

/* `context` is the worker's own, and its arena is emptied after each task. */
typedef Status (*Task)(Context *context, void *shared, size_t index);

/* Runs task(0) to task(count - 1), started in that order. The notes, and the error if any task
 * fails, are those of a serial loop. For results to be so too, a task writes only to its own slot,
 * draws from its own random stream, and the way work is cut up must not depend on the threads. */
MUST_USE Status parallel_for(Context *context, size_t count, Task task, void *shared);

/* The same, for many short tasks that do not read `context->worker`. Inside another loop's task, it
 * takes on that loop's threads as they fall idle. */
MUST_USE Status parallel_for_elastic(Context *context, size_t count, Task task, void *shared);

/* How many workers a loop of `count` tasks has. */
size_t parallel_workers(const Context *context, size_t count);

#endif
