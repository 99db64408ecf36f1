/* Descriptors as parts of a report: typed for programs, and as help for people. */
#ifndef ASSAY_COMMANDS_LIST_REPORT_H
#define ASSAY_COMMANDS_LIST_REPORT_H

#include "commands/command.h"

/* Each adds an object to `list`; the first hands it back, for keys that only its kind has. */
Value *describe_entry(Arena *arena, const Entry *entry, Value *list);
MUST_USE Status describe_command(Arena *arena, const Command *command, Value *list);

/* Adds a row of `term` and `meaning` for the entry, and one for each of its parameters. */
void explain_entry(Arena *arena, const Entry *entry, Value *rows);

/* A table of such rows. */
void show_terms(Report *report, const char *name, const Value *rows, const char *title);

/* Adds the command's help page. */
MUST_USE Status explain_command(Arena *arena, const Command *command, Report *report);

#endif
