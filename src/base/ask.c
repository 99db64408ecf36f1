/* Wording a question and its offers as one message. */
#include "base/ask.h"

#include <stdio.h>

#include "base/shell_word.h"

enum { MAX_DOUBT_BYTES = 480, MAX_OFFERS_BYTES = 520 };

Question question_start(Context *context) {
    return (Question){.context = context, .offers = {.arena = context->arena}};
}

void question_offer(Question *question, const char *when, const char *command,
                    const OfferedOption *options) {
    Buffer offer = {.arena = question->context->arena};
    if (when != NULL) {
        buffer_format(&offer, "; %s, ", when);
    } else {
        buffer_add(&offer, question->count == 0 ? "; " : ", or ");
    }
    buffer_format(&offer, OFFER_OPENING "%s", command != NULL ? command : "");
    for (const OfferedOption *option = options; option->name != NULL; option++) {
        buffer_format(&offer, " --%s", option->name);
        if (option->value != NULL) {
            buffer_add(&offer, *option->value == '-' ? "=" : " ");
            buffer_add_shell_word(&offer, option->value);
        }
    }
    buffer_add(&offer, MARK_CLOSING);
    if (question->count < MAX_OFFERS &&
        question->offers.length + offer.length <= MAX_OFFERS_BYTES) {
        buffer_add(&question->offers, buffer_text(&offer));
        question->count++;
    }
}

void question_set_error(const Question *question, const char *format, ...) {
    char doubt[sizeof question->context->error->message];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(doubt, sizeof doubt, format, arguments);
    va_end(arguments);
    options_cut(doubt, MAX_DOUBT_BYTES);
    error_set(question->context->error, ASSAY_BAD_INPUT, "%s%s", doubt,
              buffer_text(&question->offers));
}
