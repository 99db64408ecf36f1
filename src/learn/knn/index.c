/* Building the tree of training rows. */
#include "learn/knn/index.h"

#include "base/sort.h"

enum { SPREAD_SAMPLE = 64 };

typedef struct Builder {
    Index *index;
    int16_t *cells; /* by a row's first place, as is `norms` */
    int32_t *norms;
    int32_t *order; /* first places, in the tree's order */
    uint64_t *keys;
    int64_t *moments; /* by column: sums, then sums of squares */
} Builder;

static const int16_t *cell_at(const Builder *builder, size_t place) {
    return builder->cells + (size_t)builder->order[place] * builder->index->grid.stride;
}

static size_t most_varied_column(const Builder *builder, size_t first, size_t count) {
    const size_t width = builder->index->grid.width;
    int64_t *sums = builder->moments;
    int64_t *squares = sums + width;
    memset(sums, 0, 2 * width * sizeof *sums);
    for (size_t drawn = 0; drawn < SPREAD_SAMPLE; drawn++) {
        const int16_t *cell = cell_at(builder, first + drawn * count / SPREAD_SAMPLE);
        for (size_t column = 0; column < width; column++) {
            sums[column] += cell[column];
            squares[column] += (int64_t)cell[column] * cell[column];
        }
    }
    size_t best = 0;
    for (size_t column = 0; column < width; column++) {
        squares[column] = SPREAD_SAMPLE * squares[column] - sums[column] * sums[column];
        best = squares[column] > squares[best] ? column : best;
    }
    return best;
}

static void widen_box(int16_t *box, size_t stride, const int16_t *least, const int16_t *greatest) {
    for (size_t column = 0; column < stride; column++) {
        int16_t *top = &box[stride + column];
        box[column] = (int16_t)(least[column] < box[column] ? least[column] : box[column]);
        *top = (int16_t)(greatest[column] > *top ? greatest[column] : *top);
    }
}

static void fill_tile(const Builder *builder, Node leaf, int16_t *box) {
    Index *index = builder->index;
    const size_t first = leaf.first_tile * TILE_ROWS;
    int16_t *pairs = index->pairs + first * index->grid.width;
    for (size_t row = 0; row < node_size(index, leaf); row++) {
        const int16_t *cell = cell_at(builder, first + row);
        for (size_t column = 0; column < index->grid.width; column += 2) {
            memcpy(pairs + column * TILE_ROWS + 2 * row, cell + column, 2 * sizeof *cell);
        }
        index->norms[first + row] = builder->norms[builder->order[first + row]];
        widen_box(box, index->grid.stride, cell, cell);
    }
}

/* NOLINTNEXTLINE(misc-no-recursion): each call halves the rows */
static Status build_node(Context *context, const Builder *builder, Node node) {
    Index *index = builder->index;
    const size_t stride = index->grid.stride;
    const size_t first = node.first_tile * TILE_ROWS;
    const size_t count = node_size(index, node);
    int16_t *box = index->boxes + node.number * 2 * stride;
    memcpy(box, cell_at(builder, first), stride * sizeof *box);
    if (node.tile_count == 1) {
        fill_tile(builder, node, box);
        return progress_poll(context);
    }
    const size_t column = most_varied_column(builder, first, count);
    for (size_t place = 0; place < count; place++) {
        builder->keys[place] = (uint64_t)cell_at(builder, first + place)[column];
    }
    TRY(sort_keys(context->arena, builder->keys, builder->order + first, count));
    index->cuts[node.number] =
        (Cut){column, (int16_t)builder->keys[node.tile_count / 2 * TILE_ROWS]};
    for (int side = 0; side < 2; side++) {
        const Node child = node_child(node, side);
        const int16_t *inner = index->boxes + child.number * 2 * stride;
        TRY(build_node(context, builder, child));
        widen_box(box, stride, inner, inner + stride);
    }
    return ASSAY_OK;
}

/* Moves the row and point at order[place] to each place, cycle by cycle. It spoils `order`. */
static Status permute(Context *context, Index *index, int32_t *order) {
    const size_t width = index->space.count;
    double *held = NULL;
    NEW_UNSET(context->arena, held, width);
    for (size_t start = 0; start < index->count; start++) {
        if ((size_t)order[start] == start) {
            continue;
        }
        const int32_t held_row = index->rows[start];
        memcpy(held, index->points + start * width, width * sizeof *held);
        for (size_t place = start, from = 0; (size_t)order[place] != place; place = from) {
            from = (size_t)order[place];
            order[place] = (int32_t)place;
            index->rows[place] = from == start ? held_row : index->rows[from];
            memcpy(index->points + place * width,
                   from == start ? held : index->points + from * width, width * sizeof *held);
        }
    }
    return progress_poll(context);
}

/* Builds the tree, and puts the rows in its order. Its scratch is the caller's to free. */
static Status arrange(Context *context, Index *index) {
    Builder builder = {.index = index};
    NEW(context->arena, builder.cells, index->count * index->grid.stride);
    NEW_UNSET(context->arena, builder.norms, index->count);
    NEW_UNSET(context->arena, builder.order, index->count);
    NEW_UNSET(context->arena, builder.keys, index->count);
    NEW_UNSET(context->arena, builder.moments, 2 * index->grid.width);
    for (size_t place = 0; place < index->count; place++) {
        double *point = index->points + place * index->space.count;
        if (place % TILE_ROWS == 0) {
            const size_t count =
                node_size(index, (Node){.first_tile = place / TILE_ROWS, .tile_count = 1});
            space_locate(&index->space, index->rows + place, count, point);
            TRY(progress_poll(context));
        }
        builder.norms[place] = grid_round(&index->grid, &index->space, point,
                                          builder.cells + place * index->grid.stride);
        builder.order[place] = (int32_t)place;
    }
    TRY(build_node(context, &builder, index_root(index)));
    return permute(context, index, builder.order);
}

Status index_build(Context *context, const Training *training, Index *index) {
    Arena *arena = context->arena;
    *index = (Index){.dataset = training->dataset};
    NEW_UNSET(arena, index->rows, training->count);
    for (size_t place = 0; place < training->count; place++) {
        index->rows[index->count] = training->rows[place];
        index->count += row_weight(training->dataset, training->rows[place]) > 0;
    }
    TRY(space_learn(context, training->dataset, index->rows, index->count, &index->space));
    index->grid = grid_of(&index->space);
    const size_t tiles = index_root(index).tile_count;
    NEW_UNSET(arena, index->points, index->count * index->space.count);
    NEW(arena, index->norms, tiles * TILE_ROWS);
    NEW(arena, index->pairs, tiles * TILE_ROWS * index->grid.width + CACHE_LINE);
    index->pairs += (0 - (uintptr_t)index->pairs) % CACHE_LINE / sizeof *index->pairs;
    NEW(arena, index->boxes, 2 * tiles * 2 * index->grid.stride);
    NEW(arena, index->cuts, 2 * tiles);
    const ArenaMark mark = arena_mark(arena);
    TRY(arrange(context, index));
    arena_rewind(arena, mark);
    return ASSAY_OK;
}

Node index_home(const Index *index, const int16_t *cell) {
    Node node = index_root(index);
    while (node.tile_count > 1) {
        const Cut cut = index->cuts[node.number];
        node = node_child(node, cell[cut.column] >= cut.value);
    }
    return node;
}
