/* Target leakage, by two-fold cross-validation of a nearest-neighbour rule on each single feature:
 * a sample is cut in two, and each row is predicted from the rows of the other half that are
 * nearest to it in that feature. Under MIN_ROWS rows, nothing is found. A feature costs a sort of
 * SCREENED_ROWS keys. */
#include <math.h>

#include "infer/leakage/checks.h"

enum {
    GLANCED_ROWS = 40, /* of many continuous features, those that do no good here are passed over */
    MANY_FEATURES = 100,
    SCREENED_ROWS = 256,    /* every feature is tried on these */
    CONFIRMING_ROWS = 8192, /* and the few that pass, on these */
    SAMPLED_PER_CLASS = 8,  /* at least, if the class has them */
    MIN_OF_CLASS = 4,
    MIN_ROWS = 20
};

static const double SCREENING_ERROR = 0.25;
static const double CLASS_ERROR = 0.01;
static const double RANK_ERROR = 0.02;
static const double MIN_EVIDENCE = 9; /* nats: a chance of about 1 in 10,000 */

typedef struct Halves {
    const Target *target;
    size_t count;
    int32_t *rows;
    bool *sides;
    double *truths;      /* the class, or the midrank of the value */
    size_t *class_sizes; /* NULL for regression */
} Halves;

/* Puts the rows in order of their target, and ranks it. */
static Status rank_target(Arena *arena, Halves *halves) {
    const Target *target = halves->target;
    uint64_t *keys = NULL;
    NEW_UNSET(arena, keys, halves->count);
    NEW_UNSET(arena, halves->truths, halves->count);
    for (size_t i = 0; i < halves->count; i++) {
        const int32_t row = halves->rows[i];
        keys[i] = target->classes ? (uint64_t)target->classes[row] : sort_key(target->values[row]);
    }
    TRY(sort_keys(arena, keys, halves->rows, halves->count));
    if (target->classes != NULL) {
        NEW(arena, halves->class_sizes, target->class_count);
    }
    for (size_t start = 0, end = 0; start < halves->count; start = end) {
        while (end < halves->count && keys[end] == keys[start]) {
            end++;
        }
        for (size_t i = start; i < end; i++) {
            halves->truths[i] = target->classes ? (double)keys[i] : (double)(start + end) / 2;
        }
        if (target->classes != NULL) {
            halves->class_sizes[keys[start]] = end - start;
        }
    }
    return ASSAY_OK;
}

static Status halves_make(Context *context, const Dataset *dataset, const int32_t *units,
                          size_t most, Halves *halves) {
    const size_t classes = dataset->target.class_count;
    const size_t share = classes == 0 ? most : most / classes;
    *halves = (Halves){.target = &dataset->target};
    TRY(draw_some_rows(context, dataset, share < SAMPLED_PER_CLASS ? SAMPLED_PER_CLASS : share,
                       classes > 0, &halves->rows, &halves->count));
    TRY(rank_target(context->arena, halves));
    uint8_t *unit_sides = NULL; /* 0 until dealt, then 1 or 2 */
    NEW(context->arena, unit_sides, units == NULL ? 0 : dataset->row_count);
    NEW(context->arena, halves->sides, halves->count);
    size_t dealt = 0;
    for (size_t i = 0; i < halves->count; i++) {
        uint8_t own = 0;
        uint8_t *side = units == NULL ? &own : &unit_sides[units[halves->rows[i]]];
        if (*side == 0) {
            *side = (uint8_t)(1 + dealt++ % 2);
        }
        halves->sides[i] = *side == 2;
    }
    return ASSAY_OK;
}

/* What the rows of one half that share a value predict. */
typedef struct TiedRows {
    uint64_t key;
    double guess; /* their mean, or their majority (Boyer and Moore 1991) */
    size_t votes;
} TiedRows;

static void tied_rows_add(TiedRows *run, double truth, bool has_classes) {
    if (!has_classes) {
        run->guess += (truth - run->guess) / (double)++run->votes;
    } else if (run->votes == 0 || run->guess == truth) {
        run->guess = truth;
        run->votes++;
    } else {
        run->votes--;
    }
}

/* `next` is the first run whose key is not below `key`. NaN if none can speak for it. */
static double nearest_guess(const TiedRows *runs, size_t count, size_t next, uint64_t key,
                            bool is_ordered) {
    if (next < count && runs[next].key == key) {
        return runs[next].guess;
    }
    const bool has_above = next < count && runs[next].key != MISSING_KEY;
    if (!is_ordered || key == MISSING_KEY || (!has_above && next == 0)) {
        return NAN;
    }
    const double value = sort_key_value(key);
    const bool takes_above =
        next == 0 || (has_above && sort_key_value(runs[next].key) - value <
                                       value - sort_key_value(runs[next - 1].key));
    return runs[takes_above ? next : next - 1].guess;
}

static Status cross_predict(Arena *arena, const Halves *halves, const Column *column,
                            bool by_absence, double *guesses) {
    uint64_t *keys = NULL;
    int32_t *order = NULL;
    TiedRows *runs = NULL;
    NEW_UNSET(arena, keys, halves->count);
    NEW_UNSET(arena, order, halves->count);
    NEW_UNSET(arena, runs, halves->count);
    for (size_t i = 0; i < halves->count; i++) {
        keys[i] = cell_key(column, (size_t)halves->rows[i]);
        keys[i] = by_absence && keys[i] != MISSING_KEY ? 0 : keys[i];
        order[i] = (int32_t)i;
    }
    TRY(sort_keys(arena, keys, order, halves->count));
    for (int side = 0; side < 2; side++) {
        size_t count = 0;
        for (size_t i = 0; i < halves->count; i++) {
            if (halves->sides[order[i]] == side) {
                if (count == 0 || runs[count - 1].key != keys[i]) {
                    runs[count++] = (TiedRows){.key = keys[i]};
                }
                tied_rows_add(&runs[count - 1], halves->truths[order[i]],
                              halves->class_sizes != NULL);
            }
        }
        for (size_t i = 0, next = 0; i < halves->count; i++) {
            while (next < count && runs[next].key < keys[i]) {
                next++;
            }
            if (halves->sides[order[i]] != side) {
                guesses[order[i]] = nearest_guess(runs, count, next, keys[i],
                                                  column->type == COLUMN_NUMERIC && !by_absence);
            }
        }
    }
    return ASSAY_OK;
}

typedef struct FeatureFit {
    double error;    /* the mean over classes, or the share of the ranks' variance */
    double excess;   /* the same, less what the coarseness of a small sample explains */
    double evidence; /* about minus the log of the chance that noise would do as well */
} FeatureFit;

/* Each class may lose one row at a boundary. */
static FeatureFit fit_to_classes(const Halves *halves, const double *guesses) {
    FeatureFit fit = {0};
    double classes = 0;
    double rows = 0;
    double all_wrong = 0;
    for (size_t start = 0, size = 0; start < halves->count; start += size) {
        size = halves->class_sizes[(size_t)halves->truths[start]];
        double wrong = 0;
        for (size_t i = start; i < start + size; i++) {
            wrong += guesses[i] != halves->truths[i];
        }
        if (size >= MIN_OF_CLASS) {
            classes++;
            rows += (double)size;
            all_wrong += wrong;
            fit.error += wrong / (double)size;
            fit.excess += fmax(0, wrong - 1) / (double)size;
            fit.evidence -= (double)size * log((double)size);
        }
    }
    const double ways_to_err = all_wrong == 0 ? 0 : all_wrong * log(M_E * rows / all_wrong);
    return (FeatureFit){fit.error / classes, fit.excess / classes,
                        fit.evidence + rows * log(rows) - ways_to_err};
}

/* A neighbour from the other half is a rank away even where the feature is the target. */
static FeatureFit fit_to_ranks(const Halves *halves, const double *guesses) {
    const double count = (double)halves->count;
    double missed = 0;
    double spread = 0;
    for (size_t i = 0; i < halves->count; i++) {
        const double deviation = halves->truths[i] - count / 2;
        const double miss = isnan(guesses[i]) ? deviation : halves->truths[i] - guesses[i];
        missed += miss * miss;
        spread += deviation * deviation;
    }
    /* Where nearly all targets tie, the spread shows how few rows there are to go by. */
    return (FeatureFit){missed / spread, (missed - count) / spread, 12 * spread / count / count};
}

static Status fit_feature(Arena *arena, const Halves *halves, const Column *column, bool by_absence,
                          FeatureFit *fit) {
    const ArenaMark mark = arena_mark(arena);
    double *guesses = NULL;
    NEW(arena, guesses, halves->count);
    TRY(cross_predict(arena, halves, column, by_absence, guesses));
    *fit = (halves->class_sizes != NULL ? fit_to_classes : fit_to_ranks)(halves, guesses);
    arena_rewind(arena, mark);
    return ASSAY_OK;
}

typedef struct Search {
    const Dataset *dataset;
    const int32_t *units;
    Halves glance; /* empty where features are few */
    Halves screen;
    Sampled features;
    Halves confirmation; /* made when first needed */
} Search;

static Status try_feature(Context *context, Search *search, size_t feature, const Column *column,
                          bool by_absence, TargetLeak *leak, bool *is_found) {
    FeatureFit fit;
    const Halves *glance = &search->glance;
    if (glance->count > 0 && !by_absence && column->type == COLUMN_NUMERIC &&
        fabs(fmod(column->numbers[glance->rows[0]], 1)) > 0) {
        TRY(fit_feature(context->arena, glance, column, false, &fit));
        if (fit.excess > SCREENING_ERROR) {
            return ASSAY_OK;
        }
    }
    TRY(fit_feature(context->arena, &search->screen, column, by_absence, &fit));
    if (!(fit.excess <= SCREENING_ERROR)) {
        return ASSAY_OK;
    }
    if (search->confirmation.count == 0) {
        TRY(halves_make(context, search->dataset, search->units, CONFIRMING_ROWS,
                        &search->confirmation));
    }
    const Halves *confirmation = &search->confirmation;
    const Column wider =
        sampled_feature(&search->features, feature, confirmation->rows, confirmation->count);
    TRY(fit_feature(context->arena, confirmation, &wider, by_absence, &fit));
    *is_found = fit.excess <= (search->screen.class_sizes ? CLASS_ERROR : RANK_ERROR) &&
                fit.evidence >= MIN_EVIDENCE + log((double)search->dataset->feature_count);
    if (!*is_found) {
        return ASSAY_OK;
    }
    leak->error = fmax(leak->error, fit.error);
    const SparseBlock *block = search->dataset->sparse;
    const char *name =
        block == NULL
            ? column->name
            : sparse_column_name(context->arena, block, (size_t)search->features.indices[feature]);
    TRY(allocated(name));
    return text_list_add(context->arena, &leak->features, name);
}

/* To give the target away, a sparse feature must be other than 0 in most rows of some class. */
static size_t fewest_entries(const Halves *screen) {
    size_t smallest = screen->count;
    for (size_t label = 0; screen->class_sizes != NULL && label < screen->target->class_count;
         label++) {
        const size_t size = screen->class_sizes[label];
        smallest = size >= MIN_OF_CLASS && size < smallest ? size : smallest;
    }
    return smallest / 2 + 1;
}

Status find_target_leaks(Context *context, const Dataset *dataset, const int32_t *units,
                         Leakage *leakage) {
    Search search = {.dataset = dataset, .units = units};
    TRY(halves_make(context, dataset, units, SCREENED_ROWS, &search.screen));
    if (dataset->feature_count > MANY_FEATURES && dataset->sparse == NULL) {
        TRY(halves_make(context, dataset, units, GLANCED_ROWS, &search.glance));
    }
    const Halves *screen = &search.screen;
    TRY(sample_features(context->arena, dataset, screen->rows, screen->count,
                        fewest_entries(screen), &search.features));
    for (size_t feature = 0; feature < search.features.feature_count && screen->count >= MIN_ROWS;
         feature++) {
        const Column own = sampled_feature(&search.features, feature, screen->rows, screen->count);
        const Column *column = &own;
        bool has_gaps = false;
        for (size_t i = 0; i < search.screen.count && !has_gaps; i++) {
            has_gaps = column_is_missing(column, (size_t)search.screen.rows[i]);
        }
        bool is_found = false;
        if (has_gaps) {
            TRY(try_feature(context, &search, feature, column, true, &leakage->by_absence,
                            &is_found));
        }
        if (!is_found) {
            TRY(try_feature(context, &search, feature, column, false, &leakage->by_value,
                            &is_found));
        }
        TRY(progress_poll(context));
    }
    return ASSAY_OK;
}
