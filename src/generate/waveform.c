/* Waveform (Breiman et al. 1984): a random mix of two of three triangular waves, plus noise. */
#include "generate/generator.h"

#include <math.h>

enum { CLASS_COUNT = 3, WAVE_LENGTH = 21, WAVE_HEIGHT = 6 };

/* Where each of a class's two waves peaks, counting features from 0. */
static const int peaks[CLASS_COUNT][2] = {{10, 14}, {10, 6}, {14, 6}};

/* It has no closed form. This is the mean of 1 - max P(class | x) over ten million rows. */
static const double BAYES_ERROR = 0.132;

static double wave(int peak, int at) {
    const int height = WAVE_HEIGHT - (at < peak ? peak - at : at - peak);
    return height > 0 ? height : 0;
}

static double draw(const Recipe *recipe, Random *random, double *features) {
    const uint32_t kind = random_below(random, CLASS_COUNT);
    const double mix = random_uniform(random);
    for (int at = 0; at < recipe->features; at++) {
        features[at] = draw_rounded(mix * wave(peaks[kind][0], at) +
                                    (1 - mix) * wave(peaks[kind][1], at) + random_normal(random));
    }
    return kind;
}

/* The density of the features in a class, but for a constant. Along the segment between the two
 * waves it is a normal curve in the mix, so the integral over the mix is a difference of erfc. */
static double density(const int *peak, const double *features) {
    double residual_square = 0;
    double product = 0;
    double length_square = 0;
    for (int at = 0; at < WAVE_LENGTH; at++) {
        const double residual = features[at] - wave(peak[1], at);
        const double direction = wave(peak[0], at) - wave(peak[1], at);
        residual_square += residual * residual;
        product += residual * direction;
        length_square += direction * direction;
    }
    const double nearest_mix = product / length_square;
    const double offset = fabs(nearest_mix - 0.5); /* by symmetry, so that tails do not cancel */
    const double scale = sqrt(length_square / 2);
    return exp((product * nearest_mix - residual_square) / 2) *
           (erfc((offset - 0.5) * scale) - erfc((offset + 0.5) * scale)) / scale;
}

static void truth(const Recipe *recipe, const double *features, double *outputs) {
    (void)recipe;
    double total = 0;
    for (size_t kind = 0; kind < CLASS_COUNT; kind++) {
        total += outputs[kind] = density(peaks[kind], features);
    }
    for (size_t kind = 0; kind < CLASS_COUNT; kind++) {
        outputs[kind] /= total;
    }
}

static size_t class_count(const Recipe *recipe) {
    (void)recipe;
    return CLASS_COUNT;
}

static double least_loss(const Recipe *recipe) {
    (void)recipe;
    return BAYES_ERROR;
}

static const Parameter parameters[] = {
    {ROWS_PARAMETER("300")},
    {FEATURES_PARAMETER("21", WAVE_LENGTH),
     .help = "how many features; those past 21 are pure noise"},
    {0},
};

const Generator waveform_generator = {
    .entry = {"waveform", "Breiman's three classes of noisy waves", parameters, sizeof(Recipe)},
    .class_names = (const char *const[]){"a", "b", "c"},
    .class_count = class_count,
    .draw = draw,
    .truth = truth,
    .least_loss = least_loss,
};
