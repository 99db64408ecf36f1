/* Users' text as one word of a shell command. */
#ifndef ASSAY_BASE_SHELL_WORD_H
#define ASSAY_BASE_SHELL_WORD_H

#include "base/text.h"

/* Bare where that is safe, and otherwise in quotes. */
void buffer_add_shell_word(Buffer *line, const char *word);

/* NULL when memory runs out. */
MUST_USE const char *shell_word(Arena *arena, const char *word);

/* The value of a flag that takes a list, such as --ignore. It is "" when memory runs out, which the
 * arena remembers. */
const char *shell_list(Arena *arena, const char *const *items, size_t count);

#endif
