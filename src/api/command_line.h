/* A request spelt as the command line that repeats it. */
#ifndef ASSAY_API_COMMAND_LINE_H
#define ASSAY_API_COMMAND_LINE_H

#include "commands/command.h"

/* Appends one option to `options`, unless it cannot change a result. */
void command_line_add_option(Buffer *options, const Parameter *parameter, const char *value);

/* Tells the report what it was made from. */
MUST_USE Status command_line_record(Context *context, const Command *command, const Buffer *options,
                                    const Arguments *arguments, Report *report);

#endif
