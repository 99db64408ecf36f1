/* What every source of a Panel does with it. */
#include "commands/decompose/decompose.h"

Status check_panel(Context *context, const Panel *panel, const char *source, const char *cure) {
    size_t unused = 0;
    bool any_counts = false;
    for (size_t point = 0; point < panel->point_count; point++) {
        const bool recurs = panel->starts[point + 1] - panel->starts[point] > 1;
        unused += !recurs;
        any_counts |= recurs && (panel->weights == NULL || panel->weights[point] > 0);
    }
    if (!any_counts) {
        return BAD_INPUT(context,
                         "%s: no test point is predicted twice, so variance cannot be seen; %s",
                         source, cure);
    }
    if (unused > 0) {
        add_note(context, NOTE_UNMATCHED,
                 "%s: %s of %s points were predicted fewer than twice. They show no variance, and "
                 "are left out; %s.",
                 source, number_count(unused).text, number_count(panel->point_count).text, cure);
    }
    return ASSAY_OK;
}

Status breakdown_fill(Context *context, const Panel *panel, Breakdown *breakdown) {
    breakdown->problem = panel->actual.problem;
    breakdown->knows_truth = panel->knows_truth;
    breakdown->run_count = panel->run_count;
    return decompose(context, panel, &breakdown->decomposition);
}
