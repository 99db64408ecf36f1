/* Pure noise: normal features, and a target that has nothing to do with them. */
#include "generate/generator.h"

static const char *const letters[] = {"a", "b", "c", "d", "e", "f", "g", "h", "i",
                                      "j", "k", "l", "m", "n", "o", "p", "q", "r",
                                      "s", "t", "u", "v", "w", "x", "y", "z"};

static size_t class_count(const Recipe *recipe) {
    return recipe->problem == TARGET_NUMBERS ? 0 : (size_t)recipe->classes;
}

static double draw(const Recipe *recipe, Random *random, double *features) {
    draw_normals(random, features, (size_t)recipe->features);
    return recipe->problem == TARGET_NUMBERS ? draw_rounded(random_normal(random))
                                             : random_below(random, (uint32_t)recipe->classes);
}

static void truth(const Recipe *recipe, const double *features, double *outputs) {
    (void)features;
    outputs[0] = 0;
    for (size_t i = 0; i < class_count(recipe); i++) {
        outputs[i] = 1 / (double)recipe->classes;
    }
}

static double least_loss(const Recipe *recipe) {
    return recipe->problem == TARGET_NUMBERS ? 1 : 1 - 1 / (double)recipe->classes;
}

enum { LETTER_COUNT = COUNT_OF(letters) };

static const Parameter parameters[] = {
    {ROWS_PARAMETER("200")},
    {FEATURES_PARAMETER("10", 1), .help = "how many features"},
    {PROBLEM_PARAMETER},
    {PARAMETER(INTEGER, "classes", Recipe, classes), .fallback = "2", .minimum = 2,
     .maximum = LETTER_COUNT, .help = "how many equally likely classes, for classification"},
    {0},
};

const Generator noise_generator = {
    .entry = {"noise", "a target that no feature predicts", parameters, sizeof(Recipe)},
    .class_names = letters,
    .class_count = class_count,
    .draw = draw,
    .truth = truth,
    .least_loss = least_loss,
};
