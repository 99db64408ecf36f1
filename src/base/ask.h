/* Asking how to read a file, where a guess could change the answer:
 *
 *     Question question = question_start(context);
 *     OFFER(&question, "if it says how much a row counts", {"weight", column->name});
 *     OFFER(&question, "if not", {"ignore", column->name});
 *     return ASK(&question, "%s: column '%s' may be a measurement", table->source, column->name);
 *
 * The message holds only the options to add. As it leaves, api/command_line.c makes each offer the
 * whole command, in which they replace the user's own of the same names. An offer must work. */
#ifndef ASSAY_BASE_ASK_H
#define ASSAY_BASE_ASK_H

#include "base/context.h"
#include "base/option_marks.h"

/* Then the name of another command if there is one, the options, and MARK_CLOSING. */
#define OFFER_OPENING MARK_OPENING "assay @"

/* Offers past this many are left out, so make the likeliest first. */
enum { MAX_OFFERS = 4 };

typedef struct OfferedOption {
    const char *name;  /* without its dashes; NULL ends a list */
    const char *value; /* NULL for a switch */
} OfferedOption;

typedef struct Question {
    Context *context;
    Buffer offers;
    size_t count;
} Question;

Question question_start(Context *context);

/* `when` is a clause such as "if they are folds", or NULL. `command` is NULL for the user's own;
 * another keeps only the inputs and the options for reading files. */
void question_offer(Question *question, const char *when, const char *command,
                    const OfferedOption *options);

#define OFFER_COMMAND(question, when, command, ...) \
    question_offer(question, when, command, (const OfferedOption[]){__VA_ARGS__, {NULL, NULL}})
#define OFFER(question, when, ...) OFFER_COMMAND(question, when, NULL, __VA_ARGS__)

/* The format says what is in doubt, and names the file and the columns. */
PRINTF_LIKE(2) void question_set_error(const Question *question, const char *format, ...);

#define ASK(question, ...) (question_set_error(question, __VA_ARGS__), ASSAY_BAD_INPUT)

#endif
