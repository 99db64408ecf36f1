/* The two targets of figure 7.3 in The Elements of Statistical Learning (Hastie, Tibshirani and
 * Friedman 2009): 0 or 1, without noise, from uniform features. */
#include "generate/generator.h"

enum { SUMMED_FEATURES = 10 };

static bool first_exceeds_half(const double *features) {
    return features[0] > 0.5;
}

static bool sum_exceeds_five(const double *features) {
    double total = 0;
    for (size_t i = 0; i < SUMMED_FEATURES; i++) {
        total += features[i];
    }
    return total > 5;
}

static void put_certainty(const Recipe *recipe, bool is_one, double *outputs) {
    if (recipe->problem == TARGET_CLASSES) {
        *outputs++ = !is_one;
    }
    *outputs = is_one;
}

static double draw_knn(const Recipe *recipe, Random *random, double *features) {
    draw_uniforms(random, features, (size_t)recipe->features);
    return first_exceeds_half(features);
}

static double draw_subset(const Recipe *recipe, Random *random, double *features) {
    draw_uniforms(random, features, (size_t)recipe->features);
    return sum_exceeds_five(features);
}

static void truth_knn(const Recipe *recipe, const double *features, double *outputs) {
    put_certainty(recipe, first_exceeds_half(features), outputs);
}

static void truth_subset(const Recipe *recipe, const double *features, double *outputs) {
    put_certainty(recipe, sum_exceeds_five(features), outputs);
}

static size_t class_count(const Recipe *recipe) {
    return recipe->problem == TARGET_NUMBERS ? 0 : 2;
}

static double least_loss(const Recipe *recipe) {
    (void)recipe;
    return 0;
}

static const char *const digits[] = {"0", "1"};

static const Parameter knn_parameters[] = {
    {ROWS_PARAMETER("80")},
    {FEATURES_PARAMETER("20", 1), .help = "how many uniform features"},
    {PROBLEM_PARAMETER},
    {0},
};

static const Parameter subset_parameters[] = {
    {ROWS_PARAMETER("80")},
    {FEATURES_PARAMETER("20", SUMMED_FEATURES), .help = "how many uniform features"},
    {PROBLEM_PARAMETER},
    {0},
};

const Generator esl_knn_generator = {
    .entry = {"esl-knn", "ESL figure 7.3, left: 1 if the first feature exceeds 1/2", knn_parameters,
              sizeof(Recipe)},
    .class_names = digits,
    .class_count = class_count,
    .draw = draw_knn,
    .truth = truth_knn,
    .least_loss = least_loss,
};

const Generator esl_subset_generator = {
    .entry = {"esl-subset", "ESL figure 7.3, right: 1 if the first ten features sum to over 5",
              subset_parameters, sizeof(Recipe)},
    .class_names = digits,
    .class_count = class_count,
    .draw = draw_subset,
    .truth = truth_subset,
    .least_loss = least_loss,
};
