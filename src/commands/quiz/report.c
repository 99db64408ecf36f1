/* A quiz in words: its sheet, and its agreement against chance. */
#include "commands/quiz/report.h"

#include <math.h>

Status quiz_describe(Arena *arena, Quiz *quiz) {
    TRY(model_text(arena, &quiz->summary, &quiz->text));
    Buffer words = {.arena = arena};
    const Target *target = &quiz->summary.dataset->target;
    if (!model_summary_has_classes(&quiz->summary)) {
        buffer_format(&words, "a number, which counts if within %s of the model's",
                      number_exact(quiz->options.tolerance).text);
    }
    for (size_t label = 0; label < target->class_count && label < MAX_CLASSES_LISTED; label++) {
        if (label > 0) {
            buffer_add(&words, label + 1 == target->class_count ? " or " : ", ");
        }
        buffer_add_safe(&words, target->class_names[label]);
        if (quiz->takes_numbers) {
            buffer_format(&words, " (%zu)", label + 1);
        }
    }
    buffer_add(&words, target->class_count > MAX_CLASSES_LISTED ? " or another class" : "");
    return buffer_finish(&words, &quiz->allowed);
}

void report_sheet(const Quiz *quiz, Report *report) {
    report_answer(report,
                  "%s has %zu case%s. Under your_answer, write what the model below predicts for "
                  "each: %s. Then repeat this command with ⟦--mark⟧ in place of ⟦--save-sheet⟧.",
                  quiz->options.sheet, quiz->asked_count, plural(quiz->asked_count), quiz->allowed);
    report_verbatim(report, "%s", quiz->text);
    Value *result = put_object(put_list(report_root(report), "results"), NULL);
    put_text(result, "model", quiz->summary.name);
    put_text(result, "text", quiz->text);
    put_text(result, "sheet", quiz->options.sheet);
    put_count(result, "cases", quiz->asked_count);
}

static void put_result(const Quiz *quiz, const QuizResult *result, Value *object) {
    put_text(object, "dataset", quiz->summary.dataset->name);
    put_text(object, "model", quiz->summary.name);
    put_text(object, "text", quiz->text);
    put_text(object, "answers", quiz->options.answers);
    put_count(object, "cases", quiz->asked_count);
    put_count(object, "n", result->answered);
    put_count(object, "agreed", result->agreed);
    put_estimate(object, "agreement", result->agreement);
    put_number_or_reason(object, "chance", result->chance, "no case was answered");
    put_boolean(object, "beats_chance", result->beats_chance);
    if (!model_summary_has_classes(&quiz->summary)) {
        put_number(object, "tolerance", quiz->options.tolerance);
    }
    Value *seconds = put_object(object, "seconds");
    put_number_or_reason(seconds, "median", result->median_seconds, "no answer was timed");
    put_number(seconds, "mean", result->mean_seconds);
}

static void answer(const Quiz *quiz, const QuizResult *result, Report *report) {
    const char *verdict = "so these answers do not show that you can follow the model";
    if (result->beats_chance) {
        verdict = "so you did better than chance";
    } else if (result->chance == 1) {
        verdict = "so these cases cannot show whether you can follow the model";
    }
    report_answer(report,
                  "You agreed with %s on %zu of %zu case%s: %s (%s). Always giving its commonest "
                  "answer would score %s, %s.",
                  quiz->summary.name, result->agreed, result->answered, plural(result->answered),
                  show(result->agreement.value, STYLE_PERCENT).text,
                  show_interval(result->agreement, STYLE_PERCENT).text,
                  show(result->chance, STYLE_PERCENT).text, verdict);
    if (!isnan(result->median_seconds)) {
        report_answer(report, "A typical case took %s seconds.",
                      number_fixed(result->median_seconds, 1).text);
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

void report_quiz(Context *context, const Quiz *quiz, const QuizResult *result, Report *report) {
    Value *results = put_list(report_root(report), "results");
    put_result(quiz, result, put_object(results, NULL));
    View *view = report_table(report, "quiz", results, "Agreement with the model");
    view_for(view, AUDIENCE_PROGRAMS);
    view_keys(view, "model", "n", NULL);
    view_column(view, "agreement", "agreement", STYLE_PERCENT);
    view_column(view, "chance", "chance", STYLE_PERCENT);
    view_column(view, "median_seconds", "seconds.median", STYLE_PLAIN);
    if (result->answered == 0) {
        report_answer(report, "No case was answered, so there is nothing to mark.");
        return;
    }
    answer(quiz, result, report);
    report_method(report, "Agreement has Wilson's %s%% interval, and time is the median.",
                  number_rounded(100 * context->level, 6).text);
    if (result->answered < quiz->asked_count) {
        add_note(context, NOTE_INCOMPLETE,
                 "%zu of %zu cases have no answer and are not counted, which flatters the result "
                 "if they are the hard ones. Answer them, by the same command.",
                 quiz->asked_count - result->answered, quiz->asked_count);
    }
}
