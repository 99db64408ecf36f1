/* `assay power`: the items that a comparison needs, from a given spread or from a pilot. */
#include "commands/command.h"
#include "commands/power/compute/auc.h"
#include "commands/power/report.h"
#include "commands/shared/lead_report.h"
#include "commands/shared/missing_report.h"
#include "commands/shared/prediction_scores.h"
#include "commands/shared/results_input.h"
#include "metric/catalog.h"
#include "report/figure.h"
#include <math.h>

typedef struct PowerSettings {
    PowerOptions power;
    TextList metrics;
    ResultsOptions input;
} PowerSettings;

static Status check_auc_flags(Context *context, const PowerOptions *options, bool has_pilot) {
    const bool is_assumed = !isnan(options->auc);
    const bool has_width = !isnan(options->width);
    if (is_assumed && (has_pilot || !isnan(options->deviation))) {
        return BAD_USAGE(context,
                         "⟦--auc⟧ stands in for a pilot's results or ⟦--sd⟧; give one of them");
    }
    if (!has_pilot && (is_assumed || has_width || !isnan(options->prevalence)) &&
        (!is_assumed || isnan(options->prevalence))) {
        return BAD_USAGE(
            context,
            "to plan for an AUC, give a pilot's predictions, or both ⟦--auc⟧ and ⟦--prevalence⟧: "
            "⟦assay power --auc 0.8 --prevalence 0.1 --width 0.1⟧");
    }
    if (has_width && (!isnan(options->difference) || options->unpaired || options->pair != NULL)) {
        return BAD_USAGE(context,
                         "⟦--width⟧ is for one model's AUC, so ⟦--difference⟧, ⟦--unpaired⟧ and "
                         "⟦--pair⟧ do not apply; pick the model with ⟦--score⟧");
    }
    if (!isnan(options->score_correlation) && (!is_assumed || has_width || options->unpaired)) {
        return BAD_USAGE(context,
                         "⟦--correlation⟧ is for a paired difference from ⟦--auc⟧; leave it out");
    }
    return ASSAY_OK;
}

/* Refuses flags that are missing or at odds, before any file is read. */
static Status check_flags(Context *context, const PowerSettings *settings, bool has_pilot) {
    const PowerOptions *options = &settings->power;
    TRY(check_auc_flags(context, options, has_pilot));
    if (has_pilot && !isnan(options->deviation)) {
        return BAD_USAGE(context, "give ⟦--sd⟧ or a pilot's results to measure it from, not both");
    }
    if (!has_pilot && isnan(options->deviation) && isnan(options->auc)) {
        return BAD_USAGE(context,
                         "give a pilot's results, or ⟦--sd⟧, the standard deviation of the "
                         "difference on an item: ⟦assay power --sd 0.3 --difference 0.03⟧; for an "
                         "AUC, give ⟦--auc⟧ and ⟦--prevalence⟧");
    }
    if (!has_pilot && isnan(options->difference) && isnan(options->width) && options->items < 0) {
        return BAD_USAGE(context, "give ⟦--difference⟧ to find the items needed, or ⟦--items⟧ to "
                                  "find the smallest detectable difference");
    }
    if (!has_pilot && options->pair != NULL) {
        return BAD_USAGE(context, "⟦--pair⟧ names two models of a pilot; give its results too");
    }
    if (isnan(options->cluster_size) != isnan(options->correlation)) {
        return BAD_USAGE(context, "⟦--cluster-size⟧ and ⟦--icc⟧ go together; give both");
    }
    if (options->power <= 1 - context->level + 1e-9) {
        return BAD_USAGE(context,
                         "⟦--power⟧ must be above %s, which chance alone gives; 0.8 is usual",
                         number_rounded(1 - context->level, 6).text);
    }
    if (!has_pilot && settings->input.scores.cluster != NULL) {
        return BAD_USAGE(
            context,
            "⟦--cluster⟧ names a pilot's column; with figures, give ⟦--cluster-size⟧ and ⟦--icc⟧");
    }
    if (!has_pilot && settings->input.scores.time != NULL) {
        return BAD_USAGE(context, "⟦--time⟧ names a column of a pilot; give its results too");
    }
    if (has_pilot && settings->metrics.count > 1) {
        return BAD_USAGE(context, "power plans for one metric; give ⟦-m⟧ one name");
    }
    return ASSAY_OK;
}

/* For an AUC, it fills in the prevalence. */
static Status read_pilot(Context *context, PowerSettings *settings, const Arguments *arguments,
                         Report *report, Results *results, Scores *scores) {
    ResultsOptions options = settings->input;
    options.predictions.needs_pairing = !settings->power.unpaired;
    options.predictions.are_independent = settings->power.unpaired;
    options.takes_layouts = true;
    MetricList metrics;
    TRY(read_command_results(context, arguments, &options, &settings->metrics, &metrics, results));
    PowerOptions *power = &settings->power;
    const bool needs_auc = !isnan(power->width) || !isnan(power->prevalence);
    if (results->prediction_count > 0) {
        const Metric *metric = metrics.count > 0 ? metrics.items[0] : NULL;
        if (metric == NULL) {
            TRY(needs_auc ? metric_parse(context, "auc", &metric)
                          : metric_default(context, results->predictions, results->prediction_count,
                                           &metric));
        }
        if (is_auc_pilot(results, metric, power->unpaired)) {
            return auc_pilot_scores(context, results, metric, &power->prevalence, scores);
        }
    }
    if (needs_auc) {
        return BAD_USAGE(context,
                         "⟦--width⟧ and ⟦--prevalence⟧ are for the AUC of two classes, so the "
                         "pilot must be scores for one test set, without folds or weights");
    }
    if (has_model_estimates(results)) {
        return ASSAY_OK;
    }
    if (results->prediction_count > 0) {
        return plain_scores_of_predictions(context, results->predictions, results->prediction_count,
                                           metrics, "power", AS_PSEUDO_VALUES, scores);
    }
    const Scores *lead = scores_lead(results->scores, settings->power.unpaired);
    report_lead(results->scores, lead, report, report_root(report));
    *scores = *lead;
    if (scores_are_pooled(lead)) {
        add_reading(context,
                    "The pilot is the average of %zu tasks, and items are taken to be added to "
                    "each in proportion.",
                    scores_benchmark_count(lead));
    }
    return ASSAY_OK;
}

static Status execute(Context *context, const void *opaque, const Arguments *arguments,
                      Report *report) {
    PowerSettings own = *(const PowerSettings *)opaque;
    PowerSettings *settings = &own;
    const bool has_pilot = arguments->input_count > 0;
    TRY(check_flags(context, settings, has_pilot));
    Results results;
    Scores scores;
    if (has_pilot) {
        TRY(read_pilot(context, settings, arguments, report, &results, &scores));
    }
    if (has_pilot && has_model_estimates(&results)) {
        ModelEstimates estimates;
        Budget budget;
        TRY(estimates_of_results(context, &results, &estimates));
        TRY(budget_compute(context, &estimates, &settings->power, &budget));
        report_budget(context, &budget, report);
        return tell_missing(context, &results, false, report);
    }
    PowerAnalysis analysis;
    PowerCurve curve;
    TRY(power_compute(context, has_pilot ? &scores : NULL, &settings->power, &analysis));
    report_power(context, &analysis, report);
    if (report_wants_figures(report) && power_curve(&analysis, &curve)) {
        draw_power(context->arena, &analysis, &curve, report);
    }
    return has_pilot ? tell_missing(context, &results, settings->power.unpaired, report) : ASSAY_OK;
}

static const Parameter test_parameters[] = {
    {PARAMETER(NUMBER, "difference", PowerOptions, difference), .maximum = INFINITY,
     .exclusive = true, .placeholder = "X",
     .help = "the true difference to detect, in the scores' unit: 0.03 for 3 points of accuracy"},
    {PARAMETER(INTEGER, "items", PowerOptions, items), .minimum = 2, .maximum = 1e15,
     .placeholder = "N",
     .help = "how many items the test will have (default: as many as the pilot)"},
    {PARAMETER(NUMBER, "sd", PowerOptions, deviation), .maximum = 1e300, .exclusive = true,
     .placeholder = "X",
     .help = "without a pilot, the standard deviation of the two models' difference on an item; "
             "with ⟦--unpaired⟧, of one model's score"},
    {PARAMETER(NUMBER, "power", PowerOptions, power), .fallback = "0.8", .maximum = 1,
     .exclusive = true, .placeholder = "X",
     .help = "the wanted chance of detecting the difference"},
    {PARAMETER(SWITCH, "unpaired", PowerOptions, unpaired),
     .help = "each model will be tested on items of its own"},
    {PARAMETER(SWITCH, "textbook", PowerOptions, textbook),
     .help = "plan for the plain t test, without the allowances of the default tests"},
    {PARAMETER(NUMBER, "cluster-size", PowerOptions, cluster_size), .minimum = 1, .maximum = 1e9,
     .placeholder = "X",
     .help = "the mean number of items in a cluster of related ones; needs ⟦--icc⟧"},
    {PARAMETER(NUMBER, "icc", PowerOptions, correlation), .maximum = 1, .placeholder = "X",
     .help = "the correlation between two items of one cluster"},
    {PARAMETER(TEXT, "pair", PowerOptions, pair), .placeholder = "A,B",
     .help = "the pilot's two models to plan for (default: the two leaders)"},
    {0},
};

static const OptionGroup power_options = {"The planned test", test_parameters};

static const Parameter auc_parameters[] = {
    {PARAMETER(NUMBER, "auc", PowerOptions, auc), .maximum = 1, .exclusive = true,
     .placeholder = "X", .help = "without a pilot, the AUC that is expected; of two, the lower"},
    {PARAMETER(NUMBER, "prevalence", PowerOptions, prevalence), .maximum = 1, .exclusive = true,
     .placeholder = "X",
     .help = "the share of positives that the test will have (default: the pilot's)"},
    {PARAMETER(NUMBER, "width", PowerOptions, width), .maximum = 1, .exclusive = true,
     .placeholder = "X",
     .help = "find the items for one AUC's interval to be this wide, from end to end"},
    {PARAMETER(NUMBER, "correlation", PowerOptions, score_correlation), .maximum = 0.999,
     .placeholder = "X",
     .help = "without a pilot, that of the two models' scores within a class (default: 0)"},
    {0},
};

static const OptionGroup auc_options = {"For an AUC", auc_parameters};

static const Parameter parameters[] = {
    {METRIC_PARAMETER(PowerSettings), .placeholder = "NAME",
     .help =
         "the pilot's metric; for predictions, auc or a mean over rows (default: as in compare)"},
    TIME_PARAMETER(PowerSettings),
    {0},
};

static const Example examples[] = {
    {"How many items show a difference of 3 points?", "assay power --sd 0.3 --difference 0.03"},
    {"What can 500 items show?", "assay power --sd 0.3 --items 500"},
    {"Measure the spread from a pilot", "assay power pilot.csv --difference 0.02"},
    {"How many patients pin down an AUC?", "assay power --auc 0.8 --prevalence 0.1 --width 0.1"},
    {"Allow for five questions on each passage",
     "assay power --sd 0.3 --difference 0.03 --cluster-size 5 --icc 0.2"},
    {0},
};

static const PlacedGroup groups[] = {
    {&power_options, offsetof(PowerSettings, power)},
    {&auc_options, offsetof(PowerSettings, power)},
    RESULTS_GROUPS(PowerSettings, input),
    {0},
};

static const LeftOutFlag left_out[] = {
    {"chance", "looks for no floor, as ⟦`assay ceiling`⟧ does"},
    {"weight", "counts each row once"},
    {0},
};

const Command power_command = {
    .entry = {"power", "the items needed to detect a difference, or what given items can show",
              parameters, sizeof(PowerSettings)},
    .usage = "[FILE...]",
    .description =
        "Plans a comparison of two models. Finds how many test items it takes to detect a given "
        "difference, or the smallest difference that a given number can detect. The spread of the "
        "scores comes from ⟦--sd⟧, from ⟦--auc⟧, or from a pilot's scores or predictions.",
    .examples = examples,
    .groups = groups,
    .left_out = left_out,
    .max_inputs = SIZE_MAX,
    .execute = execute,
};
