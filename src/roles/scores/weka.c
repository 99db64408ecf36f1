/* The results of Weka's Experimenter, as ARFF or CSV. */
#include "base/dictionary.h"
#include "roles/scores/layouts.h"
#include "roles/scores/scale.h"
#include "roles/scores/tool.h"
#include <math.h>
#include <string.h>

typedef struct Measure {
    const char *metric; /* what -m calls it */
    Scale scale;        /* under its column's name */
} Measure;

#define SHARE(column) \
    { .name = (column), .is_fraction = true, .maximum = 1 }
#define COST(column, most) \
    { .name = (column), .lower_is_better = true, .maximum = (most) }
#define AGREEMENT(column) \
    { .name = (column), .minimum = -1, .maximum = 1 }

enum { DEFAULT_MEASURES = 4 };

/* Of the first few, the first that has values is the default, as in Weka's own analyser. */
static const Measure measures[] = {{"accuracy", {.name = "Percent_correct", .maximum = 100}},
                                   {"rrse", COST("Root_relative_squared_error", NAN)},
                                   {"error", COST("Percent_incorrect", 100)},
                                   {"rmse", COST("Root_mean_squared_error", NAN)},
                                   {"mae", COST("Mean_absolute_error", NAN)},
                                   {"rae", COST("Relative_absolute_error", NAN)},
                                   {"correlation", AGREEMENT("Correlation_coefficient")},
                                   {"kappa", AGREEMENT("Kappa_statistic")},
                                   {"mcc", AGREEMENT("Matthews_correlation")},
                                   {"auc", SHARE("Area_under_ROC")},
                                   {"f1", SHARE("F_measure")},
                                   {"precision", SHARE("IR_precision")},
                                   {"recall", SHARE("IR_recall")},
                                   {"fpr", COST("False_positive_rate", 1)}};

/* Parts of the names of the other columns in which less is better. */
static const char *const costs[] = {"incorrect", "unclassified", "alse_",      "scheme_entropy",
                                    "_Time_",    "Size",         "measureNum", "rror"};

static bool recognises(const Table *header) {
    return table_lookup(header, "Key_Dataset") != NULL &&
           table_lookup(header, "Key_Scheme") != NULL;
}

static bool is_measure_wanted(const Measure *measure, const ScoresOptions *options) {
    const char *wanted = wanted_measure(options);
    return wanted == NULL
               ? measure < measures + DEFAULT_MEASURES
               : text_equal_folded(wanted, measure->scale.name) ||
                     text_equal_folded(scale_from_name(wanted, options).name, measure->metric);
}

/* The rest are skipped, since entropies may be "Infinity". */
static ColumnUse use_of(const Column *column, const ScoresOptions *options) {
    const char *wanted = wanted_measure(options);
    if (text_starts_folded(column->name, "Key_") ||
        (options->cluster != NULL && text_equal_folded(column->name, options->cluster))) {
        return USE_NAMES;
    }
    bool is_needed = text_starts_folded(column->name, "Number_of_t") ||
                     (wanted != NULL && text_equal_folded(column->name, wanted));
    for (const Measure *measure = measures; measure < measures + COUNT_OF(measures); measure++) {
        is_needed |= text_equal_folded(column->name, measure->scale.name) &&
                     is_measure_wanted(measure, options);
    }
    return is_needed ? USE_NUMBERS : USE_SKIP;
}

static Status find_value(Context *context, const Table *table, const ScoresOptions *options,
                         const Column **value, Scale *scale) {
    const char *wanted = wanted_measure(options);
    for (const Measure *measure = measures; measure < measures + COUNT_OF(measures); measure++) {
        *value = table_lookup(table, measure->scale.name);
        *scale = measure->scale;
        if (*value != NULL && is_measure_wanted(measure, options) &&
            (*value)->type != COLUMN_SKIPPED &&
            (wanted != NULL || column_first_known(*value, table->row_count) < table->row_count)) {
            return ASSAY_OK;
        }
    }
    if (wanted == NULL) {
        return BAD_INPUT(context,
                         "%s is a Weka experiment without Percent_correct or an error; pick a "
                         "column with ⟦--value⟧",
                         table->source);
    }
    TRY(table_find(context, table, options->value != NULL ? "⟦--value⟧" : "⟦-m⟧", wanted, value));
    *scale = plain_scale((*value)->name);
    for (size_t index = 0; index < COUNT_OF(costs); index++) {
        scale->lower_is_better |= strstr(scale->name, costs[index]) != NULL;
    }
    return ASSAY_OK;
}

/* Weka's CSV keeps ARFF's single quotes. Escapes and double quotes go too, which ARFF and CSV
 * write differently. */
static void add_unquoted(Buffer *name, const char *text) {
    for (; *text != '\0'; text++) {
        buffer_add_bytes(name, text, strchr("'\"\\", *text) == NULL);
    }
}

/* A model is a scheme with its options. */
static Status name_schemes(Context *context, const Table *table, Column *models) {
    const Column *schemes = table_lookup(table, "Key_Scheme");
    const Column *options = table_lookup(table, "Key_Scheme_options");
    Dictionary names = {.arena = context->arena};
    Buffer name = {.arena = context->arena};
    int32_t *codes;
    NEW(context->arena, codes, table->row_count);
    for (size_t row = 0; row < table->row_count; row++) {
        const char *text;
        name.length = 0;
        add_unquoted(&name, cell_text(schemes, row));
        const bool is_named = name.length > 0;
        buffer_add(&name, " ");
        add_unquoted(&name, cell_text(options, row));
        TRY(buffer_finish(&name, &text));
        codes[row] = MISSING_CODE;
        TRY(is_named ? dictionary_add(&names, text, name.length, &codes[row]) : ASSAY_OK);
    }
    *models = (Column){.name = schemes->name,
                       .type = COLUMN_NOMINAL,
                       .codes = codes,
                       .levels = names.names,
                       .level_count = names.count};
    return ASSAY_OK;
}

/* Up to the next flag: the class is the first part, and " -C 0.25" another. */
static size_t part_length(const char *part) {
    const char *end = strstr(part + 1, " -");
    while (end != NULL && (ascii_lower(end[2]) < 'a' || ascii_lower(end[2]) > 'z')) {
        end = strstr(end + 1, " -");
    }
    return end == NULL ? strlen(part) : (size_t)(end - part);
}

static bool has_part(const char *scheme, const char *part, size_t length) {
    for (const char *own = scheme; *own != '\0'; own += part_length(own)) {
        if (part_length(own) == length && memcmp(own, part, length) == 0) {
            return true;
        }
    }
    return false;
}

/* Whether some scheme of the same class lacks this part. */
static bool tells_apart(const Key *models, const char *scheme, const char *part) {
    const size_t class_length = strcspn(scheme, " ") + 1;
    for (size_t model = 0; model < models->count; model++) {
        const char *other = models->names[model];
        if (strncmp(other, scheme, class_length) == 0 &&
            !has_part(other, part, part_length(part))) {
            return true;
        }
    }
    return false;
}

/* "weka.classifiers.trees.J48" gives "J48", wherever it stands. */
static void add_without_packages(Buffer *name, const char *text, size_t length) {
    for (const char *at = text; at < text + length; at++) {
        if ((at == text || at[-1] == ' ') && text_starts_folded(at, "weka.")) {
            at = memrchr(at, '.', strcspn(at, " "));
        } else if (*at != ' ' || at[1] != '\0') {
            buffer_add_bytes(name, at, 1);
        }
    }
}

/* The class, with only the options that tell it from others of its class. */
static Status shorten_schemes(Context *context, Key *models) {
    Dictionary names = {.arena = context->arena};
    for (size_t model = 0; model < models->count; model++) {
        const char *scheme = models->names[model];
        const char *part = scheme + strcspn(scheme, " ");
        Buffer name = {.arena = context->arena};
        add_without_packages(&name, scheme, (size_t)(part - scheme));
        for (; *part != '\0'; part += part_length(part)) {
            if (tells_apart(models, scheme, part)) {
                add_without_packages(&name, part, part_length(part));
            }
        }
        const char *text;
        int32_t code;
        TRY(buffer_finish(&name, &text));
        TRY(dictionary_add(&names, text, name.length, &code));
        TRY(progress_poll(context));
    }
    models->names = names.count == models->count ? names.names : models->names;
    return ASSAY_OK;
}

/* A scheme that was listed twice is run twice on the same splits, and its copies add nothing. */
static Status drop_copies(Context *context, Frame *frame) {
    const double *scores = frame->series.items[0]->numbers;
    size_t *earlier;
    size_t count = 0;
    TRY(frame_find_earlier_rows(context, frame, &earlier));
    for (size_t row = 0; row < frame->table->row_count; row++) {
        const double before = scores[earlier[row]];
        if (scores[row] != before && !(isnan(scores[row]) && isnan(before))) {
            return ASSAY_OK; /* they are other runs, which are asked about */
        }
    }
    for (size_t row = 0; row < frame->table->row_count; row++) {
        frame->left_out[row] = earlier[row] != row;
        count += frame->left_out[row];
    }
    if (count > 0) {
        add_reading(context,
                    "%s lists a scheme more than once, with the same scores on the same splits, so "
                    "it counts once: %zu row%s left out.",
                    frame->table->source, count, count == 1 ? " was" : "s were");
    }
    return ASSAY_OK;
}

static Status read_experiment(Context *context, const Table *table, const ScoresOptions *options,
                              Frame *frame) {
    Column models;
    Scale guess;
    ScoreColumns columns = {.model = &models,
                            .dataset = table_lookup(table, "Key_Dataset"),
                            .repeat = table_lookup(table, "Key_Run"),
                            .fold = table_lookup(table, "Key_Fold"),
                            .training_rows = table_lookup(table, "Number_of_training_instances"),
                            .test_rows = table_lookup(table, "Number_of_testing_instances")};
    TRY(find_value(context, table, options, &columns.value, &guess));
    TRY(find_clusters(context, table, options, &columns.cluster));
    TRY(name_schemes(context, table, &models));
    TRY(frame_open(context, table, frame));
    TRY(frame_add_columns(context, &columns, frame));
    TRY(drop_copies(context, frame));
    frame->meaning = ROWS_DATASETS;
    frame->repeats_are_splits = columns.repeat != NULL;
    frame->shorten_models = shorten_schemes;
    TRY(allocated(frame->layout = arena_format(
                      context->arena,
                      "a Weka experiment, scores in '%s'; ⟦--value⟧ picks another column",
                      columns.value->name)));
    return settle_scale(context, guess, options, frame, NULL);
}

const Tool weka_experiment = {recognises, use_of, read_experiment};
