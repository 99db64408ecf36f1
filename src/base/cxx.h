/* The C face of two C++ libraries: Boost.Math's distributions and <charconv>. Out of its domain a
 * function gives NaN; none throws or prints. An *_upper function is the right tail, accurate where
 * 1 - cdf would not be. */
#ifndef ASSAY_BASE_CXX_H
#define ASSAY_BASE_CXX_H

#include <stddef.h>

#ifdef __cplusplus
extern "C" {
#endif

double normal_cdf(double z);
double normal_quantile(double share);
double student_upper(double t, double df);
double student_quantile(double share, double df);
double noncentral_student_cdf(double t, double df, double noncentrality);
double chi_square_upper(double statistic, double df);
double chi_square_quantile(double share, double df);
double fisher_upper(double statistic, double numerator_df, double denominator_df);
double beta_cdf(double x, double alpha, double beta);
double beta_quantile(double share, double alpha, double beta);
double binomial_cdf(double successes, double trials, double chance);
double log_gamma(double x); /* lgamma writes to a global */

/* These serve base/number.h. */
typedef enum Notation { NOTATION_SHORTEST, NOTATION_FIXED, NOTATION_GENERAL } Notation;

/* Returns the length written, without a NUL; 0 if it does not fit. */
size_t decimal_write(double value, Notation notation, int precision, char *text, size_t size);

/* Returns the length read. A number out of a double's range is NaN. */
size_t decimal_read(const char *text, size_t length, double *value);

#ifdef __cplusplus
}
#endif

#endif
