/* The names that scikit-learn, caret, yardstick, mlr3, Keras, XGBoost and H2O give to metrics. */
#include "metric/aliases.h"

#include <string.h>

/* Only where the definition is the same, but for pr_auc, which some tools interpolate. */
static const struct {
    const char *name;
    const char *others; /* each is followed by a space */
} aliases[] = {
    {"accuracy", "acc "},
    {"error", "zero_one_loss error_rate "},
    {"balanced_accuracy", "bal_accuracy bacc "},
    {"kappa", "cohen_kappa cohens_kappa kap "},
    {"mcc", "matthews_corrcoef matthews_correlation "},
    {"precision", "ppv positive_predictive_value "},
    {"recall", "sensitivity sens tpr true_positive_rate "},
    {"specificity", "spec tnr true_negative_rate "},
    {"fpr", "false_positive_rate fall_out "},
    {"npv", "negative_predictive_value "},
    {"f1", "f_meas f_measure "},
    {"f1_macro", "macro_f1 "},
    {"f1_micro", "micro_f1 "},
    {"f1_weighted", "weighted_f1 "},
    {"selection_rate", "detection_prevalence "},
    {"top_k", "top_k_accuracy "},
    {"auc", "roc_auc roc_auc_ovr auroc auc_roc c_statistic "},
    {"auc_hand_till", "roc_auc_ovo "},
    {"average_precision", "pr_auc prauc auc_pr aucpr auprc "},
    {"partial_auc", "pauc "},
    {"recall_at_fpr", "tpr_at_fpr "},
    {"ks", "kolmogorov_smirnov "},
    {"log_loss", "logloss mlogloss mn_log_loss cross_entropy "},
    {"brier", "brier_score_loss "},
    {"ece", "expected_calibration_error "},
    {"calibration_intercept", "calibration_in_the_large "},
    {"mse", "mean_squared_error "},
    {"rmse", "root_mean_squared_error "},
    {"mae", "mean_absolute_error "},
    {"median_ae", "median_absolute_error medae "},
    {"pinball", "mean_pinball_loss pinball_loss quantile_loss "},
    {"mape", "mean_absolute_percentage_error "},
    {"msle", "mean_squared_log_error "},
    {"rmsle", "root_mean_squared_log_error "},
    {"mase", "mean_absolute_scaled_error "},
    {"r2", "r_squared rsq_trad "},
    {"correlation", "pearson pearsonr "},
    {"coverage", "picp interval_coverage "},
    {"interval_score", "winkler "},
    {"hamming", "hamming_loss "},
    {"map", "mean_average_precision "},
    {"mrr", "recip_rank mean_reciprocal_rank "},
    {"c_index", "cindex concordance concordance_index "},
};

enum { MAX_NAME = 64 };

static const Entry *lookup(const Catalog *catalog, const char *name) {
    const size_t length = strlen(name);
    for (size_t row = 0; row < COUNT_OF(aliases); row++) {
        for (const char *at = aliases[row].others; *at != '\0'; at = strchr(at, ' ') + 1) {
            if (strcspn(at, " ") == length && strncmp(at, name, length) == 0) {
                return catalog_lookup(catalog, aliases[row].name);
            }
        }
    }
    return catalog_lookup(catalog, name);
}

/* scikit-learn's functions add _score to the names of its scorers. */
const MetricType *metric_type_named(const Catalog *catalog, const char *name) {
    static const char suffix[] = "_score";
    char plain[MAX_NAME] = {0};
    const size_t length = strlen(name);
    for (size_t i = 0; i < length && length < MAX_NAME; i++) {
        plain[i] = name[i] == '-' ? '_' : ascii_lower(name[i]);
    }
    const Entry *entry = lookup(catalog, plain);
    if (entry == NULL && length < MAX_NAME && length > strlen(suffix) &&
        text_equal(plain + length - strlen(suffix), suffix)) {
        plain[length - strlen(suffix)] = '\0';
        entry = lookup(catalog, plain);
    }
    return (const MetricType *)entry;
}
