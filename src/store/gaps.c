/* Counting a store's trials and shards against those that it expects. */
#include "store/gaps.h"

#include "base/text.h"

enum { MAX_SHARDS_LISTED = 10000, MAX_RANGES_SHOWN = 20 };

Status store_gaps(Context *context, Store *store, Gaps *gaps) {
    sqlite3_stmt *query = NULL;
    TRY(store_query(context, store, &query,
                    "SELECT d.name, e.learner, sum((SELECT count(*) FROM trial t "
                    "WHERE t.entrant = e.id AND iif(t.kind = 'test', t.split < e.split_count, "
                    "t.split = e.training_split))), "
                    "sum(e.split_count + (e.training_split IS NOT NULL)) "
                    "FROM entrant e JOIN dataset d ON d.id = e.dataset GROUP BY d.id, e.learner "
                    "ORDER BY d.id, min(e.id)",
                    ""));
    *gaps = (Gaps){0};
    Status status = ASSAY_OK;
    while (store_has_next(context, store, query, &status)) {
        Gap gap = {.finished = (size_t)sqlite3_column_int64(query, 2),
                   .expected = (size_t)sqlite3_column_int64(query, 3)};
        gaps->finished += gap.finished;
        gaps->expected += gap.expected;
        if (gap.finished < gap.expected) {
            TRY(allocated(gap.dataset = arena_copy(context->arena, store_text(query, 0))));
            TRY(allocated(gap.learner = arena_copy(context->arena, store_text(query, 1))));
            RESERVE(context->arena, gaps->items, gaps->capacity, gaps->count + 1);
            gaps->items[gaps->count++] = gap;
        }
    }
    return status;
}

/* "2,5-7", as sbatch --array takes them. */
static void add_ranges(Buffer *words, const int32_t *numbers, size_t count) {
    size_t shown = 0;
    for (size_t last = 0, first = 0; last < count; last++) {
        if (last + 1 < count && numbers[last + 1] == numbers[last] + 1) {
            continue;
        }
        if (shown++ == MAX_RANGES_SHOWN) {
            buffer_add(words, ",...");
            return;
        }
        buffer_format(words, "%s%d", first > 0 ? "," : "", numbers[first]);
        if (last > first) {
            buffer_format(words, "-%d", numbers[last]);
        }
        first = last + 1;
    }
}

static Status advise(Arena *arena, AbsentShards *shards) {
    Buffer words = {.arena = arena};
    if (shards->count > 0) {
        buffer_format(&words, "It lacks shard%s ", plural(shards->count));
        add_ranges(&words, shards->items, shards->count);
        buffer_format(&words,
                      " of %zu: add %s with ⟦`assay merge`⟧, or run the study with this store and "
                      "no ⟦--shard⟧",
                      shards->shard_count, shards->count == 1 ? "it" : "them");
    } else if (shards->shard_count > 0) {
        buffer_add(&words, "It has every shard, so one was stopped, had failures or had fewer "
                           "repeats than another: run the study with this store to train the rest");
    } else {
        buffer_add(&words, "A run was stopped, had failures or had fewer repeats than another: run "
                           "the study with this store to train the rest");
    }
    return buffer_finish(&words, &shards->advice);
}

Status store_absent_shards(Context *context, Store *store, AbsentShards *shards) {
    sqlite3_stmt *query = NULL;
    bool has_row = false;
    *shards = (AbsentShards){0};
    TRY(store_query(context, store, &query,
                    "SELECT shard_count FROM run WHERE shard_count > 0 "
                    "ORDER BY started DESC, id DESC LIMIT 1",
                    ""));
    TRY(store_next(context, store, query, &has_row));
    shards->shard_count = has_row ? (size_t)sqlite3_column_int64(query, 0) : 0;
    NEW(context->arena, shards->items, MAX_SHARDS_LISTED);
    TRY(store_query(context, store, &query,
                    "SELECT shard FROM run WHERE shard_count = ?1 AND shard BETWEEN 1 AND ?1 "
                    "UNION SELECT ?1 + 1 ORDER BY 1",
                    "z", shards->shard_count));
    for (int64_t next = 1; has_row;) {
        TRY(store_next(context, store, query, &has_row));
        const int64_t present = has_row ? sqlite3_column_int64(query, 0) : 0;
        for (; next < present && shards->count < MAX_SHARDS_LISTED; next++) {
            shards->items[shards->count++] = (int32_t)next;
        }
        next++;
    }
    return advise(context->arena, shards);
}
