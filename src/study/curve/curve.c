/* Measuring a curve. Test scores come from an experiment, so they are those that `run` gives. */
#include "study/curve/curve.h"

#include <math.h>

#include "base/moments.h"
#include "base/parallel.h"
#include "base/sort.h"
#include "infer/interval/splits.h"
#include "learn/cautions.h"
#include "study/curve/subsets.h"
#include "study/findings.h"

enum { FEWEST_DEFAULT_ROWS = 8 };

static Status most_training_rows(Arena *arena, const Splits *splits, size_t *most) {
    const size_t ends[] = {0, splits->resampling.split_count - 1};
    *most = 0;
    for (size_t i = 0; i < COUNT_OF(ends); i++) {
        Split split;
        TRY(splits_get(arena, splits, ends[i], &split));
        const size_t count = rows_distinct_count(split.training);
        *most = count > *most ? count : *most;
    }
    return ASSAY_OK;
}

/* The values are shares if none is above 1, and otherwise counts. */
static Status read_sizes(Context *context, const TextList *texts, size_t most, double *sizes) {
    for (size_t i = 0; i < texts->count; i++) {
        if (!number_parse(texts->items[i], strlen(texts->items[i]), &sizes[i])) {
            sizes[i] = 0;
        }
    }
    TRY(sort_numbers(context->arena, sizes, texts->count));
    const bool are_counts = sizes[texts->count - 1] > 1;
    for (size_t i = 0; i < texts->count; i++) {
        if (sizes[i] <= 0 || (i > 0 && sizes[i] == sizes[i - 1]) ||
            (are_counts && (sizes[i] != floor(sizes[i]) || sizes[i] > (double)most))) {
            return BAD_USAGE(context,
                             "--over rows takes different counts up to %zu, which is what the plan "
                             "trains on, or shares such as 'rows=[0.1,0.5,1]'",
                             most);
        }
    }
    return ASSAY_OK;
}

/* Until they are measured, the points' values are the sizes asked for. */
static Status open_sizes(Context *context, const CurveDesign *design, Curve *curve) {
    static const double shares[] = {0.025, 0.05, 0.1, 0.2, 0.35, 0.5, 0.75, 1};
    if (design->splits->optimistic) {
        return BAD_USAGE(context, "--over rows needs test rows apart from the training rows; "
                                  "choose another --plan");
    }
    size_t most = 0;
    TRY(most_training_rows(context->arena, design->splits, &most));
    const TextList *given = &design->over.values;
    double *sizes = NULL;
    NEW(context->arena, sizes, given->count + COUNT_OF(shares));
    curve->count = given->count;
    if (given->count > 0) {
        TRY(read_sizes(context, given, most, sizes));
    }
    const double fewest = fmax(FEWEST_DEFAULT_ROWS, (double)design->dataset->target.class_count);
    for (size_t i = 0; given->count == 0 && i < COUNT_OF(shares); i++) {
        if (shares[i] * (double)most >= fmin(fewest, (double)most / 2)) {
            sizes[curve->count++] = shares[i];
        }
    }
    NEW(context->arena, curve->points, curve->count);
    for (size_t i = 0; i < curve->count; i++) {
        curve->points[i].value = sizes[i];
    }
    return ASSAY_OK;
}

static Status open_points(Context *context, const CurveDesign *design, const Spec *learner,
                          Curve *curve) {
    *curve = (Curve){.learner = learner};
    note_peeking(context, learner);
    if (text_equal_folded(design->over.name, "rows")) {
        return open_sizes(context, design, curve);
    }
    if (text_equal_folded(design->over.name, "size") &&
        parameter_find(learner->entry->parameters, "size") == NULL) {
        return BAD_USAGE(
            context,
            "%s has no parameter 'size'; for the size of the training set, write --over rows",
            learner->entry->name);
    }
    TRY(sweep_make(context, &design->over, learner, design->dataset->row_count,
                   design->dataset->feature_count, &curve->sweep));
    curve->count = curve->sweep.count;
    NEW(context->arena, curve->points, curve->count);
    for (size_t i = 0; i < curve->count; i++) {
        const SweepPoint *point = &curve->sweep.points[i];
        curve->points[i] = (CurvePoint){.label = point->value, .value = point->number};
    }
    return ASSAY_OK;
}

/* A point is a learner on one subject or, for rows, a subject of one learner. */
static Status open_experiment(Context *context, const CurveDesign *design, const Curve *curve,
                              Experiment *experiment) {
    const bool over_rows = curve->sweep.parameter == NULL;
    *experiment = (Experiment){.subject_count = over_rows ? curve->count : 1,
                               .learner_count = over_rows ? 1 : curve->count,
                               .metrics = design->metrics,
                               .tuning = design->tuning,
                               .plan = design->plan,
                               .cache = design->cache};
    Spec *learners = NULL;
    NEW(context->arena, learners, experiment->learner_count);
    for (size_t i = 0; i < experiment->learner_count; i++) {
        learners[i] = over_rows ? *curve->learner : curve->sweep.points[i].learner;
    }
    experiment->learners = learners;
    NEW(context->arena, experiment->subjects, experiment->subject_count);
    const Population population = population_of(design->dataset);
    const bool are_counts = curve->points[curve->count - 1].value > 1;
    for (size_t i = 0; i < experiment->subject_count; i++) {
        Subject *subject = &experiment->subjects[i];
        *subject = (Subject){
            .dataset = *design->dataset, .splits = *design->splits, .whole_splits = design->splits};
        const double size = curve->points[i].value;
        if (over_rows && (are_counts || size < 1)) {
            TRY(splits_cut_down(context, &population, design->splits,
                                are_counts ? (SubsetSize){.rows = (size_t)size}
                                           : (SubsetSize){.share = size},
                                &subject->splits));
            TRY(allocated(subject->variant =
                              arena_format(context->arena, "trained on %s of the rows",
                                           number_exact(size).text)));
        }
        /* The .632 estimators correct to the size of the whole data set. */
        if (over_rows && subject_is_bootstrapped(subject)) {
            subject->splits.combination = COMBINE_OUT_OF_BAG;
        }
    }
    return ASSAY_OK;
}

/* Curves are measured one by one, so each is first checked at all its points. */
Status curve_open(Context *context, const CurveDesign *design, const Spec *learner, Curve *curve) {
    TRY(open_points(context, design, learner, curve));
    const ArenaMark mark = arena_mark(context->arena);
    Experiment experiment;
    TRY(open_experiment(context, design, curve, &experiment));
    Dataset dataset = *design->dataset;
    for (size_t i = 0; i < experiment.learner_count; i++) {
        Entrant entrant;
        TRY(entrant_open(context, &dataset, &experiment.learners[i], design->tuning, &entrant));
    }
    for (size_t i = 0; i < experiment.subject_count; i++) {
        TRY(trial_check_splits(context, &dataset, &experiment.subjects[i].splits,
                               experiment.learners, experiment.learner_count, design->tuning));
    }
    arena_rewind(context->arena, mark);
    return ASSAY_OK;
}

/* One point's models on their own training rows. Where the plan pools, the first split's alone. */
typedef struct Recital {
    const CurveDesign *design;
    const Subject *subject;
    const Entrant *entrant;
    const Shelf *shelf;
    SplitValues scores;
    double *sizes;
    Estimate *estimates;
} Recital;

typedef struct Recitals {
    Recital *points;
    size_t split_count;
} Recitals;

static Status recite(Context *context, void *shared, size_t index) {
    const Recitals *recitals = shared;
    const Recital *recital = &recitals->points[index / recitals->split_count];
    const size_t place = index % recitals->split_count;
    const CurveDesign *design = recital->design;
    Split split;
    Trial trial;
    Outcomes outcomes;
    TRY(splits_get(context->arena, &recital->subject->splits, place, &split));
    split.test = split.training;
    TRY(shelf_trial(context, recital->shelf, recital->entrant, place, &split, place, &trial));
    TRY(trial_outcomes(context, recital->entrant, split.test, trial.outputs, &outcomes));
    recital->sizes[place] = trial.complexity.parameters;
    progress_advance(context, 1);
    return subject_pools(recital->subject)
               ? estimate_on_rows(context, &outcomes, design->metrics, NULL, recital->estimates)
               : split_values_measure(context, &outcomes, design->metrics, place, recital->scores);
}

static Status shelve_recitals(Context *context, const CurveDesign *design, const Recitals *recitals,
                              size_t count) {
    TRY(trial_cache_open(context, design->cache, design->plan, design->metrics));
    for (Recital *recital = recitals->points; recital < recitals->points + count; recital++) {
        CachedDataset *dataset = NULL;
        NEW(context->arena, dataset, 1);
        *dataset = *recital->subject->records->shelf->dataset;
        dataset->split_count = recitals->split_count;
        const char *cut = dataset->variant;
        TRY(allocated(dataset->variant =
                          arena_format(context->arena, "%s%stested on its training rows",
                                       cut == NULL ? "" : cut, cut == NULL ? "" : ", ")));
        TRY(trial_cache_add_entrant(context, dataset, recital->entrant->learner, recital->entrant,
                                    false, &recital->shelf));
    }
    return trial_cache_start(context, design->cache);
}

static double mean_training_rows(const Subject *subject) {
    double total = 0;
    for (size_t split = 0; split < subject_split_count(subject); split++) {
        total += (double)subject->summaries[split].training_rows;
    }
    return total / (double)subject_split_count(subject);
}

static void finish_point(const Context *context, const Recital *recital, size_t learner,
                         CurvePoint *point) {
    const Subject *subject = recital->subject;
    const size_t count = recital->scores.split_count;
    point->size = moments_of(recital->sizes, count).mean;
    point->training = recital->estimates;
    point->value = point->label == NULL ? mean_training_rows(subject) : point->value;
    if (subject_pools(subject)) {
        return;
    }
    point->split_scores = subject_values(subject, learner, 0);
    for (size_t metric = 0; metric < recital->design->metrics.count; metric++) {
        point->training[metric] = estimate_over_splits(recital->scores.values + metric * count,
                                                       &subject->splits.resampling,
                                                       point->test[metric].scale, context->level);
    }
}

Status curve_measure(Context *context, const CurveDesign *design, Curve *curve) {
    Experiment experiment;
    Findings findings;
    TRY(open_experiment(context, design, curve, &experiment));
    TRY(experiment_run(context, &experiment));
    TRY(experiment_findings(context, &experiment, design->intervals, &findings));

    const Subject *first = experiment.subjects;
    Recitals recitals = {.split_count = subject_pools(first) ? 1 : subject_split_count(first)};
    NEW(context->arena, recitals.points, curve->count);
    for (size_t i = 0; i < curve->count; i++) {
        Recital *recital = &recitals.points[i];
        const Subject *subject = first + i / experiment.learner_count;
        *recital = (Recital){.design = design,
                             .subject = subject,
                             .entrant = &subject->records[i % experiment.learner_count].entrant};
        TRY(split_values_open(context->arena, design->metrics.count, recitals.split_count,
                              &recital->scores));
        NEW(context->arena, recital->sizes, recitals.split_count);
        NEW(context->arena, recital->estimates, design->metrics.count);
    }
    if (design->cache != NULL) {
        TRY(shelve_recitals(context, design, &recitals, curve->count));
    }
    progress_begin(context, "scoring the training rows", curve->count * recitals.split_count);
    TRY(parallel_for(context, curve->count * recitals.split_count, recite, &recitals));
    for (size_t i = 0; i < curve->count; i++) {
        curve->points[i].test = findings.cards.items[i].figures;
        finish_point(context, &recitals.points[i], i % experiment.learner_count, &curve->points[i]);
    }
    return ASSAY_OK;
}
