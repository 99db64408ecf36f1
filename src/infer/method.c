/* What every method shares. */
#include "infer/method.h"

#include <math.h>

Misfit design_misfit(const Method *method, const Statistic *statistic,
                     const SamplingDesign *design) {
    const unsigned abilities = method->abilities;
    if (!(abilities & (1U << statistic->units))) {
        return MISFIT_UNITS;
    }
    if ((statistic->properties & IS_UNPAIRED) && !(abilities & (ONLY_UNPAIRED | ALSO_UNPAIRED))) {
        return MISFIT_UNPAIRED;
    }
    if (design->weights != NULL && !(abilities & FOR_WEIGHTS)) {
        return MISFIT_WEIGHTS;
    }
    return design->clusters != NULL && !(abilities & FOR_CLUSTERS) ? MISFIT_CLUSTERS : FITS;
}

Inference inference_undefined(const Method *method, const char *reason) {
    return (Inference){.method = method,
                       .estimate = estimate_undefined("none", reason),
                       .statistic = NAN,
                       .p = NAN,
                       .reason = reason,
                       .posterior = {NAN, NAN, NAN},
                       .standard_error = NAN,
                       .df = NAN};
}

void give_up_test(const char *reason, double difference, Inference *result) {
    *result = inference_undefined(result->method, reason);
    result->estimate.value = result->direction = difference;
}

Status infer(Context *context, const Method *method, const Statistic *statistic,
             const SamplingDesign *design, Inference *result) {
    if ((statistic->properties & IS_DIFFERENCE) && statistic->count < 2) {
        *result = inference_undefined(method, "a test needs two pairs of scores or more");
        if (statistic->count == 1 && statistic->a != NULL) {
            result->estimate.value = result->direction = statistic->a[0] - statistic->b[0];
        }
        return ASSAY_OK;
    }
    *result = inference_undefined(method, NULL);
    const ArenaMark mark = arena_mark(context->arena);
    const Status status = method->compute(context, statistic, design, result);
    arena_rewind(context->arena, mark);
    return status;
}
