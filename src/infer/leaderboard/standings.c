/* Confidence sets for ranks (Mogstad, Romano, Shaikh and Wilhelm 2024). Each model is set against
 * all others at once, by the greatest of its t statistics. Those surely above and below it bound
 * its rank, and it may be the best if none is surely above, as in Hsu's comparisons with the best.
 */
#include "infer/leaderboard.h"

#include "base/cxx.h"
#include "base/parallel.h"
#include "base/processor.h"
#include "base/sort.h"
#include "infer/leaderboard/resample.h"
#include <float.h>
#include <math.h>

enum { LANES = 8, TILE = 8, MIN_RESAMPLES = 400 };

/* With fewer degrees of freedom, resamples understate how many ways the models can differ. */
static const double MIN_BOOTSTRAP_DF = 100;

/* A standard error below this share of the difference is rounding. */
static const double CONSTANT_SHARE = 1e-10;

typedef struct Board {
    const Scores *scores;
    Resampled resampled;
    double step;       /* for passes and failures, the difference that one task makes; else 0 */
    double df;         /* of a standard error */
    double inflation;  /* from the resamples' standard error to the true one */
    double bonferroni; /* the critical t that holds whatever the models' correlation */
    double normal;     /* the same for a variance that is known */
    bool signs_decide; /* whether a sign test would accept a lead on every task */
    RankInterval *standings;
} Board;

/* The standard error of a - b. Raises each resample's `greatest` to this pair's |t|. Sums run in
 * fixed lanes, so that every width of vector gives the same bits. */
KERNEL double weigh_pair(const double *restrict a, const double *restrict b, size_t resamples,
                         double *restrict greatest) {
    typedef double Quad __attribute__((vector_size(4 * sizeof(double)), aligned(8), may_alias));
    Quad even = {0};
    Quad odd = {0};
    for (size_t quad = 0; quad < resamples / 4; quad += 2) {
        const Quad first = ((const Quad *)a)[quad] - ((const Quad *)b)[quad];
        const Quad second = ((const Quad *)a)[quad + 1] - ((const Quad *)b)[quad + 1];
        even += first * first;
        odd += second * second;
    }
    even += odd;
    const double deviation = sqrt((even[0] + even[1] + even[2] + even[3]) / (double)resamples);
    const double inverse = deviation > 0 ? 1 / deviation : 0;
    for (size_t resample = 0; resample < resamples; resample++) {
        const double t = fabs(a[resample] - b[resample]) * inverse;
        const double before = greatest[resample];
        greatest[resample] = t > before ? t : before;
    }
    return deviation;
}

WITH_AVX2 static double weigh_pair_avx2(const double *a, const double *b, size_t resamples,
                                        double *greatest) {
    return weigh_pair(a, b, resamples, greatest);
}

/* The resamples' quantile takes standard errors as known, so it is carried over to Student's t. */
static Status find_critical(Context *context, const Board *board, double *greatest,
                            double *critical) {
    const size_t resamples = board->resampled.resamples;
    const size_t place = (size_t)ceil(context->level * (double)(resamples + 1));
    *critical = board->bonferroni;
    if (board->df >= MIN_BOOTSTRAP_DF && place <= resamples) {
        TRY(sort_numbers(context->arena, greatest, resamples));
        const double tail = fmin(normal_cdf(-greatest[place - 1]), (1 - context->level) / 2);
        *critical = fmin(*critical, -student_quantile(tail, board->df));
    }
    return ASSAY_OK;
}

/* Passes and failures get McNemar's statistic: the variance under no difference, and a continuity
 * correction. That part of the variance is not estimated, so it needs no Student's t. */
static bool is_sure(const Board *board, double lead, double deviation, double critical) {
    if (deviation <= CONSTANT_SHARE * lead && !board->signs_decide) {
        return false;
    }
    return lead - board->step > hypot(critical * deviation * board->inflation,
                                      fmin(critical, board->normal) * lead * sqrt(board->step));
}

static Status place_model(Context *context, const Board *board, size_t model,
                          const double *deviations, double *greatest) {
    const size_t count = board->scores->model_count;
    const double *means = board->resampled.means;
    double critical = NAN;
    TRY(find_critical(context, board, greatest, &critical));
    RankInterval standing = {.rank = 1, .rank_low = 1, .rank_high = count};
    for (size_t other = 0; other < count; other++) {
        const double lead = fabs(means[other] - means[model]);
        if (lead <= 4 * DBL_EPSILON * fmax(fabs(means[other]), fabs(means[model]))) {
            continue;
        }
        const bool sure = is_sure(board, lead, deviations[other], critical);
        if ((means[other] < means[model]) == board->scores->scale.lower_is_better) {
            standing.rank++;
            standing.rank_low += sure;
        } else {
            standing.rank_high -= sure;
        }
    }
    standing.may_be_best = standing.rank_low == 1;
    board->standings[model] = standing;
    return progress_poll(context);
}

/* A tile of models meets each other model while that one's errors are in the cache. */
static Status place_tile(Context *context, void *shared, size_t tile) {
    const Board *board = shared;
    const size_t count = board->scores->model_count;
    const size_t resamples = board->resampled.resamples;
    const double *errors = board->resampled.errors;
    const size_t first = tile * TILE;
    const size_t rows = count - first < TILE ? count - first : TILE;
    double *greatest = NULL;
    double *deviations = NULL;
    NEW(context->arena, greatest, rows * resamples);
    NEW(context->arena, deviations, rows * count);
    for (size_t other = 0; other < count; other++) {
        for (size_t row = 0; row < rows; row++) {
            const double *a = errors + (first + row) * resamples;
            const double *b = errors + other * resamples;
            double *peaks = greatest + row * resamples;
            deviations[row * count + other] = HAS_AVX2() ? weigh_pair_avx2(a, b, resamples, peaks)
                                                         : weigh_pair(a, b, resamples, peaks);
        }
    }
    for (size_t row = 0; row < rows; row++) {
        TRY(place_model(context, board, first + row, deviations + row * count,
                        greatest + row * resamples));
    }
    return ASSAY_OK;
}

static Status fill_board(Context *context, Board *board) {
    const Scores *scores = board->scores;
    double units = 0;
    TRY(scores_count_units(context, scores, &units));
    const double tail = (1 - context->level) / 2 / fmax((double)scores->model_count - 1, 1);
    const bool overlap = scores->task_kind == TASK_FOLD && scores->design.resampling != NULL;
    board->df = units - 1;
    board->inflation = sqrt((1 + (overlap ? units * scores->design.resampling->test_ratio : 0)) *
                            units / (units - 1));
    board->bonferroni = -student_quantile(tail, board->df); /* NaN makes nothing sure */
    board->normal = -normal_quantile(tail);
    board->signs_decide = exp2(-units) <= tail;

    Resampled *resampled = &board->resampled;
    NEW(context->arena, resampled->means, scores->model_count);
    NEW_UNSET(context->arena, resampled->errors, scores->model_count * resampled->resamples);
    Passes passes;
    TRY(passes_pack(context, scores, &passes));
    board->step = passes.bits != NULL ? 1 / (double)scores->task_count : 0;
    TRY(passes.bits != NULL && scores->design.clusters == NULL
            ? resample_passes(context, scores, &passes, resampled)
            : resample_values(context, scores, resampled));
    return parallel_for(context, (scores->model_count + TILE - 1) / TILE, place_tile, board);
}

Status leaderboard_standings(Context *context, const Scores *scores, size_t resamples,
                             RankInterval *standings) {
    const size_t enough = resamples > MIN_RESAMPLES ? resamples : MIN_RESAMPLES;
    Board board = {.scores = scores,
                   .resampled.resamples = (enough + LANES - 1) / LANES * LANES,
                   .standings = standings};
    const ArenaMark mark = arena_mark(context->arena);
    const Status status = fill_board(context, &board);
    arena_rewind(context->arena, mark);
    return status;
}
