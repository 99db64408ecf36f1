/* Making a suite of the items of several benchmarks. */
#ifndef ASSAY_ROLES_SCORES_POOL_H
#define ASSAY_ROLES_SCORES_POOL_H

#include "formats/logs/logs.h"
#include "roles/scores/frame.h"

/* In both, the scores were built from the frame, and `logs` may be NULL. */

bool holds_benchmarks(const Frame *frame, const Scores *all, const LogTable *logs,
                      const ScoresOptions *options);

/* Parts the scores by benchmark, and groups and weighs those as the logs state. `items` gives each
 * row's place among the scores' tasks. Logs of totals alone need neither that nor a frame. */
MUST_USE Status make_suite(Context *context, const Frame *frame, const Key *items,
                           const LogTable *logs, const ScoresOptions *options, Scores *scores);

/* For scores that hold no benchmarks. Refuses the flags that weigh those. */
MUST_USE Status settle_lone_benchmark(Context *context, const ScoresOptions *options,
                                      Scores *scores);

#endif
