/* A parallel loop behaves as a serial one. */
#include "support.h"

#include "base/parallel.h"

#include <stdatomic.h>
#include <time.h>

enum { TASK_COUNT = 200 };

static Status note_and_count(Context *context, void *shared, size_t index) {
    ((int *)shared)[index]++;
    add_note(context, NOTE_SUMMARY, "note %zu", index / 2);
    return ASSAY_OK;
}

static void tasks_run_once_and_notes_keep_their_order(void **state) {
    Context *context = *state;
    int runs[TASK_COUNT] = {0};
    context->threads = 5;
    assert_ok(context, parallel_for(context, TASK_COUNT, note_and_count, runs));
    assert_int_equal(context->journal->count, TASK_COUNT / 2);
    for (size_t i = 0; i < TASK_COUNT; i++) {
        assert_int_equal(runs[i], 1);
        assert_string_equal(context->journal->notes[i / 2].text,
                            arena_format(context->arena, "note %zu", i / 2));
    }
}

static Status fail_from_seventy(Context *context, void *shared, size_t index) {
    (void)shared;
    return index < 70 ? ASSAY_OK : BAD_INPUT(context, "task %zu.", index);
}

static void the_first_failure_is_reported(void **state) {
    Context *context = *state;
    for (context->threads = 1; context->threads < 9; context->threads++) {
        assert_refused(context, parallel_for(context, TASK_COUNT, fail_from_seventy, NULL),
                       "task 70.");
    }
}

static int cancel_on_third_call(void *user, const assay_progress *progress) {
    (void)progress;
    return ++*(int *)user == 3;
}

static Status poll_until_cancelled(Context *context, void *shared, size_t index) {
    (void)shared;
    (void)index;
    for (;;) {
        TRY(progress_poll(context));
    }
}

static void cancelling_reaches_every_thread(void **state) {
    Context *context = *state;
    int calls = 0;
    context->threads = 3;
    progress_watch(context, cancel_on_third_call, &calls);
    assert_int_equal(parallel_for(context, TASK_COUNT, poll_until_cancelled, NULL),
                     ASSAY_CANCELLED);
    assert_int_equal(calls, 3);
}

typedef struct Meeting {
    atomic_int arrived;
    int runs[TASK_COUNT];
} Meeting;

/* The first thread hurries on only once a second has come. */
static Status meet(Context *context, void *shared, size_t index) {
    Meeting *meeting = shared;
    meeting->arrived |= context->worker > 0;
    nanosleep(&(struct timespec){.tv_nsec = meeting->arrived ? 0 : 50000000}, NULL);
    return note_and_count(context, meeting->runs, index);
}

static Status lead_or_leave(Context *context, void *shared, size_t index) {
    return index == 0 ? parallel_for_elastic(context, TASK_COUNT, meet, shared) : ASSAY_OK;
}

static void an_elastic_loop_takes_on_idle_threads(void **state) {
    Context *context = *state;
    Meeting meeting = {0};
    context->threads = 2;
    assert_ok(context, parallel_for(context, 2, lead_or_leave, &meeting));
    assert_true(meeting.arrived);
    assert_int_equal(context->journal->count, TASK_COUNT / 2);
    for (size_t i = 0; i < TASK_COUNT; i++) {
        assert_int_equal(meeting.runs[i], 1);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        TEST(tasks_run_once_and_notes_keep_their_order), TEST(the_first_failure_is_reported),
        TEST(an_elastic_loop_takes_on_idle_threads), TEST(cancelling_reaches_every_thread)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
