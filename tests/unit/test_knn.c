/* The shortcuts of the neighbour search, held to the plain scan. */
#include "learning.h"

#include "learn/knn/index.h"

#include <math.h>
#include <string.h>

enum { ROWS = 700, TRAINING = 600, LEVELS = 40 };

typedef enum Shape { SMOOTH, COARSE, SKEWED, GAPPY, SHAPE_COUNT } Shape;

static Column column_new(Context *context, Shape shape, bool is_nominal, Random *random) {
    double *numbers = test_memory(context, ROWS, sizeof *numbers);
    int32_t *codes = test_memory(context, ROWS, sizeof *codes);
    for (size_t row = 0; row < ROWS; row++) {
        const bool lacks = shape == GAPPY && random_below(random, 5) == 0;
        const double value = random_normal(random) * (row < TRAINING ? 1 : 2);
        numbers[row] = shape == COARSE   ? round(value) / 10
                       : shape == SKEWED ? exp(4 * value)
                                         : value;
        numbers[row] = lacks ? (double)NAN : numbers[row];
        codes[row] = lacks ? MISSING_CODE : (int32_t)random_below(random, LEVELS);
    }
    return (Column){.type = is_nominal ? COLUMN_NOMINAL : COLUMN_NUMERIC,
                    .numbers = numbers,
                    .codes = codes,
                    .level_count = LEVELS};
}

static Dataset dataset_new(Context *context, Shape shape, size_t width) {
    Random random = random_stream(width, "knn", shape);
    Column *features = test_memory(context, width, sizeof *features);
    double *values = test_memory(context, ROWS, sizeof *values);
    double *weights = test_memory(context, ROWS, sizeof *weights);
    for (size_t index = 0; index < width; index++) {
        features[index] = column_new(context, shape, index % 8 == 3, &random);
    }
    for (size_t row = 0; row < ROWS; row++) {
        values[row] = 1 + random_uniform(&random);
        weights[row] = random_below(&random, 20) / 10.0;
    }
    return (Dataset){.row_count = ROWS,
                     .feature_count = width,
                     .features = features,
                     .weights = width % 2 == 0 ? weights : NULL,
                     .target = {.kind = TARGET_NUMBERS, .values = values}};
}

static Index index_of(Context *context, const Dataset *dataset) {
    const Training training = {
        .dataset = dataset, .rows = row_range(context, 0, TRAINING).rows, .count = TRAINING};
    Index index;
    assert_ok(context, index_build(context, &training, &index));
    return index;
}

static void the_tree_finds_what_a_scan_finds(void **state) {
    Context *context = *state;
    static const size_t widths[] = {1, 2, 3, 4, 17, 40};
    for (size_t trial = 0; trial < SHAPE_COUNT * COUNT_OF(widths); trial++) {
        const Dataset dataset =
            dataset_new(context, trial % SHAPE_COUNT, widths[trial / SHAPE_COUNT]);
        const Index index = index_of(context, &dataset);
        const double *outputs =
            predict_rest(context, learner_named(context, "knn:k=7"), dataset, TRAINING);
        double *point = test_memory(context, index.space.count, sizeof *point);
        for (int32_t row = TRAINING; row < ROWS; row++) {
            Nearest nearest = nearest_new(7);
            double scratch = 0;
            double expected = 0;
            space_locate(&index.space, &row, 1, point);
            assert_ok(context, index_scan(context, &index, &index.space, point, -1, &nearest));
            nearest_vote(&nearest, 7, &dataset.target, &scratch, &expected);
            assert_close(outputs[row - TRAINING], expected, 1e-12);
        }
    }
}

static void the_fast_kernels_equal_the_portable_ones(void **state) {
    Context *context = *state;
    const GridKernels fast = grid_kernels();
    const GridKernels plain = portable_grid_kernels;
    Random random = random_stream(1, "cells", 0);
    for (size_t width = 1; width < 50; width++) {
        const Dataset dataset = dataset_new(context, SMOOTH, width);
        const Index index = index_of(context, &dataset);
        const Grid grid = index.grid;
        int16_t *cell = test_memory(context, grid.stride, sizeof *cell);
        int16_t *factors = test_memory(context, grid.stride, sizeof *factors);
        for (size_t column = 0; column < grid.width; column++) {
            cell[column] = (int16_t)random_below(&random, (uint32_t)grid.steps + 1);
            factors[column] = (int16_t)(-2 * cell[column]);
        }
        const Tile tile = {index.pairs, index.norms};
        Probe expected = {.factors = factors};
        plain.filter(tile, grid.width, &expected, 1);
        Probe probes[MAX_PROBES];
        const size_t count = 1 + width % MAX_PROBES;
        for (size_t i = 0; i < count; i++) {
            probes[i] = (Probe){.factors = i % 2 == 0 ? factors : cell,
                                .limit = expected.scores[width + i]};
        }
        probes[1].limit = INT32_MAX / 2;
        fast.filter(tile, grid.width, probes, count);
        for (size_t i = 0; i < count; i++) {
            expected = probes[i];
            plain.filter(tile, grid.width, &expected, 1);
            assert_int_equal(probes[i].passed, expected.passed);
            assert_true(expected.passed == 0 ||
                        memcmp(probes[i].scores, expected.scores, sizeof expected.scores) == 0);
        }
        const int16_t *box = index.boxes + 6 * grid.stride;
        assert_int_equal(fast.box_distance(box, grid.stride, cell),
                         plain.box_distance(box, grid.stride, cell));
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        TEST(the_tree_finds_what_a_scan_finds),
        TEST(the_fast_kernels_equal_the_portable_ones),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
