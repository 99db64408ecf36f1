/* Saying which benchmark an answer is for. */
#include "commands/shared/lead_report.h"

void report_lead(const Scores *scores, const Scores *lead, Report *report, Value *into) {
    if (lead != scores) {
        put_text(into, "dataset", lead->name);
        report_answer(report, "This answer is for %s, one of %zu results that cannot be pooled.",
                      lead->name, scores_benchmark_count(scores));
    }
}
