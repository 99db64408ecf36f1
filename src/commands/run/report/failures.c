/* RunReport of the trials that failed. */
#include "commands/run/report/parts.h"

#include <stdlib.h>
#include <string.h>

#include "base/dictionary.h"
#include "base/moments.h"
#include "experiment/failures.h"

enum { MAX_SHOWN_CAUSES = 3 /* for each learner */ };

static size_t learner_index(Cell cell) {
    return (size_t)(cell.record - cell.run->records);
}

/* By learner, data set and split, with the training figure last. */
static int compare_failures(const void *left, const void *right) {
    const Cell a = ((const Failure *)left)->cell;
    const Cell b = ((const Failure *)right)->cell;
    if (learner_index(a) != learner_index(b)) {
        return learner_index(a) < learner_index(b) ? -1 : 1;
    }
    if (a.run != b.run) {
        return a.run < b.run ? -1 : 1;
    }
    if (a.work != b.work) {
        return a.work < b.work ? -1 : 1;
    }
    return (a.split > b.split) - (a.split < b.split);
}

static void put_failure(Value *object, const Failure *failure) {
    const Cell cell = failure->cell;
    put_text(object, "dataset", cell.run->dataset.name);
    put_text(object, "model", cell.record->learner.spec->text);
    if (cell.work == WORK_SPLIT) {
        put_count(object, "repeat", cell.run->summaries[cell.split].repeat);
        put_count(object, "fold", cell.run->summaries[cell.split].fold);
    } else {
        put_text(object, "repeat", NULL);
        put_text(object, "fold", NULL);
    }
    put_text(object, "reason", failure->cause);
    put_text(object, "stderr", failure->last_lines);
}

static void show_failure(Report *report, const Failure *failure, size_t count) {
    const Cell cell = failure->cell;
    const char *model = cell.record->learner.spec->text;
    const char *dataset = cell.run->dataset.name;
    const char *lead = *failure->last_lines == '\0' ? "" : " Its standard error ended:";
    if (cell.work == WORK_SPLIT) {
        const SplitSummary *split = &cell.run->summaries[cell.split];
        report_paragraph(report, "%s failed in %s run%s, %son %s (repeat %zu, fold %zu): %s.%s",
                         model, number_count(count).text, plural(count), count > 1 ? "first " : "",
                         dataset, split->repeat, split->fold, failure->cause, lead);
    } else {
        report_paragraph(report, "%s failed in the run for %s's training figure: %s.%s", model,
                         dataset, failure->cause, lead);
    }
    if (*lead != '\0') {
        report_verbatim(report, "%s", failure->last_lines);
    }
}

/* Failures are alike if their causes and last lines differ only in digits. */
static Status find_kind(Dictionary *kinds, const Failure *failure, int32_t *kind) {
    const char *last = strrchr(failure->last_lines, '\n');
    char *key = arena_format(kinds->arena, "%s %s", failure->cause,
                             last == NULL ? failure->last_lines : last + 1);
    TRY(allocated(key));
    size_t length = 0;
    for (const char *at = key; *at != '\0'; at++) {
        if (*at < '0' || *at > '9') {
            key[length++] = *at;
        }
    }
    return dictionary_add(kinds, key, length, kind);
}

/* Of one learner. */
static Status show_failures(const RunReport *run_report, const Failure *failures, size_t count) {
    Dictionary kinds = {.arena = run_report->context->arena};
    const Failure *firsts[MAX_SHOWN_CAUSES] = {0};
    size_t counts[MAX_SHOWN_CAUSES] = {0};
    for (size_t i = 0; i < count; i++) {
        int32_t kind = 0;
        TRY(find_kind(&kinds, &failures[i], &kind));
        if (kind < MAX_SHOWN_CAUSES && counts[kind]++ == 0) {
            firsts[kind] = &failures[i];
        }
    }
    for (size_t kind = 0; kind < MAX_SHOWN_CAUSES && firsts[kind] != NULL; kind++) {
        show_failure(run_report->report, firsts[kind], counts[kind]);
        count -= counts[kind];
    }
    if (count > 0) {
        report_paragraph(run_report->report, "⟦--format json⟧ lists its other %s failure%s.",
                         number_count(count).text, plural(count));
    }
    return ASSAY_OK;
}

static void note_failures(const RunReport *run_report, size_t learner) {
    const Experiment *experiment = run_report->experiment;
    const char *model = experiment->learners[learner].text;
    size_t failed = 0;
    size_t total = 0;
    for (size_t i = 0; i < experiment->run_count; i++) {
        failed += experiment->runs[i].records[learner].failed_splits;
        total += run_split_count(&experiment->runs[i]);
    }
    if (failed == 0) {
        add_note(run_report->context, NOTE_FAILED,
                 "%s finished every split, but failed when tested on its own training rows, so it "
                 "lacks a training figure. Mend the cause and run again.",
                 model);
        return;
    }
    add_note(run_report->context, NOTE_FAILED,
             "%s failed on %s of %s split%s. Those may be the hard ones, so it has no estimate on "
             "a data set where any failed, and is left out of comparisons. Mend the cause and run "
             "again; with ⟦--store⟧, only what failed is redone.",
             model, number_count(failed).text, number_count(total).text, plural(total));
    if (run_report->findings != NULL && experiment->learner_count == 1 &&
        experiment->run_count > 1) {
        report_answer(run_report->report, "That leaves out the data sets on which %s failed.",
                      model);
    }
    if (run_report->findings != NULL && experiment->run_count == 1 && failed < total &&
        !run_pools(experiment->runs)) {
        const CardEntry *figure = told_card(run_report, 0, learner)->figures;
        const Moments rest = moments_of(run_values(experiment->runs, learner, 0), total);
        report_paragraph(run_report->report,
                         "On the other %zu of its %zu splits, %s's %s averages %s.", rest.count,
                         total, model, figure_name(figure),
                         show(rest.mean, figure_style(figure)).text);
    }
}

Status tell_failures(const RunReport *run_report) {
    const FailureLog *log = run_report->experiment->failures;
    if (log == NULL || log->count == 0) {
        return ASSAY_OK;
    }
    qsort(log->items, log->count, sizeof *log->items, compare_failures);
    report_heading(run_report->report, "Failures");
    Value *list = put_list(report_root(run_report->report), "failures");
    for (size_t first = 0, end = 0; first < log->count; first = end) {
        const size_t learner = learner_index(log->items[first].cell);
        while (end < log->count && learner_index(log->items[end].cell) == learner) {
            put_failure(put_object(list, NULL), &log->items[end++]);
        }
        TRY(show_failures(run_report, &log->items[first], end - first));
        note_failures(run_report, learner);
    }
    return ASSAY_OK;
}
