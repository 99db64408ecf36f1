/* The tools whose tables are known. */
#include "roles/scores/tool.h"

static const Tool *const tools[] = {&weka_experiment, &sklearn_search, &aslib_runs,
                                    &resamples_table};

const Tool *find_tool(const Table *header, const ScoresOptions *options) {
    const bool is_recast =
        options->model != NULL || options->item != NULL || options->repeat != NULL;
    for (size_t index = 0; index < COUNT_OF(tools) && !is_recast; index++) {
        if (tools[index]->recognises(header)) {
            return tools[index];
        }
    }
    return NULL;
}
