/* The tests' descriptors, and the steps that they share. */
#ifndef ASSAY_INFER_TESTS_TESTS_H
#define ASSAY_INFER_TESTS_TESTS_H

#include "infer/test.h"

extern const Test conservative_t_test;
extern const Test corrected_t_test;
extern const Test mcnemar_test;
extern const Test paired_t_test;
extern const Test wilcoxon_test;

typedef struct Differences {
    const double *values; /* a - b, or 0 where they are equal but for rounding */
    double mean;          /* unweighted */
    double deviation;     /* 0 if the values are equal but for rounding */
} Differences;

MUST_USE Status differences_of(Context *context, const Samples *samples, Differences *differences);

/* A mean difference whose error follows Student's distribution. */
typedef struct StudentMean {
    const char *method; /* names the interval */
    double mean;
    double standard_error;
    double freedom;
} StudentMean;

/* Fills the whole result with the t test and its interval. */
void student_conclude(StudentMean estimate, Scale scale, double level, TestResult *result);

#endif
