/* Keeping sliders in a report. */
#include "report/sliders.h"

#include "report/tree.h"
#include <string.h>

void report_sliders(Report *report, Sliders sliders) {
    Sliders *kept = report_allocate(report, 1, sizeof *kept);
    const char **names = (const char **)report_allocate(report, sliders.count, sizeof *names);
    double *x = report_allocate(report, sliders.count, sizeof *x);
    double *y = report_allocate(report, sliders.count, sizeof *y);
    if (kept == NULL || names == NULL || x == NULL || y == NULL) {
        return;
    }
    for (size_t i = 0; i < sliders.count; i++) {
        names[i] = report_copy(report, sliders.names[i]);
    }
    *kept = sliders;
    kept->names = names;
    kept->x = memcpy(x, sliders.x, sliders.count * sizeof *x);
    kept->y = memcpy(y, sliders.y, sliders.count * sizeof *y);
    kept->next = report->sliders;
    report->sliders = kept;
}
