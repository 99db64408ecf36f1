/* AIC, BIC and two-part MDL, and the optimism that each implies. */
#include "infer/model_summary.h"

#include "base/cxx.h"
#include "base/moments.h"
#include "base/sort.h"
#include "learn/training.h"

#include <math.h>

enum { BISECTIONS = 60 };

/* Residuals this small beside the targets are rounding alone. */
static const double EXACT_FIT = 1e-13;

const char *const loss_unit_metrics[] = {
    [UNIT_ERROR] = "error", [UNIT_LOG_LOSS] = "log_loss", [UNIT_MSE] = "mse"};

typedef struct TrainingFit {
    double error;
    double log_loss; /* in nats; infinite for an exact fit, or a class that was given no chance */
} TrainingFit;

static TrainingFit measure_fit(const ModelSummary *summary, const double *outputs) {
    const Target *target = &summary->dataset->target;
    const size_t width = target_width(target);
    Sum error = {0};
    Sum surprise = {0};
    double largest = 0;
    for (size_t i = 0; i < summary->training.count; i++, outputs += width) {
        const int32_t row = summary->training.rows[i];
        const double weight = row_weight(summary->dataset, row);
        if (weight > 0 && model_summary_has_classes(summary)) {
            sum_add(&error, weight * (most_probable_class(outputs, width) != target->classes[row]));
            sum_add(&surprise, -weight * log(fabs(outputs[target->classes[row]])));
        } else if (weight > 0) {
            const double residual = target->values[row] - *outputs;
            sum_add(&error, weight * residual * residual);
            largest = fmax(largest, fabs(target->values[row]));
        }
    }
    TrainingFit fit = {sum_total(error) / summary->weight, sum_total(surprise) / summary->weight};
    if (!model_summary_has_classes(summary)) {
        const bool is_exact = sqrt(fit.error) <= EXACT_FIT * largest;
        fit.log_loss = is_exact ? -INFINITY : log(2 * M_PI * M_E * fit.error) / 2;
    }
    return fit;
}

typedef struct Resolution {
    double distinct;
    double least_gap; /* infinite below two distinct values */
} Resolution;

static Status find_resolution(Arena *arena, const ModelSummary *summary, const double *numbers,
                              Resolution *resolution) {
    const ArenaMark mark = arena_mark(arena);
    double *values = NULL;
    size_t count = 0;
    NEW_UNSET(arena, values, summary->training.count);
    for (size_t i = 0; i < summary->training.count; i++) {
        const int32_t row = summary->training.rows[i];
        values[count] = numbers[row];
        count += !isnan(numbers[row]) && row_weight(summary->dataset, row) > 0;
    }
    TRY(sort_numbers(arena, values, count));
    *resolution = (Resolution){1, INFINITY};
    for (size_t i = 1; i < count; i++) {
        if (values[i] > values[i - 1]) {
            resolution->distinct++;
            resolution->least_gap = fmin(resolution->least_gap, values[i] - values[i - 1]);
        }
    }
    arena_rewind(arena, mark);
    return ASSAY_OK;
}

typedef struct Coder {
    Arena *arena;
    const ModelSummary *summary;
    double *cuts; /* by feature: the thresholds that it allows; 0 until counted */
    double bits;
} Coder;

/* The feature, and the threshold or levels. A test with a branch for each level names none. */
static Status code_test(Coder *coder, const Condition *condition, bool names_levels) {
    const Dataset *dataset = coder->summary->dataset;
    const Column *feature = &dataset->features[condition->feature];
    coder->bits += log2((double)dataset->feature_count);
    if (feature->type == COLUMN_NOMINAL) {
        const double levels = (double)feature->level_count;
        const double choice = condition->relation == RELATION_AMONG ? levels : log2(levels);
        coder->bits += names_levels ? choice : 0;
        return ASSAY_OK;
    }
    double *cuts = &coder->cuts[condition->feature];
    if (*cuts == 0) {
        Resolution resolution;
        TRY(find_resolution(coder->arena, coder->summary, feature->numbers, &resolution));
        *cuts = fmax(resolution.distinct - 1, 1);
    }
    coder->bits += log2(*cuts);
    return ASSAY_OK;
}

/* After Quinlan and Rivest (1989). A node's test is told by its first child, which follows it. */
static Status code_tree(Coder *coder) {
    const ModelSummary *summary = coder->summary;
    const Branch *branches = summary->description.branches;
    coder->bits += (double)summary->description.branch_count;
    for (size_t i = 0; i < summary->description.branch_count; i++) {
        if (!branches[i].is_leaf) {
            const Condition *test = &branches[i + 1].condition;
            const bool is_single =
                test->relation == RELATION_EQUALS || test->relation == RELATION_DIFFERS;
            TRY(code_test(coder, test, !is_single));
        }
        const Condition *reached_by = &branches[i].condition;
        if (reached_by->relation == RELATION_DIFFERS) { /* one level against the rest */
            coder->bits +=
                log2((double)summary->dataset->features[reached_by->feature].level_count);
        }
        coder->bits += reached_by->takes_missing && summary->has_gaps[reached_by->feature];
    }
    return ASSAY_OK;
}

/* A condition costs a bit that announces it and one for its direction; a rule, a bit that ends it.
 */
static Status code_rules(Coder *coder) {
    const Description *description = &coder->summary->description;
    for (size_t i = 0; i < description->rule_count; i++) {
        const Rule *rule = &description->rules[i];
        coder->bits += 1 + 2 * (double)rule->condition_count;
        for (size_t place = 0; place < rule->condition_count; place++) {
            TRY(code_test(coder, &rule->conditions[place], true));
        }
    }
    return ASSAY_OK;
}

static double stored_numbers(const ModelSummary *summary) {
    const double likelihood = summary->description.likelihood_parameters;
    return likelihood > 0 ? likelihood : summary->complexity.parameters;
}

/* A fitted number is worth sending to a precision of 1 / sqrt(n) (Rissanen 1978). */
static Status code_model(Arena *arena, const ModelSummary *summary, double *bits) {
    const double number_bits = log2(fmax(summary->weight, 1)) / 2;
    const bool has_classes = model_summary_has_classes(summary);
    Coder coder = {.arena = arena, .summary = summary, .bits = has_classes ? 0 : number_bits};
    NEW(arena, coder.cuts, summary->dataset->feature_count);
    if (summary->segment_count == 0) {
        coder.bits += stored_numbers(summary) * number_bits;
    } else {
        TRY(summary->description.branch_count > 0 ? code_tree(&coder) : code_rules(&coder));
        const double classes = (double)summary->dataset->target.class_count;
        coder.bits += (double)summary->segment_count * (has_classes ? log2(classes) : number_bits);
    }
    *bits = coder.bits;
    return ASSAY_OK;
}

/* For each segment: how many rows it gets wrong, which they are, and their true classes. */
static double code_exceptions(const ModelSummary *summary) {
    const double others = fmax((double)summary->dataset->target.class_count - 1, 1);
    double nats = 0;
    for (size_t i = 0; i < summary->segment_count; i++) {
        const double rows = summary->segments[i].decided.weight;
        const double wrong = rows * (1 - summary->segments[i].decided.mean);
        nats += log_gamma(rows + 2) - log_gamma(wrong + 1) - log_gamma(rows - wrong + 1) +
                wrong * log(others);
    }
    return nats / M_LN2;
}

/* Normal residuals, sent to the resolution of the targets. Rounding adds a variance of 1/12 of a
 * step squared, which keeps the length positive for an exact fit. */
static Status code_data(Arena *arena, const ModelSummary *summary, TrainingFit fit, double *bits) {
    if (model_summary_has_classes(summary)) {
        *bits = summary->segment_count > 0 ? code_exceptions(summary)
                                           : summary->weight * fit.log_loss / M_LN2;
        return ASSAY_OK;
    }
    Resolution resolution;
    TRY(find_resolution(arena, summary, summary->dataset->target.values, &resolution));
    const double steps = sqrt(fit.error) / resolution.least_gap;
    *bits = summary->weight / 2 * log2(2 * M_PI * M_E * (steps * steps + 1.0 / 12));
    return ASSAY_OK;
}

/* The nats for each row that it takes to send the mistakes made at this rate. */
static double mistake_entropy(double rate, double classes) {
    return rate <= 0 ? 0 : -rate * log(rate / (classes - 1)) - (1 - rate) * log1p(-rate);
}

/* How much worse a model that cost nothing could fit and still score the same. `nats` is the
 * criterion's penalty, on the scale of -ln L. */
static double implied_optimism(const ModelSummary *summary, const Criteria *criteria, double nats) {
    const double for_each_row = nats / summary->weight;
    const double loss = criteria->training_loss;
    if (criteria->unit != UNIT_ERROR) {
        return criteria->unit == UNIT_MSE ? loss * expm1(2 * for_each_row) : for_each_row;
    }
    const double classes = (double)summary->dataset->target.class_count;
    const double wanted = mistake_entropy(loss, classes) + for_each_row;
    double low = loss;
    double high = fmax(1 - 1 / classes, loss);
    for (int step = 0; step < BISECTIONS; step++) {
        const double middle = (low + high) / 2;
        *(mistake_entropy(middle, classes) < wanted ? &low : &high) = middle;
    }
    return low - loss;
}

static Criterion undefined(const char *reason) {
    return (Criterion){NAN, NAN, reason};
}

static void weigh_likelihood(const ModelSummary *summary, TrainingFit fit, Criteria *criteria) {
    criteria->log_likelihood = criteria->free_parameters = NAN;
    if (summary->description.likelihood_parameters == 0 || !isfinite(fit.log_loss)) {
        criteria->aic = criteria->bic = undefined(
            summary->description.likelihood_parameters == 0
                ? "the model does not maximise a likelihood with a set number of parameters"
                : "the likelihood is not finite, as when the fit is exact");
        return;
    }
    criteria->log_likelihood = -summary->weight * fit.log_loss;
    criteria->free_parameters = stored_numbers(summary) + !model_summary_has_classes(summary);
    const double penalties[] = {criteria->free_parameters,
                                criteria->free_parameters * log(summary->weight) / 2};
    Criterion *const both[] = {&criteria->aic, &criteria->bic};
    for (size_t i = 0; i < COUNT_OF(both); i++) {
        *both[i] = (Criterion){.value = 2 * (penalties[i] - criteria->log_likelihood),
                               .optimism = implied_optimism(summary, criteria, penalties[i])};
    }
}

static Status weigh_code(Arena *arena, const ModelSummary *summary, TrainingFit fit,
                         Criteria *criteria) {
    criteria->model_bits = criteria->data_bits = NAN;
    if (summary->segment_count == 0 && summary->description.term_count == 0) {
        criteria->mdl = undefined("only a tree, a rule list or a formula has a code");
        return ASSAY_OK;
    }
    TRY(code_model(arena, summary, &criteria->model_bits));
    TRY(code_data(arena, summary, fit, &criteria->data_bits));
    const double bits = criteria->model_bits + criteria->data_bits;
    criteria->mdl = isfinite(bits)
                        ? (Criterion){.value = bits,
                                      .optimism = implied_optimism(summary, criteria,
                                                                   criteria->model_bits * M_LN2)}
                        : undefined("the model gives some training row no chance");
    return ASSAY_OK;
}

Status model_summary_criteria(Arena *arena, const ModelSummary *summary, const double *outputs,
                              Criteria *criteria) {
    const Description *description = &summary->description;
    const TrainingFit fit = measure_fit(summary, outputs);
    *criteria = (Criteria){.unit = model_summary_has_classes(summary) ? UNIT_ERROR : UNIT_MSE,
                           .training_loss = fit.error};
    if (model_summary_has_classes(summary) &&
        (description->term_count > 0 || description->likelihood_parameters > 0)) {
        criteria->unit = UNIT_LOG_LOSS;
        criteria->training_loss = fit.log_loss;
    }
    weigh_likelihood(summary, fit, criteria);
    return weigh_code(arena, summary, fit, criteria);
}
