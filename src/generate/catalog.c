/* The table of generators. */
#include "generate/generator.h"

extern const Generator waveform_generator;
extern const Generator led_generator;
extern const Generator friedman1_generator;
extern const Generator gaussians_generator;
extern const Generator noise_generator;
extern const Generator esl_knn_generator;
extern const Generator esl_subset_generator;

static const Entry *const generators[] = {
    &waveform_generator.entry,   &led_generator.entry,   &friedman1_generator.entry,
    &gaussians_generator.entry,  &noise_generator.entry, &esl_knn_generator.entry,
    &esl_subset_generator.entry,
};

const Catalog generator_catalog = {
    .noun = "generator", .entries = generators, .count = COUNT_OF(generators)};
