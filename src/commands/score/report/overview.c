/* Reporting scorecards: their entries for programs, their notes and their methods. */
#include "commands/score/report/overview.h"

#include <math.h>
#include <string.h>

#include "commands/score/figures.h"
#include "metric/catalog.h"
#include "report/figure.h"

enum { MAX_KEY_METRICS = 3, MAX_NAMED_METRICS = 12 };

/* In order of preference, for a table with little room. */
static const char *const key_metrics[] = {
    "cost",  "accuracy", "auc", "log_loss", "f1",  "average_precision", "balanced_accuracy",
    "kappa", "rmse",     "mae", "r2",       "mean"};

static void put_figures(const Scorecard *card, Value *result) {
    put_count(result, "n", card->count);
    Value *metrics = put_object(result, "metrics");
    for (size_t i = 0; i < card->figure_count; i++) {
        put_estimate(metrics, figure_name(&card->figures[i]), card->figures[i].estimate);
    }
}

void put_scorecard(const Scorecard *card, Value *result) {
    put_text(result, "dataset", card->dataset);
    put_text(result, "model", card->model);
    put_figures(card, result);
    put_boolean(result, "optimistic", card->optimistic);
    Value *training = card->has_training ? put_object(result, "training") : NULL;
    for (size_t i = 0; card->has_training && i < card->figure_count; i++) {
        put_number_or_reason(training, figure_name(&card->figures[i]), card->figures[i].training,
                             card->training_failed
                                 ? "the learner failed in the run for the training figure"
                                 : "the metric is undefined on the training rows");
    }
}

static void put_results(const Scorecards *cards, Report *report) {
    Value *results = put_list(report_root(report), "results");
    for (size_t i = 0; i < cards->count; i++) {
        Scorecard *card = &cards->items[i];
        if (card->is_overall && !card[-1].is_overall) {
            results = put_list(report_root(report), "overall");
        }
        card->result = put_object(results, NULL);
        put_scorecard(card, card->result);
        Value *subgroups = card->subgroup_count == 0 ? NULL : put_list(card->result, "subgroups");
        for (size_t group = 0; group < card->subgroup_count; group++) {
            Value *entry = put_object(subgroups, NULL);
            put_text(entry, "subgroup", card->subgroups[group].subgroup);
            put_figures(&card->subgroups[group], entry);
        }
    }
}

double overview_loss(const Overview *overview, const Scorecard *card) {
    const CardEntry *figure = scorecard_find(card, figure_name(overview->shown[0]));
    if (figure == NULL) {
        return NAN;
    }
    return figure->scale.lower_is_better ? figure->estimate.value : -figure->estimate.value;
}

const char *marked_name(Arena *arena, const Scorecard *card) {
    return card->optimistic ? arena_format(arena, "%s (optimistic)", card->model) : card->model;
}

static const CardEntry *find_shown(const Overview *overview, const char *name) {
    for (size_t i = 0; i < overview->shown_count; i++) {
        if (text_equal(figure_name(overview->shown[i]), name)) {
            return overview->shown[i];
        }
    }
    return NULL;
}

static Status gather_names(Overview *overview) {
    const Scorecards *cards = overview->cards;
    NEW(overview->context->arena, overview->shown,
        metric_catalog.count + cards->items[0].figure_count);
    overview->shown[overview->shown_count++] = &cards->items[0].figures[0];
    for (size_t i = 0; i < cards->count; i++) {
        const Scorecard *card = &cards->items[i];
        int32_t code = 0;
        TRY(dictionary_add(&overview->datasets, card->dataset, strlen(card->dataset), &code));
        TRY(dictionary_add(&overview->models, card->model, strlen(card->model), &code));
        for (size_t place = 0; place < card->figure_count; place++) {
            const CardEntry *figure = &card->figures[place];
            const bool is_wanted = cards->metrics_were_chosen || figure->metric == NULL ||
                                   figure->metric->type->listing == LISTED_ALWAYS;
            if (is_wanted && find_shown(overview, figure_name(figure)) == NULL) {
                overview->shown[overview->shown_count++] = figure;
            }
        }
    }
    return ASSAY_OK;
}

static Status choose_key_metrics(Overview *overview) {
    if (overview->cards->metrics_were_chosen) {
        overview->key = overview->shown;
        overview->key_count = overview->shown_count;
        return ASSAY_OK;
    }
    NEW(overview->context->arena, overview->key, MAX_KEY_METRICS);
    overview->key[overview->key_count++] = overview->shown[0];
    for (size_t i = 0; i < COUNT_OF(key_metrics) && overview->key_count < MAX_KEY_METRICS; i++) {
        const CardEntry *figure = find_shown(overview, key_metrics[i]);
        if (figure != NULL && figure != overview->shown[0]) {
            overview->key[overview->key_count++] = figure;
        }
    }
    return ASSAY_OK;
}

/* The first figure that lost splits is told in full, and the rest are counted. */
typedef struct Omissions {
    const Scorecard *card;
    const CardEntry *figure;
    size_t count;
    Dictionary metrics;
} Omissions;

static Status count_omissions(const Scorecard *card, Omissions *omissions) {
    for (size_t i = 0; i < card->figure_count; i++) {
        const CardEntry *figure = &card->figures[i];
        if (figure->undefined_splits > 0) {
            const char *name = figure_name(figure);
            int32_t code = 0;
            TRY(dictionary_add(&omissions->metrics, name, strlen(name), &code));
            if (omissions->count++ == 0) {
                omissions->card = card;
                omissions->figure = figure;
            }
        }
    }
    return ASSAY_OK;
}

static Status note_undefined_splits(Context *context, const Scorecards *cards) {
    Omissions found = {.metrics = {.arena = context->arena}};
    for (size_t i = 0; i < cards->count; i++) {
        TRY(count_omissions(&cards->items[i], &found));
        for (size_t group = 0; group < cards->items[i].subgroup_count; group++) {
            TRY(count_omissions(&cards->items[i].subgroups[group], &found));
        }
    }
    if (found.count == 0) {
        return ASSAY_OK;
    }
    Buffer others = {.arena = context->arena};
    if (found.count > 1) {
        buffer_format(&others, " %zu more figure%s lost splits too (", found.count - 1,
                      plural(found.count - 1));
        buffer_add_names(&others, found.metrics.names, found.metrics.count, MAX_NAMED_METRICS);
        buffer_add(&others, ").");
    }
    const Scorecard *card = found.card;
    add_note(context, NOTE_UNDEFINED_METRIC,
             "On %s%s%s, %s's %s is undefined in %zu of %zu splits (%s).%s Such splits are left "
             "out, which can bias a mean; larger test parts would help.",
             card->dataset, card->subgroup == NULL ? "" : ", subgroup ",
             card->subgroup == NULL ? "" : card->subgroup,
             text_equal(card->model, card->dataset) ? "the model" : card->model,
             figure_name(found.figure), found.figure->undefined_splits, card->split_count,
             found.figure->undefined_reason, buffer_text(&others));
    return ASSAY_OK;
}

static bool uses_method(const Scorecards *cards, const char *metric, const char *method) {
    for (size_t i = 0; i < cards->count; i++) {
        const CardEntry *figure = scorecard_find(&cards->items[i], metric);
        if (figure != NULL && !isnan(figure->estimate.low) &&
            text_equal(figure->estimate.method, method)) {
            return true;
        }
    }
    return false;
}

static Status name_method(const Overview *overview, const char *method, bool is_only_method) {
    Arena *arena = overview->context->arena;
    TextList metrics = {0};
    for (size_t i = 0; i < overview->shown_count; i++) {
        if (uses_method(overview->cards, figure_name(overview->shown[i]), method)) {
            TRY(text_list_add(arena, &metrics, figure_name(overview->shown[i])));
        }
    }
    Buffer names = {.arena = arena};
    buffer_add_names(&names, metrics.items, metrics.count, MAX_NAMED_METRICS);
    if (is_only_method) {
        report_method(overview->report, "Uncertainty is given by %s.", interval_title(method));
    } else if (metrics.count > 0) {
        report_method(overview->report, "For %s, uncertainty is given by %s.", buffer_text(&names),
                      interval_title(method));
    }
    return ASSAY_OK;
}

static Status name_class_averages(const Overview *overview) {
    MetricList metrics = {0};
    NEW(overview->context->arena, metrics.items, overview->shown_count);
    for (size_t i = 0; i < overview->shown_count; i++) {
        if (overview->shown[i]->metric != NULL) {
            metrics.items[metrics.count++] = overview->shown[i]->metric;
        }
    }
    for (size_t i = 0; i < overview->cards->count; i++) {
        const Scorecard *card = &overview->cards->items[i];
        const char *sentence = NULL;
        if (card->target != NULL) {
            TRY(metrics_class_sentence(overview->context, card->target, metrics, &sentence));
        }
        if (sentence != NULL && overview->datasets.count > 1) {
            report_method(overview->report, "On %s, %c%s", card->dataset, ascii_lower(sentence[0]),
                          sentence + 1);
        } else if (sentence != NULL) {
            report_method(overview->report, "%s", sentence);
        }
    }
    return ASSAY_OK;
}

static Status name_methods(const Overview *overview) {
    Dictionary methods = {.arena = overview->context->arena};
    for (size_t i = 0; i < overview->cards->count; i++) {
        const Scorecard *card = &overview->cards->items[i];
        for (size_t place = 0; place < card->figure_count; place++) {
            const Estimate estimate = card->figures[place].estimate;
            int32_t code = 0;
            if (!isnan(estimate.low)) {
                TRY(dictionary_add(&methods, estimate.method, strlen(estimate.method), &code));
            }
        }
    }
    for (size_t i = 0; i < methods.count; i++) {
        TRY(name_method(overview, methods.names[i], methods.count == 1));
    }
    return name_class_averages(overview);
}

Status report_scorecards(Context *context, const Scorecards *cards, Report *report) {
    Overview overview = {.context = context,
                         .report = report,
                         .cards = cards,
                         .datasets = {.arena = context->arena},
                         .models = {.arena = context->arena}};
    TRY(gather_names(&overview));
    TRY(choose_key_metrics(&overview));
    put_results(cards, report);
    TRY(tell_answer(&overview));
    TRY(tell_tables(&overview));
    if (report_wants_figures(report)) {
        TRY(draw_scorecards(&overview));
    }
    TRY(note_undefined_splits(context, cards));
    TRY(note_baselines(context, cards));
    return name_methods(&overview);
}
