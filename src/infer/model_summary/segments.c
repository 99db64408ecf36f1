/* Which training rows each leaf or rule decides, and the measures that follow. */
#include "base/buckets.h"
#include "infer/model_summary.h"
#include "learn/training.h"

#include <math.h>

enum { ROWS_BETWEEN_POLLS = 256 };

/* West's update (1979). */
static void moments_add(WeightedMoments *moments, double value, double weight) {
    if (weight > 0) {
        const double offset = value - moments->mean;
        moments->weight += weight;
        moments->mean += offset * (weight / moments->weight);
        moments->squares += weight * offset * (value - moments->mean);
    }
}

static void segment_add(Segment *segment, const Dataset *dataset, int32_t row, double share) {
    const Target *target = &dataset->target;
    const double outcome = target->kind == TARGET_NUMBERS
                               ? target->values[row]
                               : target->classes[row] == (int32_t)segment->prediction;
    moments_add(&segment->decided, outcome, share * row_weight(dataset, row));
}

/* How many rules at the head of the list are one feature's levels, or its ascending upper bounds.
 * 1R can have thousands, which are searched and not scanned. */
static size_t count_ordered_rules(const Description *description) {
    const Condition *first = description->rules[0].conditions;
    size_t count = 0;
    for (; count < description->rule_count; count++) {
        const Rule *rule = &description->rules[count];
        const Condition *test = rule->conditions;
        if (rule->condition_count != 1 || test->feature != first->feature ||
            test->relation != first->relation || test->takes_missing) {
            break;
        }
        const bool ascends = test->relation == RELATION_BELOW &&
                             (count == 0 || rule[-1].conditions->threshold < test->threshold);
        if (!ascends && (test->relation != RELATION_EQUALS || (size_t)test->level != count)) {
            break;
        }
    }
    return count;
}

/* The first of the ordered rules that the row meets, or `count`. */
static size_t search_ordered_rules(const Rule *rules, size_t count, const Dataset *dataset,
                                   int32_t row) {
    if (count > 0 && rules->conditions->relation == RELATION_EQUALS) {
        const int32_t code = dataset->features[rules->conditions->feature].codes[row];
        return code != MISSING_CODE && (size_t)code < count ? (size_t)code : count;
    }
    size_t low = 0;
    while (low < count) {
        const size_t middle = low + (count - low) / 2;
        if (condition_holds(rules[middle].conditions, dataset, row)) {
            count = middle;
        } else {
            low = middle + 1;
        }
    }
    return low;
}

static bool rule_holds(const Rule *rule, const Dataset *dataset, int32_t row) {
    size_t met = 0;
    while (met < rule->condition_count && condition_holds(&rule->conditions[met], dataset, row)) {
        met++;
    }
    return met == rule->condition_count;
}

static Status fill_rules(Context *context, ModelSummary *summary) {
    const Rule *rules = summary->description.rules;
    const size_t count = summary->description.rule_count;
    NEW(context->arena, summary->segments, count);
    summary->segment_count = count;
    for (size_t i = 0; i < count; i++) {
        summary->segments[i] = (Segment){.place = i, .prediction = rules[i].prediction};
    }
    const size_t ordered = count_ordered_rules(&summary->description);
    for (size_t i = 0; i < summary->training.count; i++) {
        const int32_t row = summary->training.rows[i];
        size_t rule = search_ordered_rules(rules, ordered, summary->dataset, row);
        while (rule < count && !rule_holds(&rules[rule], summary->dataset, row)) {
            rule++;
        }
        if (rule < count) {
            segment_add(&summary->segments[rule], summary->dataset, row, 1);
        }
        if (i % ROWS_BETWEEN_POLLS == 0) {
            TRY(progress_poll(context));
        }
    }
    return ASSAY_OK;
}

typedef struct Links {
    Buckets children; /* by parent; the root has a bucket of its own, after the nodes' */
    Segment **leaves; /* by node */
} Links;

static Status link_tree(Arena *arena, ModelSummary *summary, Links *links) {
    const Branch *branches = summary->description.branches;
    const size_t count = summary->description.branch_count;
    int32_t *path = NULL;
    NEW(arena, path, count);
    NEW(arena, summary->parents, count);
    NEW(arena, summary->segments, count);

    TRY(allocated(
        (void *)(links->leaves = (Segment **)arena_allocate(arena, count, sizeof(Segment *)))));
    for (size_t i = 0; i < count; i++) {
        path[branches[i].depth] = (int32_t)i;
        summary->parents[i] = i > 0 ? path[branches[i].depth - 1] : (int32_t)count;
        if (branches[i].is_leaf) {
            links->leaves[i] = &summary->segments[summary->segment_count++];
            *links->leaves[i] = (Segment){.place = i, .prediction = branches[i].prediction};
        }
    }
    return buckets_make(arena, summary->parents, count + 1, NULL, count, &links->children);
}

typedef struct RowShare {
    size_t node;
    double share;
} RowShare;

/* Puts the parts of a row that go on from a node into `next`, and returns their count. */
static size_t descend(const ModelSummary *summary, const Links *links, RowShare part, int32_t row,
                      RowShare *next) {
    const Branch *branches = summary->description.branches;
    const size_t *starts = links->children.starts + part.node;
    const int32_t *children = links->children.items + starts[0];
    const size_t count = starts[1] - starts[0];
    const Column *feature = &summary->dataset->features[branches[*children].condition.feature];
    /* A test with a child for each level has them in order, so the search starts there. */
    const bool has_code = feature->type == COLUMN_NOMINAL && feature->codes[row] != MISSING_CODE;
    const size_t start = has_code ? (size_t)feature->codes[row] : 0;
    size_t parts = 0;
    for (size_t step = 0; step < count; step++) {
        const size_t child = (size_t)children[(start + step) % count];
        if (condition_holds(&branches[child].condition, summary->dataset, row)) {
            *next = (RowShare){child, part.share};
            return 1;
        }
        if (branches[child].missing_share > 0) {
            next[parts++] = (RowShare){child, part.share * branches[child].missing_share};
        }
    }
    return parts;
}

static Status fill_leaves(Context *context, ModelSummary *summary) {
    Links links;
    RowShare *pending = NULL;
    TRY(link_tree(context->arena, summary, &links));
    NEW(context->arena, pending, summary->description.branch_count);
    for (size_t i = 0; i < summary->training.count; i++) {
        const int32_t row = summary->training.rows[i];
        pending[0] = (RowShare){0, 1};
        for (size_t waiting = 1; waiting > 0;) {
            const RowShare part = pending[--waiting];
            if (links.leaves[part.node] != NULL) {
                segment_add(links.leaves[part.node], summary->dataset, row, part.share);
            } else {
                waiting += descend(summary, &links, part, row, pending + waiting);
            }
        }
        if (i % ROWS_BETWEEN_POLLS == 0) {
            TRY(progress_poll(context));
        }
    }
    return ASSAY_OK;
}

static Status fill_overall(Arena *arena, ModelSummary *summary) {
    const Dataset *dataset = summary->dataset;
    double *class_weights = NULL;
    NEW(arena, class_weights, dataset->target.class_count);
    WeightedMoments overall = {0};
    for (size_t i = 0; i < summary->training.count; i++) {
        const int32_t row = summary->training.rows[i];
        summary->weight += row_weight(dataset, row);
        if (model_summary_has_classes(summary)) {
            class_weights[dataset->target.classes[row]] += row_weight(dataset, row);
        } else {
            moments_add(&overall, dataset->target.values[row], row_weight(dataset, row));
        }
    }
    for (size_t i = 0; i < summary->segment_count; i++) {
        Segment *segment = &summary->segments[i];
        if (model_summary_has_classes(summary)) {
            const double share = class_weights[(size_t)segment->prediction] / summary->weight;
            overall =
                (WeightedMoments){summary->weight, share, summary->weight * share * (1 - share)};
        }
        segment->overall = overall;
    }
    return ASSAY_OK;
}

static Status find_gaps(Arena *arena, ModelSummary *summary) {
    const Dataset *dataset = summary->dataset;
    NEW(arena, summary->has_gaps, dataset->feature_count);
    for (size_t feature = 0; dataset->features != NULL && feature < dataset->feature_count;
         feature++) {
        for (size_t row = 0; row < dataset->row_count && !summary->has_gaps[feature]; row++) {
            summary->has_gaps[feature] = column_is_missing(&dataset->features[feature], row);
        }
    }
    return ASSAY_OK;
}

Status model_summary_complete(Context *context, ModelSummary *summary) {
    TRY(find_gaps(context->arena, summary));
    if (summary->description.branch_count > 0) {
        TRY(fill_leaves(context, summary));
    } else if (summary->description.rule_count > 0) {
        TRY(fill_rules(context, summary));
    }
    return fill_overall(context->arena, summary);
}

RuleMeasures segment_measures(const Segment *segment, size_t class_count, double prior_rows) {
    const double rows = segment->decided.weight;
    const double total = rows * segment->decided.mean;
    const WeightedMoments overall = segment->overall;
    const double coverage = fmin(rows / overall.weight, 1);
    const double precision = rows > 0 ? segment->decided.mean : NAN;
    const double gain = coverage < 1 ? coverage * (segment->decided.mean - overall.mean) : 0;
    const double scale = sqrt(overall.squares / overall.weight * coverage * (1 - coverage));
    return (RuleMeasures){.coverage = coverage,
                          .precision = precision,
                          .deviation = sqrt(segment->decided.squares / rows),
                          .laplace =
                              class_count > 0 ? (total + 1) / (rows + (double)class_count) : NAN,
                          .m_estimate = (total + prior_rows * overall.mean) / (rows + prior_rows),
                          .lift = class_count > 0 ? precision / overall.mean : NAN,
                          .weighted_relative_accuracy = gain,
                          .correlation = scale > 0 ? fmax(-1, fmin(gain / scale, 1)) : NAN};
}
