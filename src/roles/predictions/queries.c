/* From a row for each document to a row for each query, with its ranking and its ideal one. */
#include "base/buckets.h"
#include "base/number.h"
#include "base/sort.h"
#include "roles/predictions/kinds.h"

#include <math.h>
#include <string.h>

bool holds_ranks(const ModelColumns *model) {
    const Column *column = model->score != NULL ? model->score : model->predicted;
    const HeaderMeanings name = header_meanings(column != NULL ? column->name : "");
    return column != NULL && (header_is_among(column->name, " position pos ") ||
                              (name.strengths[MEANS_RANK] != NAME_ABSENT &&
                               name_strength(column->name, MEANS_PROBABILITY) == NAME_ABSENT &&
                               !header_has_word(column->name, " score scores ")));
}

Status take_ranking_scores(Context *context, const Sheet *sheet, bool is_reversed,
                           ModelColumns *model) {
    const Column *scores = model->score != NULL ? model->score : model->predicted;
    if (scores == NULL) {
        return BAD_INPUT(context, "%s needs one score a row; name its column with ⟦--score⟧",
                         sheet->table->source);
    }
    TRY(sheet_need_numbers(context, sheet, &scores));
    if (is_reversed) {
        Column *negated = NULL;
        double *numbers = NULL;
        NEW(context->arena, negated, 1);
        NEW_UNSET(context->arena, numbers, sheet->row_count);
        for (size_t row = 0; row < sheet->row_count; row++) {
            numbers[row] = -scores->numbers[row];
        }
        *negated = (Column){.name = scores->name, .type = COLUMN_NUMERIC, .numbers = numbers};
        scores = negated;
    }
    *model = (ModelColumns){.name = model->name, .score = scores};
    return ASSAY_OK;
}

typedef struct RankingBuilder {
    Arena *arena;
    size_t count;
    size_t *starts;
    size_t start_capacity;
    TiedDocuments *ties;
    size_t tie_capacity;
} RankingBuilder;

/* Adds the ranking of a bucket's rows, which ascend by `scores`. */
static Status add_ranking(RankingBuilder *builder, const Buckets *rows, size_t bucket,
                          const double *scores, const double *grades) {
    RESERVE(builder->arena, builder->starts, builder->start_capacity, builder->count + 2);
    size_t next = builder->starts[builder->count];
    const int32_t *first = rows->items + rows->starts[bucket];
    const int32_t *end = rows->items + rows->starts[bucket + 1];
    for (const int32_t *at = end; at > first;) {
        TiedDocuments tied = {.before = (size_t)(end - at)};
        for (const double score = scores[at[-1]]; at > first && scores[at[-1]] == score; at--) {
            tied.count++;
            tied.relevant += grades[at[-1]] > 0;
            tied.mean_grade += (fmax(grades[at[-1]], 0) - tied.mean_grade) / (double)tied.count;
        }
        RESERVE(builder->arena, builder->ties, builder->tie_capacity, next + 1);
        builder->ties[next] = tied;
        next += tied.relevant > 0;
    }
    builder->starts[++builder->count] = next;
    return ASSAY_OK;
}

static Status finish_rankings(const RankingBuilder *builder, const Rankings **made) {
    Rankings *rankings = NULL;
    NEW(builder->arena, rankings, 1);
    *rankings = (Rankings){builder->starts, builder->ties};
    *made = rankings;
    return ASSAY_OK;
}

static Status sort_within(Arena *arena, JoinSide side, size_t code_count, const double *scores,
                          Buckets *rows) {
    int32_t *order = NULL;
    NEW_UNSET(arena, order, side.row_count);
    TRY(sort_order(arena, scores, side.row_count, order));
    return buckets_make(arena, side.codes, code_count, order, side.row_count, rows);
}

static Status make_codes(Arena *arena, const char *name, size_t count, int32_t **codes,
                         const Column **made) {
    Column *column = NULL;
    NEW(arena, column, 1);
    NEW(arena, *codes, count);
    *column = (Column){.name = name, .type = COLUMN_NOMINAL, .codes = *codes};
    *made = column;
    return ASSAY_OK;
}

/* The distinct ideal rankings of all the sheets, so that the join can hold them to agree. */
typedef struct Ideals {
    RankingBuilder rankings;
    Dictionary words; /* "2 of grade 3, 1 of grade 1" */
} Ideals;

static Status add_ideal(Ideals *ideals, const Buckets *rows, size_t bucket, const double *grades,
                        int32_t *code) {
    RankingBuilder *builder = &ideals->rankings;
    TRY(add_ranking(builder, rows, bucket, grades, grades));
    Buffer words = {.arena = builder->arena};
    for (size_t at = builder->starts[builder->count - 1]; at < builder->starts[builder->count];
         at++) {
        buffer_format(&words, "%s%zu of grade %s", words.length > 0 ? ", " : "",
                      builder->ties[at].count, number_exact(builder->ties[at].mean_grade).text);
    }
    buffer_add(&words, words.length > 0 ? "" : "no relevant document");
    TRY(dictionary_add(&ideals->words, buffer_text(&words), words.length, code));
    builder->count = ideals->words.count;
    return ASSAY_OK;
}

/* The judged documents of each query are those of the qrels, or else the sheet's own. */
static Status code_ideals(Context *context, const Sheet *documents, JoinSide own,
                          const Judgments *judgments, Ideals *ideals, Sheet *queries) {
    const double *grades = documents->columns[SHEET_ACTUAL]->numbers;
    JoinSide sides[2] = {own};
    Join join = {.code_count = queries->row_count};
    if (judgments != NULL) {
        sides[0] = (JoinSide){{&judgments->queries}, .row_count = judgments->count};
        sides[1] = (JoinSide){{queries->columns[SHEET_QUERY]}, .row_count = queries->row_count};
        grades = judgments->grades;
        TRY(join_on_keys(context, sides, 2, &join));
    }
    Buckets rows;
    int32_t *codes = NULL;
    TRY(sort_within(context->arena, sides[0], join.code_count, grades, &rows));
    TRY(make_codes(context->arena, documents->columns[SHEET_ACTUAL]->name, queries->row_count,
                   &codes, &queries->columns[SHEET_ACTUAL]));
    size_t hopeless = 0;
    for (size_t query = 0; query < queries->row_count; query++) {
        const size_t bucket = judgments != NULL ? (size_t)sides[1].codes[query] : query;
        TRY(add_ideal(ideals, &rows, bucket, grades, &codes[query]));
        hopeless +=
            ideals->rankings.starts[codes[query]] == ideals->rankings.starts[codes[query] + 1];
    }
    if (hopeless > 0) {
        add_note(context, NOTE_UNDEFINED_METRIC,
                 "No document is relevant to %s of the %s queries. Each of those scores 0, as in "
                 "trec_eval and scikit-learn, so no model can reach 1.",
                 number_count(hopeless).text, number_count(queries->row_count).text);
    }
    queries->missing = (Missing){.expected = queries->row_count};
    if (judgments != NULL && join.code_count > queries->row_count) {
        queries->missing =
            (Missing){.absent = join.code_count - queries->row_count, .expected = join.code_count};
        add_reading(context,
                    "%s: has no results for %s of the %s queries in %s; as in trec_eval, those "
                    "were left out",
                    documents->table->source, number_count(queries->missing.absent).text,
                    number_count(join.code_count).text, judgments->source);
    }
    return ASSAY_OK;
}

static Status rank_documents(Context *context, const Sheet *documents, JoinSide side, size_t count,
                             ModelColumns *model) {
    RankingBuilder builder = {.arena = context->arena};
    const Column *scores = model->score;
    Buckets rows;
    int32_t *codes = NULL;
    *model = (ModelColumns){.name = model->name};
    TRY(sort_within(context->arena, side, count, scores->numbers, &rows));
    TRY(make_codes(context->arena, scores->name, count, &codes, &model->predicted));
    for (size_t query = 0; query < count; query++) {
        codes[query] = (int32_t)query;
        TRY(add_ranking(&builder, &rows, query, scores->numbers,
                        documents->columns[SHEET_ACTUAL]->numbers));
    }
    TRY(finish_rankings(&builder, &model->rankings));
    return progress_poll(context);
}

static Status gather_queries(Context *context, const ResultsOptions *options, Ideals *ideals,
                             Sheet *sheet) {
    const Judgments *judgments = options->predictions.judgments;
    const Column **roles = sheet->columns;
    JoinSide side = {{roles[SHEET_QUERY], roles[SHEET_FOLD], roles[SHEET_REPEAT]},
                     .row_count = sheet->row_count};
    Join join = {0};
    TRY(join_on_keys(context, &side, 1, &join));
    TRY(sheet_need_numbers(context, sheet, &roles[SHEET_ACTUAL]));
    roles[SHEET_TIME] = options->scores.time != NULL ? roles[SHEET_TIME] : NULL;
    Sheet queries = *sheet;
    queries.model_count = 0;
    queries.columns[SHEET_ACTUAL] = queries.columns[SHEET_ID] = queries.idle_ids = NULL;
    TRY(sheet_collapse(context, side.codes, join.code_count, "query", &queries));
    TRY(code_ideals(context, sheet, side, judgments, ideals, &queries));
    for (ModelColumns *model = sheet->models; model < sheet->models + sheet->model_count; model++) {
        TRY(take_ranking_scores(context, sheet, judgments == NULL && holds_ranks(model), model));
        TRY(rank_documents(context, sheet, side, join.code_count, model));
    }
    queries.models = sheet->models;
    queries.model_count = sheet->model_count;
    queries.columns[SHEET_ID] = queries.columns[SHEET_QUERY];
    queries.columns[SHEET_QUERY] = NULL;
    *sheet = queries;
    return ASSAY_OK;
}

Status settle_queries(Context *context, SheetList sheets, const ResultsOptions *options,
                      Target *target) {
    Ideals ideals = {.rankings.arena = context->arena, .words.arena = context->arena};
    for (Sheet *sheet = sheets.items; sheet < sheets.items + sheets.count; sheet++) {
        TRY(gather_queries(context, options, &ideals, sheet));
    }
    for (Sheet *sheet = sheets.items; sheet < sheets.items + sheets.count; sheet++) {
        TRY(sheet_name_actuals(context->arena, ideals.words.names, ideals.words.count, sheet));
    }
    return finish_rankings(&ideals.rankings, &target->rankings);
}
