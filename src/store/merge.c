/* Copying one store into another. Rows are matched by what they are, never by their ids. */
#include "store/merge.h"

#include <stdlib.h>

#include "base/text.h"
#include "store/register.h"

/* How a table is copied. The columns of `select` are the parameters of the other statements. Its
 * own are the parent's ids: ?1 in the input, and ?2 in the output. */
typedef struct Recipe {
    const char *select;
    const char *find; /* the id of the same row in the output, and how it differs or NULL */
    const char *insert;
    const char *update; /* for a row that was found; may be NULL */
} Recipe;

static const Recipe study = {
    .select = "SELECT seed, plan, revision FROM study WHERE ?1 = ?2",
    .find = "SELECT id, CASE WHEN seed <> ?1 THEN printf('its seed is %d, not %d', ?1, seed) "
            "WHEN plan <> ?2 THEN printf('its plan is %s, not %s', ?2, plan) "
            "WHEN revision <> ?3 THEN 'its learners are those of another release' END FROM study",
    .insert = "INSERT INTO study (id, seed, plan, revision) VALUES (1, ?1, ?2, ?3)"};

#define RUN "started, version, host, plan, metrics, shard, shard_count"
static const Recipe runs = {
    .select = "SELECT " RUN ", id FROM run WHERE ?1 = ?2 ORDER BY id",
    .find = "SELECT id, NULL FROM run WHERE (" RUN ") IS (?1, ?2, ?3, ?4, ?5, ?6, ?7)",
    .insert = "INSERT INTO run (" RUN ") VALUES (?1, ?2, ?3, ?4, ?5, ?6, ?7)"};

#define DATA "name, sha256, source, target, row_count, feature_count, class_count"
#define DESIGN                                                                            \
    "split_count, positive, costs, combination, plan, is_optimistic, folds, test_ratio, " \
    "tested_rows, tested_groups"
#define DESIGN_VALUES "?8, ?9, ?10, ?11, ?12, ?13, ?14, ?15, ?16, ?17"
static const Recipe datasets = {
    .select = "SELECT " DATA ", " DESIGN ", id FROM dataset WHERE ?1 = ?2 ORDER BY id",
    .find = "SELECT id, iif(sha256 = ?2, NULL, 'the data, or the roles of its columns, differ') "
            "FROM dataset WHERE name = ?1",
    .insert = "INSERT INTO dataset (" DATA ", " DESIGN ") "
              "VALUES (?1, ?2, ?3, ?4, ?5, ?6, ?7, " DESIGN_VALUES ")",
    .update = "UPDATE dataset SET (" DESIGN ") = (" DESIGN_VALUES ") "
              "WHERE name = ?1 AND split_count < ?8"};

static const Recipe classes = {.select = "SELECT ?2, number, name FROM class WHERE dataset = ?1",
                               .insert =
                                   "INSERT INTO class (dataset, number, name) VALUES (?1, ?2, ?3)"};

#define ITEM "row, source_row, actual, weight, cluster"
static const Recipe items = {.select = "SELECT ?2, " ITEM " FROM item WHERE dataset = ?1",
                             .insert = "INSERT INTO item (dataset, " ITEM
                                       ") VALUES (?1, ?2, ?3, ?4, ?5, ?6)"};

#define SPLIT "number, training, validation, test, repeat, fold, training_count, test_count"
static const Recipe splits = {
    .select = "SELECT ?2, " SPLIT " FROM split WHERE dataset = ?1 ORDER BY number",
    .find = "SELECT number, iif((training, validation, test) = (?3, ?4, ?5), NULL, "
            "printf('repeat %d, fold %d has other rows', ?6, ?7)) "
            "FROM split WHERE dataset = ?1 AND number = ?2",
    .insert = "INSERT INTO split (dataset, " SPLIT ") VALUES (?1, ?2, ?3, ?4, ?5, ?6, ?7, ?8, ?9)"};

#define ENTRANT "learner, setting, definition, is_optimistic, split_count, training_split"
static const Recipe entrants = {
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
static const Recipe trials = {
    .select = "SELECT ?2, " TRIAL ", run, id FROM trial WHERE entrant = ?1",
    .find = "SELECT id, iif(choice IS ?4, NULL, 'tuning chose another setting') "
            "FROM trial WHERE (entrant, kind, split) = (?1, ?2, ?3)",
    .insert = "INSERT INTO trial (entrant, " TRIAL ", run) "
              "VALUES (?1, ?2, ?3, ?4, ?5, ?6, ?7, ?8, ?9, ?10, ?11, ?12, ?13)"};

static const Recipe blocks = {
    .select = "SELECT ?2, number, predictions FROM block WHERE trial = ?1 ORDER BY number",
    .find = "SELECT number, iif(predictions = ?3, NULL, 'the predictions differ') "
            "FROM block WHERE trial = ?1 AND number = ?2",
    .insert = "INSERT INTO block (trial, number, predictions) VALUES (?1, ?2, ?3)"};

static const Recipe notes = {
    .select = "SELECT ?2, number, code, text FROM note WHERE trial = ?1",
    .insert = "INSERT INTO note (trial, number, code, text) VALUES (?1, ?2, ?3, ?4)"};

/* One row's ids in the two stores. */
typedef struct Link {
    int64_t from;
    int64_t into;
    bool is_new;
} Link;

typedef struct Merger {
    Context *context;
    Store *from;
    Store *into;
    MergeCounts *counts;
    Link *runs; /* by ascending id in the input */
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
        buffer_format(&cell, ", learner %s%s%s, ", store_text(merger->entrant, 1),
                      *setting != '\0' ? " set to " : "", setting);
        if (text_equal(store_text(merger->trial, TRIAL_KIND), "test")) {
            buffer_format(&cell, "split %lld", split);
        } else {
            buffer_add(&cell, "the training figure");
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

static int compare_links(const void *a, const void *b) {
    const int64_t first = ((const Link *)a)->from;
    const int64_t second = ((const Link *)b)->from;
    return (first > second) - (first < second);
}

static Status bind_run(const Merger *merger, sqlite3_stmt *trial, sqlite3_stmt *insert) {
    const Link key = {.from = sqlite3_column_int64(trial, TRIAL_RUN)};
    const Link *run = merger->run_count == 0 ? NULL
                                             : bsearch(&key, merger->runs, merger->run_count,
                                                       sizeof key, compare_links);
    if (run == NULL) {
        return store_damaged(merger->context, merger->from, "a trial lacks its run");
    }
    sqlite3_bind_int64(insert, TRIAL_RUN + 1, run->into);
    return ASSAY_OK;
}

static Status copy_row(const Merger *merger, const Recipe *recipe, sqlite3_stmt *row, Link *link) {
    sqlite3_stmt *query = NULL;
    bool is_known = false;
    *link = (Link){.from = sqlite3_column_int64(row, sqlite3_column_count(row) - 1)};
    if (recipe->find != NULL) {
        TRY(prepare_with(merger, recipe->find, row, &query));
        TRY(store_next(merger->context, merger->into, query, &is_known));
    }
    if (is_known) {
        link->into = sqlite3_column_int64(query, 0);
        TRY(*store_text(query, 1) == '\0' ? ASSAY_OK : refuse(merger, store_text(query, 1)));
    }
    const char *change = is_known ? recipe->update : recipe->insert;
    if (change != NULL) {
        bool has_row = false;
        TRY(prepare_with(merger, change, row, &query));
        TRY(recipe == &trials ? bind_run(merger, row, query) : ASSAY_OK);
        TRY(store_next(merger->context, merger->into, query, &has_row));
    }
    link->is_new = !is_known;
    link->into = is_known ? link->into : sqlite3_last_insert_rowid(merger->into->database);
    return ASSAY_OK;
}

/* What to do once a row is in the output. */
typedef Status (*Sequel)(Merger *merger, sqlite3_stmt *row, Link link);

static Status copy_table(Merger *merger, const Recipe *recipe, Link parent, Sequel sequel) {
    sqlite3_stmt *row = NULL;
    TRY(store_query(merger->context, merger->from, &row, recipe->select, "ii", parent.from,
                    parent.into));
    for (;;) {
        bool has_row = false;
        TRY(store_next(merger->context, merger->from, row, &has_row));
        if (!has_row) {
            return ASSAY_OK;
        }
        merger->dataset = recipe == &datasets ? row : merger->dataset;
        merger->trial = recipe == &trials ? row : merger->trial;
        Link link;
        TRY(copy_row(merger, recipe, row, &link));
        TRY(sequel == NULL ? ASSAY_OK : sequel(merger, row, link));
        TRY(progress_poll(merger->context));
    }
}

static Status after_run(Merger *merger, sqlite3_stmt *row, Link link) {
    (void)row;
    RESERVE(merger->context->arena, merger->runs, merger->run_capacity, merger->run_count + 1);
    merger->runs[merger->run_count++] = link;
    return ASSAY_OK;
}

static Status after_trial(Merger *merger, sqlite3_stmt *row, Link link) {
    (void)row;
    merger->counts->added += link.is_new;
    merger->counts->repeated += !link.is_new;
    TRY(copy_table(merger, &blocks, link, NULL));
    return link.is_new ? copy_table(merger, &notes, link, NULL) : ASSAY_OK;
}

static Status after_entrant(Merger *merger, sqlite3_stmt *row, Link link) {
    merger->entrant = row;
    TRY(copy_table(merger, &trials, link, after_trial));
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
static Status after_dataset(Merger *merger, sqlite3_stmt *row, Link link) {
    if (link.is_new) {
        TRY(copy_table(merger, &classes, link, NULL));
        TRY(copy_table(merger, &items, link, NULL));
    } else {
        TRY(note_other_scoring(merger, row));
    }
    TRY(copy_table(merger, &splits, link, NULL));
    return copy_table(merger, &entrants, link, after_entrant);
}

Status store_merge(Context *context, Store *from, Store *into, MergeCounts *counts) {
    Merger merger = {.context = context, .from = from, .into = into, .counts = counts};
    const Link no_parent = {0};
    *counts = (MergeCounts){0};
    TRY(copy_table(&merger, &study, no_parent, NULL));
    TRY(copy_table(&merger, &runs, no_parent, after_run));
    TRY(copy_table(&merger, &datasets, no_parent, after_dataset));
    return expect_every_split(context, into);
}
