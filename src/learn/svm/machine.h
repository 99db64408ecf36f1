/* One support vector machine, solved by LIBSVM (Chang and Lin 2011), which only machine.c sees. */
#ifndef ASSAY_LEARN_SVM_MACHINE_H
#define ASSAY_LEARN_SVM_MACHINE_H

#include "base/context.h"

typedef enum Kernel { KERNEL_RBF, KERNEL_LINEAR } Kernel;

typedef struct SvmSettings {
    Kernel kernel;
    double cost;
    double gamma;
    double epsilon;
} SvmSettings;

typedef struct Example {
    const double *point;
    double target; /* a standardised value, or 1 or -1 for a class */
    size_t copies; /* 0 leaves it out of training */
    size_t fold;   /* of the inner cross-validation */
} Example;

typedef struct Examples {
    const Example *items;
    size_t count;
    size_t width;
    double copy_weight;
    bool has_values;
} Examples;

/* The output at x is `bias`, plus each example's coefficient times its kernel with x. */
typedef struct Machine {
    double *coefficients; /* by example */
    double bias;
} Machine;

double kernel_value(const SvmSettings *settings, const double *point, const double *other,
                    size_t width);

/* Fills `machine`, whose coefficients the caller supplies, zeroed. */
MUST_USE Status machine_train(Context *context, const SvmSettings *settings,
                              const Examples *examples, Machine *machine);

double machine_output(const SvmSettings *settings, const Examples *examples, const Machine *machine,
                      const double *point);

#endif
