/* Matrix products and Cholesky's factor, held to plain loops. */
#include "support.h"

#include "base/matrix.h"

#include <math.h>

enum { MAX_ORDER = 170 };

static double cell(Matrix a, size_t row, size_t column) {
    return a.cells[row * a.row_step + column * a.column_step];
}

static double product_cell(Matrix a, Matrix b, size_t row, size_t column) {
    double sum = 0;
    for (size_t inner = 0; inner < a.columns; inner++) {
        sum += cell(a, row, inner) * cell(b, inner, column);
    }
    return sum;
}

/* Small whole numbers, whose products are exact. */
static Matrix filled(double *cells, size_t rows, size_t columns, bool by_rows) {
    for (size_t place = 0; place < rows * columns; place++) {
        cells[place] = (double)(place * place % 11) - 5;
    }
    return (by_rows ? matrix_by_rows : matrix_by_columns)(cells, rows, columns);
}

static double left[MAX_ORDER * MAX_ORDER];
static double right[MAX_ORDER * MAX_ORDER];
static double result[MAX_ORDER * MAX_ORDER];

static void check_products(Context *context, size_t rows, size_t inner, size_t columns,
                           bool by_rows) {
    const Matrix a = filled(left, rows, inner, by_rows);
    const Matrix b = filled(right, inner, columns, !by_rows);
    const Matrix c = filled(result, rows, columns, by_rows);
    assert_ok(context, matrix_multiply(context, 2, a, b, 0, c));
    assert_ok(context, matrix_multiply(context, 1, a, b, 1, c));
    for (size_t place = 0; place < rows * columns; place++) {
        assert_true(cell(c, place % rows, place / rows) ==
                    3 * product_cell(a, b, place % rows, place / rows));
    }
    const Matrix gram = filled(result, inner, inner, by_rows);
    assert_ok(context, matrix_gram(context, 1, a, 0, gram));
    for (size_t column = 0; column < inner; column++) {
        for (size_t row = 0; row <= column; row++) {
            assert_true(cell(gram, row, column) ==
                        product_cell(matrix_transposed(a), a, row, column));
        }
    }
}

static void products_of_every_shape_and_layout(void **state) {
    const size_t sizes[] = {0, 1, 3, 37};
    for (unsigned shape = 0; shape < 4 * 4 * 4 * 2; shape++) {
        check_products(*state, sizes[shape % 4], sizes[shape / 4 % 4], sizes[shape / 16 % 4],
                       shape / 64);
    }
}

static void cholesky_solves_small_and_large(void **state) {
    Context *context = *state;
    const size_t orders[] = {0, 1, 7, MAX_ORDER};
    for (size_t index = 0; index < 4; index++) {
        const size_t order = orders[index];
        const Matrix gram = matrix_by_columns(result, order, order);
        double values[MAX_ORDER];
        assert_ok(context, matrix_gram(context, 1, filled(left, order, order, false), 0, gram));
        for (size_t row = 0; row < order; row++) {
            result[row * order + row] += 1;
            values[row] = 0;
            for (size_t column = 0; column < order; column++) {
                values[row] += (double)column *
                               (row < column ? cell(gram, row, column) : cell(gram, column, row));
            }
        }
        bool is_definite = false;
        assert_ok(context, cholesky_factor(context, result, order, order, &is_definite));
        assert_true(is_definite);
        assert_ok(context, cholesky_solve(context, result, order, order, values));
        for (size_t row = 0; row < order; row++) {
            assert_true(fabs(values[row] - (double)row) < 1e-6);
        }
    }
    bool is_definite = true;
    assert_ok(context, cholesky_factor(context, (double[]){1, 2, 2, 1}, 2, 2, &is_definite));
    assert_false(is_definite);
}

int main(void) {
    const struct CMUnitTest tests[] = {TEST(products_of_every_shape_and_layout),
                                       TEST(cholesky_solves_small_and_large)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
