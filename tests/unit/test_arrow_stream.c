/* The public calls that make a table of an Arrow stream, and show its columns. */
#include "support.h"

#include <errno.h>
#include <math.h>
#include <nanoarrow/nanoarrow.h>

#include "assay/table.h"

enum { ROWS = 3 };

static const char *const words[ROWS] = {"b", NULL, "a"};

static void make_schema(struct ArrowSchema *schema) {
    ArrowSchemaInit(schema);
    assert_int_equal(ArrowSchemaSetTypeStruct(schema, 2), 0);
    assert_int_equal(ArrowSchemaSetType(schema->children[0], NANOARROW_TYPE_DOUBLE), 0);
    assert_int_equal(ArrowSchemaSetType(schema->children[1], NANOARROW_TYPE_STRING), 0);
    assert_int_equal(ArrowSchemaSetName(schema->children[0], "x"), 0);
    assert_int_equal(ArrowSchemaSetName(schema->children[1], "y"), 0);
}

static struct ArrowArray make_batch(double first) {
    struct ArrowSchema schema;
    struct ArrowArray batch;
    make_schema(&schema);
    assert_int_equal(ArrowArrayInitFromSchema(&batch, &schema, NULL), 0);
    assert_int_equal(ArrowArrayStartAppending(&batch), 0);
    for (int row = 0; row < ROWS; row++) {
        assert_int_equal(ArrowArrayAppendDouble(batch.children[0], first + row), 0);
        assert_int_equal(words[row] == NULL
                             ? ArrowArrayAppendNull(batch.children[1], 1)
                             : ArrowArrayAppendString(batch.children[1], ArrowCharView(words[row])),
                         0);
        assert_int_equal(ArrowArrayFinishElement(&batch), 0);
    }
    assert_int_equal(ArrowArrayFinishBuildingDefault(&batch, NULL), 0);
    ArrowSchemaRelease(&schema);
    return batch;
}

static struct ArrowArrayStream stream_of(struct ArrowArray *batches, int64_t count) {
    struct ArrowSchema schema;
    struct ArrowArrayStream stream;
    make_schema(&schema);
    assert_int_equal(ArrowBasicArrayStreamInit(&stream, &schema, count), 0);
    for (int64_t i = 0; i < count; i++) {
        ArrowBasicArrayStreamSetArray(&stream, i, &batches[i]);
    }
    return stream;
}

static void batches_and_their_slices_are_joined(void **state) {
    (void)state;
    struct ArrowArray batches[] = {make_batch(0), make_batch(10)};
    batches[1].offset = 1;
    batches[1].length = 2;
    struct ArrowArrayStream stream = stream_of(batches, 2);
    assay_table *table = NULL;
    assert_int_equal(assay_table_from_arrow("t", &stream, &table, NULL), ASSAY_OK);
    assert_null(stream.release);

    assay_table_column column;
    assert_true(assay_table_get_column(table, 0, &column));
    assert_int_equal(column.row_count, 5);
    assert_memory_equal(column.values, ((double[]){0, 1, 2, 11, 12}), 5 * sizeof(double));
    assert_true(assay_table_get_column(table, 1, &column));
    assert_string_equal(column.name, "y");
    assert_int_equal(column.traits, ASSAY_TEXT_CELLS);
    assert_int_equal(column.level_count, 2);
    assert_string_equal(column.levels[1], "a");
    assert_memory_equal(column.codes, ((int32_t[]){0, -1, 1, -1, 1}), 5 * sizeof(int32_t));
    assert_false(assay_table_get_column(table, 2, &column));
    assay_table_free(table);
}

static void one_batch_is_borrowed_and_takes_more_columns(void **state) {
    (void)state;
    struct ArrowArray batch = make_batch(0);
    const double *values = batch.children[0]->buffers[1];
    struct ArrowArrayStream stream = stream_of(&batch, 1);
    assay_table *table = NULL;
    assay_table_column column;
    assert_int_equal(assay_table_from_arrow("t", &stream, &table, NULL), ASSAY_OK);
    assert_true(assay_table_get_column(table, 0, &column));
    assert_ptr_equal(column.values, values);
    assert_int_equal(assay_table_add_numbers(table, "x", values, NULL), ASSAY_BAD_INPUT);
    assert_int_equal(assay_table_add_numbers(table, "z", values, NULL), ASSAY_OK);
    assert_true(assay_table_get_column(table, 2, &column));
    assert_int_equal(column.row_count, ROWS);
    assay_table_free(table);
}

static int fail_to_read(struct ArrowArrayStream *stream, struct ArrowArray *batch) {
    (void)stream;
    (void)batch;
    return EIO;
}

static void a_stream_is_released_after_any_failure(void **state) {
    (void)state;
    for (int fault = 0; fault < 4; fault++) {
        struct ArrowArray batch = make_batch(fault == 0 ? INFINITY : 0);
        batch.length += fault == 1;
        struct ArrowArrayStream stream = stream_of(&batch, 1);
        stream.get_next = fault == 2 ? fail_to_read : stream.get_next;
        assay_table *table = NULL;
        assert_int_equal(assay_table_from_arrow(fault == 3 ? NULL : "t", &stream, &table, NULL),
                         fault == 3 ? ASSAY_BAD_USAGE : ASSAY_BAD_INPUT);
        assert_null(table);
        assert_null(stream.release);
        assert_int_equal(assay_table_from_arrow("t", &stream, &table, NULL), ASSAY_BAD_USAGE);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(batches_and_their_slices_are_joined),
        cmocka_unit_test(one_batch_is_borrowed_and_takes_more_columns),
        cmocka_unit_test(a_stream_is_released_after_any_failure)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
