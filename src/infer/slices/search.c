/* Proposing slices. Each row's loss is its influence on the metric, so a slice's loss is a sum. One
 * pass tabulates it for each column and pair of columns, and every slice is then read off a table.
 * The best is taken, its rows are subtracted, and so on. O(rows x columns^2), for up to 32 columns.
 */
#include "infer/slices.h"

#include "base/parallel.h"
#include "base/sort.h"
#include "metric/catalog.h"

#include <math.h>

enum {
    MAX_CELLS = 255, /* of a column: its commonest bins. One more holds the others */
    MAX_TABLE_CELLS = 4096,
    MAX_PAIRED_COLUMNS = 32,
    MIN_ROWS = 10,
    SHORT_LIST = 6,
    MAX_VETTED_REST = 40000
};

static const double MAX_SHARE = 0.7;       /* of the rows, in one slice */
static const double SHRINKING_ROWS = 15;   /* of no effect, added so that tiny slices do not lead */
static const double CONDITION_COST = 0.25; /* in standard errors */

typedef struct Tally {
    double loss;
    double weight;
} Tally;

/* A covariate on the searched rows. The first `ordered` cells may be joined into ranges. */
typedef struct Axis {
    const Bins *bins; /* NULL for the one of a single cell, which pairs with each alone */
    uint8_t *cells;   /* by searched row */
    int32_t bin_of[MAX_CELLS];
    size_t count; /* of cells that are one bin each */
    size_t ordered;
} Axis;

typedef struct Grid {
    const Axis *axes[2];
    Tally *tallies; /* [first's cell][second's cell] */
    Slice best;
} Grid;

typedef struct Search {
    Half half;
    Tally *rows; /* losses have mean 0 and variance 1, and weights mean 1 */
    Tally all;   /* of the rows that no slice has taken */
    Axis *axes;
    Grid *grids;
    size_t grid_count;

    size_t first_grid;    /* to be tabulated */
    const int32_t *taken; /* the rows to subtract; NULL to add all */
    size_t taken_count;
} Search;

/* A metric without influence values is searched by one that reads the same output. */
static Status find_proxy(Context *context, const Metric **metric) {
    static const char *const proxies[] = {[NEEDS_CLASSES] = "accuracy",
                                          [NEEDS_SCORES] = "auc",
                                          [NEEDS_PROBABILITIES] = "brier",
                                          [NEEDS_VALUES] = "mae"};
    const size_t need = (*metric)->type->need;
    if (metric_has_influence(*metric)) {
        return ASSAY_OK;
    }
    if (need >= COUNT_OF(proxies)) {
        return BAD_USAGE(context, "slices cannot be searched by %s; choose another metric",
                         (*metric)->name);
    }
    return metric_parse(context, proxies[need], metric);
}

/* Leaves `rows` NULL if the metric is undefined, or no row differs from another. */
static Status find_losses(Context *context, const Predictions *pooled, size_t model,
                          const Metric *metric, Search *search) {
    const size_t count = search->half.count;
    Tally *rows;
    NEW_UNSET(context->arena, rows, count);
    const ArenaMark mark = arena_mark(context->arena);
    Predictions half = *pooled;
    half.clusters = half.subgroups = NULL;
    half.items = NULL;
    half.models += model;
    half.model_count = 1;
    TRY(predictions_select(context, &half, search->half.rows, count, &half));
    const ModelPredictions own = model_predictions(&half, 0);
    MetricEvaluator evaluator;
    Measurement found;
    MeanSample influence;
    SampleSums sums = {0};
    TRY(find_proxy(context, &metric));
    TRY(evaluator_open(context, &own, (MetricList){&metric, 1}, FOR_RESAMPLING, &evaluator));
    TRY(evaluator_measure(context, &evaluator, metric, &found));
    if (found.reason == NULL) {
        TRY(evaluator_influence(context, &evaluator, metric, &influence));
        TRY(sample_sums(context, &influence, &sums));
    }
    const double spread = sqrt(sums.squared_residuals / (double)count) * sums.unit;
    double values[BLOCK_ROWS];
    for (size_t first = 0; first < count && spread > 0; first += BLOCK_ROWS) {
        const double sign = metric->type->scale.lower_is_better ? 1 : -1;
        const size_t length = sample_block(&influence, first, values);
        for (size_t i = 0; i < length; i++) {
            const double weight = weight_at(own.weights, first + i) * sums.lighten;
            const double loss = isnan(values[i]) ? 0 : sign * (values[i] - sums.mean) / spread;
            rows[first + i] = (Tally){weight * loss, weight / sums.weight * (double)count};
        }
        search->rows = rows;
    }
    search->all = (Tally){0, (double)count};
    arena_rewind(context->arena, mark);
    return ASSAY_OK;
}

static Status fill_axis(Context *context, void *shared, size_t index) {
    const Search *search = shared;
    Axis *axis = &search->axes[index];
    const Column *labels = &axis->bins->labels;
    double *rarities;
    int32_t *order;
    uint8_t *cell_of;
    NEW(context->arena, rarities, labels->level_count);
    NEW(context->arena, order, labels->level_count);
    NEW(context->arena, cell_of, labels->level_count);
    for (size_t at = 0; at < search->half.count && labels->level_count > MAX_CELLS; at++) {
        rarities[labels->codes[search->half.rows[at]]]--;
    }
    TRY(sort_order(context->arena, rarities, labels->level_count, order));
    axis->count = labels->level_count < MAX_CELLS ? labels->level_count : MAX_CELLS;
    axis->ordered = axis->bins->is_ordered ? axis->count - axis->bins->has_missing : 0;
    for (size_t place = 0; place < labels->level_count; place++) {
        cell_of[order[place]] = (uint8_t)(place < MAX_CELLS ? place : MAX_CELLS);
        if (place < MAX_CELLS) {
            axis->bin_of[place] = order[place];
        }
    }
    for (size_t at = 0; at < search->half.count; at++) {
        axis->cells[at] = cell_of[labels->codes[search->half.rows[at]]];
    }
    return ASSAY_OK;
}

/* Where ranges that start at this cell end. All of a column's numbers are no range. */
static size_t range_limit(const Axis *axis, size_t first) {
    return first + 1 >= axis->ordered ? first + 1 : axis->ordered - (first == 0);
}

static double cost_of(const Axis *axis, size_t first, size_t last) {
    const bool has_two_ends = axis->bins != NULL && first > 0 && last + 1 < axis->ordered &&
                              (axis->bins->edges != NULL || first < last);
    return CONDITION_COST * ((axis->bins != NULL) + has_two_ends);
}

/* `line` holds the tallies of a range of the first axis, by cell of the second. */
static void search_line(const Search *search, const Tally *line, size_t from, size_t to,
                        Grid *grid) {
    const Axis *const *axes = grid->axes;
    const Tally all = search->all;
    for (size_t first = 0; first < axes[1]->count; first++) {
        Tally sum = {0};
        for (size_t last = first; last < range_limit(axes[1], first); last++) {
            sum = (Tally){sum.loss + line[last].loss, sum.weight + line[last].weight};
            const double share = sum.weight / all.weight;
            const double excess = sum.loss - share * all.loss;
            if (sum.weight < MIN_ROWS || share > MAX_SHARE || excess <= 0) {
                continue;
            }
            const double evidence = excess / sqrt(sum.weight * (1 - share) + SHRINKING_ROWS) -
                                    cost_of(axes[0], from, to) - cost_of(axes[1], first, last);
            if (evidence > grid->best.evidence) {
                grid->best =
                    (Slice){{{axes[0]->bins, axes[0]->bin_of[from], axes[0]->bin_of[to]},
                             {axes[1]->bins, axes[1]->bin_of[first], axes[1]->bin_of[last]}},
                            axes[1]->bins != NULL ? 2 : 1,
                            evidence};
            }
        }
    }
}

static Status update_grid(Context *context, void *shared, size_t index) {
    (void)context;
    const Search *search = shared;
    Grid *grid = &search->grids[search->first_grid + index];
    const size_t width = grid->axes[1]->count + 1;
    const uint8_t *down = grid->axes[0]->cells;
    const uint8_t *across = grid->axes[1]->cells;
    const Tally *restrict rows = search->rows;
    Tally *restrict tallies = grid->tallies;
    for (size_t at = 0, end = search->taken == NULL ? search->half.count : 0; at < end; at++) {
        Tally *tally = &tallies[down[at] * width + across[at]];
        *tally = (Tally){tally->loss + rows[at].loss, tally->weight + rows[at].weight};
    }
    for (size_t place = 0; search->taken != NULL && place < search->taken_count; place++) {
        const int32_t at = search->taken[place];
        Tally *tally = &tallies[down[at] * width + across[at]];
        *tally = (Tally){tally->loss - rows[at].loss, tally->weight - rows[at].weight};
    }
    grid->best = (Slice){.evidence = -INFINITY};
    for (size_t from = 0; from < grid->axes[0]->count; from++) {
        Tally line[MAX_CELLS] = {0};
        for (size_t to = from; to < range_limit(grid->axes[0], from); to++) {
            for (size_t cell = 0; cell + 1 < width; cell++) {
                line[cell].loss += tallies[to * width + cell].loss;
                line[cell].weight += tallies[to * width + cell].weight;
            }
            search_line(search, line, from, to, grid);
        }
    }
    return ASSAY_OK;
}

static Status add_grid(Arena *arena, const Axis *a, const Axis *b, Search *search) {
    const size_t cells = (a->count + 1) * (b->count + 1);
    if (cells <= MAX_TABLE_CELLS) {
        Grid *grid = &search->grids[search->grid_count++];
        *grid = (Grid){.axes = {a, b}};
        NEW(arena, grid->tallies, cells);
    }
    return ASSAY_OK;
}

/* The grids, the one with the strongest slice first. */
static Status rank_grids(Arena *arena, const Search *search, int32_t **order) {
    double *keys;
    NEW(arena, keys, search->grid_count);
    NEW(arena, *order, search->grid_count);
    for (size_t index = 0; index < search->grid_count; index++) {
        keys[index] = -search->grids[index].best.evidence;
    }
    return sort_order(arena, keys, search->grid_count, *order);
}

/* Every column alone, and in pairs those that do best alone. */
static Status tabulate(Context *context, const Predictions *pooled, Search *search) {
    Arena *arena = context->arena;
    const size_t count = pooled->covariate_count;
    const size_t paired = count < MAX_PAIRED_COLUMNS ? count : MAX_PAIRED_COLUMNS;
    NEW(arena, search->axes, count + 1);
    NEW(arena, search->grids, count + paired * paired / 2);
    for (size_t index = 0; index <= count; index++) {
        search->axes[index] = (Axis){index < count ? &pooled->covariates[index] : NULL, .count = 1};
        NEW(arena, search->axes[index].cells, search->half.count);
    }
    TRY(parallel_for(context, count, fill_axis, search));
    for (size_t index = 0; index < count; index++) {
        TRY(add_grid(arena, &search->axes[index], &search->axes[count], search));
    }
    TRY(parallel_for(context, count, update_grid, search));
    int32_t *order;
    TRY(rank_grids(arena, search, &order));
    for (size_t b = 1; b < paired; b++) {
        for (size_t a = 0; a < b; a++) {
            TRY(add_grid(arena, &search->axes[order[a]], &search->axes[order[b]], search));
        }
    }
    search->first_grid = count;
    TRY(parallel_for(context, search->grid_count - count, update_grid, search));
    search->first_grid = 0;
    return ASSAY_OK;
}

/* Influence on a metric that is no mean also follows the base rate. So the leading slices are tried
 * by the test itself, on the free rows of the slice and enough of the rest. */
static Status vet(Context *context, const Predictions *pooled, size_t model, const Metric *metric,
                  const Search *search, const bool *is_taken, Slice *slice) {
    const ArenaMark mark = arena_mark(context->arena);
    const size_t stride = 1 + search->half.count / MAX_VETTED_REST;
    Half rows = {0};
    Gap gap;
    NEW_UNSET(context->arena, rows.rows, search->half.count);
    for (size_t at = 0; at < search->half.count; at++) {
        const int32_t row = rows.rows[rows.count] = search->half.rows[at];
        rows.count += !is_taken[at] && (slice_holds(slice, row) || at % stride == 0);
    }
    TRY(test_slice(context, pooled, model, metric, slice, rows, 1, 1, &gap));
    slice->evidence = (metric->type->scale.lower_is_better ? gap.statistic : -gap.statistic) -
                      CONDITION_COST * (double)slice->term_count;
    arena_rewind(context->arena, mark);
    return ASSAY_OK;
}

static Status choose_slice(Context *context, const Predictions *pooled, size_t model,
                           const Metric *metric, const Search *search, const bool *is_taken,
                           double bar, Slice *best) {
    const bool is_vetted = !metric_has_row_losses(metric);
    int32_t *order;
    TRY(rank_grids(context->arena, search, &order));
    *best = (Slice){.evidence = bar};
    for (size_t place = 0; place < search->grid_count && place < SHORT_LIST; place++) {
        Slice slice = search->grids[order[place]].best;
        if (slice.evidence > bar) {
            TRY(is_vetted ? vet(context, pooled, model, metric, search, is_taken, &slice)
                          : ASSAY_OK);
            *best = slice.evidence > best->evidence ? slice : *best;
        }
    }
    return ASSAY_OK;
}

Status propose_slices(Context *context, const Predictions *pooled, size_t model,
                      const Metric *metric, Half half, Slice *slices, size_t *count) {
    Arena *arena = context->arena;
    const ArenaMark mark = arena_mark(arena);
    Search search = {.half = half};
    int32_t *taken;
    bool *is_taken;
    *count = 0;
    NEW_UNSET(arena, taken, half.count);
    NEW(arena, is_taken, half.count);
    TRY(find_losses(context, pooled, model, metric, &search));
    TRY(search.rows != NULL ? tabulate(context, pooled, &search) : ASSAY_OK);
    /* Each slice weakens the test of the others, so any but the first must beat what luck finds. */
    const double luck = sqrt(2 * log(10 * (double)(search.grid_count + 1)));
    while (search.rows != NULL) {
        Slice *slice = &slices[*count];
        TRY(choose_slice(context, pooled, model, metric, &search, is_taken,
                         *count == 0 ? -INFINITY : luck, slice));
        if (slice->term_count == 0 || ++*count == MAX_SLICES) {
            break;
        }
        search.taken = taken;
        search.taken_count = 0;
        for (size_t at = 0; at < half.count; at++) {
            if (!is_taken[at] && slice_holds(slice, half.rows[at])) {
                is_taken[at] = true;
                taken[search.taken_count++] = (int32_t)at;
                search.all.loss -= search.rows[at].loss;
                search.all.weight -= search.rows[at].weight;
            }
        }
        TRY(parallel_for(context, search.grid_count, update_grid, &search));
    }
    arena_rewind(arena, mark);
    return ASSAY_OK;
}
