/* Saying what an answer is for: one benchmark, or an average of several. */
#include "commands/shared/lead_report.h"

#include "base/text.h"

void report_lead(const Scores *scores, const Scores *lead, Report *report, Value *into) {
    if (lead != scores) {
        put_text(into, "dataset", lead->name);
        report_answer(report, "This answer is for %s, one of %zu results that cannot be pooled.",
                      lead->name, scores_benchmark_count(scores));
    }
}

const char *describe_average(Arena *arena, const SuiteAverage *average) {
    static const char *const weightings[] = {[WEIGH_ALIKE] = "each counting alike",
                                             [WEIGH_BY_SIZE] = "each counting by its items",
                                             [WEIGH_AS_GIVEN] = "with the given weights"};
    const size_t count = average->task_count;
    return text_equal(average->name, WHOLE_SUITE_NAME)
               ? phrase(arena, "%s task%s, %s", number_count(count).text, plural(count),
                        weightings[average->weighting])
               : phrase(arena, "%s task%s of %s, %s", number_count(count).text, plural(count),
                        average->name, weightings[average->weighting]);
}

void report_average(const SuiteAverage *average, Scale scale, Report *report, Value *into) {
    static const char *const keys[] = {
        [WEIGH_ALIKE] = "tasks", [WEIGH_BY_SIZE] = "items", [WEIGH_AS_GIVEN] = "weights"};
    if (average->task_count == 0) {
        return;
    }
    put_text(into, "average", keys[average->weighting]);
    if (average->other_leader != NULL) {
        const Style style = scale.is_fraction ? STYLE_PERCENT : STYLE_PLAIN;
        put_text(into, "other_leader", average->other_leader);
        report_answer(
            report,
            average->other_weighting == WEIGH_ALIKE
                ? "If tasks count alike (⟦--average tasks⟧), %s leads instead: %s against %s."
                : "If items count alike (⟦--average items⟧), %s leads instead: %s against %s.",
            average->other_leader, show(average->other_means[0], style).text,
            show(average->other_means[1], style).text);
    }
}
