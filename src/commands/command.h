/* Commands: each turns options and inputs into a Report. The command line, C and Python all reach
 * them through a request. Each is one file, and one row in catalog.c. */
#ifndef ASSAY_COMMANDS_COMMAND_H
#define ASSAY_COMMANDS_COMMAND_H

#include "base/catalog.h"
#include "commands/arguments.h"
#include "report/report.h"

/* Where a group's struct lies within a command's settings. A list of these ends with a zeroed one.
 * A flag that two groups share is set in both. */
typedef struct PlacedGroup {
    const OptionGroup *group;
    size_t offset;
} PlacedGroup;

/* A flag of one of a command's groups that the command itself does not take. */
typedef struct LeftOutFlag {
    const char *name;
    const char *why; /* follows the command's name: "draws no figures" */
} LeftOutFlag;

typedef struct Example {
    const char *purpose;
    const char *line;
} Example;

/* The entry's parameters are the command's own flags, and its settings hold those and its groups.
 * --seed, --threads and --level reach every command through the context. */
typedef struct Command {
    Entry entry;
    const char *usage;       /* what follows the name: "DATA... -l LEARNER..." */
    const char *description; /* a paragraph for help */
    const Example *examples; /* ends with a zeroed one */
    const PlacedGroup *groups;
    const char *format;          /* what the command line writes unless told; NULL for text */
    const LeftOutFlag *left_out; /* NULL, or ends with a zeroed one */
    bool has_no_figures;
    size_t min_inputs;
    size_t max_inputs; /* SIZE_MAX for any number */
    Status (*execute)(Context *context, const void *settings, const Arguments *arguments,
                      Report *report);
} Command;

extern const Catalog command_catalog;

/* For programs, and so in no list. */
extern const Command metric_command;

/* The options that every command has. They go to the context. */
typedef struct CommonOptions {
    int64_t seed;
    int64_t threads; /* -1 for all cores */
    double level;
    bool figures;
} CommonOptions;

extern const OptionGroup common_options;

/* What becomes of the report. The command line acts on these itself, and a request refuses them;
 * they are described here so that help has one source. A command's own flag of the same name takes
 * the place of one, and is then an option like any other. */
extern const OptionGroup output_options;

typedef struct Flag {
    const Parameter *parameter;
    const OptionGroup *group; /* NULL for one of the command's own */
    size_t offset;            /* of the group's struct within the command's settings */
} Flag;

typedef struct FlagList {
    Flag *items;
    size_t count;
    size_t capacity;
} FlagList;

/* Every flag of a command: its own, its groups', the common ones, and those for output. */
MUST_USE Status command_flags(Arena *arena, const Command *command, FlagList *flags);

/* The first of that name, or NULL. A dash and an underscore match each other. */
const Flag *flags_find(FlagList flags, const char *name);

/* Why the command does not take a flag that others like it do, or NULL. */
const char *command_why_not(const Command *command, const char *flag);

#endif
