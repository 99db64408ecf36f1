/* Telling an ROC analysis. */
#include "commands/roc/report/parts.h"

Status roc_of_results(Context *context, const Results *results, const RocOptions *options,
                      Report *report) {
    RocFindings findings;
    TRY(roc_compute(context, results, options, &findings));
    roc_put_keys(context, &findings, report);
    roc_answer(context, &findings, report);
    TRY(roc_figures(context, &findings, report));
    return roc_evidence(context, &findings, report);
}
