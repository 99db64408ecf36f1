/* Telling how many votes or trusted labels a wanted precision needs. */
#include "commands/power/report.h"

#include "base/text.h"
#include <math.h>

static NumberText whole(double count) {
    return count < 1e15 ? number_count((size_t)count) : number_rounded(count, 2);
}

static void put_budget(const Budget *budget, Value *root) {
    const Scores *scores = &budget->estimates->scores;
    const bool has_judge = budget->estimates->source == FROM_JUDGE;
    const char *unasked = "no difference was given";
    put_text(root, "unit", has_judge ? "labels" : "votes");
    put_text(root, "a", scores->models[budget->a]);
    put_text(root, "b", budget->b != NO_MODEL ? scores->models[budget->b] : NULL);
    put_number(root, "items", budget->planned);
    put_number(root, "detectable_difference", budget->reachable);
    put_number_or_reason(root, "difference", budget->difference, unasked);
    put_number_or_reason(root, "items_needed", budget->needed, unasked);
    put_number_or_reason(root, "more_needed",
                         budget->needed < budget->have ? 0 : budget->needed - budget->have,
                         unasked);
    if (has_judge) {
        put_number_or_reason(root, "needed_without_judge", budget->needed_alone, unasked);
    }
}

static void tell_need(Arena *arena, const Budget *budget, const char *goal, const char *unit,
                      Style style, Report *report) {
    Buffer text = {.arena = arena};
    if (budget->needed <= budget->have) {
        buffer_format(&text, "To %s, the %s %s that you have are enough.", goal,
                      whole(budget->have).text, unit);
    } else {
        buffer_format(&text, "To %s, you need %s more %s: %s in all.", goal,
                      whole(budget->needed - budget->have).text, unit, whole(budget->needed).text);
    }
    if (budget->needed > budget->most) {
        buffer_format(&text,
                      " That is more than the %s items there are, which reach %s at best. Have the "
                      "judge rate more items, and fewer labels will do.",
                      whole(budget->most).text, show(budget->least_difference, style).text);
    } else if (budget->needed_alone > budget->needed) {
        buffer_format(&text, " Without the judge it would take %s.",
                      whole(budget->needed_alone).text);
    }
    if (budget->difference_is_pilots) {
        buffer_add(&text, " That is the difference seen so far, which may be luck; name the least "
                          "that matters with ⟦--difference⟧.");
    }
    report_answer(report, "%s", buffer_text(&text));
}

static const char *describe_goal(Arena *arena, const Budget *budget, double difference,
                                 Style style) {
    const char *const *models = budget->estimates->scores.models;
    return budget->b == NO_MODEL
               ? phrase(arena, "know the score of %s to within %s", models[budget->a],
                        show(difference, style).text)
               : phrase(arena, "detect a difference of %s between %s and %s with %s%% power",
                        show(difference, style).text, models[budget->a], models[budget->b],
                        number_rounded(100 * budget->power, 12).text);
}

void report_budget(Context *context, const Budget *budget, Report *report) {
    Arena *arena = context->arena;
    const bool has_judge = budget->estimates->source == FROM_JUDGE;
    const char *unit = has_judge ? "labelled items" : "votes";
    const Style style = budget->estimates->scores.scale.is_fraction ? STYLE_POINTS : STYLE_PLAIN;
    put_budget(budget, report_root(report));
    if (!isnan(budget->difference)) {
        tell_need(arena, budget, describe_goal(arena, budget, budget->difference, style), unit,
                  style, report);
    }
    report_answer(report, "With %s %s you can %s.", whole(budget->planned).text, unit,
                  describe_goal(arena, budget, budget->reachable, style));
    report_method(report, has_judge
                              ? "Further labels are taken to be of items drawn at random."
                              : "Further votes are taken to be spread over the pairs as these "
                                "are, and to come in new clusters.");
}
