/* A figure over the results that a model has is too good if the missing ones are its failures. */
#include "commands/shared/missing.h"

#include "base/dictionary.h"
#include "base/sort.h"
#include "roles/scores/gaps.h"
#include <string.h>

enum { MAX_MODELS_NAMED = 3 };

/* Adds to the model's entry, whose place is its code in `models`. */
static Status add_up(Dictionary *models, Missing part, MissingList *list) {
    int32_t code;
    TRY(dictionary_add(models, part.model, strlen(part.model), &code));
    if (list->count == 0 || (size_t)code == list->count) {
        return missing_add(models->arena, list, part);
    }
    Missing *sum = &list->items[code];
    sum->absent += part.absent;
    sum->lost += part.lost;
    sum->expected += part.expected;
    sum->unit = text_equal(sum->unit, part.unit) ? sum->unit : "result";
    return ASSAY_OK;
}

Status list_missing(Context *context, const Results *results, bool is_unpaired, MissingList *list) {
    Dictionary models = {.arena = context->arena};
    MissingList all = {0};
    for (size_t index = 0; index < results->missing.count; index++) {
        TRY(add_up(&models, results->missing.items[index], &all));
    }
    const Scores *scores = results->scores;
    const bool is_whole = scores == NULL || scores_are_pooled(scores);
    const Scores *sets = is_whole ? scores : scores_benchmark(scores, 0);
    const size_t set_count = scores_are_pooled(scores) ? 1 : scores_benchmark_count(scores);
    bool has_gaps = all.count > 0;
    for (size_t set = 0; set < set_count; set++) {
        has_gaps |= sets[set].gaps != NULL || scores_have_nan(&sets[set]);
    }
    for (size_t set = 0; has_gaps && set < set_count; set++) {
        for (size_t model = 0; model < sets[set].model_count; model++) {
            TRY(add_up(&models, scores_missing(&sets[set], model), &all));
        }
    }
    *list = (MissingList){0};
    for (size_t index = 0; index < all.count; index++) {
        Missing missing = all.items[index];
        if (is_unpaired) {
            missing.expected -= missing.absent;
            missing.absent = 0;
        }
        TRY(missing.absent + missing.lost > 0 ? missing_add(context->arena, list, missing)
                                              : ASSAY_OK);
    }
    return ASSAY_OK;
}

/* "b lacks 9 of 40 runs and a lacks 2 of 40 runs", for the models that lack most. */
static Status add_counts(Buffer *text, const MissingList *list) {
    double *rank;
    int32_t *order;
    NEW(text->arena, rank, list->count);
    NEW(text->arena, order, list->count);
    for (size_t index = 0; index < list->count; index++) {
        rank[index] = -(double)(list->items[index].absent + list->items[index].lost);
    }
    TRY(sort_order(text->arena, rank, list->count, order));
    TextList clauses = {0};
    for (size_t place = 0; place < list->count && place < MAX_MODELS_NAMED; place++) {
        const Missing *missing = &list->items[order[place]];
        TRY(text_list_add(text->arena, &clauses,
                          arena_format(text->arena, "%s lacks %s of %s %s%s", missing->model,
                                       number_count(missing->absent + missing->lost).text,
                                       number_count(missing->expected).text, missing->unit,
                                       plural(missing->expected))));
    }
    buffer_add_names(text, clauses.items, clauses.count, MAX_MODELS_NAMED);
    return ASSAY_OK;
}

Status tell_missing(Context *context, const Results *results, bool is_unpaired, Report *report) {
    MissingList list;
    TRY(list_missing(context, results, is_unpaired, &list));
    Value *rows = put_list(report_root(report), "missing");
    for (size_t index = 0; index < list.count; index++) {
        const Missing *missing = &list.items[index];
        Value *row = put_object(rows, NULL);
        put_text(row, "model", missing->model);
        put_count(row, "count", missing->absent + missing->lost);
        put_count(row, "expected", missing->expected);
        put_text(row, "unit", missing->unit);
    }
    if (list.count == 0) {
        return ASSAY_OK;
    }
    Buffer text = {.arena = context->arena};
    const char *counts;
    TRY(add_counts(&text, &list));
    TRY(buffer_finish(&text, &counts));
    if (list.count > MAX_MODELS_NAMED) {
        report_answer(report,
                      "Results are missing for %s models, and most for these: %s. If they are "
                      "failures, the rest flatter those models.",
                      number_count(list.count).text, counts);
    } else {
        report_answer(report, "Results are missing: %s. If they are failures, the rest flatter %s.",
                      counts, list.count == 1 ? "that model" : "those models");
    }
    add_note(
        context, NOTE_UNMATCHED,
        "A missing result does not count as a failure. Run it again, or fill in the score that "
        "a failure gets.");
    return ASSAY_OK;
}
