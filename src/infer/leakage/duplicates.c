/* Test rows that have a twin in training, more often than chance would give. */
#include <math.h>

#include "infer/leakage/checks.h"

enum {
    SAMPLED_ROWS = 2000,
    COUNTER_BITS = 14,
    MIN_SPLITS_CHECKED = 10,
    ROWS_CHECKED = 4000000, /* over all splits, once past the fewest */
    MIN_TWINS = 3,
    MANY_VALUES = 200
};

static const double MIN_EXCESS = 0.01; /* of the test rows */

static uint64_t mix(uint64_t hash, uint64_t key) {
    const uint64_t product = (hash ^ key ^ (key >> 32U)) * UINT64_C(0x9E3779B97F4A7C15);
    return product ^ (product >> 29U);
}

/* A sum over the last `most` entries that are not 0, so that none waits for the one before. In
 * text, the last columns tend to be the rarest words. */
static uint64_t hash_sparse_row(const SparseBlock *block, size_t row, size_t most) {
    enum { ROWS_AHEAD = 16 };
    if (row + ROWS_AHEAD < block->row_count && block->starts[row + ROWS_AHEAD] > 0) {
        __builtin_prefetch(&block->values[block->starts[row + ROWS_AHEAD] - 1]);
        __builtin_prefetch(&block->columns[block->starts[row + ROWS_AHEAD] - 1]);
    }
    uint64_t hash = 0;
    for (int64_t at = block->starts[row + 1]; most > 0 && at-- > block->starts[row];) {
        most -= block->values[at] != 0;
        const uint64_t key = isnan(block->values[at]) ? MISSING_KEY : sort_key(block->values[at]);
        hash += block->values[at] == 0 ? 0 : mix(mix(1, (uint64_t)block->columns[at]), key);
    }
    return hash;
}

/* The rows that may yet have a twin, and the hashes of their features so far. */
typedef struct Suspects {
    int32_t *rows;
    uint64_t *hashes;
    size_t count;
} Suspects;

/* Points each suspect to the first with its hash, and keeps only those that share theirs. */
static Status match_suspects(Arena *arena, Suspects *suspects, int32_t *originals) {
    const ArenaMark mark = arena_mark(arena);
    const size_t slot_count = 2 * suspects->count;
    uint64_t *hashes = suspects->hashes;
    uint32_t *slots = NULL; /* 1 more than a place among the suspects */
    bool *has_twin = NULL;
    NEW(arena, slots, slot_count);
    NEW(arena, has_twin, suspects->count);
    for (size_t place = 0; place < suspects->count; place++) {
        size_t slot = ((hashes[place] >> 32U) * slot_count) >> 32U;
        while (slots[slot] != 0 && hashes[slots[slot] - 1] != hashes[place]) {
            slot = slot + 1 == slot_count ? 0 : slot + 1;
        }
        slots[slot] = slots[slot] == 0 ? (uint32_t)place + 1 : slots[slot];
        const size_t first = slots[slot] - 1;
        has_twin[first] = has_twin[place] = first != place;
        originals[suspects->rows[place]] = suspects->rows[first];
    }
    size_t kept = 0;
    for (size_t place = 0; place < suspects->count; place++) {
        suspects->rows[kept] = suspects->rows[place];
        hashes[kept] = hashes[place];
        kept += has_twin[place];
    }
    suspects->count = kept;
    arena_rewind(arena, mark);
    return ASSAY_OK;
}

/* Rows are taken to be equal if their 64-bit hashes are. A few features usually tell most rows from
 * all others, and the rest of such a row is not read. */
static Status find_originals(Context *context, const Dataset *dataset, int32_t *originals,
                             bool *has_twins) {
    enum { GROWTH = 8, FIRST_ENTRIES = 3 };
    Suspects suspects = {.count = dataset->row_count};
    NEW_UNSET(context->arena, suspects.rows, suspects.count);
    NEW_UNSET(context->arena, suspects.hashes, suspects.count);
    for (size_t row = 0; row < suspects.count; row++) {
        suspects.rows[row] = (int32_t)row;
        suspects.hashes[row] =
            dataset->sparse != NULL ? hash_sparse_row(dataset->sparse, row, FIRST_ENTRIES) : 0;
    }
    if (dataset->sparse != NULL) {
        TRY(match_suspects(context->arena, &suspects, originals));
        for (size_t place = 0; place < suspects.count; place++) {
            suspects.hashes[place] =
                hash_sparse_row(dataset->sparse, (size_t)suspects.rows[place], SIZE_MAX);
        }
    }
    const size_t feature_count = dataset->sparse != NULL ? 0 : dataset->feature_count;
    for (size_t feature = 0, next_match = GROWTH; feature < feature_count; feature++) {
        if (feature == next_match && feature_count > 2 * feature) {
            TRY(match_suspects(context->arena, &suspects, originals));
            next_match *= GROWTH;
        }
        const Column column = dataset->features[feature];
        for (size_t place = 0; place < suspects.count; place++) {
            suspects.hashes[place] =
                mix(suspects.hashes[place] + 1, cell_key(&column, (size_t)suspects.rows[place]));
        }
        TRY(progress_poll(context));
    }
    TRY(match_suspects(context->arena, &suspects, originals));
    *has_twins = suspects.count > 0;
    return ASSAY_OK;
}

typedef struct Twins {
    size_t tested;
    size_t found;
    size_t training_rows; /* of the last split checked */
    int32_t example[2];   /* a test row and its twin */
} Twins;

/* Over the first repeat, or as much of it as is cheap. */
static Status count_twins(Context *context, const Dataset *dataset, const Splits *splits,
                          const int32_t *originals, Twins *twins) {
    const size_t count = dataset->row_count;
    for (size_t index = 0; index < splits->resampling.folds &&
                           (index < MIN_SPLITS_CHECKED || index * count < ROWS_CHECKED);
         index++) {
        const ArenaMark mark = arena_mark(context->arena);
        int32_t *trained = NULL; /* by original: 1 more than a training row that equals it */
        NEW(context->arena, trained, count);
        Split split;
        TRY(splits_get(context->arena, splits, index, &split));
        for (size_t i = 0; i < split.training.count; i++) {
            trained[originals[split.training.rows[i]]] = split.training.rows[i] + 1;
        }
        for (size_t i = 0; i < split.test.count; i++) {
            const int32_t twin = trained[originals[split.test.rows[i]]] - 1;
            if (twin >= 0 && twins->found++ == 0) {
                twins->example[0] = split.test.rows[i];
                twins->example[1] = twin;
            }
        }
        twins->tested += split.test.count;
        twins->training_rows = split.training.count;
        arena_rewind(context->arena, mark);
        TRY(progress_poll(context));
    }
    return ASSAY_OK;
}

static size_t class_at(const Dataset *dataset, int32_t row) {
    return dataset->target.classes == NULL ? 0 : (size_t)dataset->target.classes[row];
}

/* The share of rows that would have a twin among `training_rows` others if features were
 * independent within each class. Values that share a counter only make it higher. */
static Status chance_of_twin(Context *context, const Dataset *dataset, size_t training_rows,
                             double *share) {
    int32_t *rows = NULL;
    size_t count = 0;
    TRY(draw_some_rows(context, dataset, SAMPLED_ROWS, false, &rows, &count));
    double *class_sizes = NULL;
    double *chances = NULL;
    uint16_t *counters = NULL;
    uint16_t *places = NULL;
    NEW(context->arena, class_sizes, dataset->target.class_count + 1);
    NEW(context->arena, chances, count);
    NEW(context->arena, counters, 1U << COUNTER_BITS);
    NEW(context->arena, places, count);
    for (size_t i = 0; i < count; i++) {
        class_sizes[class_at(dataset, rows[i])]++;
    }
    for (size_t i = 0; i < count; i++) {
        chances[i] = class_sizes[class_at(dataset, rows[i])] / (double)count;
    }
    Sampled sampled;
    TRY(sample_features(context->arena, dataset, rows, count, 1, &sampled));
    for (size_t feature = 0; feature < sampled.feature_count; feature++) {
        const Column column = sampled_feature(&sampled, feature, rows, count);
        memset(counters, 0, sizeof *counters << COUNTER_BITS);
        for (size_t i = 0; i < count; i++) {
            const uint64_t key = cell_key(&column, (size_t)rows[i]);
            places[i] =
                (uint16_t)(mix(mix(1, class_at(dataset, rows[i])), key) >> (64U - COUNTER_BITS));
            counters[places[i]]++;
        }
        for (size_t i = 0; i < count; i++) {
            chances[i] *= fmin(1, counters[places[i]] / class_sizes[class_at(dataset, rows[i])]);
        }
        TRY(progress_poll(context));
    }
    *share = 0;
    for (size_t i = 0; i < count; i++) {
        *share -= expm1(-(double)training_rows * chances[i]) / (double)count;
    }
    return ASSAY_OK;
}

/* Real features are not independent, so the odds of a twin must be several times those of chance,
 * and the count far beyond its sampling error. Twins come in pairs, which doubles its variance. */
static bool is_beyond_chance(const Twins *twins, double chance) {
    const double odds_factor = 4;
    const double deviations = 3;
    const double usual = odds_factor * chance / (1 + (odds_factor - 1) * chance);
    const double tested = (double)twins->tested;
    const double noise = deviations * sqrt(2 * chance * (1 - chance) / tested);
    return (double)twins->found / tested > usual + fmax(noise, MIN_EXCESS);
}

Status find_duplicates(Context *context, const Dataset *dataset, const Splits *splits,
                       DuplicateRows *duplicates, const int32_t **originals) {
    int32_t *first = NULL;
    NEW_UNSET(context->arena, first, dataset->row_count);
    bool has_twins = false;
    TRY(find_originals(context, dataset, first, &has_twins));
    Twins twins = {0};
    if (has_twins) {
        TRY(count_twins(context, dataset, splits, first, &twins));
    }
    if (twins.found < MIN_TWINS || !is_beyond_chance(&twins, 0)) {
        return ASSAY_OK;
    }
    double chance = 0;
    TRY(chance_of_twin(context, dataset, twins.training_rows, &chance));
    if (is_beyond_chance(&twins, chance)) {
        *duplicates = (DuplicateRows){(double)twins.found / (double)twins.tested, chance,
                                      twins.example[0], twins.example[1]};
        *originals = first;
    }
    return ASSAY_OK;
}

/* Whether a numeric feature has a value of its own for most of the distinct rows, or very many.
 * Coarse features that go together repeat far more often than independent ones would. */
static Status has_fine_feature(Context *context, const Dataset *dataset, size_t distinct_rows,
                               bool *answer) {
    int32_t *rows = NULL;
    uint64_t *keys = NULL;
    size_t count = 0;
    TRY(draw_some_rows(context, dataset, SAMPLED_ROWS, false, &rows, &count));
    NEW_UNSET(context->arena, keys, count);
    *answer = false;
    Sampled sampled;
    TRY(sample_features(context->arena, dataset, rows, count, 1, &sampled));
    for (size_t feature = 0; feature < sampled.feature_count && !*answer; feature++) {
        const Column column = sampled_feature(&sampled, feature, rows, count);
        if (column.type != COLUMN_NUMERIC) {
            continue;
        }
        for (size_t i = 0; i < count; i++) {
            keys[i] = cell_key(&column, (size_t)rows[i]);
        }
        TRY(sort_keys(context->arena, keys, rows, count));
        size_t values = 1;
        for (size_t i = 1; i < count; i++) {
            values += keys[i] != keys[i - 1];
        }
        *answer = values >= MANY_VALUES || 2 * values > distinct_rows;
    }
    return ASSAY_OK;
}

Status find_copies(Context *context, const Dataset *dataset, const int32_t **originals) {
    const size_t count = dataset->row_count;
    int32_t *first = NULL;
    bool *has_twin = NULL;
    NEW_UNSET(context->arena, first, count);
    const ArenaMark mark = arena_mark(context->arena);
    bool are_copies = false;
    TRY(find_originals(context, dataset, first, &are_copies));
    NEW(context->arena, has_twin, count);
    Twins twins = {.tested = count};
    size_t distinct_rows = count;
    for (size_t row = 0; row < count; row++) {
        if ((size_t)first[row] != row) {
            twins.found += has_twin[first[row]] ? 1 : 2;
            has_twin[first[row]] = true;
            distinct_rows--;
        }
    }
    are_copies = twins.found >= MIN_TWINS && is_beyond_chance(&twins, 0);
    if (are_copies) {
        double chance = 0;
        TRY(chance_of_twin(context, dataset, count, &chance));
        TRY(has_fine_feature(context, dataset, distinct_rows, &are_copies));
        are_copies &= is_beyond_chance(&twins, chance);
    }
    arena_rewind(context->arena, mark);
    *originals = are_copies ? first : NULL;
    return ASSAY_OK;
}
