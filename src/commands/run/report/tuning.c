/* RunReport what tuning chose, and how much choosing on the test rows would have flattered it. */
#include "commands/run/report/parts.h"

#include <math.h>

#include "experiment/tuning.h"

enum { MAX_NAMED_SETTINGS = 6 };

/* One grid on one data set. */
typedef struct Tuned {
    const DatasetRun *run;
    const Record *record;
    const Scorecard *card;
    const SpecGrid *grid;
    Merit *merits; /* by candidate: held fixed, on the outer splits */
    size_t *times; /* by candidate: the splits that chose it */
    size_t best;   /* of the merits; SIZE_MAX if none is defined */
} Tuned;

static const char *setting_name(const Tuned *tuned, size_t candidate) {
    return candidate == SIZE_MAX ? NULL : tuned->grid->candidates[candidate].text;
}

static double best_value(const Tuned *tuned) {
    return tuned->best == SIZE_MAX ? NAN : tuned->merits[tuned->best].score;
}

static Status tally(Context *context, Tuned *tuned) {
    const Record *record = tuned->record;
    NEW(context->arena, tuned->merits, tuned->grid->count);
    NEW(context->arena, tuned->times, tuned->grid->count);
    for (size_t i = 0; i < tuned->grid->count; i++) {
        TRY(record_value(context, tuned->run, &record->settings[i], &tuned->merits[i].score));
    }
    for (size_t split = 0; split < run_split_count(tuned->run); split++) {
        tuned->times[record->choices[split].candidate]++;
    }
    tuned->best =
        tuning_select(tuned->grid, tuned->merits, record->metrics.items[0]->lower_is_better, 0);
    return ASSAY_OK;
}

static void put_choice(Value *object, const Tuned *tuned, Choice choice) {
    put_text(object, "setting", setting_name(tuned, choice.candidate));
    put_number_or_reason(object, "inner_value", choice.score,
                         "the metric could not be measured within the training set");
}

static void put_tuning(const Tuned *tuned) {
    const Tuning *tuning = tuned->record->learner.tuning;
    Value *object = put_object(tuned->card->result, "tuning");
    put_text(object, "metric", tuning->metric->entry.name);
    put_text(object, "select", selection_names[tuning->selection]);
    put_choice(put_object(object, "final"), tuned, tuned->record->whole_choice);
    Value *best = put_object(object, "best_of_grid");
    put_text(best, "setting", setting_name(tuned, tuned->best));
    put_number(best, "value", best_value(tuned));
    Value *settings = put_list(object, "settings");
    for (size_t i = 0; i < tuned->grid->count; i++) {
        Value *setting = put_object(settings, NULL);
        put_text(setting, "setting", setting_name(tuned, i));
        put_count(setting, "times_chosen", tuned->times[i]);
        put_number(setting, "value", tuned->merits[i].score);
    }
    Value *splits = put_list(object, "splits");
    for (size_t i = 0; i < run_split_count(tuned->run); i++) {
        Value *split = put_object(splits, NULL);
        put_count(split, "repeat", tuned->run->summaries[i].repeat);
        put_count(split, "fold", tuned->run->summaries[i].fold);
        put_choice(split, tuned, tuned->record->choices[i]);
    }
}

static size_t most_chosen(const Tuned *tuned) {
    size_t most = 0;
    for (size_t i = 1; i < tuned->grid->count; i++) {
        most = tuned->times[i] > tuned->times[most] ? i : most;
    }
    return most;
}

/* "k=5 in 6; k=1 in 3; k=9 in 1", commonest first. It uses up the counts. */
static void count_choices(const Tuned *tuned, Buffer *words) {
    size_t left = run_split_count(tuned->run);
    for (size_t named = 0; named < MAX_NAMED_SETTINGS && left > 0; named++) {
        const size_t most = most_chosen(tuned);
        buffer_format(words, "%s%s in %s", named == 0 ? "" : "; ", setting_name(tuned, most),
                      number_count(tuned->times[most]).text);
        left -= tuned->times[most];
        tuned->times[most] = 0;
    }
    if (left > 0) {
        buffer_format(words, "; others in %s", number_count(left).text);
    }
}

static Status tell_choices(const RunReport *run_report, const Tuned *tuned) {
    const size_t split_count = run_split_count(tuned->run);
    const char *final = setting_name(tuned, tuned->record->whole_choice.candidate);
    Buffer words = {.arena = run_report->context->arena};
    buffer_format(&words, "%s ", tuned->card->model);
    if (split_count == 1) {
        buffer_format(&words, "chose %s.", final);
    } else {
        buffer_format(&words, "chose, in %s splits: ", number_count(split_count).text);
        count_choices(tuned, &words);
        buffer_format(&words, ". Tuned on all rows, it takes %s.", final);
    }
    const char *text = NULL;
    TRY(buffer_finish(&words, &text));
    report_paragraph(run_report->report, "%s", text);
    return ASSAY_OK;
}

static void show_estimates(const RunReport *run_report, const Tuned *tuned, size_t count) {
    Value *rows = report_loose_list(run_report->report);
    for (size_t i = 0; i < count; i++) {
        Value *row = put_object(rows, NULL);
        put_text(row, "dataset", tuned[i].card->dataset);
        put_text(row, "model", tuned[i].card->model);
        put_number(row, "tuned", tuned[i].card->figures[0].estimate.value);
        put_number(row, "best", best_value(&tuned[i]));
        put_text(row, "setting", setting_name(&tuned[i], tuned[i].best));
        put_text(row, "commonest", setting_name(&tuned[i], most_chosen(&tuned[i])));
        put_count(row, "times", tuned[i].times[most_chosen(&tuned[i])]);
    }
    const bool has_one_grid = count == run_report->experiment->run_count;
    const CardEntry *figure = tuned->card->figures;
    View *view =
        report_table(run_report->report, "tuning", rows,
                     "The %s of %s when tuned, and at its best setting in hindsight",
                     figure_name(figure), has_one_grid ? tuned->card->model : "each model");
    view_limit(view, MAX_SHOWN_ROWS);
    if (run_report->experiment->run_count > 1) {
        view_column(view, "data set", "dataset", STYLE_PLAIN);
    }
    if (!has_one_grid) {
        view_column(view, "model", "model", STYLE_PLAIN);
    }
    view_column(view, "tuned", "tuned", figure_style(figure));
    view_column(view, "optimistic best", "best", figure_style(figure));
    view_column(view, "its setting", "setting", STYLE_PLAIN);
    if (run_report->experiment->run_count > 1) {
        view_column(view, "most chosen", "commonest", STYLE_PLAIN);
        view_column(view, "by splits", "times", STYLE_PLAIN);
    }
}

static Status explain_tuning(const RunReport *run_report) {
    Context *context = run_report->context;
    const Tuning *tuning = run_report->experiment->tuning;
    Split first;
    TRY(splits_get(context->arena, &run_report->experiment->runs[0].splits, 0, &first));
    const bool validates = first.validation.count > 0;
    report_method(run_report->report,
                  "In each training set, %s %s was chosen %s%s, and refitted on the whole of that "
                  "set.",
                  tuning->selection == SELECT_BEST
                      ? "the setting with the best"
                      : "the simplest setting within one standard error of the best",
                  tuning->metric->entry.name,
                  validates ? "on the validation part" : "by the inner plan ",
                  validates ? "" : tuning->inner_plans[0].text);
    if (validates && tuning->plan_was_given) {
        add_note(context, NOTE_INNER_PLAN,
                 "Settings were chosen on the plan's validation part, so ⟦--inner-plan⟧ had no "
                 "bearing on the estimates. Leave out validation= to tune by it.");
    }
    add_note(context, NOTE_OPTIMISTIC,
             "A grid's optimistic best is picked by looking at the test rows, so it counts luck as "
             "skill, and the more so the larger the grid. Report the tuned figure, whose settings "
             "were chosen without them.");
    return ASSAY_OK;
}

Status tell_tuning(const RunReport *run_report) {
    const Experiment *experiment = run_report->experiment;
    Tuned *tuned = NULL;
    NEW(run_report->context->arena, tuned, run_report->findings->cards.count);
    size_t count = 0;
    for (size_t i = 0; i < experiment->run_count; i++) {
        for (size_t learner = 0; learner < experiment->learner_count; learner++) {
            if (experiment->learners[learner].grid == NULL) {
                continue;
            }
            tuned[count] = (Tuned){.run = &experiment->runs[i],
                                   .record = &experiment->runs[i].records[learner],
                                   .card = told_card(run_report, i, learner),
                                   .grid = experiment->learners[learner].grid};
            TRY(tally(run_report->context, &tuned[count]));
            put_tuning(&tuned[count++]);
        }
    }
    if (count == 0) {
        return ASSAY_OK;
    }
    show_estimates(run_report, tuned, count);
    for (size_t i = 0; experiment->run_count == 1 && i < count && i < MAX_SHOWN_ROWS; i++) {
        TRY(tell_choices(run_report, &tuned[i]));
    }
    return explain_tuning(run_report);
}
