/* The chance that an item's key is wrong, from the answers of the able models. It is a latent class
 * model after Dawid and Skene, in which the key is only a prior for the true answer:
 *   - the true answer is the key, or with chance `share` any other alike;
 *   - a model gives it with a chance that is Beta(a, b) over items, so some items are hard;
 *   - errors fall on the other answers by a Dirichlet of total `spread`, so some of those tempt;
 *   - the logit of `share` is normal over clusters.
 * All of these are fitted by maximum likelihood, under a faint prior that keeps them finite. */
#include "base/cxx.h"
#include "base/dictionary.h"
#include "base/scalar.h"
#include "base/simplex.h"
#include "infer/ceiling/likelihoods.h"
#include "infer/ceiling/review.h"
#include <math.h>
#include <string.h>

enum { LOG_A, LOG_B, LOG_SPREAD, LOGIT_SHARE, PARAMETERS };
enum { SHARE_NODES = 45 }; /* logits from -9 to 2 */

static const double PRIOR_VARIANCE = 25;

/* Items with the same numbers of votes have the same likelihood. */
typedef struct Pattern {
    const uint32_t *votes; /* for the key, and then for each wrong answer given, most first */
    size_t length;
    double items; /* that count in the fit */
} Pattern;

typedef struct Mixture {
    size_t voters;
    double wrong_answers; /* that there are to choose from */
    Pattern *patterns;
    size_t pattern_count;
    size_t capacity;
    int32_t *pattern_of; /* by item */
    double *as_truth;    /* by votes: scratch for fill_terms */
    double *as_error;
    bool has_wrong_keys;
} Mixture;

static double log_add(double a, double b) {
    return fmax(a, b) + log1p(exp(-fabs(a - b)));
}

/* The log likelihood of votes n[c] if t is the true answer is
 *     as_truth[n[t]] + sum over all c of as_error[n[c]]. */
static void fill_terms(const Mixture *mixture, const double *point) {
    const double a = exp(point[LOG_A]);
    const double b = exp(point[LOG_B]);
    const double spread = exp(point[LOG_SPREAD]);
    const size_t voters = mixture->voters;
    mixture->as_error[0] = mixture->as_truth[0] = 0;
    for (size_t vote = 0; vote < voters; vote++) {
        const double before = (double)vote;
        mixture->as_truth[0] += log((b + before) / (a + b + before) / (spread + before));
    }
    for (size_t votes = 0; votes < voters; votes++) {
        const double errors = (double)(voters - votes - 1);
        const double as_error = log(spread / mixture->wrong_answers + (double)votes);
        mixture->as_error[votes + 1] = mixture->as_error[votes] + as_error;
        mixture->as_truth[votes + 1] = mixture->as_truth[votes] - as_error +
                                       log((a + (double)votes) * (spread + errors) / (b + errors));
    }
}

/* The log of how many times likelier the votes are if the key is wrong. */
static double evidence_of(const Mixture *mixture, const Pattern *pattern) {
    const double unchosen = mixture->wrong_answers - (double)(pattern->length - 1);
    double total = log(unchosen) + mixture->as_truth[0];
    for (size_t answer = 1; answer < pattern->length; answer++) {
        total = log_add(total, mixture->as_truth[pattern->votes[answer]]);
    }
    return total - log(mixture->wrong_answers) - mixture->as_truth[pattern->votes[0]];
}

/* The log likelihood of that evidence, beside that of a sound item. */
static double log_mixed(double logit_share, double evidence) {
    return log_add(0, logit_share + evidence) - log_add(0, logit_share);
}

static double mixture_loss(const void *shared, const double *point) {
    const Mixture *mixture = shared;
    fill_terms(mixture, point);
    double loss = 0;
    for (size_t index = 0; index < mixture->pattern_count; index++) {
        const Pattern *pattern = &mixture->patterns[index];
        double fit = mixture->as_truth[pattern->votes[0]];
        for (size_t answer = 0; answer < pattern->length; answer++) {
            fit += mixture->as_error[pattern->votes[answer]];
        }
        if (mixture->has_wrong_keys) {
            fit += log_mixed(point[LOGIT_SHARE], evidence_of(mixture, pattern));
        }
        loss -= pattern->items * fit;
    }
    for (size_t axis = 0; axis < (mixture->has_wrong_keys ? PARAMETERS : LOGIT_SHARE); axis++) {
        loss += point[axis] * point[axis] / (2 * PRIOR_VARIANCE);
    }
    return loss;
}

/* `tally`, by class, is zeros before and after. Gives the length of the pattern in `sorted`. */
static size_t count_votes(const Predictions *answers, const bool *is_able, size_t item,
                          uint32_t *tally, uint32_t *sorted, AnswerCounts *votes) {
    for (size_t model = 0; model < answers->model_count; model++) {
        tally[answers->models[model].classes[item]] += is_able[model];
    }
    const int32_t key = answers->actual.classes[item];
    *votes = (AnswerCounts){.for_key = tally[key], .rival = MISSING_CODE};
    sorted[0] = tally[key];
    tally[key] = 0;
    size_t length = 1;
    for (size_t model = 0; model < answers->model_count; model++) {
        const int32_t answer = answers->models[model].classes[item];
        const uint32_t count = tally[answer];
        tally[answer] = 0;
        if (count == 0) {
            continue;
        }
        if (count > votes->for_rival || (count == votes->for_rival && answer < votes->rival)) {
            *votes = (AnswerCounts){votes->for_key, count, answer};
        }
        size_t place = length++;
        for (; place > 1 && sorted[place - 1] < count; place--) {
            sorted[place] = sorted[place - 1];
        }
        sorted[place] = count;
    }
    return length;
}

static Status find_patterns(Context *context, const Predictions *answers, const bool *is_able,
                            AnswerCounts *votes, Mixture *mixture) {
    Arena *arena = context->arena;
    Dictionary seen = {.arena = arena};
    uint32_t *tally;
    uint32_t *sorted;
    NEW(arena, tally, answers->actual.class_count);
    NEW(arena, sorted, mixture->voters + 1);
    RESERVE(arena, mixture->patterns, mixture->capacity, 1);
    NEW(arena, mixture->pattern_of, answers->row_count);
    for (size_t item = 0; item < answers->row_count; item++) {
        const size_t length = count_votes(answers, is_able, item, tally, sorted, &votes[item]);
        TRY(dictionary_add(&seen, (const char *)sorted, length * sizeof *sorted,
                           &mixture->pattern_of[item]));
        if (seen.count > mixture->pattern_count) {
            uint32_t *kept;
            NEW(arena, kept, length);
            memcpy(kept, sorted, length * sizeof *sorted);
            RESERVE(arena, mixture->patterns, mixture->capacity, seen.count);
            mixture->patterns[mixture->pattern_count++] = (Pattern){kept, length, 0};
        }
        TRY(progress_poll(context));
    }
    return ASSAY_OK;
}

/* Models that take a rare class for a common one agree on the wrong answer, whatever the item. So
 * agreement shows nothing where the rival is the key's usual one: on more than half of the key's
 * other items that have a rival, by a standard error. */
static Status find_usual_errors(Arena *arena, const Predictions *answers, const AnswerCounts *votes,
                                bool *is_usual) {
    Dictionary pairs = {.arena = arena};
    double *by_key;
    double *by_pair;
    int32_t *pair_of;
    NEW(arena, by_key, answers->actual.class_count);
    NEW(arena, by_pair, answers->row_count);
    NEW(arena, pair_of, answers->row_count);
    for (size_t item = 0; item < answers->row_count; item++) {
        const int32_t pair[] = {answers->actual.classes[item], votes[item].rival};
        if (votes[item].for_rival > 0) {
            TRY(dictionary_add(&pairs, (const char *)pair, sizeof pair, &pair_of[item]));
            by_key[pair[0]]++;
            by_pair[pair_of[item]]++;
        }
    }
    for (size_t item = 0; item < answers->row_count; item++) {
        const double others = by_key[answers->actual.classes[item]] - 1;
        is_usual[item] =
            votes[item].for_rival > 0 && by_pair[pair_of[item]] - 1 > (others + sqrt(others)) / 2;
    }
    return ASSAY_OK;
}

static double node_logit(size_t node) {
    return (double)node / 4 - 9;
}

typedef struct ClusterShares {
    size_t count;
    double (*fits)[SHARE_NODES]; /* by cluster: its likelihood at each share, at most 1 */
} ClusterShares;

/* `point` is the logits' mean and the log of their standard deviation. */
static void fill_prior(const double *point, double *prior) {
    double total = 0;
    for (size_t node = 0; node < SHARE_NODES; node++) {
        const double distance = (node_logit(node) - point[0]) / exp(point[1]);
        prior[node] = exp(-distance * distance / 2) + 1e-100;
        total += prior[node];
    }
    for (size_t node = 0; node < SHARE_NODES; node++) {
        prior[node] /= total;
    }
}

static double clusters_loss(const void *shared, const double *point) {
    const ClusterShares *clusters = shared;
    double prior[SHARE_NODES];
    fill_prior(point, prior);
    double loss = (point[0] * point[0] + point[1] * point[1]) / (2 * PRIOR_VARIANCE);
    for (size_t cluster = 0; cluster < clusters->count; cluster++) {
        double fit = 0;
        for (size_t node = 0; node < SHARE_NODES; node++) {
            fit += prior[node] * clusters->fits[cluster][node];
        }
        loss -= log(fit);
    }
    return loss;
}

/* Each item's posterior chance of a wrong key, over its cluster's share. */
static Status pool_clusters(Context *context, const SamplingDesign *groups, const double *evidence,
                            const bool *is_usual, size_t count, double logit_share,
                            double *chances) {
    ClusterShares clusters = {.count = groups->cluster_count};
    NEW(context->arena, clusters.fits, clusters.count);
    double odds[SHARE_NODES];
    for (size_t node = 0; node < SHARE_NODES; node++) {
        odds[node] = exp(node_logit(node));
    }
    for (size_t item = 0; item < count; item++) {
        const double ratio = exp(fmin(evidence[item], 100));
        for (size_t node = 0; !is_usual[item] && node < SHARE_NODES; node++) {
            clusters.fits[groups->clusters[item]][node] +=
                log((1 + odds[node] * ratio) / (1 + odds[node]));
        }
        TRY(progress_poll(context));
    }
    for (size_t cluster = 0; cluster < clusters.count; cluster++) {
        likelihoods_from_logs(clusters.fits[cluster], SHARE_NODES);
    }
    double point[] = {logit_share, 0};
    double prior[SHARE_NODES];
    (void)simplex_minimise(clusters_loss, &clusters, COUNT_OF(point), point);
    fill_prior(point, prior);
    for (size_t item = 0; item < count; item++) {
        const double against = exp(-evidence[item]);
        double total = 0;
        double wrong = 0;
        for (size_t node = 0; node < SHARE_NODES; node++) {
            const double weight = prior[node] * clusters.fits[groups->clusters[item]][node];
            total += weight;
            wrong += weight * odds[node] / (odds[node] + against);
        }
        chances[item] = wrong / total;
    }
    return ASSAY_OK;
}

/* Fits the mixture, and gives whether it beats one without wrong keys. A share of 0 is on the
 * boundary, so the likelihood ratio's p-value is half the chi-square's. */
static bool fit_mixture(Mixture *mixture, double level, double *point) {
    const double sound = simplex_minimise(mixture_loss, mixture, LOGIT_SHARE, point);
    mixture->has_wrong_keys = true;
    point[LOGIT_SHARE] = -2;
    const double mixed = simplex_minimise(mixture_loss, mixture, PARAMETERS, point);
    fill_terms(mixture, point);
    return sound > mixed && chi_square_upper(2 * (sound - mixed), 1) / 2 < 1 - level;
}

Status weigh_answers(Context *context, const Predictions *answers, const bool *is_able,
                     const SamplingDesign *groups, Review *review, double *suspicion) {
    Arena *arena = context->arena;
    const size_t count = answers->row_count;
    Mixture mixture = {.voters = review->able_count,
                       .wrong_answers = (double)answers->actual.class_count - 1};
    AnswerCounts *votes;
    bool *is_usual;
    double *evidence;
    NEW(arena, votes, count);
    NEW(arena, is_usual, count);
    NEW(arena, evidence, count);
    NEW(arena, mixture.as_truth, mixture.voters + 1);
    NEW(arena, mixture.as_error, mixture.voters + 1);
    TRY(find_patterns(context, answers, is_able, votes, &mixture));
    TRY(find_usual_errors(arena, answers, votes, is_usual));
    for (size_t item = 0; item < count; item++) {
        mixture.patterns[mixture.pattern_of[item]].items += !is_usual[item];
        review->votes = !is_usual[item] && votes[item].for_rival > 0 ? votes : review->votes;
    }
    if (review->votes == NULL) {
        return ASSAY_OK;
    }
    double point[PARAMETERS] = {0};
    const bool are_shown = fit_mixture(&mixture, context->level, point);
    for (size_t item = 0; item < count; item++) {
        evidence[item] = evidence_of(&mixture, &mixture.patterns[mixture.pattern_of[item]]);
        suspicion[item] = expit(point[LOGIT_SHARE] + evidence[item]);
    }
    if (groups->clusters != NULL) {
        TRY(pool_clusters(context, groups, evidence, is_usual, count, point[LOGIT_SHARE],
                          suspicion));
    }
    for (size_t item = 0; are_shown && item < count; item++) {
        const bool is_outvoted = votes[item].for_rival > votes[item].for_key;
        review->broken[item] = is_outvoted && !is_usual[item] ? suspicion[item] : 0;
    }
    return ASSAY_OK;
}
