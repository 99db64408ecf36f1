/* Best subset by branch and bound (after Furnival and Wilson 1974), and forward selection. */
#include "learn/linear/subset.h"

#include "learn/linear/vectors.h"

#include <math.h>

/* As shares of a column's sum of squares: what it must keep to be independent of those chosen, and
 * what a subset must gain to beat another. */
static const double MIN_PIVOT = 1e-12;
static const double MIN_GAIN = 1e-15;

enum { SIDE = MAX_EXACT_COLUMNS + 1 };

/* The lower triangle of the sums of products of the target, in place 0, and the candidates, once
 * the columns chosen so far are regressed out of them. */
typedef struct Node {
    double gram[SIDE][SIDE];
    uint8_t columns[SIDE]; /* by place */
    size_t count;          /* of places */
} Node;

typedef struct Search {
    Context *context;
    Node *nodes; /* by depth */
    double scratch[SIDE][SIDE];
    size_t size;
    double least_error;
    uint64_t best; /* a bit for each column */
} Search;

static double product_at(const Node *node, size_t a, size_t b) {
    return a > b ? node->gram[a][b] : node->gram[b][a];
}

/* The places of the independent candidates, from least to most useful, after the target's. */
static size_t rank_candidates(const Node *node, uint8_t *places, double *gains) {
    size_t count = 1;
    places[0] = 0;
    gains[0] = 0;
    for (size_t place = 1; place < node->count; place++) {
        if (node->gram[place][place] > MIN_PIVOT) {
            const double product = node->gram[place][0];
            const double gain = product * product / node->gram[place][place];
            size_t slot = count++;
            for (; slot > 1 && gains[slot - 1] >= gain; slot--) {
                gains[slot] = gains[slot - 1];
                places[slot] = places[slot - 1];
            }
            gains[slot] = gain;
            places[slot] = (uint8_t)place;
        }
    }
    return count;
}

/* For each rank, the error with all the candidates up to it, which no subset of them can beat. It
 * comes from a Cholesky decomposition. */
static void bound_errors(Search *search, const Node *node, const uint8_t *places, size_t count,
                         double *errors) {
    double(*factor)[SIDE] = search->scratch; /* [column][row], with the target as the last row */
    errors[0] = node->gram[0][0];
    for (size_t rank = 1; rank < count; rank++) {
        double *own = factor[rank];
        for (size_t row = rank; row <= count; row++) {
            own[row - 1] = product_at(node, places[rank], row < count ? places[row] : 0);
        }
        for (size_t earlier = 1; earlier < rank; earlier++) {
            const double share = factor[earlier][rank - 1];
            for (size_t row = rank - 1; row < count; row++) {
                own[row] -= share * factor[earlier][row];
            }
        }
        const double scale = own[rank - 1] > MIN_PIVOT ? 1 / sqrt(own[rank - 1]) : 0;
        for (size_t row = rank; row < count; row++) {
            own[row] *= scale;
        }
        errors[rank] = errors[rank - 1] - own[count - 1] * own[count - 1];
    }
}

/* Chooses the candidate at `rank`, and keeps only those below it. If one choice is left after it,
 * the candidates' products with each other are not needed. */
static void descend(const Node *node, const uint8_t *places, size_t rank, bool is_last,
                    Node *child) {
    double products[SIDE];
    const double inverse = 1 / node->gram[places[rank]][places[rank]];
    child->count = rank;
    for (size_t row = 0; row < rank; row++) {
        products[row] = product_at(node, places[rank], places[row]);
        const double share = products[row] * inverse;
        child->columns[row] = node->columns[places[row]];
        child->gram[row][row] = node->gram[places[row]][places[row]] - share * products[row];
        for (size_t column = 0; column < (is_last && row > 0 ? 1 : row); column++) {
            child->gram[row][column] =
                product_at(node, places[row], places[column]) - share * products[column];
        }
    }
}

/* NOLINTNEXTLINE(misc-no-recursion): at most MAX_EXACT_COLUMNS deep */
static Status explore(Search *search, size_t depth, uint64_t chosen) {
    Node *node = &search->nodes[depth];
    const size_t needed = search->size - depth;
    uint8_t places[SIDE];
    double gains[SIDE];
    const size_t count = rank_candidates(node, places, gains);
    if (needed == 1 || count == 1) {
        const double error = fmax(node->gram[0][0] - gains[count - 1], 0);
        if (error < search->least_error - MIN_GAIN) {
            search->least_error = error;
            search->best = chosen | (count > 1 ? 1ULL << node->columns[places[count - 1]] : 0);
        }
        return ASSAY_OK;
    }
    TRY(progress_poll(search->context));
    double bounds[SIDE] = {0};
    bound_errors(search, node, places, count, bounds);
    for (size_t rank = count - 1; rank == count - 1 || rank >= needed; rank--) {
        if (fmax(bounds[rank], 0) >= search->least_error - MIN_GAIN) {
            break;
        }
        descend(node, places, rank, needed == 2, node + 1);
        TRY(explore(search, depth + 1, chosen | 1ULL << node->columns[places[rank]]));
    }
    return ASSAY_OK;
}

/* Columns are scaled to length 1, so that one tolerance suits them all. */
static void fill_root(const System *system, Node *root) {
    const double *columns[SIDE];
    double scales[SIDE];
    root->count = system->width + 1;
    for (size_t place = 0; place < root->count; place++) {
        root->columns[place] = (uint8_t)(place == 0 ? system->width : place - 1);
        columns[place] = system_column(system, root->columns[place]);
        const double squares = vector_dot(columns[place], columns[place], system->height);
        scales[place] = squares > 0 ? 1 / sqrt(squares) : 0;
        for (size_t other = 0; other <= place; other++) {
            root->gram[place][other] = vector_dot(columns[place], columns[other], system->height) *
                                       scales[place] * scales[other];
        }
    }
}

Status subset_best(Context *context, const System *system, size_t size, bool *is_chosen) {
    Search search = {.context = context, .size = size, .least_error = INFINITY};
    NEW_UNSET(context->arena, search.nodes, size + 1);
    fill_root(system, search.nodes);
    if (size > 0) {
        TRY(explore(&search, 0, 0));
    }
    for (size_t column = 0; column < system->width; column++) {
        is_chosen[column] = (search.best >> column & 1U) != 0;
    }
    return ASSAY_OK;
}

/* The column that would lower the error most, or the width if none is independent. */
static size_t most_useful(const System *system, const double *floors) {
    const double *target = system_column(system, system->width);
    size_t best = system->width;
    double best_gain = -1;
    for (size_t column = 0; column < system->width; column++) {
        const double *values = system_column(system, column);
        const double squares = vector_dot(values, values, system->height);
        const double product = vector_dot(values, target, system->height);
        if (squares > floors[column] && product * product / squares > best_gain + MIN_GAIN) {
            best_gain = product * product / squares;
            best = column;
        }
    }
    return best;
}

/* Each chosen column is regressed out of the others, as in modified Gram-Schmidt. */
Status subset_forward(Context *context, System *system, size_t size, bool *is_chosen) {
    const size_t height = system->height;
    double *floors = NULL;
    NEW(context->arena, floors, system->width);
    for (size_t column = 0; column < system->width; column++) {
        const double *values = system_column(system, column);
        floors[column] = MIN_PIVOT * vector_dot(values, values, height);
    }
    for (size_t step = 0; step < size; step++) {
        const size_t best = most_useful(system, floors);
        if (best == system->width) {
            break;
        }
        TRY(progress_poll(context));
        is_chosen[best] = true;
        floors[best] = INFINITY;
        const double *chosen = system_column(system, best);
        const double squares = vector_dot(chosen, chosen, height);
        for (size_t column = 0; column <= system->width; column++) {
            double *values = system_column(system, column);
            if (column != best) {
                vector_add(values, -vector_dot(values, chosen, height) / squares, chosen, height);
            }
        }
    }
    return ASSAY_OK;
}
