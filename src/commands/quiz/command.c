/* assay quiz: how well a person can predict with a model. */
#include "commands/command.h"
#include "commands/quiz/report.h"
#include "commands/shared/study_input.h"

#include <math.h>

typedef struct QuizSettings {
    StudyOptions study;
    QuizOptions quiz;
} QuizSettings;

static Status check_usage(Context *context, const QuizSettings *settings,
                          const Arguments *arguments) {
    const QuizOptions *quiz = &settings->quiz;
    if (count_learners(&settings->study, arguments) > 1) {
        return BAD_USAGE(context, "a quiz is on one learner; take it once for each, with the same "
                                  "seed, and then compare the answers");
    }
    if (quiz->sheet != NULL && quiz->filled != NULL) {
        return BAD_USAGE(context, "give ⟦--save-sheet⟧ first, and ⟦--mark⟧ once it is filled in");
    }
    if (text_equal(quiz->answers, "-")) {
        return BAD_USAGE(context, "⟦--answers⟧ is read again to resume, so it must name a file");
    }
    const char *path = arguments->inputs[0].path;
    const bool is_live = quiz->sheet == NULL && quiz->filled == NULL;
    if (is_live && arguments->on_dialogue == NULL) {
        return BAD_USAGE(
            context,
            "a quiz needs a person to ask; set a dialogue callback, or use ⟦--save-sheet⟧");
    }
    if (is_live && path != NULL && text_equal(path, "-")) {
        return BAD_USAGE(context, "standard input is needed for the answers; put the data in a "
                                  "file, or use ⟦--save-sheet⟧");
    }
    return ASSAY_OK;
}

static Status set_quiz(Context *context, Study *study, QuizOptions options, Quiz *quiz) {
    const Population population = population_of(study->datasets);
    if ((learner_of(study->learners)->traits & PEEKS_AT_TEST_ROWS) != 0) {
        return BAD_USAGE(context,
                         "%s picks its model after seeing the answers, so there is none to show "
                         "first; choose another learner",
                         study->learners->text);
    }
    if (population.target.kind == TARGET_CLASSES && !isnan(options.tolerance)) {
        return BAD_USAGE(context, "⟦--tolerance⟧ is for numbers, and '%s' holds classes; drop it",
                         study->datasets->target_name);
    }
    Splits splits;
    Split split;
    PreparedLearner *learner = NULL;
    TRY(splits_make(context, &study->plan, &population, &splits));
    if (splits.optimistic) {
        return BAD_USAGE(context,
                         "a quiz needs rows that were not trained on; use ⟦--plan holdout⟧");
    }
    TRY(splits_get(context->arena, &splits, 0, &split));
    NEW(context->arena, learner, 1);
    TRY(prepared_learner_open(context, study->datasets, study->learners, &study->tuning, learner));
    TRY(quiz_open(context, learner, &split, options, quiz));
    TRY(quiz_describe(context->arena, quiz));
    return quiz_digest_setup(context, quiz);
}

static Status gather_answers(Context *context, const Arguments *arguments, Quiz *quiz) {
    TRY(quiz_open_answers(context, quiz));
    return quiz->options.filled != NULL
               ? quiz_mark_sheet(context, quiz)
               : quiz_ask(context, quiz, arguments->on_dialogue, arguments->dialogue_user);
}

static Status execute(Context *context, const void *given, const Arguments *arguments,
                      Report *report) {
    const QuizSettings *settings = given;
    StudyOptions options = settings->study;
    if (options.plan == NULL && options.dataset.test_data == NULL) {
        options.plan = "holdout";
    }
    Study study;
    Quiz quiz;
    TRY(check_usage(context, settings, arguments));
    TRY(read_study(context, "quiz", &options, arguments, &study));
    TRY(dataset_fill_in(context, "a quiz shows every cell; keep fewer columns", study.datasets));
    TRY(set_quiz(context, &study, settings->quiz, &quiz));
    if (quiz.options.sheet != NULL) {
        TRY(quiz_write_sheet(context, &quiz));
        report_sheet(&quiz, report);
        return ASSAY_OK;
    }
    const Status status = gather_answers(context, arguments, &quiz);
    quiz_close_answers(&quiz);
    TRY(status);
    QuizResult result;
    TRY(quiz_score(context, &quiz, &result));
    report_quiz(context, &quiz, &result, report);
    return ASSAY_OK;
}

static const Parameter parameters[] = {
    {LEARNER_FLAG(QuizSettings), .help = "the learner whose model is shown, such as c45"},
    {PARAMETER(INTEGER, "cases", QuizSettings, quiz.cases), .fallback = "20", .minimum = 1,
     .maximum = INFINITY, .placeholder = "N", .help = "the most cases to ask"},
    {PARAMETER(TEXT, "answers", QuizSettings, quiz.answers), .fallback = "quiz-answers.csv",
     .placeholder = "FILE", .help = "each answer is added to this file, which compare reads"},
    {PARAMETER(NUMBER, "tolerance", QuizSettings, quiz.tolerance), .maximum = INFINITY,
     .placeholder = "X",
     .help = "how far off a number may be (default: a quarter of the target's deviation)"},
    {PARAMETER(TEXT, "save-sheet", QuizSettings, quiz.sheet), .placeholder = "FILE",
     .help = "ask nothing, but write the cases as CSV to fill in"},
    {PARAMETER(TEXT, "mark", QuizSettings, quiz.filled), .placeholder = "FILE",
     .help = "mark a sheet that has been filled in"},
    {PLAN_FLAG(QuizSettings),
     .help = "its first split gives the training rows and the cases (default: holdout)"},
    {0},
};

static const PlacedGroup groups[] = {{&dataset_options, offsetof(QuizSettings, study.dataset)},
                                     {&tuning_options, offsetof(QuizSettings, study.tuning)},
                                     {&read_options, offsetof(QuizSettings, study.reading)},
                                     {0}};

static const Example examples[] = {
    {"Can I follow this tree?", "assay quiz patients.csv -l c45"},
    {"Write a sheet for someone else", "assay quiz patients.csv -l 1r --save-sheet sheet.csv"},
    {0}};

const Command quiz_command = {
    .entry = {"quiz", "measure how well a person can follow a model", parameters,
              sizeof(QuizSettings)},
    .usage = "DATA -l LEARNER",
    .description = "Shows a model, then cases that it was not trained on, and asks what it "
                   "predicts. It reports how often you agree with it, against chance, and how long "
                   "you take. One seed gives every learner the same cases, so ⟦`assay compare`⟧ "
                   "can test on the saved answers which model is easier to follow.",
    .examples = examples,
    .has_no_figures = true,
    .groups = groups,
    .min_inputs = 1,
    .max_inputs = 1,
    .execute = execute};
