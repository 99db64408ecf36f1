/* A quiz on paper: a sheet to fill in, and its marking. */
#include "base/csv_field.h"
#include "base/date.h"
#include "commands/quiz/compute.h"
#include "data/levels.h"
#include "io/output_file.h"

#include <math.h>
#include <sys/stat.h>

static void add_case(Buffer *sheet, const Quiz *quiz, size_t index) {
    const Dataset *dataset = quiz->summary.dataset;
    const size_t row = (size_t)quiz->cases[index].row;
    buffer_add_csv_field(sheet, quiz->names.names[index]);
    buffer_format(sheet, ",%s,", quiz->setup);
    for (size_t i = 0; i < dataset->feature_count; i++) {
        const Column *feature = &dataset->features[i];
        if (feature->is_date && !column_is_missing(feature, row)) {
            csv_next_text(sheet, date_text(feature->numbers[row]).text);
        } else if (feature->type == COLUMN_NUMERIC) {
            csv_next_number(sheet, feature->numbers[row]);
        } else {
            csv_next_text(sheet, nominal_text(feature, row));
        }
    }
    buffer_add(sheet, "\n");
}

/* A feature may have the name of one of the sheet's own columns. */
static Status add_header(Buffer *sheet, const Dataset *dataset) {
    buffer_add(sheet, "item,setup,your_answer");
    for (size_t i = 0; i < dataset->feature_count; i++) {
        const char *name = dataset->features[i].name;
        if (text_equal(name, "item") || text_equal(name, "setup") ||
            text_equal(name, "your_answer")) {
            TRY(allocated(name = arena_format(sheet->arena, "%s (feature)", name)));
        }
        csv_next_text(sheet, name);
    }
    buffer_add(sheet, "\n");
    return ASSAY_OK;
}

Status quiz_write_sheet(Context *context, const Quiz *quiz) {
    const char *path = quiz->options.sheet;
    struct stat file;
    if (stat(path, &file) == 0 && S_ISREG(file.st_mode) && file.st_size > 0) {
        return BAD_USAGE(context, "%s exists and may hold answers; give ⟦--save-sheet⟧ a new file",
                         path);
    }
    Buffer sheet = {.arena = context->arena};
    const char *text = NULL;
    TRY(add_header(&sheet, quiz->summary.dataset));
    for (size_t i = 0; i < quiz->asked_count; i++) {
        add_case(&sheet, quiz, i);
    }
    TRY(buffer_finish(&sheet, &text));
    return output_write_whole(context, path, text, sheet.length);
}

typedef struct SheetAnswer {
    size_t index;
    double answer; /* NaN if left blank */
} SheetAnswer;

static Status read_written(Context *context, const Quiz *quiz, const Table *table,
                           const Column *answers, size_t row, SheetAnswer *written) {
    TRY(quiz_find_case(context, quiz, table, row, "mark it with those that wrote it",
                       &written->index));
    const char *text = nominal_text(answers, row);
    written->answer = NAN;
    if (*text == '\0' || quiz_parse_answer(quiz, text, &written->answer)) {
        return ASSAY_OK;
    }
    return BAD_INPUT(context, "%s, column your_answer: '%.40s' is no answer; write %s",
                     table_place(context->arena, table, row), text, quiz->allowed);
}

/* The whole sheet is checked before any of it is saved. */
Status quiz_mark_sheet(Context *context, Quiz *quiz) {
    Table table;
    const Column *answers = NULL;
    SheetAnswer *written = NULL;
    TRY(quiz_read_table(context, quiz->options.filled, &table));
    TRY(table_find(context, &table, "⟦--mark⟧", "your_answer", &answers));
    NEW(context->arena, written, table.row_count);
    for (size_t row = 0; row < table.row_count; row++) {
        TRY(read_written(context, quiz, &table, answers, row, &written[row]));
    }
    size_t repeated = 0;
    quiz->asked_count = table.row_count < quiz->case_count ? table.row_count : quiz->case_count;
    for (size_t row = 0; row < table.row_count; row++) {
        const SheetAnswer *at = &written[row];
        if (!isnan(at->answer) && quiz->cases[at->index].is_answered) {
            repeated++;
        } else if (!isnan(at->answer)) {
            TRY(quiz_record(context, quiz, at->index, at->answer, NAN));
        }
    }
    if (repeated > 0) {
        add_note(context, NOTE_ALREADY_ANSWERED,
                 "%s already answers %zu of the sheet's cases, and those first answers stand. For "
                 "another person or attempt, give ⟦--answers⟧ another file.",
                 quiz->options.answers, repeated);
    }
    return ASSAY_OK;
}
