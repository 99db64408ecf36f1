/* Finding neighbours in the tree. The grid only rules rows out: true distances decide. */
#include "learn/knn/index.h"

enum { ROWS_PER_POLL = 1024, TILES_PER_POLL = 8 };

/* With more columns a box seldom rules anything out, so only the large ones are tried. */
enum { MAX_NARROW_WIDTH = 64, MIN_WIDE_BOX_TILES = 6 };

typedef struct Query {
    const double *point;
    int16_t *cell;
    int16_t *factors;
    int32_t norm;
    int32_t limit; /* on the grid */
    int32_t skipped;
    Node home;
    Nearest *nearest;
} Query;

typedef struct Search {
    Context *context;
    const Index *index;
    GridKernels kernels;
    const int16_t *guide; /* one query's cell sets the order of the leaves, so that k does not */
    Query queries[MAX_QUERIES];
} Search;

static Status offer(Arena *arena, const Index *index, const Space *space, const double *point,
                    size_t place, Nearest *nearest) {
    const int32_t row = index->rows[place];
    const double distance = space_distance(space, point, index->points + place * space->count);
    return nearest_offer(arena, nearest,
                         (Neighbour){distance, row_weight(index->dataset, row), row});
}

Status index_scan(Context *context, const Index *index, const Space *space, const double *point,
                  int32_t skipped, Nearest *nearest) {
    for (size_t place = 0; place < index->count; place++) {
        TRY(place % ROWS_PER_POLL == 0 ? progress_poll(context) : ASSAY_OK);
        if (index->rows[place] != skipped) {
            TRY(offer(context->arena, index, space, point, place, nearest));
        }
    }
    nearest_settle(nearest);
    return ASSAY_OK;
}

static void aim(const Query *query, Probe *probe) {
    probe->factors = query->factors;
    probe->limit = query->limit - query->norm;
}

static void filter_tile(const Search *search, Node leaf, Probe *probes, size_t count) {
    const Index *index = search->index;
    const size_t first = leaf.first_tile * TILE_ROWS;
    const Tile tile = {index->pairs + first * index->grid.width, index->norms + first};
    search->kernels.filter(tile, index->grid.width, probes, count);
}

/* Offers those of a tile's rows in `passed` that are still within the query's limit. */
static Status offer_rows(const Search *search, Node leaf, Query *query, const int32_t *scores,
                         uint64_t passed) {
    const Index *index = search->index;
    const size_t first = leaf.first_tile * TILE_ROWS;
    for (; passed != 0; passed &= passed - 1) {
        const size_t place = first + (size_t)__builtin_ctzll(passed);
        if (place < index->count && scores[place - first] <= query->limit - query->norm &&
            index->rows[place] != query->skipped) {
            const double radius = query->nearest->radius;
            TRY(offer(search->context->arena, index, &index->space, query->point, place,
                      query->nearest));
            if (query->nearest->radius != radius) {
                query->limit = grid_limit(&index->grid, query->nearest->radius);
            }
        }
    }
    return ASSAY_OK;
}

/* A long point takes longer to fetch than to measure, so it is asked for well before. */
static void prefetch_points(const Index *index, Node leaf, uint64_t rows) {
    const size_t width = index->space.count;
    for (; rows != 0 && width > MAX_NARROW_WIDTH; rows &= rows - 1) {
        const size_t place = leaf.first_tile * TILE_ROWS + (size_t)__builtin_ctzll(rows);
        for (size_t axis = 0; axis < width && place < index->count;
             axis += CACHE_LINE / sizeof(double)) {
            __builtin_prefetch(index->points + place * width + axis, 0, 2);
        }
    }
}

static Status search_tile(Search *search, Node leaf, uint64_t active) {
    Query *queries[MAX_QUERIES];
    Probe probes[MAX_QUERIES];
    size_t count = 0;
    for (; active != 0; active &= active - 1) {
        queries[count] = &search->queries[__builtin_ctzll(active)];
        aim(queries[count], &probes[count]);
        count += queries[count]->home.number != leaf.number;
    }
    uint64_t fetched = 0;
    for (size_t first = 0; first < count; first += MAX_PROBES) {
        const size_t end = first + MAX_PROBES < count ? first + MAX_PROBES : count;
        filter_tile(search, leaf, probes + first, end - first);
        for (size_t i = first; i < end; i++) {
            prefetch_points(search->index, leaf, probes[i].passed & ~fetched);
            fetched |= probes[i].passed;
        }
    }
    for (size_t i = 0; i < count; i++) {
        TRY(probes[i].passed == 0
                ? ASSAY_OK
                : offer_rows(search, leaf, queries[i], probes[i].scores, probes[i].passed));
    }
    return leaf.first_tile % TILES_PER_POLL == 0 ? progress_poll(search->context) : ASSAY_OK;
}

/* A bit for the row with the least score in each eighth of the tile. */
static uint64_t likely_nearest(const int32_t *scores) {
    enum { PARTS = 8 };
    int32_t least[PARTS];
    uint32_t rows[PARTS];
    for (uint32_t part = 0; part < PARTS; part++) {
        least[part] = scores[part];
        rows[part] = part;
    }
    for (uint32_t start = PARTS; start < TILE_ROWS; start += PARTS) {
#pragma GCC unroll 1
        for (uint32_t part = 0; part < PARTS; part++) {
            const bool is_less = scores[start + part] < least[part];
            rows[part] = is_less ? start + part : rows[part];
            least[part] = is_less ? scores[start + part] : least[part];
        }
    }
    uint64_t chosen = 0;
    for (size_t part = 0; part < PARTS; part++) {
        chosen |= UINT64_C(1) << rows[part];
    }
    return chosen;
}

/* The first tile meets no limit yet, so its likeliest rows go first and rule most others out. */
static Status search_home(const Search *search, Query *query) {
    Probe probe;
    aim(query, &probe);
    filter_tile(search, query->home, &probe, 1);
    const uint64_t likely = probe.passed == 0 ? 0 : probe.passed & likely_nearest(probe.scores);
    TRY(offer_rows(search, query->home, query, probe.scores, likely));
    return offer_rows(search, query->home, query, probe.scores, probe.passed & ~likely);
}

/* The queries among `active` that a row in the node could matter to. */
static uint64_t within_reach(const Search *search, Node node, uint64_t active) {
    const size_t stride = search->index->grid.stride;
    const int16_t *box = search->index->boxes + node.number * 2 * stride;
    uint64_t kept = 0;
    for (; active != 0; active &= active - 1) {
        const unsigned bit = (unsigned)__builtin_ctzll(active);
        const Query *query = &search->queries[bit];
        kept |= (uint64_t)(search->kernels.box_distance(box, stride, query->cell) <= query->limit)
                << bit;
    }
    return kept;
}

/* NOLINTNEXTLINE(misc-no-recursion): each call halves the rows */
static Status search_node(Search *search, Node node, uint64_t active) {
    if (node.tile_count == 1) {
        return search_tile(search, node, active);
    }
    if (search->index->grid.width <= MAX_NARROW_WIDTH || node.tile_count >= MIN_WIDE_BOX_TILES) {
        active = within_reach(search, node, active);
    }
    if (active == 0) {
        return ASSAY_OK;
    }
    const Cut cut = search->index->cuts[node.number];
    const bool near_side = search->guide[cut.column] >= cut.value;
    TRY(search_node(search, node_child(node, near_side), active));
    return search_node(search, node_child(node, !near_side), active);
}

static Status query_new(Arena *arena, const Index *index, Query *query) {
    NEW(arena, query->cell, index->grid.stride);
    NEW_UNSET(arena, query->factors, index->grid.width);
    query->norm = grid_round(&index->grid, &index->space, query->point, query->cell);
    for (size_t column = 0; column < index->grid.width; column++) {
        query->factors[column] = (int16_t)(-2 * query->cell[column]);
    }
    query->limit = grid_limit(&index->grid, query->nearest->radius);
    query->home = index_home(index, query->cell);
    return ASSAY_OK;
}

Status index_search(Context *context, const Index *index, const double *const *points,
                    const int32_t *skipped, size_t count, Nearest *nearest) {
    Search search = {.context = context, .index = index, .kernels = grid_kernels()};
    uint64_t active = 0;
    for (size_t place = 0; place < count; place++) {
        Query *query = &search.queries[place];
        *query =
            (Query){.point = points[place], .skipped = skipped[place], .nearest = &nearest[place]};
        TRY(query_new(context->arena, index, query));
        TRY(search_home(&search, query));
        active |= UINT64_C(1) << place;
    }
    search.guide = search.queries[count / 2].cell;
    TRY(search_node(&search, index_root(index), active));
    for (size_t place = 0; place < count; place++) {
        nearest_settle(&nearest[place]);
    }
    return ASSAY_OK;
}
