/* Copying one store into another. Rows are matched by what they are, never by their ids. */
#include "store/merge.h"

#include <stdlib.h>

#include "base/text.h"
#include "store/register.h"

/* How a table is copied. The columns of `select` are the parameters of the other statements. Its
 * own are the parent's ids: ?1 in the input, and ?2 in the output. */
typedef struct TableCopy {
    const char *select;
    const char *find; /* the id of the same row in the output, and how it differs or NULL */
    const char *insert;
    const char *update; /* for a row that was found; may be NULL */
} TableCopy;

static const TableCopy study = {
    .select = "SELECT seed, plan, revision FROM study WHERE ?1 = ?2",
    .find = "SELECT id, CASE WHEN seed <> ?1 THEN printf('its seed is %d, not %d', ?1, seed) "
            "WHEN plan <> ?2 THEN printf('its plan is %s, not %s', ?2, plan) "
            "WHEN revision <> ?3 THEN 'its learners are those of another release' END FROM study",
    .insert = "INSERT INTO study (id, seed, plan, revision) VALUES (1, ?1, ?2, ?3)"};

#define RUN "started, version, host, plan, metrics, shard, shard_count"
static const TableCopy runs = {
    .select = "SELECT " RUN ", id FROM run WHERE ?1 = ?2 ORDER BY id",
    .find = "SELECT id, NULL FROM run WHERE (" RUN ") IS (?1, ?2, ?3, ?4, ?5, ?6, ?7)",
    .insert = "INSERT INTO run (" RUN ") VALUES (?1, ?2, ?3, ?4, ?5, ?6, ?7)"};

#define DATA "name, sha256, source, target, row_count, feature_count, class_count"
#define DESIGN                                                                            \
    "split_count, positive, costs, combination, plan, is_optimistic, folds, test_ratio, " \
    "tested_rows, tested_groups"
#define DESIGN_VALUES "?8, ?9, ?10, ?11, ?12, ?13, ?14, ?15, ?16, ?17"
static const TableCopy datasets = {
    .select = "SELECT " DATA ", " DESIGN ", id FROM dataset WHERE ?1 = ?2 ORDER BY id",
    .find = "SELECT id, iif(sha256 = ?2, NULL, 'the data, or the roles of its columns, differ') "
            "FROM dataset WHERE name = ?1",
    .insert = "INSERT INTO dataset (" DATA ", " DESIGN ") "
              "VALUES (?1, ?2, ?3, ?4, ?5, ?6, ?7, " DESIGN_VALUES ")",
    .update = "UPDATE dataset SET (" DESIGN ") = (" DESIGN_VALUES ") "
              "WHERE name = ?1 AND split_count < ?8"};

static const TableCopy classes = {
    .select = "SELECT ?2, number, name FROM class WHERE dataset = ?1",
    .insert = "INSERT INTO class (dataset, number, name) VALUES (?1, ?2, ?3)"};

#define ITEM "row, source_row, actual, weight, cluster"
static const TableCopy items = {.select = "SELECT ?2, " ITEM " FROM item WHERE dataset = ?1",
                                .insert = "INSERT INTO item (dataset, " ITEM
                                          ") VALUES (?1, ?2, ?3, ?4, ?5, ?6)"};

#define SPLIT "number, training, validation, test, repeat, fold, training_count, test_count"
static const TableCopy splits = {
    .select = "SELECT ?2, " SPLIT " FROM split WHERE dataset = ?1 ORDER BY number",
    .find = "SELECT number, iif((training, validation, test) = (?3, ?4, ?5), NULL, "
            "printf('repeat %d, fold %d has other rows', ?6, ?7)) "
            "FROM split WHERE dataset = ?1 AND number = ?2",
    .insert = "INSERT INTO split (dataset, " SPLIT ") VALUES (?1, ?2, ?3, ?4, ?5, ?6, ?7, ?8, ?9)"};

#define ENTRANT "learner, setting, definition, is_optimistic, split_count, training_split"
static const TableCopy entrants = {
    .select = "SELECT ?2, " ENTRANT ", id FROM entrant WHERE dataset = ?1 ORDER BY id",
    .find = "SELECT id, iif(definition = ?4, NULL, printf('%s is defined as \"%s\", not \"%s\"', "
            "?2, ?4, definition)) FROM entrant WHERE (dataset, learner, setting) = (?1, ?2, ?3)",
    .insert = "INSERT INTO entrant (dataset, " ENTRANT ") VALUES (?1, ?2, ?3, ?4, ?5, ?6, ?7)",
    .update = "UPDATE entrant SET split_count = ?6, training_split = coalesce(?7, training_split) "
              "WHERE (dataset, learner, setting) = (?1, ?2, ?3) AND split_count <= ?6"};

#define TRIAL                                                                             \
    "kind, split, choice, seconds, choice_score, nodes, leaves, depth, rules, literals, " \
    "parameters"
enum { TRIAL_KIND = 1, TRIAL_SPLIT = 2, TRIAL_RUN = 12 };
static const TableCopy trials = {
    .select = "SELECT ?2, " TRIAL ", run, id FROM trial WHERE entrant = ?1",
    .find = "SELECT id, iif(choice IS ?4, NULL, 'tuning chose another setting') "
            "FROM trial WHERE (entrant, kind, split) = (?1, ?2, ?3)",
    .insert = "INSERT INTO trial (entrant, " TRIAL ", run) "
              "VALUES (?1, ?2, ?3, ?4, ?5, ?6, ?7, ?8, ?9, ?10, ?11, ?12, ?13)"};

static const TableCopy blocks = {
    .select = "SELECT ?2, number, predictions FROM block WHERE trial = ?1 ORDER BY number",
    .find = "SELECT number, iif(predictions = ?3, NULL, 'the predictions differ') "
            "FROM block WHERE trial = ?1 AND number = ?2",
    .insert = "INSERT INTO block (trial, number, predictions) VALUES (?1, ?2, ?3)"};

static const TableCopy notes = {
    .select = "SELECT ?2, number, code, text FROM note WHERE trial = ?1",
    .insert = "INSERT INTO note (trial, number, code, text) VALUES (?1, ?2, ?3, ?4)"};

/* One row's ids in the two stores. */
typedef struct IdPair {
    int64_t from;
    int64_t into;
    bool is_new;
} IdPair;

typedef struct Merger {
    Context *context;
    Store *from;
    Store *into;
    MergeCounts *counts;
    IdPair *runs; /* by ascending id in the input */
    size_t run_count;
    size_t run_capacity;

    /* The rows being copied, for messages; NULL between them. */
    sqlite3_stmt *dataset;
    sqlite3_stmt *entrant;
    sqlite3_stmt *trial;
} Merger;

static Status refuse(const Merger *merger, const char *difference) {
    Buffer cell = {.arena = merger->context->arena};
    if (merger->dataset != NULL) {
        buffer_format(&cell, " at data set '%s'", store_text(merger->dataset, 0));
    }
    if (merger->trial != NULL) {
        const char *setting = store_text(merger->entrant, 2);
        const long long split = sqlite3_column_int64(merger->trial, TRIAL_SPLIT);
        buffer_format(&cell, ", learner %s", store_text(merger->entrant, 1));
        if (*setting != '\0') {
            buffer_format(&cell, " set to %s", setting);
        }
        if (text_equal(store_text(merger->trial, TRIAL_KIND), "test")) {
            buffer_format(&cell, ", split %lld", split);
        } else {
            buffer_add(&cell, ", the training figure");
        }
    }
    return BAD_INPUT(merger->context,
                     "%s conflicts with the stores before it%s: %s. Nothing was merged; leave it "
                     "out, or make it again as the others were made",
                     merger->from->path, buffer_text(&cell), difference);
}

/* Readies a statement on the output, with the columns of `row` as its parameters. */
static Status prepare_with(const Merger *merger, const char *sql, sqlite3_stmt *row,
                           sqlite3_stmt **query) {
    TRY(store_query(merger->context, merger->into, query, sql, ""));
    for (int i = 0; i < sqlite3_bind_parameter_count(*query); i++) {
        if (sqlite3_bind_value(*query, i + 1, sqlite3_column_value(row, i)) != SQLITE_OK) {
            return ASSAY_OUT_OF_MEMORY;
        }
    }
    return ASSAY_OK;
}

static int compare_ids(const void *a, const void *b) {
    const int64_t first = ((const IdPair *)a)->from;
    const int64_t second = ((const IdPair *)b)->from;
    return (first > second) - (first < second);
}

static Status bind_run(const Merger *merger, sqlite3_stmt *trial, sqlite3_stmt *insert) {
    const IdPair key = {.from = sqlite3_column_int64(trial, TRIAL_RUN)};
    const IdPair *run = merger->run_count == 0 ? NULL
                                               : bsearch(&key, merger->runs, merger->run_count,
                                                         sizeof key, compare_ids);
    if (run == NULL) {
        return store_damaged(merger->context, merger->from, "a trial lacks its run");
    }
    sqlite3_bind_int64(insert, TRIAL_RUN + 1, run->into);
    return ASSAY_OK;
}

static Status copy_row(const Merger *merger, const TableCopy *table, sqlite3_stmt *row,
                       IdPair *ids) {
    sqlite3_stmt *query = NULL;
    bool is_known = false;
    *ids = (IdPair){.from = sqlite3_column_int64(row, sqlite3_column_count(row) - 1)};
    if (table->find != NULL) {
        TRY(prepare_with(merger, table->find, row, &query));
        TRY(store_next(merger->context, merger->into, query, &is_known));
    }
    if (is_known) {
        ids->into = sqlite3_column_int64(query, 0);
        TRY(*store_text(query, 1) == '\0' ? ASSAY_OK : refuse(merger, store_text(query, 1)));
    }
    const char *change = is_known ? table->update : table->insert;
    if (change != NULL) {
        bool has_row = false;
        TRY(prepare_with(merger, change, row, &query));
        TRY(table == &trials ? bind_run(merger, row, query) : ASSAY_OK);
        TRY(store_next(merger->context, merger->into, query, &has_row));
    }
    ids->is_new = !is_known;
    ids->into = is_known ? ids->into : sqlite3_last_insert_rowid(merger->into->database);
    return ASSAY_OK;
}

/* What to do once a row is in the output. */
typedef Status (*AfterRow)(Merger *merger, sqlite3_stmt *row, IdPair ids);

static Status copy_table(Merger *merger, const TableCopy *table, IdPair parent,
                         AfterRow after_row) {
    sqlite3_stmt *row = NULL;
    TRY(store_query(merger->context, merger->from, &row, table->select, "ii", parent.from,
                    parent.into));
    Status status = ASSAY_OK;
    while (store_has_next(merger->context, merger->from, row, &status)) {
        merger->dataset = table == &datasets ? row : merger->dataset;
        merger->trial = table == &trials ? row : merger->trial;
        IdPair ids;
        TRY(copy_row(merger, table, row, &ids));
        TRY(after_row == NULL ? ASSAY_OK : after_row(merger, row, ids));
        TRY(progress_poll(merger->context));
    }
    return status;
}

static Status after_run(Merger *merger, sqlite3_stmt *row, IdPair ids) {
    (void)row;
    RESERVE(merger->context->arena, merger->runs, merger->run_capacity, merger->run_count + 1);
    merger->runs[merger->run_count++] = ids;
    return ASSAY_OK;
}

static Status after_trial(Merger *merger, sqlite3_stmt *row, IdPair ids) {
    (void)row;
    merger->counts->added += ids.is_new;
    merger->counts->repeated += !ids.is_new;
    TRY(copy_table(merger, &blocks, ids, NULL));
    return ids.is_new ? copy_table(merger, &notes, ids, NULL) : ASSAY_OK;
}

static Status after_entrant(Merger *merger, sqlite3_stmt *row, IdPair ids) {
    merger->entrant = row;
    TRY(copy_table(merger, &trials, ids, after_trial));
    merger->trial = NULL;
    return ASSAY_OK;
}

static Status note_other_scoring(const Merger *merger, sqlite3_stmt *dataset) {
    sqlite3_stmt *query = NULL;
    bool differs = false;
    TRY(prepare_with(merger,
                     "SELECT 1 FROM dataset WHERE name = ?1 AND "
                     "(positive, costs, combination) IS NOT (?9, ?10, ?11)",
                     dataset, &query));
    TRY(store_next(merger->context, merger->into, query, &differs));
    if (differs) {
        add_note(merger->context, NOTE_OTHER_SCORING,
                 "%s scores '%s' with another positive class, cost matrix or estimator than an "
                 "earlier store, whose choice was kept. To be sure of the figures, give "
                 "⟦--positive⟧ and ⟦--cost-matrix⟧ when you read the merged store.",
                 merger->from->path, store_text(dataset, 0));
    }
    return ASSAY_OK;
}

/* Equal hashes vouch for the classes and items. */
static Status after_dataset(Merger *merger, sqlite3_stmt *row, IdPair ids) {
    if (ids.is_new) {
        TRY(copy_table(merger, &classes, ids, NULL));
        TRY(copy_table(merger, &items, ids, NULL));
    } else {
        TRY(note_other_scoring(merger, row));
    }
    TRY(copy_table(merger, &splits, ids, NULL));
    return copy_table(merger, &entrants, ids, after_entrant);
}

Status store_merge(Context *context, Store *from, Store *into, MergeCounts *counts) {
    Merger merger = {.context = context, .from = from, .into = into, .counts = counts};
    const IdPair no_parent = {0};
    *counts = (MergeCounts){0};
    TRY(copy_table(&merger, &study, no_parent, NULL));
    TRY(copy_table(&merger, &runs, no_parent, after_run));
    TRY(copy_table(&merger, &datasets, no_parent, after_dataset));
    TRY(refuse_mixed_revisions(context, into));
    return expect_every_split(context, into);
}
