/* Which tasks tell models apart and which look wrong, and the table of them all. */
#include "commands/ceiling/report/parts.h"
#include "report/section.h"

enum { MAX_SUSPECTS_SHOWN = 5 };

static void count_kinds(const CeilingCheck *check, Buffer *text) {
    const TaskProfile *tasks = &check->ceiling.tasks;
    const size_t count = check->scores.task_count;
    buffer_format(text, "The models differ on %s of the %s %ss.",
                  number_count(tasks->discriminating).text, number_count(count).text,
                  task_noun(check));
    const size_t at_limits = tasks->all_solved + tasks->none_solved;
    if (at_limits == 0) {
        return;
    }
    if (check->ceiling.is_pass_fail) {
        buffer_format(text,
                      tasks->all_solved == 1
                          ? " Of the rest, %s was solved by every model and %s by none."
                          : " Of the rest, %s were solved by every model and %s by none.",
                      number_count(tasks->all_solved).text, number_count(tasks->none_solved).text);
    } else {
        buffer_format(text, " All have the best possible score on %s, and the worst on %s.",
                      number_count(tasks->all_solved).text, number_count(tasks->none_solved).text);
    }
}

static void count_suspects(const CeilingCheck *check, Buffer *text) {
    const size_t count = check->reversals.suspect_count;
    const bool are_items = check->scores.task_kind == TASK_ITEM;
    if (count > 0) {
        buffer_format(text,
                      count == 1 ? " On %s %s weaker models do better than stronger ones, beyond "
                                   "what chance explains: it may %s."
                                 : " On %s %ss weaker models do better than stronger ones, beyond "
                                   "what chance explains: they may %s.",
                      number_count(count).text, task_noun(check),
                      are_items ? "be mislabelled" : "be scored wrongly, or test another skill");
    } else if (check->reversals.is_possible && check->ceiling.tasks.discriminating > 0) {
        buffer_add(text, " None favours weaker models beyond what chance explains.");
    } else if (are_items && check->ceiling.tasks.discriminating > 0) {
        buffer_add(text, " It takes more models to spot mislabelled items.");
    }
}

void ceiling_put_suspects(const CeilingCheck *check, Value *list) {
    const Reversals *reversals = &check->reversals;
    for (size_t place = 0; place < reversals->suspect_count; place++) {
        const size_t task = (size_t)reversals->suspects[place];
        Value *row = put_object(list, NULL);
        put_text(row, "task",
                 check->scores.tasks != NULL ? check->scores.tasks[task]
                                             : number_exact((double)task + 1).text);
        put_number(row, "correlation", reversals->correlations[task]);
        put_number(row, "p_adjusted", reversals->p[task]);
    }
}

static void tabulate_suspects(const CeilingCheck *check, Report *report) {
    Value *rows = report_loose_list(report);
    ceiling_put_suspects(check, rows);
    View *view = report_table(report, "suspect", rows, "Where weaker models do better");
    view_column(view, task_noun(check), "task", STYLE_PLAIN);
    view_column(view, "correlation with the rest", "correlation", STYLE_PLAIN);
    view_column(view, "adjusted p", "p_adjusted", STYLE_PROBABILITY);
    view_limit(view, MAX_SUSPECTS_SHOWN);
    report_method(
        report,
        "Reversals were found by correlating each %s's scores with the ranks of all %s "
        "models on the rest, with the Benjamini-Hochberg adjustment over negative correlations.",
        task_noun(check), number_count(check->given->model_count).text);
}

static const char *kind_of(const CeilingCheck *check, size_t task) {
    const Ceiling *ceiling = &check->ceiling;
    if (ceiling->tasks.best[task] != ceiling->tasks.worst[task]) {
        return "discriminating";
    }
    if (ceiling->tasks.solvers[task] == (double)check->scores.model_count) {
        return "all_solved";
    }
    return ceiling->tasks.best[task] == ceiling->worst ? "none_solved" : "tied";
}

static Status tabulate_tasks(Context *context, const CeilingCheck *check, Report *report) {
    const TaskProfile *tasks = &check->ceiling.tasks;
    const Reversals *reversals = &check->reversals;
    const size_t count = check->scores.task_count;
    const ArenaMark mark = arena_mark(context->arena);
    const char **words;
    NEW(context->arena, words, count);
    View *view = report_table(report, "tasks", NULL, "Each %s", task_noun(check));
    view_for(view, AUDIENCE_PROGRAMS);
    for (size_t task = 0; check->scores.tasks == NULL && task < count; task++) {
        TRY(allocated(words[task] = arena_format(context->arena, "%zu", task + 1)));
    }
    view_texts(view, "task", check->scores.tasks != NULL ? check->scores.tasks : words, count);
    for (size_t task = 0; task < count; task++) {
        words[task] = kind_of(check, task);
    }
    view_texts(view, "kind", words, count);
    view_numbers(view, "best", tasks->best, count, score_style(check));
    view_numbers(view, "mean", tasks->mean, count, score_style(check));
    view_numbers(view, "worst", tasks->worst, count, score_style(check));
    view_counts(view, "solved_by", tasks->solvers, count);
    view_numbers(view, "correlation", reversals->correlations, count, STYLE_PLAIN);
    view_numbers(view, "p_adjusted", reversals->p, count, STYLE_PROBABILITY);
    double *is_suspect;
    NEW(context->arena, is_suspect, count);
    for (size_t place = 0; place < reversals->suspect_count; place++) {
        is_suspect[reversals->suspects[place]] = 1;
    }
    view_counts(view, "suspect", is_suspect, count);
    arena_rewind(context->arena, mark);
    return ASSAY_OK;
}

Status ceiling_tell_tasks(Context *context, const CeilingCheck *check, Report *report) {
    Buffer text = {.arena = context->arena};
    count_kinds(check, &text);
    count_suspects(check, &text);
    report_paragraph(report, "%s %s lists each %s.", buffer_text(&text),
                     report_in_section(report) ? "⟦`assay ceiling --format csv`⟧"
                                               : "⟦--format csv⟧",
                     task_noun(check));
    if (check->reversals.suspect_count > 0) {
        tabulate_suspects(check, report);
    }
    return tabulate_tasks(context, check, report);
}
