/* Inserting and finding trials. */
#include "store/trials.h"

#include <string.h>

static const char *kind_of(TrialKey key) {
    return key.is_training ? "training" : "test";
}

/* Someone may have deleted it since the run began. */
static Status check_entrant(Context *context, Store *store, int64_t entrant) {
    sqlite3_stmt *query = NULL;
    bool exists = false;
    TRY(store_query(context, store, &query, "SELECT 1 FROM entrant WHERE id = ?", "i", entrant));
    TRY(store_next(context, store, query, &exists));
    return exists ? ASSAY_OK
                  : BAD_INPUT(context,
                              "another program dropped or redefined one of this run's learners in "
                              "%s; give each its own store",
                              store->path);
}

Status stored_trial_insert(Context *context, Store *store, int64_t run, const StoredTrial *trial) {
    const TrialKey key = trial->key;
    const StoredSplit *split = &trial->split;
    const double *sizes = trial->sizes;
    TRY(check_entrant(context, store, key.entrant));
    if (split->training != NULL) {
        TRY(store_execute(context, store,
                          "INSERT OR IGNORE INTO split VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?)",
                          "iizzzzttt", split->dataset, key.split, split->repeat, split->fold,
                          split->training_count, split->test_count, split->training,
                          split->validation, split->test));
    }
    TRY(store_execute(
        context, store,
        "INSERT OR IGNORE INTO trial VALUES (NULL, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)",
        "itiidnddddddd", key.entrant, kind_of(key), key.split, run, trial->seconds, trial->choice,
        trial->choice_score, sizes[0], sizes[1], sizes[2], sizes[3], sizes[4], sizes[5]));
    if (sqlite3_changes(store->database) == 0) {
        return ASSAY_OK;
    }
    const int64_t id = sqlite3_last_insert_rowid(store->database);
    for (size_t i = 0; i < trial->blocks.count; i++) {
        TRY(store_execute(context, store, "INSERT INTO block VALUES (?, ?, ?)", "izt", id, i,
                          trial->blocks.items[i]));
    }
    for (size_t i = 0; i < trial->note_count; i++) {
        TRY(store_execute(context, store, "INSERT INTO note VALUES (?, ?, ?, ?)", "iztt", id, i,
                          trial->notes[i].code, trial->notes[i].text));
    }
    return ASSAY_OK;
}

Status stored_note_read(Arena *arena, sqlite3_stmt *query, Note *note) {
    if (sqlite3_column_type(query, 0) != SQLITE_NULL) {
        TRY(allocated(note->code = arena_copy(arena, store_text(query, 0))));
    }
    const char *text = store_text(query, 1);
    const char *word = strrchr(text, ' ');
    const int length = word == NULL ? 0 : (int)strspn(++word, "abcdefghijklmnopqrstuvwxyz-");
    note->text = length > 2 && strspn(word, "-") == 2 && text_equal(word + length, ".")
                     ? arena_format(arena, "%.*s⟦%.*s⟧.", (int)(word - text), text, length, word)
                     : arena_copy(arena, text);
    return allocated(note->text);
}

static Status read_notes(Context *context, Store *store, int64_t id, StoredTrial *trial) {
    sqlite3_stmt *query = NULL;
    TRY(store_query(context, store, &query,
                    "SELECT code, text FROM note WHERE trial = ? ORDER BY number", "i", id));
    Note *notes = NULL;
    size_t capacity = 0;
    Status status = ASSAY_OK;
    while (store_has_next(context, store, query, &status)) {
        RESERVE(context->arena, notes, capacity, trial->note_count + 1);
        trial->notes = notes;
        TRY(stored_note_read(context->arena, query, &notes[trial->note_count++]));
    }
    return status;
}

static Status read_trial(Context *context, Store *store, sqlite3_stmt *query,
                         RecalledTrial *found) {
    enum { ID, SECONDS, CHOICE, CHOICE_SCORE, FIRST_SIZE };
    StoredTrial *trial = &found->trial;
    trial->seconds = store_number(query, SECONDS);
    trial->choice = sqlite3_column_type(query, CHOICE) == SQLITE_NULL
                        ? STORE_NULL
                        : sqlite3_column_int64(query, CHOICE);
    trial->choice_score = store_number(query, CHOICE_SCORE);
    for (int i = 0; i < STORED_SIZE_COUNT; i++) {
        trial->sizes[i] = store_number(query, FIRST_SIZE + i);
    }
    const int64_t id = sqlite3_column_int64(query, ID);
    TRY(read_notes(context, store, id, trial));
    return blocks_read(context, store, id, found->count, found->class_count, found->rows,
                       found->outputs);
}

Status stored_trial_find(Context *context, Store *store, TrialKey key, RecalledTrial *found) {
    found->trial = (StoredTrial){.key = key};
    sqlite3_stmt *query = NULL;
    TRY(store_query(context, store, &query,
                    "SELECT id, seconds, choice, choice_score, nodes, leaves, depth, rules, "
                    "literals, parameters FROM trial WHERE entrant = ? AND kind = ? AND split = ?",
                    "iti", key.entrant, kind_of(key), key.split));
    TRY(store_next(context, store, query, &found->is_found));
    /* The open query keeps one lock over all the reading. */
    const Status status = found->is_found ? read_trial(context, store, query, found) : ASSAY_OK;
    sqlite3_reset(query);
    return status;
}
