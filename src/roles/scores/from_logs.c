/* From evaluation logs, alone or beside tables of scores, to the Scores of Results. */
#include "roles/scores/from_logs.h"

#include "base/number.h"
#include "roles/name_filter.h"
#include "roles/scores/join.h"
#include "roles/scores/layouts.h"
#include "roles/scores/pool.h"
#include "roles/scores/scale.h"
#include <string.h>

static bool names_a_loss(const char *name) {
    return header_meanings(name).direction == DIRECTION_LOWER;
}

static bool keeps_model(const NameFilter *filter, const char *model) {
    return name_filter_includes(filter, NAMES_OF_MODELS, model) &&
           !name_filter_excludes(filter, model);
}

static Status select_logged_models(void *filter, const char *const *models, size_t count,
                                   bool *stays) {
    TRY(name_filter_offer(filter, NAMES_OF_MODELS, models, count));
    for (size_t index = 0; index < count; index++) {
        stays[index] = keeps_model(filter, models[index]);
    }
    return ASSAY_OK;
}

LogOptions log_options(const ResultsOptions *options) {
    const ScoresOptions *scores = &options->scores;
    const char *metric = scores->keeps_runs ? NULL : scores->metric;
    return (LogOptions){.value = scores->value != NULL ? scores->value : metric,
                        .cluster = scores->cluster,
                        .by = scores->by_names,
                        .price = scores->price,
                        .items = scores->items,
                        .is_unpaired = !options->predictions.needs_pairing,
                        .needs_rivals = scores->needs_rivals,
                        .judges_items = options->judges_items,
                        .keeps_runs = scores->keeps_runs,
                        .sets_direction = scores->lower_is_better || scores->higher_is_better,
                        .names_a_loss = names_a_loss,
                        .select_models = scores->filter != NULL ? select_logged_models : NULL,
                        .filter = scores->filter};
}

static Status make_frame(Context *context, const LogTable *logs, const ScoresOptions *options,
                         Frame *frame) {
    const Table *table = &logs->table;
    const ScoreColumns columns = {.model = table_lookup(table, "model"),
                                  .value = table_lookup(table, "value"),
                                  .dataset = table_lookup(table, "task"),
                                  .item = table_lookup(table, "item"),
                                  .repeat = table_lookup(table, "repeat"),
                                  .cluster = table_lookup(table, "cluster")};
    TRY(frame_open(context, table, frame));
    TRY(frame_add_columns(context, &columns, frame));
    frame->meaning = ROWS_ITEMS;
    TRY(settle_scale(context, plain_scale("score"), options, frame, NULL));
    frame->scale = scale_with_flags(logs->benchmarks->scale, options);
    frame->assumes_direction = false;
    return ASSAY_OK;
}

/* The frame holds its own scores to the flags. */
static Status check_totals(Context *context, const LogTable *logs, const ScoresOptions *options) {
    for (size_t index = 0; index < logs->benchmark_count; index++) {
        const BenchmarkStatement *stated = &logs->benchmarks[index];
        for (size_t model = 0; model < stated->total_count; model++) {
            const Total *total = &stated->totals[model];
            if (total->value < options->minimum || total->value > options->maximum) {
                return BAD_INPUT(context,
                                 "%s: the total of '%s' on '%s' is %s, outside the limits of "
                                 "⟦--min⟧ and ⟦--max⟧; give them in the unit of the scores",
                                 logs->table.source, total->model, stated->name,
                                 number_exact(total->value).text);
            }
        }
    }
    return ASSAY_OK;
}

/* Where only some tasks state clusters, the table gives the others one for each item. */
// NOLINTNEXTLINE(misc-no-recursion): as deep as groups are nested
static void drop_lone_clusters(Scores *scores) {
    if (scores->design.cluster_count == scores->task_count) {
        scores->design.clusters = NULL;
        scores->design.cluster_count = 0;
        scores->cluster_names = NULL;
    }
    for (size_t index = 0; index < scores->benchmark_count; index++) {
        drop_lone_clusters(&scores->benchmarks[index]);
    }
}

/* Whether --dataset, --only and --exclude keep its model, and its task by its own name or a
 * group's. */
static bool is_selected(const Lacking *lacking, const char *dataset, const NameFilter *filter) {
    if (filter != NULL && !keeps_model(filter, lacking->missing.model)) {
        return false;
    }
    bool is_wanted = dataset == NULL;
    bool is_included = filter == NULL;
    for (size_t level = 0; level < COUNT_OF(lacking->names) && lacking->names[level] != NULL;
         level++) {
        const char *name = lacking->names[level];
        if (filter != NULL && name_filter_excludes(filter, name)) {
            return false;
        }
        is_wanted = is_wanted || text_equal(name, dataset);
        is_included = is_included || name_filter_includes(filter, NAMES_OF_TASKS, name);
    }
    return lacking->names[0] == NULL || (is_wanted && is_included);
}

Status scores_from_logs(Context *context, const Logs *logs, Frame *frames, size_t count,
                        const char *dataset, const ScoresOptions *options, Results *results) {
    LogTable joined;
    TRY(logs_join(context, logs, &joined));
    TRY(check_totals(context, &joined, options));
    const Lacking *lacking = joined.lacking.items;
    for (size_t index = 0; index < joined.lacking.count && options->filter != NULL; index++) {
        TRY(name_filter_offer(options->filter, NAMES_OF_TASKS, lacking[index].names,
                              lacking[index].names[0] != NULL));
    }
    TRY(joined.table.row_count > 0 ? make_frame(context, &joined, options, &frames[count++])
                                   : ASSAY_OK);
    if (count > 0) {
        TRY(join_frames(context, frames, count, &joined, options, results));
    } else {
        NEW(context->arena, results->scores, 1);
        TRY(make_suite(context, NULL, NULL, &joined, options, results->scores));
    }
    if (options->cluster == NULL) {
        drop_lone_clusters(results->scores);
    }
    for (size_t index = 0; index < joined.lacking.count; index++) {
        TRY(is_selected(&lacking[index], dataset, options->filter)
                ? missing_add(context->arena, &results->missing, lacking[index].missing)
                : ASSAY_OK);
    }
    return ASSAY_OK;
}
