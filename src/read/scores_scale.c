/* The direction and limits of the scores in a table, and the line that says how it was read. */
#include "base/number.h"
#include "read/scores_layout.h"
#include <math.h>
#include <string.h>

enum { LONGEST_MEASURE = 63, PERCENT = 100 };

typedef struct Extent {
    double least;
    double greatest;
    bool is_pass_fail;
    bool is_percent;
} Extent;

static bool has_word(const char *name, const char *word) {
    const size_t length = strlen(word);
    for (const char *at = strstr(name, word); at != NULL; at = strstr(at + 1, word)) {
        if ((at == name || at[-1] == '_') && (at[length] == '\0' || at[length] == '_')) {
            return true;
        }
    }
    return false;
}

/* Lower case with underscores: "Test accuracy (%)" gives "test_accuracy". */
static void simplify_name(const char *name, char *simple) {
    size_t length = 0;
    for (; *name != '\0' && *name != '(' && length < LONGEST_MEASURE; name++) {
        const char lower = ascii_lower(*name);
        if ((lower >= 'a' && lower <= 'z') || (lower >= '0' && lower <= '9')) {
            simple[length++] = lower;
        } else if (length > 0 && simple[length - 1] != '_') {
            simple[length++] = '_';
        }
    }
    simple[length > 0 && simple[length - 1] == '_' ? length - 1 : length] = '\0';
}

static bool find_measure(const char *name, const ScoresOptions *options, Scale *scale) {
    static const char *const shares[] = {"acc", "auc", "auroc", "roc_auc", "f1", NULL};
    static const char *const costs[] = {"error", "loss",       "logloss", "mse",
                                        "rmse",  "mae",        "runtime", "latency",
                                        "par10", "perplexity", "wer"};
    char simple[LONGEST_MEASURE + 1] = "";
    simplify_name(name, simple);
    const char *bare = text_starts_folded(simple, "test_") ? simple + strlen("test_") : simple;
    if (options->find_scale != NULL && options->find_scale(bare, scale)) {
        return true;
    }
    if (name_is_among(bare, shares)) {
        *scale = (Scale){.name = name, .is_fraction = true, .minimum = 0, .maximum = 1};
        return true;
    }
    for (size_t index = 0; index < COUNT_OF(costs) && !has_word(bare, "neg"); index++) {
        if (has_word(bare, costs[index])) {
            *scale = (Scale){.name = name, .lower_is_better = true, .minimum = NAN, .maximum = NAN};
            return true;
        }
    }
    return false;
}

bool names_a_measure(const char *name, const ScoresOptions *options) {
    Scale scale;
    return find_measure(name, options, &scale);
}

bool holds_pass_fail(const Column *column, size_t row_count, const bool *left_out) {
    for (size_t row = 0; row < row_count; row++) {
        const double value = column->numbers[row];
        if (!left_out[row] && value != 0 && value != 1 && !isnan(value)) {
            return false;
        }
    }
    return !column->is_percent;
}

static Status check_value(Context *context, const Table *table, const Column *column, size_t row,
                          const ScoresOptions *options) {
    const double value = column->numbers[row];
    if (isinf(value)) {
        return BAD_INPUT(context, "%s, column '%s': the score is infinite; cap it or leave it out",
                         table_place(context->arena, table, row), column->name);
    }
    const bool is_low = value < options->minimum;
    if (is_low || value > options->maximum) {
        return BAD_INPUT(context,
                         "%s, column '%s': %s is %s %s; give limits in the scores' own unit",
                         table_place(context->arena, table, row), column->name,
                         number_exact(value).text, is_low ? "below --min" : "above --max",
                         number_exact(is_low ? options->minimum : options->maximum).text);
    }
    return ASSAY_OK;
}

static Status measure_extent(Context *context, const Table *table, const Column *const *columns,
                             size_t column_count, const bool *left_out,
                             const ScoresOptions *options, Extent *extent) {
    *extent = (Extent){.least = INFINITY, .greatest = -INFINITY, .is_pass_fail = true};
    const Column *percents = NULL;
    const Column *fractions = NULL;
    for (size_t index = 0; index < column_count; index++) {
        const Column *column = columns[index];
        double greatest = -INFINITY;
        for (size_t row = 0; row < table->row_count; row++) {
            const double value = column->numbers[row];
            if (!left_out[row] && !isnan(value)) {
                TRY(check_value(context, table, column, row, options));
                extent->least = value < extent->least ? value : extent->least;
                greatest = value > greatest ? value : greatest;
            }
        }
        extent->greatest = fmax(extent->greatest, greatest);
        extent->is_pass_fail &= holds_pass_fail(column, table->row_count, left_out);
        percents = column->is_percent ? column : percents;
        fractions = !column->is_percent && greatest > 0 && greatest <= 1 ? column : fractions;
    }
    if (percents != NULL && fractions != NULL) {
        return BAD_INPUT(context,
                         "%s: column '%s' is in percent but '%s' looks like fractions; write all "
                         "scores in one unit",
                         table->source, percents->name, fractions->name);
    }
    if (extent->least > extent->greatest) {
        return BAD_INPUT(context, "%s: every score is missing", table->source);
    }
    extent->is_percent = percents != NULL;
    return ASSAY_OK;
}

/* A name only suggests a range, so the values have the last word. */
static Status fit_named_scale(Context *context, const Table *table, const Extent *extent,
                              Scale *scale) {
    if (scale->lower_is_better && extent->least < 0 && extent->greatest <= 0) {
        return BAD_INPUT(context,
                         "%s: no value of %s is above 0, so they may have been negated; name the "
                         "column 'neg_%s' if higher is better, or else 'value' with "
                         "--lower-is-better",
                         table->source, scale->name, scale->name);
    }
    if (scale->is_fraction && (extent->is_percent || extent->greatest > 1)) {
        /* An "error" above 1 need not be a rate at all. */
        scale->maximum = extent->is_percent || !scale->lower_is_better ? PERCENT : NAN;
        scale->is_fraction = false;
    }
    if (extent->least < scale->minimum || extent->greatest > scale->maximum) {
        add_note(context, "out-of-range",
                 "%s: scores run from %s to %s, which %s cannot, so no limits were assumed. Check "
                 "the column, and give --min and --max if there are limits.",
                 table->source, number_exact(extent->least).text,
                 number_exact(extent->greatest).text, scale->name);
        scale->minimum = scale->maximum = NAN;
        scale->is_fraction = false;
    }
    return ASSAY_OK;
}

static Status check_chance(Context *context, const Scores *scores) {
    const Scale *scale = &scores->scale;
    const double best = scale->lower_is_better ? scale->minimum : scale->maximum;
    if (scores->chance < scale->minimum || scores->chance > scale->maximum ||
        scores->chance == best) {
        return BAD_USAGE(context,
                         "--chance %s must lie within the scores' limits and short of the best "
                         "possible; give it in the scores' own unit",
                         number_exact(scores->chance).text);
    }
    return ASSAY_OK;
}

Status settle_scale(Context *context, const Table *table, const Column *const *columns,
                    size_t column_count, const bool *left_out, const char *measure,
                    const ScoresOptions *options, Scores *scores) {
    if (options->minimum >= options->maximum) {
        return BAD_USAGE(context, "--min must be less than --max, even if lower is better");
    }
    Extent extent;
    TRY(measure_extent(context, table, columns, column_count, left_out, options, &extent));
    Scale scale = {.name = "score", .minimum = NAN, .maximum = NAN};
    if (measure != NULL && find_measure(measure, options, &scale)) {
        TRY(fit_named_scale(context, table, &extent, &scale));
    }
    if (extent.is_pass_fail && !isfinite(scale.minimum) && !isfinite(scale.maximum)) {
        scale.minimum = 0;
        scale.maximum = 1;
        scale.is_fraction = true;
    }
    scale.lower_is_better |= options->lower_is_better;
    scale.minimum = isnan(options->minimum) ? scale.minimum : options->minimum;
    scale.maximum = isnan(options->maximum) ? scale.maximum : options->maximum;
    scale.is_fraction &= scale.minimum >= 0 && scale.maximum <= 1;
    scores->scale = scale;
    scores->chance = options->chance;
    if (scores->chance > 0 && scores->chance < 1 && extent.least > 1 && !scale.lower_is_better) {
        add_note(context, "chance-unit",
                 "--chance %s looks like a fraction, but the scores are all above 1. A floor would "
                 "be missed if the units differ: give it in the scores' own unit.",
                 number_exact(scores->chance).text);
    }
    return check_chance(context, scores);
}

static void add_limits(Buffer *line, const Scale *scale) {
    if (isfinite(scale->minimum)) {
        buffer_format(line, ", from %s", number_exact(scale->minimum).text);
    }
    if (isfinite(scale->maximum)) {
        buffer_format(line, "%s to %s", isfinite(scale->minimum) ? "" : ", up",
                      number_exact(scale->maximum).text);
    }
}

void describe_scores(Context *context, const Table *table, const Scores *scores,
                     const char *layout) {
    static const char *const nouns[] = {
        [TASK_ITEM] = "item", [TASK_FOLD] = "split", [TASK_DATASET] = "data set"};
    Buffer line = {.arena = context->arena};
    buffer_format(&line, "%s model%s on %s %s%s", number_count(scores->model_count).text,
                  plural(scores->model_count), number_count(scores->task_count).text,
                  nouns[scores->task_kind], plural(scores->task_count));
    if (scores->clusters != NULL) {
        buffer_format(&line, " in %s cluster%s", number_count(scores->cluster_count).text,
                      plural(scores->cluster_count));
    }
    if (scores->repeat_count > 1) {
        buffer_format(&line, " with %s %s", number_count(scores->repeat_count).text,
                      scores->resampling != NULL ? "splits" : "repeats");
    }
    buffer_format(&line, " (%s); %s %s is better", layout,
                  scores->scale.lower_is_better ? "lower" : "higher", scores->scale.name);
    add_limits(&line, &scores->scale);
    add_reading(context, "%s: %s, %s.", table->source, table->format, buffer_text(&line));
}
