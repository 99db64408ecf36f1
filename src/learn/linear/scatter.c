/* Blocks of rows are centred on their own means and then pooled, as are whole parts (Chan, Golub
 * and LeVeque 1979): S = S1 + S2 + d d' w1 w2 / (w1 + w2), for the difference d of their means. So
 * no sum is ever taken from a greater one. */
#include "learn/linear/scatter.h"

#include "base/limits.h"
#include "base/processor.h"
#include "learn/linear/system.h"
#include "learn/linear/vectors.h"
#include "learn/partition.h"

#include <math.h>
#include <string.h>

/* Of a sum of squares, and of a variance. Beyond these, products of two could leave the range. */
static const double MIN_SQUARES = 1e-140;
static const double MAX_SQUARES = 1e140;

/* A numeric feature, a level's indicator or the target. Its mean is origin + offset, which keeps
 * the digits of values that differ only far down. */
typedef struct Variable {
    double origin; /* its value in the first row */
    double offset;
    double gap; /* scratch: d */
    bool varies;
} Variable;

/* The sums of products follow the variables: an upper triangle, stored by columns. */
typedef struct Scatter {
    size_t width;
    double weight; /* NaN once a value is found missing */
    Variable variables[];
} Scatter;

static double *sums_of(const Scatter *scatter) {
    return (double *)(scatter->variables + scatter->width);
}

static size_t variables_of(const Column *feature) {
    return feature->type == COLUMN_NOMINAL ? feature->level_count : 1;
}

static size_t variable_count(const Dataset *dataset) {
    size_t width = 1;
    for (size_t index = 0; index < dataset->feature_count; index++) {
        width += variables_of(&dataset->features[index]);
    }
    return width;
}

size_t scatter_size(const Dataset *dataset) {
    if (dataset->sparse != NULL) {
        return 0;
    }
    const size_t width = variable_count(dataset);
    if (width > MAX_SOLVED_COLUMNS || !gram_pays(dataset->row_count, width)) {
        return 0;
    }
    return sizeof(Scatter) + width * (sizeof(Variable) + width * sizeof(double));
}

typedef struct RowBlock {
    int32_t rows[BLOCK_HEIGHT];
    double shares[BLOCK_HEIGHT]; /* of the block's weight */
    double roots[BLOCK_HEIGHT];  /* of the rows' weights */
    size_t height;
    double weight;
} RowBlock;

/* Centres and weights one variable's values in the block, and pools its mean with the earlier
 * rows'. It writes one more value, whose products are the term in d. */
KERNEL void centre(const RowBlock *block, double earlier_weight, Variable *variable,
                   double *restrict values) {
    const double origin = earlier_weight == 0 ? values[0] : variable->origin;
    int64_t varies = variable->varies;
    for (size_t row = 0; row < block->height; row++) {
        values[row] -= origin;
        varies |= values[row] != 0;
    }
    const double offset = vector_dot(values, block->shares, block->height);
    for (size_t row = 0; row < block->height; row++) {
        values[row] = (values[row] - offset) * block->roots[row];
    }
    const double share = block->weight / (earlier_weight + block->weight);
    const double gap = offset - variable->offset;
    values[block->height] = gap * sqrt(earlier_weight * share);
    *variable = (Variable){origin, variable->offset + gap * share, gap, varies != 0};
}

DISPATCH(best_centre, centre,
         (const RowBlock *block, double earlier_weight, Variable *variable, double *values),
         (block, earlier_weight, variable, values))

static Status add_block(Context *context, const Dataset *dataset, const RowBlock *block,
                        double *cells, Scatter *scatter) {
    const Column target = {.type = COLUMN_NUMERIC, .numbers = dataset->target.values};
    const size_t count = dataset->feature_count;
    Variable *variable = scatter->variables;
    double *values = cells;
    for (size_t index = 0; index <= count; index++) {
        const Column *feature = index < count ? &dataset->features[index] : &target;
        for (size_t level = 0; level < variables_of(feature); level++) {
            if (feature->type == COLUMN_NUMERIC) {
                design_gather(feature, index + 1 < count ? feature + 1 : &target, block->rows,
                              block->height, values);
            }
            for (size_t row = 0; feature->type == COLUMN_NOMINAL && row < block->height; row++) {
                const int32_t code = feature->codes[block->rows[row]];
                values[row] = code == MISSING_CODE ? (double)NAN : code == (int32_t)level;
            }
            best_centre(block, scatter->weight, variable, values);
            if (isnan(variable++->offset)) {
                scatter->weight = NAN;
                return ASSAY_OK;
            }
            values += block->height + 1;
        }
    }
    scatter->weight += block->weight;
    return block_add_gram(context, (Block){cells, block->height + 1, scatter->width}, 1,
                          sums_of(scatter), scatter->width);
}

static Status summarise(Context *context, const Dataset *dataset, const int32_t *rows, size_t count,
                        void *summary) {
    Scatter *scatter = memset(summary, 0, scatter_size(dataset));
    scatter->width = variable_count(dataset);
    const ArenaMark mark = arena_mark(context->arena);
    double *cells = NULL;
    TRY(block_allocate(context->arena, BLOCK_HEIGHT * scatter->width, &cells));
    for (size_t place = 0; place < count && !isnan(scatter->weight);) {
        RowBlock block = {0};
        for (; place < count && block.height + 1 < BLOCK_HEIGHT; place++) {
            const double weight = row_weight(dataset, rows[place]);
            block.rows[block.height] = rows[place];
            block.shares[block.height] = weight;
            block.weight += weight;
            block.height += weight > 0;
        }
        for (size_t row = 0; row < block.height; row++) {
            block.roots[row] = sqrt(block.shares[row]);
            block.shares[row] /= block.weight;
        }
        TRY(block.height > 0 ? add_block(context, dataset, &block, cells, scatter) : ASSAY_OK);
    }
    arena_rewind(context->arena, mark);
    return ASSAY_OK;
}

static void merge(void *total, const void *summary) {
    Scatter *into = total;
    const Scatter *from = summary;
    if (from->weight == 0) {
        return;
    }
    const size_t width = into->width;
    const double share = from->weight / (into->weight + from->weight);
    for (size_t column = 0; column < width; column++) {
        Variable *variable = &into->variables[column];
        const Variable *other = &from->variables[column];
        variable->origin = into->weight == 0 ? other->origin : variable->origin;
        variable->varies |= other->varies || other->origin != variable->origin;
        variable->gap = (other->origin - variable->origin) + (other->offset - variable->offset);
        variable->offset += variable->gap * share;
        const double factor = variable->gap * into->weight * share;
        for (size_t row = 0; row <= column; row++) {
            sums_of(into)[column * width + row] +=
                sums_of(from)[column * width + row] + factor * into->variables[row].gap;
        }
    }
    into->weight += from->weight;
}

/* Siblings differ only in their settings, so the first leaves its scatter to the others. */
static Status find_scatter(Context *context, const Training *training, const Scatter **scatter) {
    const Summariser summariser = {scatter_size(training->dataset), summarise, merge};
    Siblings *siblings = training->siblings;
    void *summary = siblings != NULL ? siblings->shared : NULL;
    if (summary == NULL && summariser.size > 0) {
        Context own = *context;
        own.arena = siblings != NULL ? &siblings->arena : context->arena;
        TRY(partition_summarise(&own, training, summariser, &summary));
    }
    if (siblings != NULL) {
        siblings->shared = summary;
    }
    *scatter = summary;
    return ASSAY_OK;
}

static double squares_of(const Scatter *scatter, size_t index) {
    return sums_of(scatter)[index * scatter->width + index];
}

static bool is_in_range(const Scatter *scatter) {
    bool is_usable = !isnan(scatter->weight);
    for (size_t index = 0; index < scatter->width; index++) {
        const double squares = squares_of(scatter, index);
        const double variance = squares / scatter->weight;
        is_usable &=
            !scatter->variables[index].varies || (squares > MIN_SQUARES && squares < MAX_SQUARES &&
                                                  variance > MIN_SQUARES && variance < MAX_SQUARES);
    }
    return is_usable;
}

/* A constant has a scale of 0. */
static DesignColumn column_of(const Scatter *scatter, size_t index, const Column *feature) {
    const Variable *variable = &scatter->variables[index];
    const double scale = variable->varies ? sqrt(scatter->weight / squares_of(scatter, index)) : 0;
    return (DesignColumn){.feature = feature,
                          .unit = 1,
                          .centre = variable->origin + variable->offset,
                          .scale = scale};
}

/* Gives each variable that varies a column, whose variable it notes in `sources`. */
static Status list_columns(Arena *arena, const Dataset *dataset, const Scatter *scatter,
                           LevelCoding coding, Design *design, size_t *sources) {
    DesignColumn *columns = NULL;
    double *shares = NULL;
    NEW(arena, columns, scatter->width);
    NEW(arena, shares, scatter->width);
    design->columns = columns;
    for (size_t index = 0, first = 0; index < dataset->feature_count; index++) {
        const Column *feature = &dataset->features[index];
        const bool is_nominal = feature->type == COLUMN_NOMINAL;
        bool skips = is_nominal && coding == CODE_AGAINST_FIRST;
        for (size_t level = 0; level < variables_of(feature); level++) {
            DesignColumn column = column_of(scatter, first + level, feature);
            if (column.scale == 0) {
                continue;
            }
            if (is_nominal) {
                const double share = shares[first + level] = fmax(column.centre, MIN_SQUARES);
                column = (DesignColumn){feature, (int32_t)level, shares + first, 1, share, 1};
            }
            sources[design->width] = first + level;
            columns[design->width] = column;
            design->width += !skips;
            skips = false;
        }
        first += variables_of(feature);
    }
    return ASSAY_OK;
}

Status scatter_learn_design(Context *context, const Training *training, LevelCoding coding,
                            const Column *values, Design *design, DesignColumn *target) {
    const Scatter *scatter = NULL;
    TRY(find_scatter(context, training, &scatter));
    if (scatter == NULL || !is_in_range(scatter)) {
        TRY(design_learn(context, training, coding, design));
        design_standardise(design, values, target);
        return ASSAY_OK;
    }
    size_t *sources = NULL;
    NEW(context->arena, sources, scatter->width);
    TRY(design_open(context, training, design));
    TRY(list_columns(context->arena, training->dataset, scatter, coding, design, sources));
    sources[design->width] = scatter->width - 1;
    *target = column_of(scatter, scatter->width - 1, values);
    const size_t size = design->width + 1;
    double *products = NULL;
    NEW(context->arena, products, size * size);
    for (size_t column = 0; column < size; column++) {
        const double *sums = sums_of(scatter) + sources[column] * scatter->width;
        const double scale = column < design->width ? design->columns[column].scale : target->scale;
        for (size_t row = 0; row <= column; row++) {
            products[column * size + row] = sums[sources[row]] / scatter->weight * scale *
                                            (row < column ? design->columns[row].scale : scale);
        }
    }
    design->products = products;
    return ASSAY_OK;
}
