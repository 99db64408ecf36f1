/* Summaries of parts, each made by the first thread that needs it. */
#include "learn/partition.h"

#include <string.h>
#include <time.h>

enum { PART_UNTOUCHED, PART_TAKEN, PART_DONE };
enum { WAIT_NANOSECONDS = 100000 };

/* Counts the training rows of each part, and says whether each has all of its rows or none. */
static bool is_union_of_parts(const Training *training, size_t *counts) {
    const uint8_t *parts = training->partition->parts;
    for (size_t place = 0; place < training->count; place++) {
        if (place > 0 && training->rows[place] == training->rows[place - 1]) {
            return false;
        }
        counts[parts[training->rows[place]]]++;
    }
    size_t covered = 0;
    for (size_t row = 0; row < training->dataset->row_count; row++) {
        covered += counts[parts[row]] > 0;
    }
    return covered == training->count;
}

static Status summarise_part(Context *context, const Training *training, Summariser summariser,
                             size_t part, void *summary) {
    const ArenaMark mark = arena_mark(context->arena);
    int32_t *rows = NULL;
    size_t count = 0;
    NEW_UNSET(context->arena, rows, training->count);
    for (size_t place = 0; place < training->count; place++) {
        rows[count] = training->rows[place];
        count += training->partition->parts[rows[count]] == part;
    }
    TRY(summariser.summarise(context, training->dataset, rows, count, summary));
    arena_rewind(context->arena, mark);
    return ASSAY_OK;
}

/* Makes those that no other thread is making, and then waits for the rest. */
static Status await_summaries(Context *context, const Training *training, Summariser summariser,
                              const size_t *counts) {
    const Partition *partition = training->partition;
    for (;;) {
        bool is_waiting = false;
        for (size_t part = 0; part < partition->part_count; part++) {
            atomic_int *shared = &partition->states[part];
            int state = PART_UNTOUCHED;
            if (counts[part] > 0 && atomic_compare_exchange_strong(shared, &state, PART_TAKEN)) {
                const Status status = summarise_part(context, training, summariser, part,
                                                     partition->summaries + part * summariser.size);
                atomic_store(shared, status == ASSAY_OK ? PART_DONE : PART_UNTOUCHED);
                TRY(status);
            }
            is_waiting |= state == PART_TAKEN;
        }
        if (!is_waiting) {
            return ASSAY_OK;
        }
        TRY(progress_poll(context));
        nanosleep(&(struct timespec){.tv_nsec = WAIT_NANOSECONDS}, NULL);
    }
}

Status partition_summarise(Context *context, const Training *training, Summariser summariser,
                           void **summary) {
    const Partition *partition = training->partition;
    size_t counts[MAX_PARTS] = {0};
    TRY(allocated(*summary = arena_allocate_unset(context->arena, 1, summariser.size)));
    if (partition == NULL || !is_union_of_parts(training, counts)) {
        return summariser.summarise(context, training->dataset, training->rows, training->count,
                                    *summary);
    }
    const bool are_kept = partition->summaries != NULL;
    char *own = NULL;
    NEW_UNSET(context->arena, own, are_kept ? 0 : summariser.size);
    TRY(are_kept ? await_summaries(context, training, summariser, counts) : ASSAY_OK);
    bool is_first = true;
    for (size_t part = 0; part < partition->part_count; part++) {
        if (counts[part] == 0) {
            continue;
        }
        const char *next = are_kept ? partition->summaries + part * summariser.size : own;
        TRY(are_kept ? progress_poll(context)
                     : summarise_part(context, training, summariser, part, own));
        if (is_first) {
            memcpy(*summary, next, summariser.size);
        } else {
            summariser.merge(*summary, next);
        }
        is_first = false;
    }
    return ASSAY_OK;
}
