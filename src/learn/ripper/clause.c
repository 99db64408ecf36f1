/* Growing one rule by FOIL's gain, and pruning it. */
#include "learn/ripper/stage.h"

#include <math.h>

/* Rounding decides no tie. */
#define ROUNDING 1e-9

Coverage instances_weight(Instances instances) {
    Coverage sum = {0};
    for (size_t index = 0; index < instances.count; index++) {
        coverage_add(&sum, instances.items[index].weight, 1);
    }
    return sum;
}

void instances_select(const Dataset *dataset, Instances from, const Condition *conditions,
                      size_t count, bool meets, Instances *kept) {
    size_t kept_count = 0;
    for (size_t index = 0; index < from.count; index++) {
        const Instance instance = from.items[index];
        kept->items[kept_count] = instance;
        kept_count += row_meets(dataset, conditions, count, instance.row) == meets;
    }
    kept->count = kept_count;
}

static double precision(Coverage covered) {
    return (covered.positive + 1) / (covered.positive + covered.negative + 1);
}

typedef struct Choice {
    double prior_precision;
    double gain_to_beat;
    Condition condition;
    Coverage covered;
} Choice;

/* The gain is p log(ratio). Most candidates fail on log x <= (x - 1) / sqrt(x), which is cheaper.
 */
static inline bool improves(Choice *choice, Coverage covered) {
    const double ratio = precision(covered) / choice->prior_precision;
    const double excess = covered.positive * (ratio - 1);
    if (excess <= 0 || excess * excess < choice->gain_to_beat * choice->gain_to_beat * ratio) {
        return false;
    }
    const double gain = covered.positive * log(ratio);
    if (gain <= choice->gain_to_beat) {
        return false;
    }
    choice->gain_to_beat = gain * (1 + ROUNDING);
    choice->covered = covered;
    return true;
}

size_t feature_code_count(const Dataset *dataset, size_t feature) {
    return dataset->features[feature].type == COLUMN_NUMERIC
               ? dataset->sorted[feature].distinct_count
               : dataset->features[feature].level_count;
}

/* Tallies instances by code + 1, lists the known codes that occur in `order`, ascending, and
 * returns how many they are. */
static size_t fill_bins(const Stage *stage, Instances instances, size_t feature) {
    const Column *column = &stage->dataset->features[feature];
    const int32_t *codes =
        column->type == COLUMN_NUMERIC ? stage->dataset->sorted[feature].ranks : column->codes;
    const size_t code_count = feature_code_count(stage->dataset, feature);
    Coverage *bins = stage->bins;
    uint64_t *in_use = stage->bins_in_use;
    const Instance *end = instances.items + instances.count;
    uint64_t first_word = 0; /* in a register, since most features need no other */
    for (const Instance *instance = instances.items; instance < end; instance++) {
        const uint32_t bin = (uint32_t)(codes[instance->row] + 1);
        coverage_add(&bins[bin], instance->weight, 1);
        if (code_count < WORD_BITS) {
            first_word |= UINT64_C(1) << bin;
        } else {
            in_use[bin / WORD_BITS] |= UINT64_C(1) << (bin % WORD_BITS);
        }
    }
    bins[0] = (Coverage){0};
    in_use[0] = (in_use[0] | first_word) & ~UINT64_C(1);
    size_t count = 0;
    for (size_t word = 0; word <= code_count / WORD_BITS; word++) {
        for (; in_use[word] != 0; in_use[word] &= in_use[word] - 1) {
            stage->order[count++] = (int32_t)(word * WORD_BITS) + __builtin_ctzll(in_use[word]) - 1;
        }
    }
    return count;
}

static Coverage take_bin(const Stage *stage, int32_t code) {
    const Coverage bin = stage->bins[code + 1];
    stage->bins[code + 1] = (Coverage){0};
    return bin;
}

Status stage_count_conditions(Stage *stage) {
    for (size_t feature = 0; feature < stage->dataset->feature_count; feature++) {
        TRY(progress_poll(stage->context));
        const size_t count = fill_bins(stage, stage->all, feature);
        const bool is_numeric = stage->dataset->features[feature].type == COLUMN_NUMERIC;
        stage->possible_conditions += (double)(is_numeric ? 2 * count : count);
        for (size_t index = 0; index < count; index++) {
            take_bin(stage, stage->order[index]);
        }
    }
    return ASSAY_OK;
}

static void try_levels(const Stage *stage, size_t feature, Choice *choice) {
    const size_t count = fill_bins(stage, stage->passing, feature);
    for (size_t index = 0; index < count; index++) {
        if (improves(choice, take_bin(stage, stage->order[index]))) {
            choice->condition = (Condition){RELATION_EQUALS, feature, .level = stage->order[index]};
        }
    }
}

/* The last threshold is infinite: it asks only that the value be known. */
static void try_thresholds(const Stage *stage, size_t feature, Choice *choice) {
    const SortedFeature *sorted = &stage->dataset->sorted[feature];
    const size_t count = fill_bins(stage, stage->passing, feature);
    const int32_t *ranks = stage->order;
    Coverage known = {0};
    Coverage below = {0};
    for (size_t index = 0; index < count; index++) {
        coverage_add(&known, stage->bins[ranks[index] + 1], 1);
    }
    for (size_t index = 0; index < count; index++) {
        coverage_add(&below, take_bin(stage, ranks[index]), 1);
        const Coverage above = {known.negative - below.negative, known.positive - below.positive};
        const bool takes_below = improves(choice, below);
        const bool takes_above = improves(choice, above);
        if (takes_below || takes_above) {
            choice->condition = (Condition){
                takes_above ? RELATION_ABOVE : RELATION_AT_MOST, feature,
                .threshold = index + 1 == count
                                 ? (double)INFINITY
                                 : threshold_between(sorted->distinct[ranks[index]],
                                                     sorted->distinct[ranks[index + 1]])};
        }
    }
}

Status clause_grow(Stage *stage, Clause *clause) {
    const Dataset *dataset = stage->dataset;
    instances_select(dataset, stage->growing, clause->conditions, clause->count, true,
                     &stage->passing);
    for (Coverage covered = instances_weight(stage->passing); covered.negative > 0;
         covered = instances_weight(stage->passing)) {
        Choice choice = {precision(covered), .gain_to_beat = ROUNDING * covered.positive};
        for (size_t feature = 0; feature < dataset->feature_count; feature++) {
            TRY(progress_poll(stage->context));
            const bool is_numeric = dataset->features[feature].type == COLUMN_NUMERIC;
            (is_numeric ? try_thresholds : try_levels)(stage, feature, &choice);
        }
        if (choice.condition.relation == RELATION_ALWAYS ||
            choice.covered.positive < stage->settings->min_weight * (1 - ROUNDING)) {
            break;
        }
        RESERVE(stage->arena, clause->conditions, clause->capacity, clause->count + 1);
        clause->conditions[clause->count++] = choice.condition;
        instances_select(dataset, stage->passing, &choice.condition, 1, true, &stage->passing);
    }
    return ASSAY_OK;
}

void clause_prune(Stage *stage, Clause *clause, bool is_substitute) {
    if (stage->pruning.count == 0) {
        return;
    }
    const Coverage total = instances_weight(stage->pruning);
    double best = precision(total);
    size_t kept = 0;
    for (size_t index = 0; index < clause->count; index++) {
        instances_select(stage->dataset, index == 0 ? stage->pruning : stage->passing,
                         &clause->conditions[index], 1, true, &stage->passing);
        const Coverage covered = instances_weight(stage->passing);
        const double right = covered.positive + total.negative - covered.negative;
        const double worth =
            is_substitute ? right / (total.positive + total.negative) : precision(covered);
        if (worth > best * (1 + ROUNDING)) {
            best = worth;
            kept = index + 1;
        }
    }
    clause->count = kept;
}
