/* Refusing a flag that a command lacks, and pointing to what was meant. */
#ifndef ASSAY_API_UNKNOWN_FLAG_H
#define ASSAY_API_UNKNOWN_FLAG_H

#include "commands/command.h"

/* `flags` are those of the command, and `flag` is without its dashes. Never succeeds. */
MUST_USE Status refuse_unknown_flag(Context *context, const Command *command, FlagList flags,
                                    const char *flag);

#endif
