/* What a quiz says to the person who takes it. */
#ifndef ASSAY_COMMANDS_QUIZ_REPORT_H
#define ASSAY_COMMANDS_QUIZ_REPORT_H

#include "commands/model/report.h"
#include "commands/quiz/compute.h"

/* Sets the quiz's `text` and `allowed`. */
MUST_USE Status quiz_describe(Arena *arena, Quiz *quiz);

/* Asks each case that has no answer yet, until the person stops. */
MUST_USE Status quiz_ask(Context *context, Quiz *quiz, assay_dialogue_callback ask, void *user);

void report_sheet(const Quiz *quiz, Report *report);
void report_quiz(Context *context, const Quiz *quiz, const QuizResult *result, Report *report);

#endif
