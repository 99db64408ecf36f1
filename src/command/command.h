/* Commands: each turns options and inputs into a Report. The command line, C and Python all reach
 * them through a request. Each is one file, and one row in command.c. */
#ifndef ASSAY_COMMAND_COMMAND_H
#define ASSAY_COMMAND_COMMAND_H

#include "base/catalog.h"
#include "read/read.h"
#include "report/report.h"

/* A learner of the caller's own. */
typedef struct CallbackLearner {
    const char *name;
    assay_learner_callback callback;
    void *user;
    size_t position; /* how many values of --learner came before it */
} CallbackLearner;

typedef struct Arguments {
    const Input *inputs; /* a word that is no file, such as a count, is in `path` */
    size_t input_count;
    const CallbackLearner *learners;
    size_t learner_count;
} Arguments;

/* Where a group's struct lies within a command's settings. A list of these ends with a zeroed one.
 * A flag that two groups share is set in both. */
typedef struct PlacedGroup {
    const OptionGroup *group;
    size_t offset;
} PlacedGroup;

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
    size_t fewest_inputs;
    size_t most_inputs; /* SIZE_MAX for any number */
    Status (*execute)(Context *context, const void *settings, const Arguments *arguments,
                      Report *report);
} Command;

extern const Catalog command_catalog;

#endif
