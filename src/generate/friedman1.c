/* Friedman's (1991) first regression problem. */
#include "generate/generator.h"

#include <math.h>

enum { USED_FEATURES = 5 };

static void truth(const Recipe *recipe, const double *x, double *outputs) {
    (void)recipe;
    *outputs =
        10 * sin(M_PI * x[0] * x[1]) + 20 * (x[2] - 0.5) * (x[2] - 0.5) + 10 * x[3] + 5 * x[4];
}

static double draw(const Recipe *recipe, Random *random, double *features) {
    double mean = 0;
    draw_uniforms(random, features, (size_t)recipe->features);
    truth(recipe, features, &mean);
    return mean + recipe->noise * random_normal(random);
}

static size_t class_count(const Recipe *recipe) {
    (void)recipe;
    return 0;
}

static double least_loss(const Recipe *recipe) {
    return recipe->noise * recipe->noise;
}

static const Parameter parameters[] = {
    {ROWS_PARAMETER("200")},
    {FEATURES_PARAMETER("10", USED_FEATURES),
     .help = "how many uniform features; only the first 5 matter"},
    {PARAMETER(NUMBER, "noise", Recipe, noise), .fallback = "1", .maximum = 1e6,
     .help = "the standard deviation of the noise"},
    {0},
};

const Generator friedman1_generator = {
    .entry = {"friedman1", "Friedman's first regression problem", parameters, sizeof(Recipe)},
    .class_count = class_count,
    .draw = draw,
    .truth = truth,
    .least_loss = least_loss,
};
