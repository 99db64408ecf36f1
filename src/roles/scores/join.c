/* From the Frames of all inputs to the Scores of Results. */
#include "roles/scores/join.h"

#include "base/number.h"
#include "roles/scores/cells.h"
#include "roles/scores/companions.h"
#include "roles/scores/pool.h"
#include "roles/scores/scale.h"
#include "roles/scores/stack.h"
#include <math.h>

enum { FILES_SHOWN = 3 };

static void add_counts(Buffer *line, const Scores *scores) {
    const char *noun = scores->task_kind == TASK_FOLD ? "split" : scores_task_noun(scores);
    buffer_format(line, "%s model%s on %s %s%s", number_count(scores->model_count).text,
                  plural(scores->model_count), number_count(scores->task_count).text, noun,
                  plural(scores->task_count));
    if (scores->design.clusters != NULL) {
        buffer_format(line, " in %s cluster%s", number_count(scores->design.cluster_count).text,
                      plural(scores->design.cluster_count));
    }
    if (scores->repeat_count > 1) {
        buffer_format(line, " with %s %s", number_count(scores->repeat_count).text,
                      scores->task_resampling != NULL ? "splits" : "repeats");
    }
}

static void add_scale(Buffer *line, const Scale *scale, bool is_assumed) {
    buffer_format(line, is_assumed ? "; taking %s %s as better" : "; %s %s is better",
                  scale->lower_is_better ? "lower" : "higher", scale->name);
    if (isfinite(scale->minimum)) {
        buffer_format(line, ", from %s", number_exact(scale->minimum).text);
    }
    if (isfinite(scale->maximum)) {
        buffer_format(line, "%s to %s", isfinite(scale->minimum) ? "" : ", up",
                      number_exact(scale->maximum).text);
    }
}

static bool are_read_alike(const Frame *a, const Frame *b) {
    return b->layout != NULL && text_equal(a->layout, b->layout) &&
           text_equal(a->table->format, b->table->format);
}

/* A line for each run of files that were read alike. */
static Status describe_files(Context *context, const Frame *frames, size_t count) {
    for (const Frame *frame = frames; frame < frames + count;) {
        const Frame *first = frame++;
        if (first->layout == NULL) {
            continue;
        }
        TextList sources = {0};
        Buffer names = {.arena = context->arena};
        TRY(text_list_add(context->arena, &sources, first->table->source));
        for (; frame < frames + count && are_read_alike(first, frame); frame++) {
            TRY(text_list_add(context->arena, &sources, frame->table->source));
        }
        buffer_add_names(&names, sources.items, sources.count, FILES_SHOWN);
        const char *how =
            phrase(context->arena, "%s (%s%s)", first->table->format,
                   first->is_named_by_file ? "a file for each model, " : "", first->layout);
        const Gist gist = {.text = sources.count > 2 ? phrase(context->arena, "%s files: %s",
                                                              number_count(sources.count).text, how)
                                                     : NULL};
        add_with_gist(context, NO_NOTE, gist, "%s: %s.", buffer_text(&names), how);
    }
    return ASSAY_OK;
}

static Status describe(Context *context, const Frame *frames, size_t count,
                       const Results *results) {
    const Scores *scores = results->scores;
    Buffer line = {.arena = context->arena};
    if (results->totals != NULL) {
        buffer_format(&line, "%s model%s", number_count(scores->model_count).text,
                      plural(scores->model_count));
    } else {
        add_counts(&line, scores);
    }
    if (count > 1) {
        add_scale(&line, &scores->scale, results->assumes_direction);
        TRY(describe_files(context, frames, count));
        add_reading(context, "Joined: %s.", buffer_text(&line));
    } else if (frames->layout != NULL) {
        buffer_format(&line, " (%s)", frames->layout);
        add_scale(&line, &scores->scale, results->assumes_direction);
        add_reading(context, "%s: %s, %s.", frames->table->source, frames->table->format,
                    buffer_text(&line));
    }
    return ASSAY_OK;
}

static bool has_one_score_for_each_model(const Frame *frame) {
    bool has_other_keys = false;
    for (size_t role = 0; role < KEY_COUNT; role++) {
        has_other_keys |= role != KEY_MODEL && frame->keys[role].codes != NULL;
    }
    const Key *models = &frame->keys[KEY_MODEL];
    return models->codes != NULL && models->count == frame->table->row_count &&
           frame->series.count == 1 && !has_other_keys;
}

/* A leaderboard's totals often lie beside its scores by task, and would pass for one more task. If
 * every file is of that kind, each is a task. */
static void drop_totals(Context *context, Frame *frames, size_t *count) {
    size_t totals = 0;
    for (size_t index = 0; index < *count; index++) {
        totals += has_one_score_for_each_model(&frames[index]);
    }
    if (totals == *count) {
        return;
    }
    size_t kept = 0;
    for (const Frame *frame = frames; frame < frames + *count; frame++) {
        if (has_one_score_for_each_model(frame)) {
            add_note(context, NOTE_SUMMARY,
                     "%s was left out: beside files of many tasks, its one score for each model "
                     "looks like a total. If it is another task, name that in a column 'task'.",
                     frame->table->source);
        } else {
            frames[kept++] = *frame;
        }
    }
    *count = kept;
}

Status join_frames(Context *context, Frame *frames, size_t count, const LogTable *logs,
                   const ScoresOptions *options, Results *results) {
    drop_totals(context, frames, &count);
    for (size_t index = 0; index < count; index++) {
        TRY(frame_settle_tasks(context, &frames[index]));
    }
    Frame stack;
    Key tasks;
    Scores *all;
    NEW(context->arena, all, 1);
    TRY(frames_stack(context, frames, count, &stack));
    if (stack.shorten_models != NULL) {
        TRY(stack.shorten_models(context, &stack.keys[KEY_MODEL]));
    }
    TRY(scores_from_frame(context, &stack, options, &tasks, all));
    results->scores = all;
    results->totals = count == 1 ? frames->totals : NULL;
    results->total_count = count == 1 ? frames->total_count : 0;
    results->assumes_direction = true;
    for (size_t index = 0; index < count; index++) {
        results->assumes_direction &= frames[index].assumes_direction;
    }
    TRY(describe(context, frames, count, results));
    TRY(logs == NULL ? check_one_unit(context, all, options) : ASSAY_OK);
    TRY(add_companions(context, &stack, &tasks, logs, options, all));
    return holds_benchmarks(&stack, all, logs, options)
               ? make_suite(context, &stack, &tasks, logs, options, all)
               : settle_lone_benchmark(context, options, all);
}
