/* Joining the scores of models that were tested on different rows or folds. */
#include "commands/compare/compute.h"

#include "base/dictionary.h"
#include <math.h>
#include <string.h>

/* Each model keeps its own rows or folds, and the rest are gaps. */
Status scores_side_by_side(Context *context, const Scores *each, size_t count, Scores *apart) {
    *apart = (Scores){.name = each->name,
                      .scale = each->scale,
                      .chance = NAN,
                      .task_kind = each->task_kind,
                      .repeat_count = 1,
                      .design.resampling = each->design.resampling};
    for (size_t set = 0; set < count; set++) {
        apart->model_count += each[set].model_count;
        apart->task_count =
            each[set].task_count > apart->task_count ? each[set].task_count : apart->task_count;
    }
    Dictionary names = {.arena = context->arena};
    Resampling *resampling;
    double *values;
    NEW(context->arena, resampling, apart->model_count);
    NEW_UNSET(context->arena, values, apart->model_count * apart->task_count);
    apart->values = values;
    for (size_t set = 0, total = 0; set < count; set++) {
        for (size_t model = 0; model < each[set].model_count; model++, total++) {
            const char *name = each[set].models[model];
            int32_t code;
            TRY(dictionary_add(&names, name, strlen(name), &code));
            if ((size_t)code != total) {
                return BAD_USAGE(context,
                                 "'%s' has predictions on several data sets; an unpaired test is "
                                 "for one at a time",
                                 name);
            }
            resampling[total] =
                each->design.resampling != NULL ? *each[set].design.resampling : (Resampling){0};
            for (size_t task = 0; task < apart->task_count; task++) {
                *values++ = task < each[set].task_count ? *scores_at(&each[set], model, task) : NAN;
            }
        }
    }
    apart->models = names.names;
    apart->model_resampling = each->design.resampling != NULL ? resampling : NULL;
    return ASSAY_OK;
}
