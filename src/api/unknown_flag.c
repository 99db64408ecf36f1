/* A flag may be another tool's, another command's, or misspelt. */
#include "api/unknown_flag.h"

#include "base/suggest.h"

/* What people type from habit, and the flag that does the job here. */
static const struct {
    const char *habit;
    const char *flag;
    const char *advice;
} habits[] = {
    {"json", "format", "give ⟦--format json⟧"},
    {"csv", "format", "give ⟦--format csv⟧"},
    {"html", "format", "give ⟦--format html⟧"},
    {"alpha", "level", "give the confidence level, as in ⟦--level 0.99⟧ for an alpha of 0.01"},
    {"confidence", "level", "give the confidence level, as in ⟦--level 0.99⟧"},
    {"cv", "plan", "give a plan, as in ⟦--plan cv:folds=5⟧"},
    {"folds", "plan", "give a plan, as in ⟦--plan cv:folds=5⟧"},
    {"repeats", "plan", "give a plan, as in ⟦--plan cv:repeats=10⟧"},
    {"test-size", "plan", "give a plan, as in ⟦--plan holdout:test=0.2⟧"},
    {"model", "learner", "name it with ⟦--learner⟧"},
    {"label", "target", "name the column with ⟦--target⟧"},
    {"label", "actual", "name the column with ⟦--actual⟧"},
    {"target", "actual", "name the column with ⟦--actual⟧"},
    {"group", "cluster", "name the column with ⟦--cluster⟧"},
    {"cluster", "group", "name the column with ⟦--group⟧"},
    {"scoring", "metric", "name it with ⟦--metric⟧"},
    {"random-state", "seed", "give ⟦--seed⟧"},
    {"jobs", "threads", "give ⟦--threads⟧"},
};

static const char *find_advice(FlagList flags, const char *flag) {
    for (size_t i = 0; i < COUNT_OF(habits); i++) {
        if (text_equal_loosely(habits[i].habit, flag) &&
            flags_find(flags, habits[i].flag) != NULL) {
            return habits[i].advice;
        }
    }
    return NULL;
}

static Status find_owners(Arena *arena, const char *flag, TextList *owners) {
    for (size_t i = 0; i < command_catalog.count; i++) {
        const Entry *entry = command_catalog.entries[i];
        FlagList flags;
        TRY(command_flags(arena, (const Command *)entry, &flags));
        if (flags_find(flags, flag) != NULL) {
            TRY(text_list_add(arena, owners, entry->name));
        }
    }
    return ASSAY_OK;
}

static Status find_closest(Arena *arena, FlagList flags, const char *flag, const char **closest) {
    TextList names = {0};
    for (size_t i = 0; i < flags.count; i++) {
        TRY(text_list_add(arena, &names, flags.items[i].parameter->name));
    }
    *closest = closest_name(flag, names.items, names.count);
    return ASSAY_OK;
}

Status refuse_unknown_flag(Context *context, const Command *command, FlagList flags,
                           const char *flag) {
    Arena *arena = context->arena;
    const char *name = command->entry.name;
    const char *why = command_why_not(command, flag);
    if (why != NULL) {
        return BAD_USAGE(context, "%s %s; leave out ⟦--%s⟧", name, why, flag);
    }
    const char *advice = find_advice(flags, flag);
    if (advice != NULL) {
        return BAD_USAGE(context, "%s has no option '⟦--%s⟧'; %s", name, flag, advice);
    }
    TextList owners = {0};
    const char *closest = NULL;
    TRY(find_owners(arena, flag, &owners));
    TRY(find_closest(arena, flags, flag, &closest));
    Buffer words = {.arena = arena};
    if (owners.count > 0) {
        buffer_add(&words, ", which is for ");
        buffer_add_names(&words, owners.items, owners.count, owners.count);
    }
    if (closest != NULL) {
        buffer_format(&words, "; did you mean '⟦--%s⟧'?", closest);
    } else {
        buffer_format(&words, "; see ⟦`assay help %s`⟧", name);
    }
    return BAD_USAGE(context, "%s has no option '⟦--%.200s⟧'%s", name, flag, buffer_text(&words));
}
