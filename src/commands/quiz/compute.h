/* A quiz: how well a person who has read a model can say what it predicts. */
#ifndef ASSAY_COMMANDS_QUIZ_COMPUTE_H
#define ASSAY_COMMANDS_QUIZ_COMPUTE_H

#include "base/dictionary.h"
#include "commands/model/compute.h"

enum { MAX_CLASSES_LISTED = 50 };

typedef struct QuizOptions {
    int64_t cases;
    double tolerance; /* NaN for the default */
    const char *answers;
    const char *sheet;  /* to write; may be NULL */
    const char *filled; /* a sheet to mark; may be NULL */
} QuizOptions;

typedef struct QuizCase {
    int32_t row;
    double prediction; /* the model's value, or its class's index */
    bool is_answered;
    bool agrees;
    double seconds; /* NaN if it was not timed */
} QuizCase;

typedef struct Quiz {
    QuizOptions options;
    ModelSummary summary;
    const char *text;    /* the model, as it is shown */
    const char *allowed; /* what an answer may be: "yes (1) or no (2)" */
    QuizCase *cases;     /* every unseen row, in an order that depends on the seed alone */
    size_t case_count;
    size_t asked_count; /* the first cases, which are put to the person */
    Dictionary names;   /* of the cases, in their order */
    const char *setup;  /* a digest of the model and the cases, to keep different quizzes apart */
    bool takes_numbers; /* a class may be answered by its place in the list */
    int descriptor;     /* of the answers */
} Quiz;

/* Fits the model and chooses the cases. Then set `text` and `allowed`, and digest the setup. */
MUST_USE Status quiz_open(Context *context, const PreparedLearner *learner, const Split *split,
                          QuizOptions options, Quiz *quiz);
MUST_USE Status quiz_digest_setup(Context *context, Quiz *quiz);

/* False unless `text` names a class or, for regression, is a number. */
bool quiz_parse_answer(const Quiz *quiz, const char *text, double *answer);

/* Opening the file takes in what it holds of this quiz. Close it even if that fails. */
MUST_USE Status quiz_open_answers(Context *context, Quiz *quiz);
MUST_USE Status quiz_record(Context *context, Quiz *quiz, size_t index, double answer,
                            double seconds);
void quiz_close_answers(const Quiz *quiz);

/* A quiz on paper: the cases as CSV, and recording the answers once it is filled in. */
MUST_USE Status quiz_write_sheet(Context *context, const Quiz *quiz);
MUST_USE Status quiz_mark_sheet(Context *context, Quiz *quiz);

/* For both files: every column is text, exactly as written. */
MUST_USE Status quiz_read_table(Context *context, const char *path, Table *table);

/* The case that a row of either file is about. One made for another quiz is refused. */
MUST_USE Status quiz_find_case(Context *context, const Quiz *quiz, const Table *table, size_t row,
                               const char *cure, size_t *index);

typedef struct QuizResult {
    size_t answered;
    size_t agreed;
    Estimate agreement;
    double chance; /* what the best constant answer would score */
    bool beats_chance;
    double median_seconds;
    double mean_seconds;
} QuizResult;

MUST_USE Status quiz_score(Context *context, const Quiz *quiz, QuizResult *result);

#endif
