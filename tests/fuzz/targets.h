/* The fuzz targets. Each has a folder of seeds and a dictionary under its name. */
#ifndef ASSAY_FUZZ_TARGETS_H
#define ASSAY_FUZZ_TARGETS_H

#include "scene.h"

typedef struct FuzzTarget {
    const char *name;
    const char *file_name; /* for an input that names no file */

    /* Aborts on a fault. */
    Status (*run)(Context *context, const Scene *scene);
} FuzzTarget;

/* NULL if absent. */
const FuzzTarget *fuzz_target_find(const char *name);

/* Call scene_enter_folder first. Returns whether the input was accepted. */
bool fuzz_target_run(const FuzzTarget *target, const char *bytes, size_t length, Error *refusal);

Status fuzz_delimited(Context *context, const Scene *scene);
Status fuzz_dataset(Context *context, const Scene *scene);
Status fuzz_results(Context *context, const Scene *scene);
Status fuzz_logs(Context *context, const Scene *scene);
Status fuzz_xlsx(Context *context, const Scene *scene);
Status fuzz_specs(Context *context, const Scene *scene);

#endif
