/* The catalog of commands. */
#include "commands/command.h"

extern const Command run_command;
extern const Command split_command;
extern const Command score_command;
extern const Command roc_command;
extern const Command compare_command;
extern const Command ceiling_command;
extern const Command power_command;
extern const Command interval_command;
extern const Command decompose_command;
extern const Command model_command;
extern const Command quiz_command;
extern const Command generate_command;
extern const Command curve_command;
extern const Command report_command;
extern const Command merge_command;
extern const Command list_command;

static const Entry *const commands[] = {
    &run_command.entry,       &split_command.entry,    &score_command.entry,
    &roc_command.entry,       &compare_command.entry,  &ceiling_command.entry,
    &power_command.entry,     &interval_command.entry, &curve_command.entry,
    &decompose_command.entry, &model_command.entry,    &quiz_command.entry,
    &generate_command.entry,  &report_command.entry,   &merge_command.entry,
    &list_command.entry,
};

const Catalog command_catalog = {
    .noun = "command", .entries = commands, .count = COUNT_OF(commands)};
