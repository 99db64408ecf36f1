/* Learning a rule on each feature, in time linear in the rows however many classes there are. */
#include "learn/one_rule/feature_rule.h"

#include "learn/training.h"

#include <string.h>

/* Weight by class. It lists the classes that it holds, so that clearing it costs only those. */
typedef struct Tally {
    double *weights;
    int32_t *present;
    size_t present_count;
    int32_t leader; /* the heaviest class, and of equals the first */
} Tally;

typedef struct Workspace {
    const Dataset *dataset;
    ClassRows grouped;
    int32_t commonest;
    double min_bucket;
    double *row_weights; /* by row; 0 outside the training rows */
    Tally run;           /* the rows of one value */
    Tally bucket;        /* the rows of the interval that is still open */
    int32_t *classes;    /* room for the longest numeric rule */
    double *thresholds;
} Workspace;

static Status tally_new(Arena *arena, size_t class_count, Tally *tally) {
    NEW(arena, tally->weights, class_count);
    NEW(arena, tally->present, class_count);
    return ASSAY_OK;
}

static inline void tally_add(Tally *tally, int32_t label, double weight) {
    if (tally->weights[label] == 0) {
        tally->present[tally->present_count++] = label;
    }
    tally->weights[label] += weight;
    const double lead = tally->weights[label] - tally->weights[tally->leader];
    if (lead > 0 || (lead == 0 && label < tally->leader)) {
        tally->leader = label;
    }
}

static inline void tally_clear(Tally *tally) {
    while (tally->present_count > 0) {
        tally->weights[tally->present[--tally->present_count]] = 0;
    }
}

/* Gives the tally's leader, or the commonest class if it is empty, and credits the rule. */
static int32_t settle(const Workspace *space, Tally *tally, FeatureRule *rule) {
    const int32_t label = tally->present_count > 0 ? tally->leader : space->commonest;
    rule->correct += tally->weights[label];
    tally_clear(tally);
    return label;
}

static inline void tally_row(const Workspace *space, Tally *tally, int32_t row) {
    if (space->row_weights[row] > 0) {
        tally_add(tally, space->dataset->target.classes[row], space->row_weights[row]);
    }
}

/* Closes the open interval, which joins the one before if both give the same class. */
static void close_bucket(Workspace *space, double upper_end, FeatureRule *rule) {
    const int32_t label = settle(space, &space->bucket, rule);
    if (rule->branch_count == 0 || space->classes[rule->branch_count - 1] != label) {
        space->classes[rule->branch_count++] = label;
    }
    space->thresholds[rule->branch_count - 1] = upper_end;
}

/* Above `low` and at most `high`, even if they are neighbouring doubles. */
static double midpoint(double low, double high) {
    const double middle = low / 2 + high / 2;
    return middle > low ? middle : high;
}

static void find_intervals(Workspace *space, const SortedFeature *sorted, FeatureRule *rule) {
    Tally *run = &space->run;
    Tally *bucket = &space->bucket;
    double previous = 0;
    for (size_t place = 0; place < sorted->known_count;) {
        const int32_t rank = sorted->ranks[sorted->order[place]];
        do {
            tally_row(space, run, sorted->order[place++]);
        } while (place < sorted->known_count && sorted->ranks[sorted->order[place]] == rank);
        if (run->present_count == 0) {
            continue;
        }
        if (bucket->weights[bucket->leader] >= space->min_bucket && run->leader != bucket->leader) {
            close_bucket(space, midpoint(previous, sorted->distinct[rank]), rule);
        }
        for (size_t index = 0; index < run->present_count; index++) {
            tally_add(bucket, run->present[index], run->weights[run->present[index]]);
        }
        tally_clear(run);
        previous = sorted->distinct[rank];
    }
    close_bucket(space, previous, rule);
}

static Status learn_numeric(Arena *arena, Workspace *space, const SortedFeature *sorted,
                            FeatureRule *rule) {
    find_intervals(space, sorted, rule);
    for (size_t place = sorted->known_count; place < space->dataset->row_count; place++) {
        tally_row(space, &space->run, sorted->order[place]);
    }
    rule->missing_class = settle(space, &space->run, rule);
    NEW_UNSET(arena, rule->classes, rule->branch_count);
    NEW_UNSET(arena, rule->thresholds, rule->branch_count - 1);
    memcpy(rule->classes, space->classes, rule->branch_count * sizeof *rule->classes);
    memcpy(rule->thresholds, space->thresholds, (rule->branch_count - 1) * sizeof(double));
    return ASSAY_OK;
}

/* A level's count of the class at hand, and the greatest count of any class so far. */
typedef struct LevelCount {
    double current;
    double greatest;
} LevelCount;

/* Lets one class take the levels where it outweighs all before it. Slot 0 is the missing value. */
static void claim_levels(const ClassRows *grouped, size_t label, const FeatureRule *rule,
                         LevelCount *counts, int32_t *winners) {
    const int32_t *codes = rule->feature->codes;
    const size_t start = grouped->starts[label];
    const size_t length = grouped->starts[label + 1] - start;
    for (size_t place = start; place < start + length; place++) {
        counts[codes[grouped->rows[place]] + 1].current += grouped->weights[place];
    }
    /* The touched slots are found through the levels or the rows, whichever are fewer. */
    const bool by_level = rule->branch_count < length;
    for (size_t step = 0; step < (by_level ? rule->branch_count + 1 : length); step++) {
        const size_t slot = by_level ? step : (size_t)(codes[grouped->rows[start + step]] + 1);
        if (counts[slot].current > counts[slot].greatest) {
            counts[slot].greatest = counts[slot].current;
            winners[slot] = (int32_t)label;
        }
        counts[slot].current = 0;
    }
}

static Status learn_nominal(Arena *arena, const Workspace *space, FeatureRule *rule) {
    rule->branch_count = rule->feature->level_count;
    const size_t slot_count = rule->branch_count + 1;
    int32_t *winners = NULL;
    LevelCount *counts = NULL;
    NEW(arena, winners, slot_count);
    const ArenaMark mark = arena_mark(arena);
    NEW(arena, counts, slot_count);
    for (size_t slot = 0; slot < slot_count; slot++) {
        winners[slot] = space->commonest;
    }
    for (size_t label = 0; label < space->grouped.class_count; label++) {
        claim_levels(&space->grouped, label, rule, counts, winners);
    }
    for (size_t slot = 0; slot < slot_count; slot++) {
        rule->correct += counts[slot].greatest;
    }
    arena_rewind(arena, mark);
    rule->missing_class = winners[0];
    rule->classes = winners + 1;
    return ASSAY_OK;
}

static Status workspace_open(Context *context, const Training *training, Workspace *space) {
    Arena *arena = context->arena;
    const ClassRows *grouped = &space->grouped;
    TRY(training_by_class(context, training, &space->grouped));
    space->commonest = most_probable_class(grouped->shares, grouped->class_count);
    TRY(tally_new(arena, grouped->class_count, &space->run));
    TRY(tally_new(arena, grouped->class_count, &space->bucket));
    NEW_UNSET(arena, space->classes, grouped->count);
    NEW_UNSET(arena, space->thresholds, grouped->count);
    NEW(arena, space->row_weights, space->dataset->row_count);
    for (size_t place = 0; place < grouped->count; place++) {
        space->row_weights[grouped->rows[place]] += grouped->weights[place];
    }
    return ASSAY_OK;
}

Status feature_rules_learn(Context *context, const Training *training, double min_bucket,
                           FeatureRule **rules, size_t *count) {
    const Dataset *dataset = training->dataset;
    Workspace space = {.dataset = dataset, .min_bucket = min_bucket};
    TRY(workspace_open(context, training, &space));
    *count = dataset->feature_count > 0 ? dataset->feature_count : 1;
    NEW(context->arena, *rules, *count);
    (*rules)[0].missing_class = space.commonest;
    for (size_t feature = 0; feature < dataset->feature_count; feature++) {
        FeatureRule *rule = &(*rules)[feature];
        rule->feature = &dataset->features[feature];
        TRY(rule->feature->type == COLUMN_NOMINAL
                ? learn_nominal(context->arena, &space, rule)
                : learn_numeric(context->arena, &space, &dataset->sorted[feature], rule));
        TRY(progress_poll(context));
    }
    return ASSAY_OK;
}
