/* Which tasks tell models apart and which look wrong, and the table of them all. */
#include "commands/ceiling/findings.h"
#include "report/section.h"
#include <math.h>

enum { MAX_SUSPECTS_SHOWN = 5 };

static void count_kinds(const CeilingFindings *findings, Buffer *text) {
    const TaskProfile *tasks = &findings->ceiling.tasks;
    const size_t count = findings->scores.task_count;
    buffer_format(text, "The models differ on %s of the %s %ss.",
                  number_count(tasks->discriminating).text, number_count(count).text,
                  findings->task);
    const size_t at_limits = tasks->all_solved + tasks->none_solved;
    if (at_limits == 0) {
        return;
    }
    if (findings->ceiling.is_pass_fail) {
        buffer_format(text, " Of the rest, %s %s solved by every model and %s by none.",
                      number_count(tasks->all_solved).text, tasks->all_solved == 1 ? "was" : "were",
                      number_count(tasks->none_solved).text);
    } else {
        buffer_format(text, " All have the best possible score on %s, and the worst on %s.",
                      number_count(tasks->all_solved).text, number_count(tasks->none_solved).text);
    }
}

static void count_suspects(const CeilingFindings *findings, Buffer *text) {
    const size_t count = findings->reversals.suspect_count;
    const bool are_items = findings->scores.task_kind == TASK_ITEM;
    if (count > 0) {
        buffer_format(text,
                      " On %s %s%s weaker models do better than stronger ones, beyond what chance "
                      "explains: %s may %s.",
                      number_count(count).text, findings->task, plural(count),
                      count == 1 ? "it" : "they",
                      are_items ? "be mislabelled" : "be scored wrongly, or test another skill");
    } else if (findings->reversals.is_possible && findings->ceiling.tasks.discriminating > 0) {
        buffer_add(text, " None favours weaker models beyond what chance explains.");
    } else if (are_items && findings->ceiling.tasks.discriminating > 0) {
        buffer_add(text, " It takes more models to spot mislabelled items.");
    }
}

static void tabulate_suspects(const CeilingFindings *findings, Report *report) {
    Value *rows = report_loose_list(report);
    ceiling_put_suspects(findings, rows);
    View *view = report_table(report, "suspect", rows, "Where weaker models do better");
    view_column(view, findings->task, "task", STYLE_PLAIN);
    view_column(view, "correlation with the rest", "correlation", STYLE_PLAIN);
    view_column(view, "adjusted p", "p_adjusted", STYLE_PROBABILITY);
    view_limit(view, MAX_SUSPECTS_SHOWN);
    report_method(
        report,
        "Reversals were found by correlating each %s's scores with the ranks of all %s "
        "models on the rest, with the Benjamini-Hochberg adjustment over negative correlations.",
        findings->task, number_count(findings->field_size).text);
}

static const char *kind_of(const CeilingFindings *findings, size_t task) {
    const Ceiling *ceiling = &findings->ceiling;
    if (ceiling->tasks.best[task] != ceiling->tasks.worst[task]) {
        return "discriminating";
    }
    if (ceiling->tasks.solvers[task] == (double)findings->scores.model_count) {
        return "all_solved";
    }
    return ceiling->tasks.best[task] == ceiling->worst ? "none_solved" : "tied";
}

static Status tabulate_tasks(Context *context, const CeilingFindings *findings, Report *report) {
    const TaskProfile *tasks = &findings->ceiling.tasks;
    const Reversals *reversals = &findings->reversals;
    const size_t count = findings->scores.task_count;
    const ArenaMark mark = arena_mark(context->arena);
    const char **words;
    NEW(context->arena, words, count);
    View *view = report_table(report, "tasks", NULL, "Each %s", findings->task);
    view_for(view, AUDIENCE_PROGRAMS);
    for (size_t task = 0; findings->scores.tasks == NULL && task < count; task++) {
        TRY(allocated(words[task] = arena_format(context->arena, "%zu", task + 1)));
    }
    view_texts(view, "task", findings->scores.tasks != NULL ? findings->scores.tasks : words,
               count);
    for (size_t task = 0; task < count; task++) {
        words[task] = kind_of(findings, task);
    }
    view_texts(view, "kind", words, count);
    view_numbers(view, "best", tasks->best, count, findings->score_style);
    view_numbers(view, "mean", tasks->mean, count, findings->score_style);
    view_numbers(view, "worst", tasks->worst, count, findings->score_style);
    view_numbers(view, "solved_by", tasks->solvers, count, STYLE_PLAIN);
    view_numbers(view, "correlation", reversals->correlations, count, STYLE_PLAIN);
    view_numbers(view, "p_adjusted", reversals->p, count, STYLE_PROBABILITY);
    double *is_suspect;
    NEW(context->arena, is_suspect, count);
    for (size_t place = 0; place < reversals->suspect_count; place++) {
        is_suspect[reversals->suspects[place]] = 1;
    }
    view_numbers(view, "suspect", is_suspect, count, STYLE_PLAIN);
    arena_rewind(context->arena, mark);
    return ASSAY_OK;
}

Status ceiling_tell_tasks(Context *context, const CeilingFindings *findings, Report *report) {
    Buffer text = {.arena = context->arena};
    const char *paragraph;
    count_kinds(findings, &text);
    count_suspects(findings, &text);
    TRY(buffer_finish(&text, &paragraph));
    report_paragraph(report, "%s %s lists each %s.", paragraph,
                     report_in_section(report) ? "⟦`assay ceiling --format csv`⟧"
                                               : "⟦--format csv⟧",
                     findings->task);
    if (findings->reversals.suspect_count > 0) {
        tabulate_suspects(findings, report);
    }
    return tabulate_tasks(context, findings, report);
}
