/* The table of targets, and one run of one. */
#include "targets.h"

#include "invariants.h"
#include "require.h"

static const FuzzTarget targets[] = {
    {"delimited", "data.csv", fuzz_delimited}, {"arff", "data.arff", fuzz_dataset},
    {"c45", "data.names", fuzz_dataset},       {"libsvm", "data.libsvm", fuzz_dataset},
    {"json", "data.json", fuzz_dataset},       {"parquet", "data.parquet", fuzz_dataset},
    {"arrow", "data.arrow", fuzz_dataset},     {"xlsx", "one.xml", fuzz_xlsx},
    {"logs", "log.json", fuzz_logs},           {"predictions", "predictions.csv", fuzz_results},
    {"scores", "scores.csv", fuzz_results},    {"specs", "unused", fuzz_specs}};

const FuzzTarget *fuzz_target_find(const char *name) {
    for (size_t i = 0; i < COUNT_OF(targets); i++) {
        if (text_equal(targets[i].name, name)) {
            return &targets[i];
        }
    }
    return NULL;
}

bool fuzz_target_run(const FuzzTarget *target, const char *bytes, size_t length, Error *refusal) {
    *refusal = (Error){0};
    Context context;
    REQUIRE(context_open(&context, refusal) == ASSAY_OK);
    context.threads = 1;
    Scene scene;
    scene_open(context.arena, bytes, length, target->file_name, &scene);
    const bool is_accepted = check_status(&context, target->run(&context, &scene));
    scene_close(&scene);
    context_close(&context);
    return is_accepted;
}
