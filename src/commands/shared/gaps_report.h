/* Telling the gap between a subgroup, or a slice, and the rest. */
#ifndef ASSAY_COMMANDS_SHARED_GAPS_REPORT_H
#define ASSAY_COMMANDS_SHARED_GAPS_REPORT_H

#include "infer/gaps.h"
#include "infer/method.h"
#include "report/report.h"

/* "p = 0.032" or "p < 0.001". */
const char *describe_p(Arena *arena, double p);

/* Infinite for a z. NaN unless the p-value is that of the statistic as a t, which it is not after
 * resampling, or where a floor was put under the standard error. */
double t_degrees_of_freedom(const Inference *result);

/* "t(9) = 2.31, ", without its sign. Empty where the p-value rests on no such statistic. */
const char *describe_statistic(Arena *arena, const Inference *result);

/* These add `gap`, `p_adjusted` and `significant`; and `tested`, `p` and `significant`. */
void put_gap(Value *into, Gap gap, double level);
void put_gap_test(Value *into, GapTest test, double level);

/* "4.1 points lower than for the rest (2.0 to 6.2 points)". */
const char *describe_gap(Arena *arena, Gap gap, Scale scale);

/* `subject` starts the sentence, and `factor` is from training_variance_factor. */
void name_gap_method(Report *report, const char *subject, double factor);

static inline Style gap_style(Scale scale) {
    return scale.is_fraction ? STYLE_POINTS : STYLE_PLAIN;
}

#endif
