/* Two equally likely normal classes, as far apart as gives a set Bayes error. */
#include "base/cxx.h"
#include "base/scalar.h"
#include "generate/generator.h"

#include <math.h>

/* The means are this far either side of 0 in every feature, and so each is z from the boundary,
 * where the normal tail beyond z is the Bayes error. */
static double shift(const Recipe *recipe) {
    return -normal_quantile(recipe->noise) / sqrt((double)recipe->features);
}

static double draw(const Recipe *recipe, Random *random, double *features) {
    const uint32_t kind = random_below(random, 2);
    const double mean = kind == 1 ? shift(recipe) : -shift(recipe);
    for (size_t i = 0; i < (size_t)recipe->features; i++) {
        features[i] = draw_rounded(mean + random_normal(random));
    }
    return kind;
}

static void truth(const Recipe *recipe, const double *features, double *outputs) {
    double total = 0;
    for (size_t i = 0; i < (size_t)recipe->features; i++) {
        total += features[i];
    }
    const double log_odds = 2 * shift(recipe) * total;
    outputs[0] = expit(-log_odds);
    outputs[1] = expit(log_odds);
}

static size_t class_count(const Recipe *recipe) {
    (void)recipe;
    return 2;
}

static double least_loss(const Recipe *recipe) {
    return recipe->noise;
}

static const Parameter parameters[] = {
    {ROWS_PARAMETER("200")},
    {FEATURES_PARAMETER("2", 1), .help = "how many features, all equally useful"},
    {PARAMETER(NUMBER, "error", Recipe, noise), .fallback = "0.1", .maximum = 0.5,
     .exclusive = true, .help = "the Bayes error: that of the best possible model"},
    {0},
};

const Generator gaussians_generator = {
    .entry = {"gaussians", "two normal classes with a set Bayes error", parameters, sizeof(Recipe)},
    .class_names = (const char *const[]){"no", "yes"},
    .class_count = class_count,
    .draw = draw,
    .truth = truth,
    .least_loss = least_loss,
};
