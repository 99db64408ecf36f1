/* Options named in messages. A message marks each, with any value, as the shell spells it:
 * "give ⟦--test fisher⟧", "see ⟦`assay list tests`⟧". Each front end then spells it its own way. */
#ifndef ASSAY_BASE_OPTION_MARKS_H
#define ASSAY_BASE_OPTION_MARKS_H

/* Leaves the shell's spelling, in place. */
void options_unmark(char *text);

#endif
