/* Censored times: which rows had the event, and which way each model's scores run. */
#include "base/ask.h"
#include "data/label.h"
#include "data/levels.h"
#include "roles/positive_class.h"
#include "roles/predictions/kinds.h"

#include <string.h>

/* 1 is the event, as in R, where the codes may also be 1 and 2. cBioPortal writes 1:DECEASED. */
static const char *evident_event(const Column *marks) {
    static const char *const pairs[][2] = {{"0", "1"},
                                           {"1", "2"},
                                           {"no", "yes"},
                                           {"n", "y"},
                                           {"censored", "event"},
                                           {"censored", "dead"},
                                           {"censored", "died"},
                                           {"censored", "death"},
                                           {"alive", "dead"},
                                           {"alive", "died"},
                                           {"living", "deceased"},
                                           {"0:living", "1:deceased"}};
    for (size_t pair = 0; pair < COUNT_OF(pairs); pair++) {
        size_t level = 0;
        while (level < marks->level_count && (labels_equal(marks->levels[level], pairs[pair][0]) ||
                                              labels_equal(marks->levels[level], pairs[pair][1]))) {
            level++;
        }
        if (level == marks->level_count) {
            return pairs[pair][1];
        }
    }
    return NULL;
}

/* `censored` is 1 for a censoring in some data sets, and for an event in others. */
static Status choose_event(Context *context, const Sheet *sheet, const Column *marks,
                           const char *positive, const char **event) {
    if (positive != NULL) {
        *event = positive;
        return find_positive_class(context, sheet->table->source, marks->levels, marks->level_count,
                                   positive, &(int32_t){0});
    }
    *event = header_has_word(marks->name, " cens censor censored censoring cnsr ")
                 ? NULL
                 : evident_event(marks);
    if (*event != NULL) {
        return ASSAY_OK;
    }
    Question question = question_start(context);
    for (size_t level = 0; level < marks->level_count; level++) {
        OFFER(&question, NULL, {"positive", marks->levels[level]});
    }
    return ASK(&question, "%s, column '%s': it is not plain which value marks an event",
               sheet->table->source, marks->name);
}

/* Replaces the sheet's marks by 1 for an event and 0 for any other value. */
static Status code_events(Context *context, const char *positive, Sheet *sheet) {
    Column marks = *sheet->columns[SHEET_EVENT];
    const char *event = NULL;
    TRY(levels_sort(context->arena, &marks, sheet->row_count));
    TRY(choose_event(context, sheet, &marks, positive, &event));
    Column *coded = NULL;
    double *is_event = NULL; /* by level */
    double *numbers = NULL;
    NEW(context->arena, coded, 1);
    NEW(context->arena, is_event, marks.level_count);
    NEW_UNSET(context->arena, numbers, sheet->row_count);
    for (size_t level = 0; level < marks.level_count; level++) {
        is_event[level] = labels_equal(marks.levels[level], event);
    }
    for (size_t row = 0; row < sheet->row_count; row++) {
        numbers[row] = is_event[marks.codes[row]];
    }
    *coded = (Column){.name = marks.name, .type = COLUMN_NUMERIC, .numbers = numbers};
    sheet->columns[SHEET_EVENT] = coded;
    if (!labels_equal(event, "1")) {
        add_reading(context, "%s: '%s' in '%s' marks an event, and any other value a censoring",
                    sheet->table->source, event, marks.name);
    }
    return ASSAY_OK;
}

/* A predicted time, or a chance of survival, falls as the risk rises. */
static bool predicts_survival(const char *header) {
    const bool is_chance = header_has_word(header, " surv survival ") &&
                           header_has_word(header, " prob proba probability ");
    const bool is_time = names_follow_up(header) && strpbrk(header, "0123456789") == NULL &&
                         name_strength(header, MEANS_PROBABILITY) == NAME_ABSENT;
    return (is_chance || is_time) && !header_has_word(header, " risk hazard score ");
}

Status settle_events(Context *context, SheetList sheets, const char *positive) {
    for (Sheet *sheet = sheets.items; sheet < sheets.items + sheets.count; sheet++) {
        TRY(sheet_need_numbers(context, sheet, &sheet->columns[SHEET_ACTUAL]));
        TRY(code_events(context, positive, sheet));
        for (ModelColumns *model = sheet->models; model < sheet->models + sheet->model_count;
             model++) {
            const Column *column = model->score != NULL ? model->score : model->predicted;
            const bool is_reversed = column != NULL && predicts_survival(column->name);
            if (is_reversed) {
                add_reading(context, "%s: by its name, a higher '%s' means a later event",
                            sheet->table->source, column->name);
            }
            TRY(take_ranking_scores(context, sheet, is_reversed, model));
        }
    }
    return ASSAY_OK;
}
