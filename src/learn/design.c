/* Features as a dense matrix of numbers, by an encoding learned from the training rows alone. */
#include "learn/design.h"

#include "base/limits.h"
#include "base/processor.h"
#include "data/levels.h"

#include <float.h>
#include <math.h>

/* In standard units. It keeps every square finite, however far out a test value lies. */
static const double FARTHEST_VALUE = 1e100;

/* Rows are filled in blocks that stay in the cache. */
enum { BLOCK_ROWS = 128 };

Status design_check_size(Context *context, const Dataset *dataset, const char *learner,
                         size_t most_columns, const char *reason) {
    size_t width = 0;
    size_t widest = 0;
    const char *widest_name = "";
    for (size_t index = 0; index < dataset->feature_count; index++) {
        const Column *feature = &dataset->features[index];
        LevelCounts counts = {.occurring = 1};
        if (feature->type == COLUMN_NOMINAL) {
            TRY(levels_count(context->arena, feature, dataset->row_count, &counts));
        }
        width += counts.occurring;
        widest_name = counts.occurring > widest ? feature->name : widest_name;
        widest = counts.occurring > widest ? counts.occurring : widest;
    }
    const size_t affordable = MAX_DESIGN_CELLS / dataset->row_count;
    const size_t most = affordable < most_columns ? affordable : most_columns;
    if (width <= most) {
        return ASSAY_OK;
    }
    if (most == affordable) {
        TRY(allocated(reason = arena_format(context->arena, "for %zu rows", dataset->row_count)));
    }
    const char *cure = "use fewer features, or another learner";
    if (widest > width / 4 && widest > 1) {
        TRY(allocated(cure = arena_format(context->arena,
                                          "'%s' alone has %zu levels: leave it out with ⟦--ignore⟧",
                                          widest_name, widest)));
    }
    return BAD_INPUT(context,
                     "%s: %s needs %zu columns, one for each number and each level, and can hold "
                     "%zu %s; %s",
                     dataset->source, learner, width, most, reason, cure);
}

bool design_standardise(const Design *design, const Column *feature, DesignColumn *column) {
    double least = INFINITY;
    double greatest = -INFINITY;
    for (size_t place = 0; place < design->count; place++) {
        const double value = feature->numbers[design->rows[place]];
        least = value < least ? value : least;
        greatest = value > greatest ? value : greatest;
    }
    *column = (DesignColumn){.feature = feature, .unit = 1, .centre = least};
    if (least >= greatest) {
        return false;
    }
    const double unit = ldexp(1, -ilogb(fmax(fmax(-least, greatest), DBL_MIN)));
    const double origin = least * unit;
    double weight = 0;
    double sum = 0;
    for (size_t place = 0; place < design->count; place++) {
        const double offset = feature->numbers[design->rows[place]] * unit - origin;
        weight += isnan(offset) ? 0 : design->weights[place];
        sum += isnan(offset) ? 0 : design->weights[place] * offset;
    }
    const double centre = origin + sum / weight;
    double squares = 0;
    for (size_t place = 0; place < design->count; place++) {
        const double offset = feature->numbers[design->rows[place]] * unit - centre;
        squares += isnan(offset) ? 0 : design->weights[place] * offset * offset;
    }
    const double scale = sqrt(design->total_weight / squares);
    column->unit = unit;
    column->centre = centre;
    column->scale = isfinite(scale) ? scale : 0;
    return column->scale > 0;
}

/* The columns so far. */
typedef struct ColumnList {
    DesignColumn *items;
    size_t count;
    size_t capacity;
} ColumnList;

static Status add_column(Arena *arena, ColumnList *list, DesignColumn column) {
    RESERVE(arena, list->items, list->capacity, list->count + 1);
    list->items[list->count++] = column;
    return ASSAY_OK;
}

static Status add_indicators(Arena *arena, const Design *design, const Column *feature,
                             LevelCoding coding, ColumnList *list) {
    double *shares = NULL;
    NEW(arena, shares, feature->level_count);
    double weight = 0;
    size_t seen = 0;
    for (size_t place = 0; place < design->count; place++) {
        const int32_t code = feature->codes[design->rows[place]];
        if (code != MISSING_CODE) {
            seen += shares[code] == 0;
            shares[code] += design->weights[place];
            weight += design->weights[place];
        }
    }
    bool skips = coding == CODE_AGAINST_FIRST;
    for (size_t level = 0; seen > 1 && level < feature->level_count; level++) {
        shares[level] /= weight;
        if (shares[level] > 0 && !skips) {
            TRY(add_column(arena, list,
                           (DesignColumn){feature, (int32_t)level, shares, 1, shares[level], 1}));
        }
        skips = skips && shares[level] == 0;
    }
    return ASSAY_OK;
}

Status design_open(Context *context, const Training *training, Design *design) {
    int32_t *rows = NULL;
    double *weights = NULL;
    NEW_UNSET(context->arena, rows, training->count);
    NEW_UNSET(context->arena, weights, training->count);
    *design = (Design){.rows = rows, .weights = weights};
    for (size_t index = 0; index < training->count; index++) {
        rows[design->count] = training->rows[index];
        weights[design->count] = row_weight(training->dataset, training->rows[index]);
        design->count += weights[design->count] > 0;
    }
    return training_weight(context, training, &design->total_weight);
}

static bool lacks_a_value(const Design *design, const Column *feature) {
    bool lacks = false;
    for (size_t place = 0; place < design->count; place++) {
        lacks |= column_is_missing(feature, (size_t)design->rows[place]);
    }
    return lacks;
}

Status design_learn(Context *context, const Training *training, LevelCoding coding,
                    Design *design) {
    TRY(design_open(context, training, design));
    ColumnList list = {0};
    for (size_t index = 0; index < training->dataset->feature_count; index++) {
        const Column *feature = &training->dataset->features[index];
        DesignColumn column;
        TRY(progress_poll(context));
        if (feature->type == COLUMN_NOMINAL) {
            TRY(add_indicators(context->arena, design, feature, coding, &list));
        } else if (design_standardise(design, feature, &column)) {
            TRY(add_column(context->arena, &list, column));
        }
        design->imputes =
            design->imputes || (list.count > design->width && lacks_a_value(design, feature));
        design->width = list.count;
    }
    design->columns = list.items;
    return ASSAY_OK;
}

void design_fill_column(const DesignColumn *column, const int32_t *rows, size_t count,
                        size_t stride, double *values) {
    const DesignColumn own = *column;
    if (own.shares != NULL) {
        for (size_t index = 0; index < count; index++) {
            const int32_t code = own.feature->codes[rows[index]];
            const bool is_known = code != MISSING_CODE && own.shares[code] > 0;
            values[index * stride] = is_known ? (code == own.level) - own.centre : 0;
        }
        return;
    }
    for (size_t index = 0; index < count; index++) {
        double value = (own.feature->numbers[rows[index]] * own.unit - own.centre) * own.scale;
        if (!(fabs(value) <= FARTHEST_VALUE)) {
            value = isnan(value) ? 0 : copysign(FARTHEST_VALUE, value);
        }
        values[index * stride] = value;
    }
}

void design_gather(const Column *feature, const Column *next, const int32_t *rows, size_t count,
                   double *values) {
    const double *numbers = feature->numbers;
    const double *ahead = next->type == COLUMN_NUMERIC ? next->numbers : numbers;
    for (size_t index = 0; index < count; index++) {
        __builtin_prefetch(ahead + rows[index]);
        values[index] = numbers[rows[index]];
    }
}

/* Few values need mending, and the first loop has no branch to keep it from vector instructions. */
KERNEL void standardise_all(DesignColumn column, const int32_t *rows, size_t count,
                            double *values) {
    int64_t needs_mending = false;
    for (size_t index = 0; index < count; index++) {
        values[index] = (values[index] * column.unit - column.centre) * column.scale;
        needs_mending |= !(fabs(values[index]) <= FARTHEST_VALUE);
    }
    if (needs_mending) {
        design_fill_column(&column, rows, count, 1, values);
    }
}

DISPATCH(best_standardise_all, standardise_all,
         (DesignColumn column, const int32_t *rows, size_t count, double *values),
         (column, rows, count, values))

void design_fill_block(const Design *design, const int32_t *rows, size_t count, double *block) {
    for (size_t index = 0; index < design->width; index++, block += count) {
        const DesignColumn *column = &design->columns[index];
        if (column->shares != NULL) {
            design_fill_column(column, rows, count, 1, block);
        } else {
            design_gather(column->feature, column[index + 1 < design->width].feature, rows, count,
                          block);
            best_standardise_all(*column, rows, count, block);
        }
    }
}

void design_fill(const Design *design, const int32_t *rows, size_t count, double *matrix) {
    for (size_t start = 0; start < count; start += BLOCK_ROWS) {
        const size_t length = count - start < BLOCK_ROWS ? count - start : BLOCK_ROWS;
        for (size_t column = 0; column < design->width; column++) {
            design_fill_column(&design->columns[column], rows + start, length, design->width,
                               matrix + start * design->width + column);
        }
    }
}

const char *design_column_name(Arena *arena, const DesignColumn *column) {
    const Column *feature = column->feature;
    return column->shares == NULL
               ? feature->name
               : arena_format(arena, "%s = %s", feature->name, feature->levels[column->level]);
}
