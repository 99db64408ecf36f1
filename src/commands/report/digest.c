/* Running each analysis in a section of its own, and saying why any is left out. */
#include "commands/report/digest.h"

#include "commands/shared/missing.h"
#include "report/section.h"
#include <math.h>

typedef struct Digest {
    Context *context;
    const Results *results;
    const DigestOptions *options;
    Report *report;
} Digest;

typedef struct Analysis {
    const char *key;
    const char *heading;
    const char *noun;
    Status (*tell)(const Digest *digest); /* fails with the reason if it does not apply */
    bool (*has_flags)(const DigestOptions *options);
} Analysis;

static Status tell_score(const Digest *digest) {
    return score_results(digest->context, digest->results, &digest->options->score, digest->report);
}

static bool has_rivals(const Results *results) {
    bool found = false;
    for (size_t set = 0; set < results->prediction_count; set++) {
        const Predictions *predictions = &results->predictions[set];
        found |= predictions->model_count > 1 ||
                 !text_equal(predictions->models->name, results->predictions->models->name);
    }
    for (size_t set = 0; set < scores_benchmark_count(results->scores); set++) {
        const Scores *scores = scores_benchmark(results->scores, set);
        found |= scores->model_count > 1 ||
                 !text_equal(*scores->models, *scores_benchmark(results->scores, 0)->models);
    }
    return found;
}

static Status check_rivals(const Digest *digest) {
    if (!has_rivals(digest->results)) {
        return BAD_INPUT(digest->context, "it needs two models, and the input has one");
    }
    const char *why = digest->options->why_unpaired;
    return why != NULL ? BAD_INPUT(digest->context, "%s", why) : ASSAY_OK;
}

static Status tell_comparison(const Digest *digest) {
    const MetricList metrics = digest->options->score.metrics;
    TRY(check_rivals(digest));
    return compare_results(
        digest->context, digest->results, metrics.count > 0 ? metrics.items[0] : NULL,
        &digest->options->comparison, digest->report, report_root(digest->report));
}

static Status tell_ceiling(const Digest *digest) {
    const DigestOptions *options = digest->options;
    TRY(check_rivals(digest));
    if (options->comparison.unpaired) {
        return BAD_INPUT(
            digest->context,
            "it needs every model on the same tasks, and ⟦--unpaired⟧ says they differ");
    }
    CeilingCheck check;
    TRY(ceiling_of_results(digest->context, digest->results, options->score.metrics,
                           options->limits, &options->ceiling, &check));
    return report_ceiling(digest->context, &check, digest->report, report_root(digest->report));
}

static Status check_curves(const Digest *digest) {
    const Results *results = digest->results;
    const Predictions *first = results->predictions;
    if (results->prediction_count == 0) {
        return BAD_INPUT(digest->context,
                         "it needs a prediction for each row, and the input holds finished scores");
    }
    if (results->prediction_count > 1) {
        return text_equal(first[0].models->name, first[1].models->name)
                   ? ASSAY_OK /* several data sets, of which the analysis itself tells */
                   : BAD_INPUT(digest->context, "it needs every model tested on the same rows");
    }
    if (first->actual.kind != TARGET_CLASSES) {
        return BAD_INPUT(digest->context, "it is for two classes, and these models predict %s",
                         target_kind_noun(first->actual.kind));
    }
    if (first->actual.class_count != 2) {
        return BAD_INPUT(digest->context,
                         "it is for two classes, not %zu; ⟦`assay roc --positive CLASS`⟧ sets one "
                         "against the rest",
                         first->actual.class_count);
    }
    for (size_t model = 0; model < first->model_count; model++) {
        if (first->models[model].scores != NULL) {
            return ASSAY_OK;
        }
    }
    return BAD_INPUT(digest->context,
                     "it needs scores or probabilities, and the input has only predicted classes");
}

static Status tell_roc(const Digest *digest) {
    TRY(check_curves(digest));
    return roc_of_results(digest->context, digest->results, &digest->options->roc, digest->report,
                          report_root(digest->report));
}

static bool has_gate(const DigestOptions *options) {
    return options->comparison.require_better != NULL ||
           options->comparison.require_no_worse != NULL;
}

static bool has_comparison_flags(const DigestOptions *options) {
    const CompareOptions *flags = &options->comparison;
    return flags->test != NULL || flags->baseline != NULL || flags->rope > 0;
}

static bool has_ceiling_flags(const DigestOptions *options) {
    const ScoresOptions *limits = options->limits;
    return !isnan(options->ceiling.margin) || !isnan(limits->minimum) || !isnan(limits->maximum) ||
           !isnan(limits->chance);
}

static bool has_roc_flags(const DigestOptions *options) {
    return !isnan(options->roc.cost_fp) || !isnan(options->roc.cost_fn);
}

enum { SCORE, COMPARISON, CEILING, ROC, ANALYSIS_COUNT };

static const Analysis analyses[ANALYSIS_COUNT] = {
    {"score", "How good is each model?", "scoring", tell_score, NULL},
    {"comparison", "Which differences are real?", "comparison", tell_comparison,
     has_comparison_flags},
    {"ceiling", "Can these tasks tell the best models apart?", "ceiling check", tell_ceiling,
     has_ceiling_flags},
    {"roc", "Which model and threshold suit the costs?", "ROC analysis", tell_roc, has_roc_flags},
};

/* Scoring always applies. A gate that cannot be judged must not pass, and a flag that is wrong
 * is for the user to mend. */
static bool can_do_without(size_t analysis, const DigestOptions *options, Status status) {
    if (analysis == SCORE || (analysis == COMPARISON && has_gate(options))) {
        return false;
    }
    return status == ASSAY_BAD_INPUT ||
           (status == ASSAY_BAD_USAGE && !analyses[analysis].has_flags(options));
}

static Status tell_what_is_missing(const Digest *digest) {
    return tell_missing(digest->context, digest->results,
                        compare_is_unpaired(&digest->options->comparison), digest->report);
}

/* Sets `*obstacle` to why the analysis is left out, or to NULL. */
static Status attempt(const Digest *digest, size_t analysis, Section *section,
                      const char **obstacle) {
    Context *context = digest->context;
    const Error no_error = *context->error;
    const size_t note_count = context->journal->count;
    const ArenaMark mark = arena_mark(context->arena);
    *section = section_open(digest->report, analyses[analysis].key, analyses[analysis].heading);
    Status status = analyses[analysis].tell(digest);
    status = status == ASSAY_OK ? tell_what_is_missing(digest) : status;
    section_close(section);
    arena_rewind(context->arena, mark);
    *obstacle = NULL;
    if (status == ASSAY_OK || !can_do_without(analysis, digest->options, status)) {
        return status;
    }
    section_discard(section);
    context->journal->count = note_count;
    *obstacle = arena_copy(context->arena, context->error->message);
    *context->error = no_error;
    return allocated(*obstacle);
}

/* The main answer, and before it any that names the task or judges a gate. */
static size_t count_leading_answers(const Section *section) {
    return (assay_value_find(section->root, "dataset") != NULL ? 2U : 1U) +
           assay_value_count(assay_value_find(section->root, "gate.requirements"));
}

static void share_out_answers(const Section *sections, const char *const *obstacles) {
    size_t counts[ANALYSIS_COUNT] = {0};
    for (size_t analysis = 0; analysis < ANALYSIS_COUNT; analysis++) {
        /* A comparison's answer gives the leaders' scores, and says more of them. */
        if (obstacles[analysis] == NULL && (analysis != SCORE || obstacles[COMPARISON] != NULL)) {
            counts[analysis] = count_leading_answers(&sections[analysis]);
            section_lead_report(&sections[analysis], counts[analysis]);
        }
    }
    for (size_t analysis = ANALYSIS_COUNT; analysis-- > 0;) {
        if (obstacles[analysis] == NULL) {
            section_place_answers(&sections[analysis], counts[analysis]);
        }
    }
}

static void tell_left_out(const char *const *obstacles, Report *report) {
    Value *list = put_list(report_root(report), "left_out");
    for (size_t analysis = 0; analysis < ANALYSIS_COUNT; analysis++) {
        if (obstacles[analysis] == NULL) {
            continue;
        }
        if (assay_value_count(list) == 0) {
            report_heading(report, "What is left out");
        }
        Value *item = put_object(list, NULL);
        put_text(item, "analysis", analyses[analysis].key);
        put_text(item, "reason", obstacles[analysis]);
        report_paragraph(report, "There is no %s: %s.", analyses[analysis].noun,
                         obstacles[analysis]);
    }
}

Status digest_results(Context *context, const Results *results, const DigestOptions *options,
                      Report *report) {
    const Digest digest = {context, results, options, report};
    Section sections[ANALYSIS_COUNT];
    const char *obstacles[ANALYSIS_COUNT];
    for (size_t analysis = 0; analysis < ANALYSIS_COUNT; analysis++) {
        TRY(attempt(&digest, analysis, &sections[analysis], &obstacles[analysis]));
    }
    share_out_answers(sections, obstacles);
    tell_left_out(obstacles, report);
    return tell_what_is_missing(&digest);
}
