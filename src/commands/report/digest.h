/* Every analysis that applies to some results, in one report. */
#ifndef ASSAY_COMMANDS_REPORT_DIGEST_H
#define ASSAY_COMMANDS_REPORT_DIGEST_H

#include "commands/ceiling/report.h"
#include "commands/compare/report.h"
#include "commands/roc/report.h"
#include "commands/score/report.h"

typedef struct DigestOptions {
    ScoreOptions score; /* the first of its metrics serves the other analyses */
    CompareOptions comparison;
    CeilingOptions ceiling;
    RocOptions roc;
    const ScoresOptions *limits;
    const char *why_unpaired; /* why the models could not be matched row by row; else NULL */
} DigestOptions;

/* Adds the keys `score`, `comparison`, `ceiling` and `roc`. One that does not apply is null, and
 * `left_out` says why. */
MUST_USE Status digest_results(Context *context, const Results *results,
                               const DigestOptions *options, Report *report);

#endif
