/* Grading a run's documents by a file of relevance judgments, as trec_eval does. A document that
 * was not judged is not relevant, and a query that was not is left out. */
#include "base/number.h"
#include "base/sort.h"
#include "data/table_rows.h"
#include "roles/predictions/kinds.h"

#include <float.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { QUERIES, DOCUMENTS, GRADES, QRELS_COLUMNS };

/* BEIR calls the grade `score`. */
static Status choose_qrels_uses(Context *context, void *state, const Table *header,
                                ColumnUse *uses) {
    size_t *places = state;
    Resolver resolver;
    TRY(resolver_open(context, header, &resolver));
    const Column *grades = find_grade_column(&resolver);
    const Column *found[QRELS_COLUMNS] = {find_query_column(&resolver),
                                          find_document_column(&resolver),
                                          grades != NULL ? grades : table_lookup(header, "score")};
    for (size_t role = 0; role < QRELS_COLUMNS; role++) {
        if (found[role] == NULL) {
            return BAD_INPUT(context,
                             "%s: ⟦--qrels⟧ needs lines of 'query 0 document grade', or columns "
                             "called query_id, doc_id and relevance",
                             header->source);
        }
        places[role] = (size_t)(found[role] - header->columns);
        resolver_want(&resolver, found[role], role == GRADES ? USE_NUMBERS : USE_NAMES);
    }
    resolver_copy_uses(&resolver, uses);
    return ASSAY_OK;
}

static Status refuse_gaps(Context *context, const Table *table, const Column *column) {
    for (size_t row = 0; row < table->row_count; row++) {
        if (column_is_missing(column, row)) {
            return BAD_INPUT(context, "%s, column '%s': the value is missing; fill it in",
                             table_place(context->arena, table, row), column->name);
        }
    }
    return ASSAY_OK;
}

/* Codes are counted as they appear, so the first row that is not a new one is a repeat. */
static Status refuse_repeats(Context *context, const Table *table, JoinSide side) {
    TRY(refuse_gaps(context, table, side.keys[0]));
    TRY(refuse_gaps(context, table, side.keys[1]));
    TRY(join_on_keys(context, &side, 1, &(Join){0}));
    for (size_t row = 0; row < side.row_count; row++) {
        if ((size_t)side.codes[row] != row) {
            return BAD_INPUT(context,
                             "%s: this query lists this document already; keep one of them",
                             table_place(context->arena, table, row));
        }
    }
    return ASSAY_OK;
}

Status read_judgments(Context *context, const char *path, const Judgments **judgments) {
    static const ReadOptions reading = {
        .header = HEADER_GUESS, .skip = -1, .results.expects_trec = true};
    size_t places[QRELS_COLUMNS];
    Table table;
    TRY(read_table(context, (Input){.path = path}, &reading,
                   &(ColumnChooser){.choose = choose_qrels_uses, .state = places}, &table));
    Judgments *found = NULL;
    NEW(context->arena, found, 1);
    *found = (Judgments){.source = table.source, .count = table.row_count};
    const Column *grades = &table.columns[places[GRADES]];
    TRY(sheet_need_numbers(context, &(Sheet){.table = &table, .row_count = table.row_count},
                           &grades));
    TRY(refuse_gaps(context, &table, grades));
    found->grades = grades->numbers;
    TRY(column_as_labels(context, &table.columns[places[QUERIES]], found->count, &found->queries));
    TRY(column_as_labels(context, &table.columns[places[DOCUMENTS]], found->count,
                         &found->documents));
    *judgments = found;
    return refuse_repeats(
        context, &table,
        (JoinSide){{&found->queries, &found->documents}, .row_count = found->count});
}

static Status keep_judged_queries(Context *context, const Judgments *judgments, Table *table,
                                  const Column *queries) {
    JoinSide sides[] = {{{&judgments->queries}, .row_count = judgments->count},
                        {{queries}, .row_count = table->row_count}};
    size_t judged = 0;
    Join join = {0};
    TRY(count_keys(context, sides[0], &judged));
    TRY(join_on_keys(context, sides, COUNT_OF(sides), &join));
    if (join.code_count == judged) {
        return ASSAY_OK;
    }
    bool *is_kept = NULL;
    NEW_UNSET(context->arena, is_kept, table->row_count);
    for (size_t row = 0; row < table->row_count; row++) {
        is_kept[row] = (size_t)sides[1].codes[row] < judged;
    }
    if (memchr(is_kept, true, table->row_count) == NULL) {
        return BAD_INPUT(context, "%s: none of its queries is in %s; check that they go together",
                         table->source, judgments->source);
    }
    add_reading(context, "%s: %s of its queries are not judged in %s, and were left out",
                table->source, number_count(join.code_count - judged).text, judgments->source);
    return table_filter(context->arena, is_kept, table);
}

static Status lend_grades(Context *context, const Judgments *judgments, Sheet *sheet) {
    JoinSide sides[] = {
        {{&judgments->queries, &judgments->documents}, .row_count = judgments->count},
        {{sheet->columns[SHEET_QUERY], sheet->columns[SHEET_ID]}, .row_count = sheet->row_count}};
    TRY(join_on_keys(context, sides, COUNT_OF(sides), &(Join){0}));
    Column *column = NULL;
    double *grades = NULL;
    NEW(context->arena, column, 1);
    NEW(context->arena, grades, sheet->row_count);
    size_t judged = 0;
    for (size_t row = 0; row < sheet->row_count; row++) {
        if ((size_t)sides[1].codes[row] < judgments->count) {
            grades[row] = judgments->grades[sides[1].codes[row]];
            judged++;
        }
    }
    if (judged == 0) {
        add_note(
            context, NOTE_UNMATCHED,
            "None of the documents in %s is judged in %s. Check that both spell their ids alike.",
            sheet->table->source, judgments->source);
    }
    *column = (Column){.name = judgments->source, .type = COLUMN_NUMERIC, .numbers = grades};
    sheet->columns[SHEET_ACTUAL] = column;
    return ASSAY_OK;
}

typedef struct Document {
    const char *name;
    int32_t row;
} Document;

static int compare_documents(const void *left, const void *right) {
    return strcmp(((const Document *)left)->name, ((const Document *)right)->name);
}

/* trec_eval ignores the stated ranks. It sorts by scores held in 32 bits, and puts the greater of
 * two tied documents' names first. Each score is replaced by its place in that order. */
static Status break_ties(Context *context, const Sheet *sheet, const Document *by_name,
                         ModelColumns *model) {
    const size_t count = sheet->row_count;
    Column *column = NULL;
    double *places = NULL;
    int32_t *order = NULL;
    NEW(context->arena, column, 1);
    NEW_UNSET(context->arena, places, count);
    NEW_UNSET(context->arena, order, count);
    TRY(take_ranking_scores(context, sheet, holds_ranks(model), model));
    const double *scores = model->score->numbers;
    for (size_t at = 0; at < count; at++) {
        places[at] = (float)fmin(fmax(scores[by_name[at].row], -FLT_MAX), FLT_MAX);
    }
    TRY(sort_order(context->arena, places, count, order));
    for (size_t at = 0; at < count; at++) {
        const int32_t row = by_name[order[at]].row;
        places[row] = isnan(scores[row]) ? (double)NAN : (double)at;
    }
    *column = (Column){.name = model->score->name, .type = COLUMN_NUMERIC, .numbers = places};
    model->score = column;
    return progress_poll(context);
}

Status judge_run(Context *context, const Judgments *judgments, Table *table, Sheet *sheet) {
    const Column **roles = sheet->columns;
    TRY(refuse_repeats(context, table,
                       (JoinSide){{roles[SHEET_QUERY], roles[SHEET_ID], roles[SHEET_MODEL],
                                   roles[SHEET_REPEAT], roles[SHEET_DATASET]},
                                  .row_count = table->row_count}));
    TRY(keep_judged_queries(context, judgments, table, roles[SHEET_QUERY]));
    sheet->row_count = table->row_count;
    TRY(sheet_need_labels(context, sheet, &roles[SHEET_ID]));
    TRY(lend_grades(context, judgments, sheet));
    Document *by_name = NULL;
    NEW_UNSET(context->arena, by_name, sheet->row_count);
    for (size_t row = 0; row < sheet->row_count; row++) {
        by_name[row] =
            (Document){roles[SHEET_ID]->levels[roles[SHEET_ID]->codes[row]], (int32_t)row};
    }
    qsort(by_name, sheet->row_count, sizeof *by_name, compare_documents);
    for (size_t model = 0; model < sheet->model_count; model++) {
        TRY(break_ties(context, sheet, by_name, &sheet->models[model]));
    }
    return ASSAY_OK;
}
