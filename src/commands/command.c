/* The flags of a command, with those that all have. */
#include "commands/command.h"

#include "base/limits.h"
#include <math.h>

static const Parameter common_parameters[] = {
    {PARAMETER(NUMBER, "level", CommonOptions, level), .fallback = "0.95", .maximum = 1,
     .exclusive = true, .placeholder = "X", .help = "the confidence level of intervals and tests"},
    {PARAMETER(INTEGER, "seed", CommonOptions, seed), .fallback = "1", .maximum = INFINITY,
     .placeholder = "N", .help = "fixes every random choice: the same seed gives the same output"},
    {PARAMETER(INTEGER, "threads", CommonOptions, threads), .minimum = 1, .maximum = MAX_THREADS,
     .placeholder = "N",
     .help = "how many cores to use, which never changes a result (default: all)"},
    {PARAMETER(SWITCH, "figures", CommonOptions, figures),
     .help = "make any figures, and list them in JSON; ⟦--plot⟧, svg and html imply it"},
    {0},
};

const OptionGroup common_options = {"Every command", common_parameters};

static const Parameter output_parameters[] = {
    {.name = "format",
     .kind = PARAMETER_TEXT,
     .placeholder = "NAME",
     .help = "one of ⟦`assay list formats`⟧ (default: as ⟦-o⟧'s extension says, or else text)"},
    {.name = "output",
     .kind = PARAMETER_TEXT,
     .placeholder = "FILE",
     .letter = 'o',
     .help = "write the result to this file, whole or not at all"},
    {.name = "plot",
     .kind = PARAMETER_TEXT,
     .placeholder = "PATH",
     .help = "also write the main figure to FILE.svg, .pdf or .png, or every figure into a folder"},
    {.name = "quiet", .kind = PARAMETER_SWITCH, .letter = 'q', .help = "show no progress bar"},
    {.name = "help", .kind = PARAMETER_SWITCH, .letter = 'h', .help = "show this help"},
    {0},
};

const OptionGroup output_options = {"Output", output_parameters};

const char *command_why_not(const Command *command, const char *flag) {
    if (text_equal_loosely(flag, "plot") && command->has_no_figures) {
        return "draws no figures";
    }
    for (const LeftOutFlag *at = command->left_out; at != NULL && at->name != NULL; at++) {
        if (text_equal_loosely(at->name, flag)) {
            return at->why;
        }
    }
    return NULL;
}

static Status add_flags(Arena *arena, const Command *command, PlacedGroup place, FlagList *flags) {
    const Parameter *own = command->entry.parameters;
    const Parameter *parameters = place.group != NULL ? place.group->parameters : own;
    for (const Parameter *at = parameters; at != NULL && at->name != NULL; at++) {
        const bool is_replaced =
            place.group == &output_options && parameter_find(own, at->name) != NULL;
        if (is_replaced || command_why_not(command, at->name) != NULL) {
            continue;
        }
        RESERVE(arena, flags->items, flags->capacity, flags->count + 1);
        flags->items[flags->count++] =
            (Flag){.parameter = at, .group = place.group, .offset = place.offset};
    }
    return ASSAY_OK;
}

Status command_flags(Arena *arena, const Command *command, FlagList *flags) {
    *flags = (FlagList){0};
    TRY(add_flags(arena, command, (PlacedGroup){0}, flags));
    for (const PlacedGroup *at = command->groups; at != NULL && at->group != NULL; at++) {
        TRY(add_flags(arena, command, *at, flags));
    }
    TRY(add_flags(arena, command, (PlacedGroup){.group = &common_options}, flags));
    return add_flags(arena, command, (PlacedGroup){.group = &output_options}, flags);
}

const Flag *flags_find(FlagList flags, const char *name) {
    for (size_t i = 0; i < flags.count; i++) {
        if (text_equal_loosely(flags.items[i].parameter->name, name)) {
            return &flags.items[i];
        }
    }
    return NULL;
}
