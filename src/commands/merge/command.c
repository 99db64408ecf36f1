/* `assay merge`: one store from several, such as a run's shards. */
#include "commands/command.h"
#include "commands/merge/report.h"

typedef struct MergeSettings {
    const char *output;
} MergeSettings;

static Status execute(Context *context, const void *settings, const Arguments *arguments,
                      Report *report) {
    const char *path = ((const MergeSettings *)settings)->output;
    if (path == NULL) {
        return BAD_USAGE(context, "merge needs a store to write; name it with ⟦-o⟧");
    }
    Merged merged = {
        .path = path, .inputs = arguments->inputs, .input_count = arguments->input_count};
    TRY(merge_stores(context, &merged));
    report_merge(context, &merged, report);
    return ASSAY_OK;
}

static const Parameter parameters[] = {
    {PARAMETER(TEXT, "output", MergeSettings, output), .placeholder = "STORE", .letter = 'o',
     .help = "the store to make, or to add to"},
    {0},
};

static const Example examples[] = {
    {"Join the shards of a run", "assay merge shard-*.db -o study.db"},
    {"Add one that finished late", "assay merge shard-7.db -o study.db"},
    {0}};

const Command merge_command = {
    .entry = {"merge", "join stores, such as the shards of a run", parameters,
              sizeof(MergeSettings)},
    .usage = "STORE... -o STORE",
    .description = "Joins stores that ⟦`assay run --store`⟧ made with one seed and plan, and says "
                   "what is still missing. Results that two stores share must agree; if any store "
                   "is refused, none is joined. The same run with the merged store then trains "
                   "nothing, and reports what one machine would have.",
    .examples = examples,
    .has_no_figures = true,
    .min_inputs = 1,
    .max_inputs = SIZE_MAX,
    .execute = execute};
