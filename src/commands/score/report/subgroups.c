/* Telling each subgroup's metrics, and the gaps between subgroups. */
#include "commands/score/report/parts.h"

#include "base/sort.h"
#include "commands/shared/gaps_report.h"

#include <math.h>

enum { MAX_TOLD_METRICS = 3, MAX_NAMED_SUBGROUPS = 3 };

static const Gap *gap_at(const Scorecard *card, size_t group, size_t metric) {
    return &card->subgroups[group].entries[metric].gap;
}

void put_subgroups(const Scorecard *card, double level) {
    Value *tests = put_object(card->result, "gaps");
    for (const CardEntry *at = card->entries; at < card->entries + card->entry_count; at++) {
        put_gap_test(put_object(tests, card_entry_name(at)), at->gaps, level);
    }
    Value *list = put_list(card->result, "subgroups");
    for (const Scorecard *part = card->subgroups; part < card->subgroups + card->subgroup_count;
         part++) {
        Value *entry = put_object(list, NULL);
        put_text(entry, "subgroup", part->subgroup);
        put_metrics(part, entry);
        Value *gaps = put_object(entry, "gaps");
        for (const CardEntry *at = part->entries; at < part->entries + part->entry_count; at++) {
            put_gap(put_object(gaps, card_entry_name(at)), at->gap, level);
        }
    }
}

Status order_subgroups(Arena *arena, const Scorecard *card, const CardEntry *entry, size_t most,
                       int32_t **order) {
    double *keys;
    NEW(arena, keys, card->subgroup_count);
    NEW(arena, *order, card->subgroup_count);
    for (size_t group = 0; group < card->subgroup_count && card->subgroup_count > most; group++) {
        const Gap *gap = gap_at(card, group, (size_t)(entry - card->entries));
        keys[group] = isnan(gap->p) ? NAN : -fabs(gap->statistic);
    }
    return sort_order(arena, keys, card->subgroup_count, *order);
}

/* Whether the gap is on the side of the worse values; without one, of the lower. */
static bool is_adverse(const Gap *gap, Scale scale) {
    return (gap->estimate.value > 0) == (scale.lower_is_better && scale_has_direction(scale));
}

/* The subgroup that is most clearly worse than the rest, or failing that most clearly unlike it. */
static size_t find_notable(const Scorecard *card, size_t metric, const int32_t *order,
                           double level) {
    for (size_t place = 0; place < card->subgroup_count; place++) {
        const Gap *gap = gap_at(card, (size_t)order[place], metric);
        if (is_significant(gap->p, level) && is_adverse(gap, card->entries[metric].scale)) {
            return (size_t)order[place];
        }
    }
    size_t clearest = (size_t)order[0];
    for (size_t place = 1; place < card->subgroup_count; place++) {
        const Gap *gap = gap_at(card, (size_t)order[place], metric);
        const Gap *known = gap_at(card, clearest, metric);
        const bool is_clearer = is_significant(gap->p, level) && !is_significant(known->p, level);
        const bool is_mirror = card->entries[metric].gaps.tested == 2 && !isnan(gap->p) &&
                               is_adverse(gap, card->entries[metric].scale) &&
                               is_significant(gap->p, level) == is_significant(known->p, level);
        const bool replaces_blank = isnan(card->subgroups[clearest].entries[metric].estimate.value);
        clearest = is_clearer || is_mirror || replaces_blank ? (size_t)order[place] : clearest;
    }
    return clearest;
}

static Status add_others(const Scorecard *card, size_t metric, const int32_t *order, size_t notable,
                         double level, Buffer *text) {
    const bool is_lower = gap_at(card, notable, metric)->estimate.value < 0;
    TextList others = {0};
    for (size_t place = 0; place < card->subgroup_count; place++) {
        const size_t group = (size_t)order[place];
        const Gap *gap = gap_at(card, group, metric);
        if (group != notable && is_significant(gap->p, level) &&
            (gap->estimate.value < 0) == is_lower) {
            TRY(text_list_add(text->arena, &others,
                              phrase(text->arena, "'%s'", card->subgroups[group].subgroup)));
        }
    }
    if (others.count > 0) {
        buffer_format(text, is_lower ? " It is also lower for %s." : " It is also higher for %s.",
                      names_text(text->arena, others.items, others.count, MAX_NAMED_SUBGROUPS));
    }
    return ASSAY_OK;
}

static Status add_finding(const Overview *overview, const Scorecard *card, const CardEntry *entry,
                          Buffer *text) {
    Arena *arena = text->arena;
    const double level = overview->context->level;
    const size_t metric = (size_t)(entry - card->entries);
    const char *column = overview->cards->subgroup_column;
    const char *whose = overview->models.count > 1 ? phrase(arena, "%s's", card->model) : "The";
    const char *title = title_of(arena, entry);
    int32_t *order;
    TRY(order_subgroups(arena, card, entry, 0, &order));
    const size_t notable = find_notable(card, metric, order, level);
    const Scorecard *part = &card->subgroups[notable];
    const Gap gap = part->entries[metric].gap;
    buffer_add(text, text->length > 0 ? " " : "");
    if (entry->gaps.tested == 0) {
        buffer_format(text, "%s %s cannot be compared by %s: %s.", whose, title, column,
                      card->subgroup_count == 1 ? "all rows are in one subgroup"
                                                : gap.estimate.reason);
        return ASSAY_OK;
    }
    const char *p = describe_p(arena, entry->gaps.p);
    const char *size = describe_gap(arena, gap, entry->scale);
    if (!is_significant(entry->gaps.p, level)) {
        buffer_format(
            text, "%s %s is not shown to differ by %s (%s). The nearest is '%s', where it is %s.",
            whose, title, column, p, part->subgroup, size);
        return ASSAY_OK;
    }
    buffer_format(text, "%s %s differs by %s (%s): for '%s' it is %s, %s.", whose, title, column, p,
                  part->subgroup,
                  show(part->entries[metric].estimate.value, card_entry_style(entry)).text, size);
    return add_others(card, metric, order, notable, level, text);
}

static bool is_told(const Overview *overview, const Scorecard *card) {
    return card->subgroup_count > 0 &&
           (card->is_overall || overview->cards->average.task_count == 0);
}

/* Unless metrics were chosen, the gaps of so many would include some by luck. */
static size_t told_metric_count(const Overview *overview) {
    return overview->cards->metrics_were_chosen ? overview->key_count : 1;
}

/* Of the best model: first the metrics that differ. */
Status answer_for_subgroups(const Overview *overview) {
    const Scorecards *cards = overview->cards;
    const Scorecard *card = NULL;
    for (size_t place = cards->count; place-- > 0;) {
        const Scorecard *own = &cards->items[overview->order[place]];
        card = is_told(overview, own) ? own : card;
    }
    if (card == NULL || (overview->datasets.count > 1 && !card->is_overall)) {
        return ASSAY_OK;
    }
    Buffer text = {.arena = overview->context->arena};
    size_t told = 0;
    for (size_t pass = 0; pass < 2; pass++) {
        for (size_t index = 0; index < told_metric_count(overview); index++) {
            const CardEntry *entry = scorecard_find(card, card_entry_name(overview->key[index]));
            if (entry != NULL && told < MAX_TOLD_METRICS &&
                is_significant(entry->gaps.p, overview->context->level) == (pass == 0)) {
                TRY(add_finding(overview, card, entry, &text));
                told++;
            }
        }
    }
    if (told > 0) {
        report_answer(overview->report, "%s", buffer_text(&text));
    }
    return ASSAY_OK;
}

static const char *verdict_of(const Overview *overview, const Scorecard *part) {
    const size_t count = told_metric_count(overview);
    Buffer text = {.arena = overview->context->arena};
    for (size_t index = 0; index < count; index++) {
        const char *name = card_entry_name(overview->key[index]);
        const CardEntry *entry = scorecard_find(part, name);
        if (count == 1 && (entry == NULL || isnan(entry->gap.p))) {
            return "not tested";
        }
        if (entry != NULL && is_significant(entry->gap.p, overview->context->level)) {
            buffer_format(&text, entry->gap.estimate.value < 0 ? "%s%s lower" : "%s%s higher",
                          text.length > 0 ? ", " : "", name);
        }
    }
    return text.length > 0 ? buffer_text(&text) : "";
}

Status table_by_subgroup(const Overview *overview) {
    Arena *arena = overview->context->arena;
    const Scorecards *cards = overview->cards;
    const char *lead = card_entry_name(overview->key[0]);
    Value *rows = report_loose_list(overview->report);
    bool is_sorted = false;
    for (const Scorecard *card = cards->items; card < cards->items + cards->count; card++) {
        const CardEntry *entry = scorecard_find(card, lead);
        if (!is_told(overview, card) || entry == NULL) {
            continue;
        }
        int32_t *order;
        TRY(order_subgroups(arena, card, entry, MAX_SHOWN_SUBGROUPS, &order));
        is_sorted |= card->subgroup_count > MAX_SHOWN_SUBGROUPS;
        const char *label = card->is_overall ? card->model : card_label(overview, card);
        for (size_t place = 0; place < card->subgroup_count; place++) {
            const Scorecard *part = &card->subgroups[order[place]];
            Value *row = put_object(rows, NULL);
            put_text(row, "subgroup",
                     cards->count > 1 ? phrase(arena, "%s: %s", label, part->subgroup)
                                      : part->subgroup);
            put_metrics(part, row);
            const Gap *gap = gap_at(card, (size_t)order[place], (size_t)(entry - card->entries));
            if (!isnan(gap->p)) {
                put_estimate(row, "gap", gap->estimate);
            }
            put_text(row, "verdict", verdict_of(overview, part));
        }
        name_gap_method(overview->report, "Each subgroup was", card->variance_factor);
    }
    View *view =
        report_table(overview->report, "subgroups", rows,
                     is_sorted ? "Subgroups, the clearest gaps first, with %s%% intervals; "
                                 "gaps are adjusted for their number"
                               : "Each subgroup, with %s%% intervals; gaps are adjusted for "
                                 "their number",
                     number_rounded(100 * overview->context->level, 6).text);
    view_for(view, AUDIENCE_PEOPLE);
    view_limit(view, is_sorted ? MAX_SHOWN_SUBGROUPS : 2 * MAX_SHOWN_SUBGROUPS);
    view_column(view, cards->subgroup_column, "subgroup", STYLE_PLAIN);
    view_keys(view, "n", NULL);
    for (size_t index = 0; index < told_metric_count(overview); index++) {
        const CardEntry *entry = overview->key[index];
        view_column(view, card_entry_name(entry),
                    phrase(arena, "metrics.%s", card_entry_name(entry)), card_entry_style(entry));
    }
    if (told_metric_count(overview) == 1) {
        view_column(view, "gap to the rest", "gap", gap_style(overview->key[0]->scale));
    }
    view_keys(view, "verdict", NULL);
    return ASSAY_OK;
}
