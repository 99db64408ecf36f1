/* A fair model's predictions of random classes and numbers. */
#include "sampled_outcomes.h"

#include "base/random.h"
#include "metric/catalog.h"
#include "support.h"

#include <math.h>

ModelPredictions sample_outcomes(Context *context, size_t count, size_t class_count,
                                 uint64_t replicate) {
    static const double costs[] = {0, 1, 5, 0.5, 0, 2, 3, 1, 0};
    Random random = random_stream(1, "sampled outcomes", replicate);
    double *numbers = test_memory(context, (2 + class_count) * count, sizeof *numbers);
    int32_t *codes = test_memory(context, 2 * count, sizeof *codes);
    for (size_t row = 0; row < count; row++) {
        double *said = numbers + 2 * count + row * class_count;
        double total = 0;
        numbers[count + row] = 6 + random_normal(&random);
        numbers[row] = numbers[count + row] + 0.7 * random_normal(&random);
        codes[row] = (int32_t)random_below(&random, (uint32_t)class_count);
        for (int32_t label = 0; label < (int32_t)class_count; label++) {
            said[label] = exp((label == codes[row]) + random_normal(&random));
            total += said[label];
            codes[count + row] =
                said[label] > said[codes[count + row]] ? label : codes[count + row];
        }
        for (size_t label = 0; label < class_count; label++) {
            said[label] /= total;
        }
    }
    return (ModelPredictions){.count = count,
                              .actual = {.kind = TARGET_CLASSES,
                                         .values = numbers,
                                         .classes = codes,
                                         .class_count = class_count,
                                         .positive = class_count == 2 ? 1 : MISSING_CODE,
                                         .costs = costs},
                              .model = {.values = numbers + count,
                                        .classes = codes + count,
                                        .probabilities = numbers + 2 * count}};
}

const Metric *metric_at(size_t index) {
    static Metric metrics[256];
    static _Alignas(max_align_t) char settings[COUNT_OF(metrics)][64];
    assert_in_range(index, 0, COUNT_OF(metrics) - 1);
    const Entry *entry = metric_catalog.entries[index];
    metrics[index] = metric_of_type((const MetricType *)entry);
    if (entry->parameters != NULL) {
        Context context;
        Error error = {0};
        assert_true(entry->settings_size <= sizeof *settings);
        assert_int_equal(context_open(&context, &error), ASSAY_OK);
        assert_int_equal(parameters_reset(&context, entry->parameters, settings[index]), ASSAY_OK);
        context_close(&context);
        metrics[index].settings = settings[index];
    }
    return &metrics[index];
}

const Metric *metric_named(const char *name) {
    const Entry *entry = catalog_lookup(&metric_catalog, name);
    assert_non_null(entry);
    size_t index = 0;
    while (metric_catalog.entries[index] != entry) {
        index++;
    }
    return metric_at(index);
}
