/* The formats of logs, in the order in which they are tried. */
#include "formats/logs/catalog.h"

static const LogFormat *const formats[] = {
    &inspect_archive_format,
    &inspect_json_format,
    &inspect_eval_set_format,
    &lighteval_details_format,
    &lighteval_totals_format,
    &lm_eval_samples_format,
    &lm_eval_totals_format,
    &helm_instances_format,
    &helm_totals_format,
    &promptfoo_format,
    &mteb_format,
    &terminal_bench_format, /* before SWE-bench, whose lists it has too */
    &swebench_lists_format,
    &swebench_nested_format};

/* HELM's prompts and Terminal-Bench's transcripts, which dwarf the scores; and the files
 * that are read only with the log beside them. */
static const char clutter[] = "scenario_state.json,scenario.json,instances.json,"
                              "display_predictions.json,display_requests.json,agent-logs,"
                              "run_spec.json,run_metadata.json,model_meta.json";

const LogFormat *log_format_recognise(const LogFile *file, bool is_binary) {
    for (size_t i = 0; i < COUNT_OF(formats); i++) {
        if (formats[i]->is_binary == is_binary && formats[i]->recognises(file)) {
            return formats[i];
        }
    }
    return NULL;
}

Status log_format_by_long_list(LogFile *file, const LogFormat **format) {
    *format = NULL;
    for (size_t i = 0; i < COUNT_OF(formats) && *format == NULL; i++) {
        if (formats[i]->long_list != NULL) {
            TRY(long_list_find(file->context, file->source, formats[i]->long_list,
                               &file->long_list));
            *format = file->long_list.count > 0 ? formats[i] : NULL;
        }
    }
    return ASSAY_OK;
}

bool log_is_clutter(const char *name) {
    return log_value_bit(clutter, name) != 0 || path_has_extension(name, ".checkpoints");
}
