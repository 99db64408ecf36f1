/* The plan holdout: a random share of the rows is tested, and another may be kept for validation.
 */
#include <math.h>

#include "base/number.h"
#include "plan/cautions.h"
#include "plan/parts.h"
#include "plan/plans.h"
#include "plan/strata.h"

typedef struct Settings {
    double test;
    double validation;
    int64_t repeats;
    bool stratify;
} Settings;

static const Parameter parameters[] = {
    {PARAMETER(NUMBER, "test", Settings, test), .fallback = "0.333", .minimum = 0, .maximum = 1,
     .exclusive = true, .help = "the share of the rows, or groups, to test"},
    {PARAMETER(NUMBER, "validation", Settings, validation), .fallback = "0", .minimum = 0,
     .maximum = 1, .help = "the share to set aside for choosing parameters"},
    {REPEATS_PARAMETER(Settings)},
    {STRATIFY_PARAMETER(Settings, "yes")},
    {0},
};

typedef struct Holdout {
    Units units;
    Strata strata;
    uint64_t seed;
    size_t test_count; /* of units */
    size_t validation_count;
    size_t window; /* the fewest units that give one to both the test and the training part */
} Holdout;

/* Systematic sampling: moves `wanted` units, evenly spaced from a random start, out of the line and
 * into `part`. Each unit has the same chance, and each stratum gives its share to within one. */
static void take_evenly(Random *random, int32_t *line, size_t count, size_t wanted, uint8_t part,
                        uint8_t *parts) {
    size_t credit = random_below(random, (uint32_t)count);
    size_t left = 0;
    for (size_t i = 0; i < count; i++) {
        credit += wanted;
        if (credit >= count) {
            credit -= count;
            parts[line[i]] = part;
        } else {
            line[left++] = line[i];
        }
    }
}

static Status get(Arena *arena, const Splits *splits, size_t index, Split *split) {
    const Holdout *holdout = splits->state;
    const size_t count = holdout->units.count;
    uint8_t *parts;
    NEW(arena, parts, count);

    const ArenaMark mark = arena_mark(arena);
    Random random = random_stream(holdout->seed, "holdout", index);
    int32_t *line;
    NEW_UNSET(arena, line, count);
    TRY(strata_line_up(arena, &holdout->strata, holdout->window, &random, line));
    take_evenly(&random, line, count, holdout->test_count, PART_TEST, parts);
    if (holdout->validation_count > 0) {
        take_evenly(&random, line, count - holdout->test_count, holdout->validation_count,
                    PART_VALIDATION, parts);
    }
    arena_rewind(arena, mark);
    return split_by_part(arena, &holdout->units, parts, split);
}

static size_t share_of(size_t count, double share, size_t most) {
    return (size_t)fmin(fmax(round(share * (double)count), 1), (double)most);
}

static void size_parts(const Settings *chosen, Holdout *holdout) {
    const size_t count = holdout->units.count;
    const bool validates = chosen->validation > 0;
    holdout->test_count = share_of(count, chosen->test, count - 1 - validates);
    const size_t rest = count - holdout->test_count;
    holdout->validation_count = validates ? share_of(count, chosen->validation, rest - 1) : 0;
    const size_t training = rest - holdout->validation_count;
    const size_t smaller = training < holdout->test_count ? training : holdout->test_count;
    holdout->window = (count + smaller - 1) / smaller;
}

static const char *name_holdout(Arena *arena, const Target *target, const Settings *chosen) {
    const NumberText test = number_rounded(100 * chosen->test, 3);
    const NumberText validation = number_rounded(100 * chosen->validation, 3);
    if (chosen->validation == 0) {
        return arena_format(arena, "%sholdout of %s%% for testing", stratified_word(target),
                            test.text);
    }
    return arena_format(arena, "%sholdout of %s%% for testing and %s%% for validation",
                        stratified_word(target), test.text, validation.text);
}

static Status make(Context *context, const Population *population, const void *settings,
                   Splits *splits) {
    const Settings *chosen = settings;
    if (chosen->test + chosen->validation >= 1) {
        return BAD_USAGE(context,
                         "holdout's test=%s and validation=%s leave no rows to train on; make them "
                         "add up to less than 1",
                         number_exact(chosen->test).text, number_exact(chosen->validation).text);
    }
    Arena *arena = context->arena;
    Holdout *holdout;
    NEW(arena, holdout, 1);
    holdout->seed = context->seed;
    splits->state = holdout;

    const bool validates = chosen->validation > 0;
    const Target target = stratifying_target(population, chosen->stratify);
    Units *units = &holdout->units;
    TRY(units_make(context, population, validates ? 3 : 2,
                   validates ? "a holdout with a validation part" : "a holdout", units));
    size_parts(chosen, holdout);
    TRY(strata_make_fine(arena, &target, units, &holdout->strata));
    TRY(note_rare_classes(context, population, units, holdout->window,
                          "the training or the test part may hold none"));
    TRY(measure_repeats(context, population->row_count, (size_t)chosen->repeats, splits));
    return describe_splits(arena, name_holdout(arena, &target, chosen), units,
                           (size_t)chosen->repeats, splits);
}

const Plan holdout_plan = {
    .entry = {"holdout", "a random share is tested, and the rest trained on", parameters,
              sizeof(Settings)},
    .make = make,
    .get = get,
    .ignores_time = true,
};
