/* The flags of `power`, and how they and a pilot make a question. */
#include "commands/power/question.h"

#include "base/moments.h"
#include "data/aggregate.h"
#include <math.h>
#include <string.h>

#define NUMBER_FLAG(flag, field)                                                       \
    .name = (flag), .kind = PARAMETER_NUMBER, .offset = offsetof(PowerOptions, field), \
    .placeholder = "X"

static const Parameter parameters[] = {
    {NUMBER_FLAG("difference", difference), .maximum = INFINITY, .exclusive = true,
     .help = "the true difference to detect, in the scores' unit: 0.03 for 3 points of accuracy"},
    {.name = "items",
     .kind = PARAMETER_INTEGER,
     .offset = offsetof(PowerOptions, items),
     .minimum = 2,
     .maximum = 1e15,
     .placeholder = "N",
     .help = "how many items the test will have (default: as many as the pilot)"},
    {NUMBER_FLAG("sd", deviation), .maximum = 1e300, .exclusive = true,
     .help = "without a pilot, the standard deviation of the two models' difference on an item; "
             "with ⟦--unpaired⟧, of one model's score"},
    {NUMBER_FLAG("power", power), .fallback = "0.8", .maximum = 1, .exclusive = true,
     .help = "the wanted chance of detecting the difference"},
    {.name = "unpaired",
     .kind = PARAMETER_SWITCH,
     .offset = offsetof(PowerOptions, unpaired),
     .help = "each model will be tested on items of its own"},
    {NUMBER_FLAG("cluster-size", cluster_size), .minimum = 1, .maximum = 1e9,
     .help = "the mean number of items in a cluster of related ones; needs ⟦--icc⟧"},
    {NUMBER_FLAG("icc", correlation), .maximum = 1,
     .help = "the correlation between two items of one cluster"},
    {.name = "pair",
     .kind = PARAMETER_TEXT,
     .offset = offsetof(PowerOptions, pair),
     .placeholder = "A,B",
     .help = "the pilot's two models to plan for (default: the two leaders)"},
    {0},
};

const OptionGroup power_options = {.title = "The planned test", .parameters = parameters};

Status power_check_options(Context *context, const PowerOptions *options, bool has_pilot) {
    if (has_pilot && !isnan(options->deviation)) {
        return BAD_USAGE(context, "give ⟦--sd⟧ or a pilot's results to measure it from, not both");
    }
    if (!has_pilot && isnan(options->deviation)) {
        return BAD_USAGE(context,
                         "give a pilot's results, or ⟦--sd⟧, the standard deviation of the "
                         "difference on an item: ⟦assay power --sd 0.3 --difference 0.03⟧");
    }
    if (!has_pilot && isnan(options->difference) && options->items < 0) {
        return BAD_USAGE(context, "give ⟦--difference⟧ to find the items needed, or ⟦--items⟧ to "
                                  "find the smallest detectable difference");
    }
    if (!has_pilot && options->pair != NULL) {
        return BAD_USAGE(context, "⟦--pair⟧ names two models of a pilot; give its results too");
    }
    if (isnan(options->cluster_size) != isnan(options->correlation)) {
        return BAD_USAGE(context, "⟦--cluster-size⟧ and ⟦--icc⟧ go together; give both");
    }
    if (options->power <= 1 - context->level + 1e-9) {
        return BAD_USAGE(context,
                         "⟦--power⟧ must be above %s, which chance alone gives; 0.8 is usual",
                         number_rounded(1 - context->level, 6).text);
    }
    return ASSAY_OK;
}

/* A model's name may hold commas, so each is tried. */
static Status find_pair(Context *context, const char *pair, Question *question) {
    const Scores *scores = question->scores;
    for (const char *comma = strchr(pair, ','); comma != NULL; comma = strchr(comma + 1, ',')) {
        const char *first = arena_copy_bytes(context->arena, pair, (size_t)(comma - pair));
        TRY(allocated(first));
        question->a = scores_find_model(scores, first);
        question->b = scores_find_model(scores, comma + 1);
        if (question->a != NO_MODEL && question->b != NO_MODEL && question->a != question->b) {
            return ASSAY_OK;
        }
    }
    return BAD_USAGE(
        context, "⟦--pair %s⟧ does not name two models of %s; write it like ⟦--pair %s,%s⟧", pair,
        scores->name, scores->models[0], scores->models[scores->model_count - 1]);
}

/* As in a comparison, a paired test's leaders are those on the tasks that every model has. */
static Status find_leaders(Context *context, Question *question) {
    Scores means;
    TRY(scores_match_tasks(context, question->scores, &means));
    const bool uses_all = question->test.unpaired || means.task_count < 2;
    TRY(scores_aggregate(context, uses_all ? question->scores : &means, &means));
    double first = -INFINITY;
    double second = -INFINITY;
    for (size_t model = 0; model < means.model_count; model++) {
        const double mean = moments_of(scores_at(&means, model, 0), means.task_count).mean;
        const double merit = means.scale.lower_is_better ? -mean : mean;
        if (merit > first) {
            second = first;
            question->b = question->a;
            first = merit;
            question->a = model;
        } else if (merit > second) {
            second = merit;
            question->b = model;
        }
    }
    return ASSAY_OK;
}

static Status measure_pilot(Context *context, const PowerOptions *options, Question *question) {
    const Scores *scores = question->scores;
    const Pilot *pilot = &question->pilot;
    TRY(options->pair != NULL ? find_pair(context, options->pair, question)
                              : find_leaders(context, question));
    if (question->a == question->b && !question->test.unpaired) {
        return BAD_INPUT(context,
                         "%s has one model, and a paired test needs two; add another's results, or "
                         "give ⟦--unpaired⟧",
                         scores->name);
    }
    TRY(pilot_measure(context, scores, question->a, question->b, question->test.unpaired,
                      &question->pilot));
    const char *a = scores->models[question->a];
    const char *b = scores->models[question->b];
    if (pilot->count == 0 && !question->test.unpaired) {
        return BAD_INPUT(context,
                         "%s and %s share no %s; give ⟦--unpaired⟧ if each is to have its own", a,
                         b, question->noun);
    }
    if (isnan(pilot->deviation)) {
        return BAD_INPUT(context, "%s: a pilot needs at least two %ss to show a spread",
                         scores->name,
                         scores->design.clusters != NULL ? "cluster" : question->noun);
    }
    if (pilot->deviation == 0) {
        return BAD_INPUT(context,
                         "%s and %s differ by the same amount on every %s, so there is no spread "
                         "to plan from; use a larger pilot, another ⟦--pair⟧, or ⟦--sd⟧ alone",
                         a, b, question->noun);
    }
    if (pilot->count < scores->task_count && !question->test.unpaired) {
        add_note(context, NOTE_UNMATCHED,
                 "Left out for want of a score from %s or %s: %s of the pilot's %s %ss. If those "
                 "are unlike the rest, so is their spread.",
                 a, b, number_count(scores->task_count - pilot->count).text,
                 number_count(scores->task_count).text, question->noun);
    }
    return ASSAY_OK;
}

static Status pose_from_pilot(Context *context, const PowerOptions *options, Question *question) {
    const Scores *scores = question->scores;
    const Pilot *pilot = &question->pilot;
    question->noun = scores_task_noun(scores);
    question->style = scores->scale.is_fraction ? STYLE_POINTS : STYLE_PLAIN;
    question->of_folds = scores->task_kind == TASK_FOLD;
    question->test.unpaired = options->unpaired || scores->model_resampling != NULL;
    if (question->of_folds && (!isnan(question->items) || !isnan(options->cluster_size))) {
        return BAD_USAGE(context, "the pilot's folds are not independent items, so ⟦--items⟧ and "
                                  "⟦--cluster-size⟧ do not apply; give ⟦--difference⟧");
    }
    if (scores->design.clusters != NULL && !isnan(options->cluster_size)) {
        return BAD_USAGE(context,
                         "the pilot has clusters of its own; drop ⟦--cluster-size⟧ and ⟦--icc⟧");
    }
    if (scores->scale.is_fraction && options->difference >= 1) {
        return BAD_USAGE(context,
                         "the scores run from 0 to 1, so for %s points give ⟦--difference %s⟧",
                         number_exact(options->difference).text,
                         number_rounded(options->difference / 100, 10).text);
    }
    TRY(measure_pilot(context, options, question));
    question->test.deviation = pilot->deviation;
    question->test.cluster_size = pilot->cluster_size;
    question->test.design_effect = pilot->design_effect;
    if (isnan(question->difference) && isnan(question->items) && pilot->difference != 0) {
        question->difference = fabs(pilot->difference);
        question->difference_is_pilots = true;
    }
    question->items = isnan(question->items) ? (double)pilot->count : question->items;
    return ASSAY_OK;
}

Status power_pose(Context *context, const Scores *scores, const PowerOptions *options,
                  Question *question) {
    *question = (Question){.test = {.deviation = options->deviation,
                                    .unpaired = options->unpaired,
                                    .cluster_size = 1,
                                    .design_effect = 1,
                                    .alpha = 1 - context->level,
                                    .power = options->power},
                           .difference = options->difference,
                           .items = options->items < 0 ? NAN : (double)options->items,
                           .noun = "item",
                           .scores = scores};
    if (scores != NULL) {
        TRY(pose_from_pilot(context, options, question));
    }
    if (!isnan(options->cluster_size)) {
        question->test.cluster_size = options->cluster_size;
        question->test.design_effect = 1 + (options->cluster_size - 1) * options->correlation;
    }
    if (question->items < 2 * question->test.cluster_size) {
        return BAD_USAGE(context, "%s items make fewer than two clusters of %s; raise ⟦--items⟧",
                         number_count((size_t)question->items).text,
                         number_rounded(question->test.cluster_size, 4).text);
    }
    return ASSAY_OK;
}
