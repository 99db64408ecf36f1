/* What the command cannot show of reading Parquet. */
#include "formats/read.h"
#include "support.h"

static int cancel(void *user, const assay_progress *progress) {
    (void)user, (void)progress;
    return 1;
}

/* Wants the file's two columns of numbers, which are decoded in parallel and by nothing else. A
 * first callback is always due, so the request is cancelled just before that starts. */
static Status choose_numbers(Context *context, void *cancels, const Table *header,
                             ColumnUse *uses) {
    for (size_t index = 0; index < header->column_count; index++) {
        uses[index] = index < 2 ? USE_NUMBERS : USE_SKIP;
    }
    if (*(const bool *)cancels) {
        progress_watch(context, cancel, NULL);
        assert_int_equal(progress_poll(context), ASSAY_CANCELLED);
    }
    return ASSAY_OK;
}

static void a_parallel_read_can_be_cancelled(void **state) {
    Context *context = *state;
    const Input input = {.path = PROJECT_DIRECTORY "/tests/fuzz/seeds/parquet/flat"};
    const ReadOptions options = {.header = HEADER_GUESS, .skip = -1};
    bool cancels = false;
    const ColumnChooser chooser = {.choose = choose_numbers, .state = &cancels};
    Table table;
    context->threads = 2;
    assert_ok(context, read_table(context, input, &options, &chooser, &table));
    assert_int_equal(table.row_count, 6);
    cancels = true;
    assert_int_equal(read_table(context, input, &options, &chooser, &table), ASSAY_CANCELLED);
}

int main(void) {
    const struct CMUnitTest tests[] = {TEST(a_parallel_read_can_be_cancelled)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
