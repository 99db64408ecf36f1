/* Keeping or dropping models and tasks by name, as --only and --exclude ask. */
#ifndef ASSAY_ROLES_NAME_FILTER_H
#define ASSAY_ROLES_NAME_FILTER_H

#include "base/dictionary.h"
#include "data/results.h"

typedef enum NameKind { NAMES_OF_MODELS, NAMES_OF_TASKS, NAME_KIND_COUNT } NameKind;

/* A pattern of --only narrows the models if it matches one, and the tasks if it matches one. */
typedef struct NameFilter {
    TextList only;
    TextList exclude;
    Dictionary *seen;                  /* every name that was offered */
    bool is_narrowed[NAME_KIND_COUNT]; /* by --only */
} NameFilter;

/* Offer all names of a kind before asking about any. */
MUST_USE Status name_filter_offer(NameFilter *filter, NameKind kind, const char *const *names,
                                  size_t count);

bool name_filter_excludes(const NameFilter *filter, const char *name);

/* Whether --only lets it stay. */
bool name_filter_includes(const NameFilter *filter, NameKind kind, const char *name);

/* Drops models from the scores, which keep all their tasks, and may be left with no model. */
MUST_USE Status select_models(Context *context, NameFilter *filter, Scores *scores);

/* Whether some model has a score for the task, or was given it and has none. */
bool scores_list_task(const Scores *scores, size_t task);

/* Drops models and data sets from all but a suite, whose reader has done so. Refuses a pattern that
 * matches nothing, and patterns that leave nothing. */
MUST_USE Status select_results(Context *context, NameFilter *filter, Results *results);

MUST_USE Status refuse_empty_selection(Context *context);

#endif
