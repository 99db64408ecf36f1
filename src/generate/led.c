/* LED (Breiman et al. 1984): a digit on a seven-segment display whose segments are faulty. */
#include "generate/generator.h"

#include <math.h>

enum { DIGIT_COUNT = 10, SEGMENT_COUNT = 7 };

/* Top, upper left, upper right, middle, lower left, lower right, bottom. */
static const char lit[DIGIT_COUNT][SEGMENT_COUNT + 1] = {"1110111", "0010010", "1011101", "1011011",
                                                         "0111010", "1101011", "1101111", "1010010",
                                                         "1111111", "1111011"};

static double draw(const Recipe *recipe, Random *random, double *features) {
    const uint32_t digit = random_below(random, DIGIT_COUNT);
    for (size_t i = 0; i < (size_t)recipe->features; i++) {
        const double chance = random_uniform(random);
        features[i] =
            i < SEGMENT_COUNT ? (lit[digit][i] == '1') != (chance < recipe->noise) : chance < 0.5;
    }
    return digit;
}

static double likelihood(const Recipe *recipe, size_t digit, const double *features) {
    double product = 1;
    for (size_t i = 0; i < SEGMENT_COUNT; i++) {
        product *= (lit[digit][i] == '1') == (features[i] == 1) ? 1 - recipe->noise : recipe->noise;
    }
    return product;
}

static void truth(const Recipe *recipe, const double *features, double *outputs) {
    double total = 0;
    for (size_t digit = 0; digit < DIGIT_COUNT; digit++) {
        total += outputs[digit] = likelihood(recipe, digit, features);
    }
    for (size_t digit = 0; digit < DIGIT_COUNT; digit++) {
        outputs[digit] /= total;
    }
}

/* Exact: a sum over the 128 displays. */
static double least_loss(const Recipe *recipe) {
    double right = 0;
    for (unsigned display = 0; display < 1U << SEGMENT_COUNT; display++) {
        double features[SEGMENT_COUNT];
        for (unsigned i = 0; i < SEGMENT_COUNT; i++) {
            features[i] = (display >> i) & 1U;
        }
        double best = 0;
        for (size_t digit = 0; digit < DIGIT_COUNT; digit++) {
            best = fmax(best, likelihood(recipe, digit, features));
        }
        right += best;
    }
    return 1 - right / DIGIT_COUNT;
}

static size_t class_count(const Recipe *recipe) {
    (void)recipe;
    return DIGIT_COUNT;
}

static const Parameter parameters[] = {
    {ROWS_PARAMETER("200")},
    {FEATURES_PARAMETER("7", SEGMENT_COUNT),
     .help = "how many features; those past 7 are coin tosses"},
    {PARAMETER(NUMBER, "noise", Recipe, noise), .fallback = "0.1", .maximum = 0.5,
     .help = "the chance that a segment is wrong"},
    {0},
};

const Generator led_generator = {
    .entry = {"led", "Breiman's ten digits on a faulty display", parameters, sizeof(Recipe)},
    .class_names = (const char *const[]){"zero", "one", "two", "three", "four", "five", "six",
                                         "seven", "eight", "nine"},
    .class_count = class_count,
    .draw = draw,
    .truth = truth,
    .least_loss = least_loss,
};
