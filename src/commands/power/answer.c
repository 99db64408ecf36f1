/* Answering a question of power, in values and in words. */
#include "commands/power/question.h"

#include "base/text.h"
#include <math.h>

/* A pilot is small if its variance is known no better than from so many normal values. */
static const double FEW_DEGREES_OF_FREEDOM = 20;

/* So large a share of the items is worth about two points of power. */
static const double NOTABLE_SHORTFALL = 0.05;

static const double ENDLESS = 1e6; /* folds */

static const char FOLDS_REASON[] = "folds share their rows, so they cannot be counted as items";

typedef struct Answer {
    double items_needed;
    double detectable;
} Answer;

static Answer answer_with(const Question *question, double error_multiple) {
    PlannedTest test = question->test;
    test.deviation *= error_multiple;
    const bool counts = !isnan(question->difference) && !question->of_folds;
    return (Answer){counts ? planned_items(&test, question->difference) : NAN,
                    planned_difference(&test, question->items)};
}

static NumberText show_items(double items) {
    return isfinite(items) ? number_count((size_t)items) : (NumberText){"over 1e15"};
}

static NumberText show_chance(double chance) {
    return number_rounded(100 * chance, 6);
}

static void put_items(Value *parent, const char *key, double items, const char *reason) {
    if (isfinite(items)) {
        put_count(parent, key, (size_t)items);
    } else {
        put_number_or_reason(parent, key, items, isinf(items) ? "more than 1e15 items" : reason);
    }
}

static void put_answer(const Question *question, Answer answer, Value *into) {
    put_items(into, "items_needed", answer.items_needed,
              question->of_folds ? FOLDS_REASON : "no ⟦--difference⟧ was given");
    put_number_or_reason(into, "detectable_difference", answer.detectable,
                         "no ⟦--items⟧ was given");
}

static void put_figures(const Question *question, Answer answer, Value *into) {
    const PlannedTest *test = &question->test;
    put_answer(question, answer, into);
    put_number(into, "difference", question->difference);
    put_items(into, "items", question->items, NULL);
    put_number(into, "power", test->power);
    put_number(into, "achieved_power", planned_power(test, question->difference, question->items));
    put_number(into, "sd", test->deviation);
    put_boolean(into, "unpaired", test->unpaired);
    put_number(into, "cluster_size", test->cluster_size);
    put_number(into, "design_effect", test->design_effect);
}

static void tell_items_needed(const Question *question, Answer answer, Report *report) {
    const PlannedTest *test = &question->test;
    const bool clustered = test->cluster_size > 1 && isfinite(answer.items_needed);
    report_answer(
        report, "To detect %s of %s with %s%% power, you need %s %ss%s%s%s%s.",
        question->difference_is_pilots ? "the pilot's own difference" : "a difference",
        show(question->difference, question->style).text, show_chance(test->power).text,
        show_items(answer.items_needed).text, question->noun, clustered ? " in " : "",
        clustered ? show_items(floor(answer.items_needed / test->cluster_size + 1e-9)).text : "",
        clustered ? " clusters" : "", test->unpaired ? " for each model" : "");
}

static void tell_detectable(const Question *question, Answer answer, Report *report) {
    const PlannedTest *test = &question->test;
    report_answer(report,
                  "With %s %ss%s, the smallest difference that you can detect with %s%% "
                  "power is %s.",
                  show_items(question->items).text, question->noun,
                  test->unpaired ? " for each model" : "", show_chance(test->power).text,
                  show(answer.detectable, question->style).text);
    if (!isnan(question->difference) && !question->difference_is_pilots) {
        const double power = planned_power(test, question->difference, question->items);
        report_answer(
            report, "If the true difference is %s, %s %ss will detect it %s%% of the time.",
            show(question->difference, question->style).text, show_items(question->items).text,
            question->noun, power > 0.99 ? "over 99" : number_fixed(100 * power, 0).text);
    }
}

static void tell_folds(const Question *question, Answer answer, Report *report) {
    PlannedTest endless = question->test;
    endless.design_effect *= (1 - question->pilot.repeat_share) * ENDLESS / question->items;
    report_answer(
        report,
        "Folds reuse the same rows, so they are not independent items: with endless "
        "repeats, the detectable difference would still be about %s. More rows are the cure.",
        show(planned_difference(&endless, ENDLESS), question->style).text);
    if (question->difference < answer.detectable) {
        report_answer(report,
                      "To detect %s, you need roughly %s times as many rows, if the "
                      "learners' variance falls in step with them.",
                      show(question->difference, question->style).text,
                      show(pow(answer.detectable / question->difference, 2), STYLE_PLAIN).text);
    }
}

static void tell_repeats(const Question *question, Report *report, Value *into) {
    const double share = question->pilot.repeat_share;
    put_number_or_reason(into, "repeat_share", share, "the pilot has no independent repeats");
    if (isnan(share) || question->of_folds) {
        return;
    }
    report_answer(report,
                  "%s: %s%% of the variance is noise between repeats, and only that part "
                  "shrinks with more of them.",
                  share < 0.5 ? "More items would help much more than more repeats"
                              : "More repeats would help too, though never more than more items",
                  number_fixed(100 * share, 0).text);
    const struct {
        const char *change;
        double items;
        double variance;
    } plans[] = {{"none", 1, 1},
                 {"twice the items", 2, 1},
                 {"twice the repeats", 1, 1 - share / 2},
                 {"endless repeats", 1, 1 - share}};
    Value *rows = put_list(into, "changes");
    for (size_t i = 0; i < COUNT_OF(plans); i++) {
        Value *row = put_object(rows, NULL);
        put_text(row, "change", plans[i].change);
        put_number(row, "detectable_difference",
                   planned_difference(&question->test, question->items * plans[i].items) *
                       sqrt(plans[i].variance));
    }
    View *view = report_table(report, "changes", rows, "More items or more repeats");
    view_column(view, "change", "change", STYLE_PLAIN);
    view_column(view, "detectable difference", "detectable_difference", question->style);
}

static void tell_uncertainty(const Context *context, const Question *question, Report *report,
                             Value *into) {
    double low = 0;
    double high = 0;
    pilot_error_range(&question->pilot, context->level, &low, &high);
    const Answer least = answer_with(question, low);
    const Answer most = answer_with(question, high);
    put_answer(question, least, put_object(into, "low"));
    put_answer(question, most, put_object(into, "high"));
    const bool counts = !isnan(least.items_needed);
    report_answer(
        report,
        "The pilot only estimates the spread. With %s%% confidence, the "
        "detectable difference is from %s%s%s%s%s.",
        show_chance(context->level).text,
        show_interval(
            (Estimate){.value = least.detectable, .low = least.detectable, .high = most.detectable},
            question->style)
            .text,
        counts ? ", and the number needed from " : "",
        counts ? show_items(least.items_needed).text : "", counts ? " to " : "",
        counts ? show_items(most.items_needed).text : "");
}

static void note_pilot(Context *context, const Question *question, Answer answer) {
    const Pilot *pilot = &question->pilot;
    if (question->of_folds) {
        add_note(context, NOTE_OVERLAPPING_TRAINING_SETS,
                 "The folds' training sets overlap, so the variance is taken as %s times that of "
                 "independent items, as the corrected t test does. To plan a test set, give one "
                 "held-out set's predictions.",
                 number_rounded(pilot->design_effect, 3).text);
    }
    if (question->difference_is_pilots) {
        add_note(context, NOTE_LUCK,
                 "The pilot's own difference is partly luck, and a leader's is usually too large. "
                 "Give ⟦--difference⟧ with the smallest that would matter to you.");
    }
    if (pilot->df < FEW_DEGREES_OF_FREEDOM && !question->of_folds) {
        add_note(context, NOTE_FRAGILE,
                 "The spread rests on few %ss, or on a few extreme ones, and may be far out. Plan "
                 "for the high end of the range, or run a larger pilot.",
                 pilot->cluster_size > 1 ? "cluster" : question->noun);
    }
    const double sought = fmin(fmax(question->difference, answer.detectable), 0.5);
    if (pilot->pass_fail && !question->of_folds &&
        pow(pilot->deviation, 2) < sought * (1 - sought) && sought > fabs(pilot->difference)) {
        add_note(context, NOTE_OPTIMISTIC,
                 "Models that differ by %s must disagree on more items than the pilot's two did, "
                 "so these figures are too hopeful. Plan with ⟦--sd %s⟧ or more instead.",
                 show(sought, question->style).text, number_rounded(sqrt(sought), 2).text);
    }
}

/* An exact test of counts loses about one item's worth of the difference, as a continuity
 * correction does, and 2 / difference more items make that up. */
static void note_exact_test(Context *context, const Question *question, Answer answer) {
    const PlannedTest *test = &question->test;
    const double disagreement = pow(test->deviation, 2) + pow(question->difference, 2);
    const bool has_pilot = question->scores != NULL;
    const bool is_pass_fail = has_pilot ? question->pilot.pass_fail
                                        : question->difference <= disagreement && disagreement <= 1;
    const double extra = ceil(2 / question->difference);
    if (is_pass_fail && !test->unpaired && test->cluster_size == 1 &&
        extra > NOTABLE_SHORTFALL * answer.items_needed) {
        add_note(context, NOTE_OPTIMISTIC,
                 "%s compared by McNemar's exact test, which has less power than the t test "
                 "planned for here. For it, plan on about %s %ss.",
                 has_pilot ? "Passes and failures are"
                           : "If the scores are passes and failures, they will be",
                 show_items(answer.items_needed + extra).text, question->noun);
    }
}

/* Without a pilot the unit is unknown, but this is how points beside a share look. */
static void note_units(Context *context, const Question *question) {
    if (question->difference >= 1 && question->test.deviation < 1) {
        add_note(
            context, NOTE_MIXED_UNITS,
            "⟦--difference⟧ is larger than ⟦--sd⟧, so very few items seem enough. The two must be "
            "in one unit: if you meant %s point%s of accuracy, give ⟦--difference %s⟧.",
            number_exact(question->difference).text, question->difference == 1 ? "" : "s",
            number_rounded(question->difference / 100, 10).text);
    }
}

static void tell_pilot(Context *context, const Question *question, Report *report, Value *into) {
    const Scores *scores = question->scores;
    const Pilot *pilot = &question->pilot;
    const bool two = question->a != question->b;
    put_text(into, "a", scores->models[question->a]);
    put_text(into, "b", two ? scores->models[question->b] : NULL);
    put_text(into, "metric", scores->scale.name);
    put_count(into, "n", pilot->count);
    put_number_or_reason(into, "difference", two ? pilot->difference : NAN, "there is one model");
    tell_uncertainty(context, question, report, into);
    report_paragraph(
        report, "The pilot is %s%s%s on %s %ss, by %s. %s has a standard deviation of %s.",
        scores->models[question->a], two ? " against " : "", two ? scores->models[question->b] : "",
        number_count(pilot->count).text, question->noun, scores->scale.name,
        question->test.unpaired ? "A model's score" : "Their difference",
        show(pilot->deviation, question->style).text);
    tell_repeats(question, report, into);
}

static void tell_method(const Question *question, Report *report) {
    const PlannedTest *test = &question->test;
    if (test->cluster_size > 1) {
        report_paragraph(report,
                         "Clusters of %s items multiply the variance by %s (the design "
                         "effect). Further items must come in new clusters.",
                         number_rounded(test->cluster_size, 4).text,
                         number_rounded(test->design_effect, 3).text);
    }
    report_method(report,
                  "Power is the chance that a two-sided %s%s t test at the %s%% level finds "
                  "a true difference, from the noncentral t distribution.",
                  question->of_folds ? "corrected " : "", test->unpaired ? "two-sample" : "paired",
                  show_chance(test->alpha).text);
}

static void tabulate(const Question *question, Answer answer, Report *report) {
    static const char *const keys[] = {
        "items_needed", "detectable_difference", "difference", "items",
        "power",        "achieved_power",        "sd",         "design_effect"};
    Value *rows = report_loose_list(report);
    put_figures(question, answer, put_object(rows, NULL));
    View *view = report_table(report, "power", rows, "%s", "");
    view_for(view, AUDIENCE_PROGRAMS);
    for (size_t i = 0; i < COUNT_OF(keys); i++) {
        view_column(view, keys[i], keys[i], STYLE_PLAIN);
    }
}

Status power_analyse(Context *context, const Scores *scores, const PowerOptions *options,
                     Report *report, Value *into) {
    Question question;
    TRY(power_pose(context, scores, options, &question));
    const Answer answer = answer_with(&question, 1);
    put_figures(&question, answer, into);
    tabulate(&question, answer, report);
    if (!isnan(answer.items_needed)) {
        tell_items_needed(&question, answer, report);
    }
    if (!isnan(question.items)) {
        tell_detectable(&question, answer, report);
    }
    if (question.of_folds) {
        tell_folds(&question, answer, report);
    }
    if (scores != NULL) {
        tell_pilot(context, &question, report, put_object(into, "pilot"));
        note_pilot(context, &question, answer);
    } else {
        note_units(context, &question);
    }
    note_exact_test(context, &question, answer);
    tell_method(&question, report);
    return power_figure(context, &question, report);
}
