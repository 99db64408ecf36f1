/* Metrics of rankings. A row is a query, and each metric is a mean over queries. Where documents
 * tie, it is the mean over all their orders (McSherry and Najork 2008). A query without a relevant
 * document scores 0. O(documents) a query. Checked against trec_eval and scikit-learn. */
#include "metric/metric.h"

#include <math.h>

typedef struct Settings {
    int64_t k;
} Settings;

#define CUTOFF PARAMETER(INTEGER, "k", Settings, k), .minimum = 1, .maximum = INFINITY

static const Parameter any_cutoff[] = {
    {CUTOFF, .help = "how many of the top documents count (default: all)"}, {0}};
static const Parameter usual_cutoff[] = {
    {CUTOFF, .fallback = "10", .help = "how many of the top documents count"}, {0}};

/* The top k of a query's documents. */
typedef struct Top {
    const TiedDocuments *first;
    const TiedDocuments *end;
    size_t k;
} Top;

typedef struct Formula {
    double (*of_query)(Top found, Top ideal);
} Formula;

static size_t places_within(const TiedDocuments *tied, size_t k) {
    const size_t room = k > tied->before ? k - tied->before : 0;
    return tied->count < room ? tied->count : room;
}

static double relevant_within(Top top, size_t k) {
    double relevant = 0;
    for (const TiedDocuments *tied = top.first; tied < top.end; tied++) {
        relevant += (double)places_within(tied, k) * (double)tied->relevant / (double)tied->count;
    }
    return relevant;
}

/* The sum of grade / log2(1 + rank), with grades in units of `unit`. */
static double discounted_gain(Top top, double unit) {
    double sum = 0;
    for (const TiedDocuments *tied = top.first; tied < top.end; tied++) {
        for (size_t place = 1; place <= places_within(tied, top.k); place++) {
            sum += tied->mean_grade / unit / log2((double)(1 + tied->before + place));
        }
    }
    return sum;
}

/* Jarvelin and Kekalainen (2002), with a document's grade as its gain. */
static double ndcg(Top found, Top ideal) {
    const double unit = ideal.first->mean_grade;
    return discounted_gain(found, unit) / discounted_gain(ideal, unit);
}

/* The mean over relevant documents of the precision at their ranks, or 0 where not found. */
static double average_precision(Top found, Top ideal) {
    double sum = 0;
    double earlier = 0;
    for (const TiedDocuments *tied = found.first; tied < found.end; tied++) {
        const double count = (double)tied->count;
        const double relevant = (double)tied->relevant;
        const double others = count > 1 ? (relevant - 1) / (count - 1) : 0;
        for (size_t above = 0; above < places_within(tied, found.k); above++) {
            sum += relevant / count * (earlier + (double)above * others + 1) /
                   (double)(tied->before + above + 1);
        }
        earlier += relevant;
    }
    return sum / relevant_within(ideal, SIZE_MAX);
}

/* 1 / the rank of the first relevant document. */
static double reciprocal_rank(Top found, Top ideal) {
    (void)ideal;
    const TiedDocuments *tied = found.first;
    double sum = 0;
    double none_yet = 1;
    for (size_t above = 0; tied < found.end && above < places_within(tied, found.k); above++) {
        const double chance = fmin((double)tied->relevant / (double)(tied->count - above), 1);
        sum += none_yet * chance / (double)(tied->before + above + 1);
        none_yet *= 1 - chance;
    }
    return sum;
}

/* Out of k, even if fewer were found. */
static double precision_at(Top found, Top ideal) {
    (void)ideal;
    return relevant_within(found, found.k) / (double)found.k;
}

static double recall_at(Top found, Top ideal) {
    return relevant_within(found, found.k) / relevant_within(ideal, SIZE_MAX);
}

static Top top_of(const Rankings *rankings, int32_t code, int64_t k) {
    return (Top){rankings->ties + rankings->starts[code],
                 rankings->ties + rankings->starts[code + 1], k > 0 ? (size_t)k : SIZE_MAX};
}

static void query_values(const MetricInput *input, size_t first, size_t count, double *values) {
    const Target *actual = &input->predictions->actual;
    const ModelOutputs *model = &input->predictions->model;
    const Formula *formula = input->metric->type->details;
    const int64_t k = ((const Settings *)input->metric->settings)->k;
    for (size_t i = 0; i < count; i++) {
        const Top found = top_of(model->rankings, model->classes[first + i], k);
        const Top ideal = top_of(actual->rankings, actual->classes[first + i], k);
        values[i] = ideal.first < ideal.end ? fmin(formula->of_query(found, ideal), 1) : 0;
    }
}

#define RETRIEVAL_METRIC(id, words, cutoff, function)                                    \
    const MetricType id##_metric = {.entry = {#id, (words), (cutoff), sizeof(Settings)}, \
                                    .target = OF_RANKINGS,                               \
                                    .need = NEEDS_LISTS,                                 \
                                    .scale.maximum = 1,                                  \
                                    .listing = LISTED_ALWAYS,                            \
                                    .row_losses = query_values,                          \
                                    .details = &(const Formula){function}}

RETRIEVAL_METRIC(ndcg, "a query's discounted gain, as a share of the ideal", any_cutoff, ndcg);
RETRIEVAL_METRIC(map, "the mean over queries of their average precision", any_cutoff,
                 average_precision);
RETRIEVAL_METRIC(mrr, "the mean of 1 / the rank of a query's first relevant document", any_cutoff,
                 reciprocal_rank);
RETRIEVAL_METRIC(precision_at, "the share of a query's top documents that are relevant",
                 usual_cutoff, precision_at);
RETRIEVAL_METRIC(recall_at, "the share of a query's relevant documents that are at the top",
                 usual_cutoff, recall_at);
