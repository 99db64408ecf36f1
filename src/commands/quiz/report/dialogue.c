/* Putting a quiz's cases to a person. No answer is revealed, since that would teach. */
#include "base/clock.h"
#include "base/date.h"
#include "commands/quiz/report.h"
#include "data/levels.h"
#include "report/display.h"

#include <math.h>
#include <string.h>

enum { LINE_WIDTH = 80 };

typedef struct Dialogue {
    assay_dialogue_callback ask;
    void *user;
    bool has_ended;
} Dialogue;

static double milliseconds(void) {
    return 1e3 * seconds_now();
}

/* `*reply` comes without its padding. */
static Status say(Dialogue *dialogue, const Buffer *words, bool is_question, const char **reply) {
    static const char padding[] = " \t\r\n";
    const char *text = NULL;
    TRY(buffer_finish(words, &text));
    const char *line = dialogue->ask(dialogue->user, &(assay_prompt){text, is_question});
    dialogue->has_ended = line == NULL;
    line = line == NULL ? "" : line + strspn(line, padding);
    size_t length = strlen(line);
    while (length > 0 && strchr(padding, line[length - 1]) != NULL) {
        length--;
    }
    return allocated(*reply = arena_copy_bytes(words->arena, line, length));
}

static bool asks_to_stop(const char *reply) {
    return text_equal_folded(reply, "quit") || text_equal_folded(reply, "q");
}

static Status introduce(Arena *arena, const Quiz *quiz, size_t left, Dialogue *dialogue) {
    Buffer rules = {.arena = arena};
    buffer_format(&rules,
                  left < quiz->asked_count
                      ? "You will see %zu more case%s that it was not trained on."
                      : "You will see %zu case%s that it was not trained on.",
                  left, plural(left));
    buffer_format(&rules,
                  " Say what the MODEL predicts, right or wrong: %s. Each answer is timed and "
                  "saved at once to ",
                  quiz->allowed);
    buffer_add_safe(&rules, quiz->options.answers);
    buffer_add(&rules,
               ". Type ? to see the model again, or quit to stop; the same command resumes.");
    const char *text = NULL;
    TRY(buffer_finish(&rules, &text));
    Buffer words = {.arena = arena};
    buffer_add(&words, "This model predicts ");
    buffer_add_safe(&words, quiz->summary.dataset->target_name);
    buffer_format(&words, ":\n\n%s\n", quiz->text);
    display_wrap(&words, text, 0, LINE_WIDTH);
    buffer_add(&words, "\n");
    TRY(say(dialogue, &words, false, &text));
    dialogue->has_ended |= asks_to_stop(text);
    return ASSAY_OK;
}

static void add_case(Buffer *words, const Quiz *quiz, size_t index) {
    const Dataset *dataset = quiz->summary.dataset;
    const size_t row = (size_t)quiz->cases[index].row;
    buffer_format(words, "\nCase %zu of %zu\n", index + 1, quiz->asked_count);
    for (size_t i = 0; i < dataset->feature_count; i++) {
        const Column *feature = &dataset->features[i];
        buffer_add(words, "  ");
        buffer_add_safe(words, feature->name);
        buffer_add(words, " = ");
        if (column_is_missing(feature, row)) {
            buffer_add(words, "(missing)");
        } else if (feature->is_date) {
            buffer_add(words, date_text(feature->numbers[row]).text);
        } else if (feature->type == COLUMN_NUMERIC) {
            buffer_add_number(words, feature->numbers[row]);
        } else {
            buffer_add_safe(words, nominal_text(feature, row));
        }
        buffer_add(words, "\n");
    }
}

static Status ask_case(Context *context, Quiz *quiz, size_t index, Dialogue *dialogue) {
    Buffer words = {.arena = context->arena};
    add_case(&words, quiz, index);
    const double began = milliseconds();
    for (;;) {
        const char *reply = NULL;
        double answer = 0;
        buffer_add(&words, "The model predicts? ");
        TRY(say(dialogue, &words, true, &reply));
        if (!dialogue->has_ended && quiz_parse_answer(quiz, reply, &answer)) {
            return quiz_record(context, quiz, index, answer, round(milliseconds() - began) / 1e3);
        }
        dialogue->has_ended |= asks_to_stop(reply);
        if (dialogue->has_ended) {
            return ASSAY_OK;
        }
        words.length = 0;
        if (text_equal(reply, "?")) {
            buffer_format(&words, "\n%s", quiz->text);
            add_case(&words, quiz, index);
        } else {
            buffer_format(&words, "Please type %s; or quit.\n", quiz->allowed);
        }
    }
}

Status quiz_ask(Context *context, Quiz *quiz, assay_dialogue_callback ask, void *user) {
    Dialogue dialogue = {.ask = ask, .user = user};
    size_t left = 0;
    for (size_t i = 0; i < quiz->asked_count; i++) {
        left += !quiz->cases[i].is_answered;
    }
    if (left > 0) {
        TRY(introduce(context->arena, quiz, left, &dialogue));
    }
    for (size_t i = 0; i < quiz->asked_count && !dialogue.has_ended; i++) {
        if (!quiz->cases[i].is_answered) {
            TRY(ask_case(context, quiz, i, &dialogue));
        }
    }
    return ASSAY_OK;
}
