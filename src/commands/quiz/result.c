/* A quiz's result: agreement against chance, and time. */
#include "base/moments.h"
#include "base/sort.h"
#include "commands/quiz/quiz.h"
#include "infer/interval/mean.h"
#include "infer/interval/proportion.h"

#include <math.h>

typedef struct Marks {
    size_t answered;
    size_t agreed;
    Estimate agreement;
    double chance;
    double median_seconds;
    double mean_seconds;
} Marks;

/* The most of the sorted predictions that one answer, given every time, would match. */
static size_t best_constant_answer(const double *sorted, size_t count, double tolerance) {
    size_t most = 0;
    for (size_t first = 0, last = 0; last < count; last++) {
        while (sorted[last] - sorted[first] > 2 * tolerance) {
            first++;
        }
        most = last + 1 - first > most ? last + 1 - first : most;
    }
    return most;
}

static Status add_up(Context *context, const Quiz *quiz, Marks *marks) {
    double *predictions = NULL;
    double *seconds = NULL;
    size_t timed = 0;
    NEW(context->arena, predictions, quiz->case_count);
    NEW(context->arena, seconds, quiz->case_count);
    *marks = (Marks){.agreement = estimate_without_bounds(NAN, "wilson", "no case was answered")};
    for (size_t i = 0; i < quiz->case_count; i++) {
        const QuizCase *asked = &quiz->cases[i];
        if (asked->is_answered) {
            predictions[marks->answered++] = asked->prediction;
            marks->agreed += asked->agrees;
            seconds[timed] = asked->seconds;
            timed += isnan(asked->seconds) ? 0 : 1;
        }
    }
    TRY(sort_numbers(context->arena, predictions, marks->answered));
    TRY(sort_numbers(context->arena, seconds, timed));
    const double count = (double)marks->answered;
    const double tolerance =
        model_summary_has_classes(&quiz->summary) ? 0 : quiz->options.tolerance;
    marks->chance = (double)best_constant_answer(predictions, marks->answered, tolerance) / count;
    marks->median_seconds = timed > 0 ? sorted_quantile(seconds, timed, 0.5) : NAN;
    marks->mean_seconds = moments_of(seconds, timed).mean;
    if (marks->answered > 0) {
        marks->agreement =
            wilson_method.of_proportion((double)marks->agreed, count, context->level);
    }
    return ASSAY_OK;
}

static void put_marks(const Quiz *quiz, const Marks *marks, Value *result) {
    put_text(result, "dataset", quiz->summary.dataset->name);
    put_text(result, "model", quiz->summary.name);
    put_text(result, "text", quiz->summary.text);
    put_text(result, "answers", quiz->options.answers);
    put_count(result, "cases", quiz->asked_count);
    put_count(result, "n", marks->answered);
    put_count(result, "agreed", marks->agreed);
    put_estimate(result, "agreement", marks->agreement);
    put_number_or_reason(result, "chance", marks->chance, "no case was answered");
    put_boolean(result, "beats_chance", marks->agreement.low > marks->chance);
    if (!model_summary_has_classes(&quiz->summary)) {
        put_number(result, "tolerance", quiz->options.tolerance);
    }
    Value *seconds = put_object(result, "seconds");
    put_number_or_reason(seconds, "median", marks->median_seconds, "no answer was timed");
    put_number(seconds, "mean", marks->mean_seconds);
}

static void tell_marks(const Quiz *quiz, const Marks *marks, Report *report) {
    const char *verdict = "so these answers do not show that you can follow the model";
    if (marks->agreement.low > marks->chance) {
        verdict = "so you did better than chance";
    } else if (marks->chance == 1) {
        verdict = "so these cases cannot show whether you can follow the model";
    }
    report_answer(report,
                  "You agreed with %s on %zu of %zu case%s: %s (%s). Always giving its commonest "
                  "answer would score %s, %s.",
                  quiz->summary.name, marks->agreed, marks->answered, plural(marks->answered),
                  show(marks->agreement.value, STYLE_PERCENT).text,
                  show_interval(marks->agreement, STYLE_PERCENT).text,
                  show(marks->chance, STYLE_PERCENT).text, verdict);
    if (!isnan(marks->median_seconds)) {
        report_answer(report, "A typical case took %s seconds.",
                      number_fixed(marks->median_seconds, 1).text);
    }
    report_paragraph(report,
                     "The answers are in %s. Take the quiz with another learner and the same seed, "
                     "and ⟦`assay compare %s`⟧ tests which is easier to follow.",
                     quiz->options.answers, quiz->options.answers);
    if (!model_summary_has_classes(&quiz->summary)) {
        report_method(report, "An answer agreed if it was within %s of the model's.",
                      number_exact(quiz->options.tolerance).text);
    }
}

Status quiz_report(Context *context, const Quiz *quiz, Report *report) {
    Marks marks;
    TRY(add_up(context, quiz, &marks));
    Value *results = put_list(report_root(report), "results");
    put_marks(quiz, &marks, put_object(results, NULL));
    View *view = report_table(report, "quiz", results, "Agreement with the model");
    view_for(view, AUDIENCE_PROGRAMS);
    view_column(view, "model", "model", STYLE_PLAIN);
    view_column(view, "n", "n", STYLE_PLAIN);
    view_column(view, "agreement", "agreement", STYLE_PERCENT);
    view_column(view, "chance", "chance", STYLE_PERCENT);
    view_column(view, "median_seconds", "seconds.median", STYLE_PLAIN);
    if (marks.answered == 0) {
        report_answer(report, "No case was answered, so there is nothing to mark.");
        return ASSAY_OK;
    }
    tell_marks(quiz, &marks, report);
    report_method(report, "Agreement has Wilson's %s%% interval, and time is the median.",
                  number_rounded(100 * context->level, 6).text);
    if (marks.answered < quiz->asked_count) {
        add_note(context, NOTE_INCOMPLETE,
                 "%zu of %zu cases have no answer and are not counted, which flatters the result "
                 "if they are the hard ones. Answer them, by the same command.",
                 quiz->asked_count - marks.answered, quiz->asked_count);
    }
    return ASSAY_OK;
}
