/* Options named in messages. A message marks each as the shell spells it, and a front end spells it
 * its own way:
 *
 *     an option         ⟦--test fisher⟧                    test="fisher"
 *     a command named   ⟦`assay run --store`⟧              assay.run() with `store`
 *     a command to run  ⟦assay compare a.csv --unpaired⟧   assay.compare("a.csv", unpaired=True)
 *
 * In a command, arguments come before options, and users' text goes through shell_word. The same
 * brackets round anything else are a user's text. */
#ifndef ASSAY_BASE_OPTION_MARKS_H
#define ASSAY_BASE_OPTION_MARKS_H

#include "base/text.h"

#define MARK_OPENING "⟦"
#define MARK_CLOSING "⟧"

enum { MARK_BYTES = sizeof MARK_OPENING - 1 };

/* The first marked option in `text`, or NULL. `*end` is its closing mark, or the end of a text that
 * was cut short. */
const char *option_find(const char *text, const char **end);

/* Leaves the shell's spelling, in place. */
void options_unmark(char *text);

/* Cuts a message to `most` bytes. One that is too long is unmarked first, so no mark is parted. */
void options_cut(char *text, size_t most);

/* `text` itself if it marks nothing. NULL when memory runs out, or for NULL. */
const char *options_spell(Arena *arena, const char *text, assay_spelling spelling);

#endif
