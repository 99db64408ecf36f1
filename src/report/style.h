/* How many digits a number is shown with, alone or in a column. */
#ifndef ASSAY_REPORT_STYLE_H
#define ASSAY_REPORT_STYLE_H

#include "report/report.h"

typedef struct Precision {
    Style style;
    int decimals; /* negative where the numbers differ too much in size to share any */
} Precision;

/* For numbers that stand together. One without an interval has NaN for its ends. */
Precision precision_of(const Estimate *numbers, size_t count, Style style);

/* The digits of an estimate, without a unit. Those of a number that is not finite are empty. */
typedef struct Digits {
    NumberText value;
    NumberText low;
    NumberText high;
} Digits;

Digits digits_of(Estimate number, Precision precision);

/* What follows the digits: "%", " points" or nothing. */
const char *style_unit(Style style);

static inline Estimate bare_number(double value) {
    Estimate number = estimate_undefined(NULL, NULL);
    number.value = value;
    return number;
}

#endif
