/* Rules that predict the class from one feature (Holte 1993). */
#ifndef ASSAY_LEARN_ONE_RULE_FEATURE_RULE_H
#define ASSAY_LEARN_ONE_RULE_FEATURE_RULE_H

#include "learn/learner.h"

/* Each level of a nominal feature is a branch, as is each interval of a numeric one. */
typedef struct FeatureRule {
    const Column *feature; /* NULL for the rule that always gives `missing_class` */
    size_t branch_count;
    int32_t *classes;   /* by branch */
    double *thresholds; /* numeric: branch b + 1 starts at thresholds[b] */
    int32_t missing_class;
    double correct; /* the weight of the training rows that it gets right */
} FeatureRule;

/* One rule for each feature; without features, one that gives the commonest class. An interval
 * closes only once some class has a weight of `min_bucket` in it. Needs sorted features. */
MUST_USE Status feature_rules_learn(Context *context, const Training *training, double min_bucket,
                                    FeatureRule **rules, size_t *count);

static inline int32_t feature_rule_apply(const FeatureRule *rule, int32_t row) {
    const Column *feature = rule->feature;
    if (feature == NULL || column_is_missing(feature, (size_t)row)) {
        return rule->missing_class;
    }
    if (feature->type == COLUMN_NOMINAL) {
        return rule->classes[feature->codes[row]];
    }
    const double value = feature->numbers[row];
    size_t branch = 0;
    for (size_t left = rule->branch_count; left > 1; left -= left / 2) {
        branch += value >= rule->thresholds[branch + left / 2 - 1] ? left / 2 : 0;
    }
    return rule->classes[branch];
}

#endif
