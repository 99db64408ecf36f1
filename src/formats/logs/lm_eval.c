/* lm-evaluation-harness: MODEL/samples_TASK_DATE.jsonl, with a record for each document and filter.
 */
#include "formats/logs/lm_eval.h"

#include "base/number.h"
#include <math.h>
#include <string.h>

/* Any other key of a record holds a metric. */
#define KEY(name) \
    { .text = (name), .length = sizeof(name) - 1 }
enum { DOC_ID, DOC, FILTER, DOC_HASH };
static const Field record_keys[] = {KEY("doc_id"),         KEY("doc"),        KEY("filter"),
                                    KEY("doc_hash"),       KEY("metrics"),    KEY("resps"),
                                    KEY("filtered_resps"), KEY("target"),     KEY("arguments"),
                                    KEY("prompt_hash"),    KEY("target_hash")};

static const char samples_prefix[] = "samples_";

/* By the name of an aggregation, or without the file of totals, of a metric. */
static const struct {
    const char *names;
    Aggregation aggregation;
} aggregations[] = {
    {"perplexity,weighted_perplexity,word_perplexity,byte_perplexity", AGGREGATE_PERPLEXITY},
    {"bits_per_byte", AGGREGATE_BITS_PER_BYTE},
    {"f1", AGGREGATE_F1},
    {"mcc,matthews_corrcoef", AGGREGATE_MCC}};

typedef struct Samples {
    LogFile *file;
    const char *task;      /* NULL if the file's name does not say */
    LogList totals;        /* of its run */
    bool lost_totals;      /* their file is there, but damaged */
    Dictionary filters;    /* a code is the index of a draft */
    Dictionary unfiltered; /* the documents of a file that names no filters */
    size_t *sightings;     /* of each */
    size_t sighting_capacity;
} Samples;

static bool is_named_samples(const char *path) {
    return text_starts_folded(path_file_name(path), samples_prefix);
}

static bool recognises_samples(const LogFile *file) {
    const Json *record = json_starts(file->first, '[') ? json_first(file->first) : file->first;
    return json_get(record, "doc_id") != NULL &&
           (is_named_samples(file->source->path) || json_starts(json_get(record, "doc"), '{') ||
            json_starts(json_get(record, "metrics"), '[') ||
            json_starts(json_get(record, "resps"), '[') ||
            json_starts(json_get(record, "filtered_resps"), '['));
}

/* The task's totals by this filter, or if that is NULL by its nth, counted from 0. */
static const Log *find_totals(const Samples *samples, const char *filter, size_t nth) {
    for (size_t i = 0; i < samples->totals.count; i++) {
        const Log *log = samples->totals.items[i];
        if (text_equal(log->task, samples->task) &&
            (filter != NULL ? text_equal(filter, log->filter != NULL ? log->filter : "none")
                            : nth-- == 0)) {
            return log;
        }
    }
    return NULL;
}

/* Before 0.4.7 a record did not name its filter, but each filter wrote all the documents in turn.
 */
static Status infer_filter(Samples *samples, Field item, Field *filter) {
    Arena *arena = samples->file->context->arena;
    int32_t code = 0;
    TRY(dictionary_add(&samples->unfiltered, item.text, item.length, &code));
    RESERVE(arena, samples->sightings, samples->sighting_capacity, samples->unfiltered.count);
    const size_t nth = samples->sightings[code]++;
    *filter = field_of(nth < samples->filters.count ? samples->filters.names[nth] : "");
    if (filter->length == 0) {
        const Log *totals = find_totals(samples, NULL, nth);
        *filter = field_of(totals == NULL           ? phrase(arena, "filter %zu", nth + 1)
                           : totals->filter != NULL ? totals->filter
                                                    : "none");
    }
    return ASSAY_OK;
}

static Status draft_of_filter(Samples *samples, Field filter, const Json *record, Draft **draft) {
    LogFile *file = samples->file;
    Arena *arena = file->context->arena;
    int32_t code = 0;
    TRY(dictionary_add(&samples->filters, filter.text, filter.length, &code));
    if ((size_t)code < file->draft_count) {
        *draft = file->drafts[code];
        return ASSAY_OK;
    }
    TRY(draft_start(file, draft));
    Log *log = &(*draft)->log;
    const char *name = samples->filters.names[code];
    const char *model = samples->totals.count > 0 ? samples->totals.items[0]->model
                        : samples->task != NULL   ? log_folder_name(arena, log->folder, 0)
                                                  : NULL;
    log->model = model != NULL ? model : log->model;
    log->model = samples->lost_totals ? log_model_of_folder(arena, log->model) : log->model;
    log->is_tentative = samples->lost_totals;
    log->task = samples->task;
    log->filter = text_equal(name, "none") ? NULL : name;
    log->is_second_filter = code > 0;
    (*draft)->preferred = log_text(arena, json_first(json_get(record, "metrics")));
    const Log *totals = find_totals(samples, name, 0);
    return totals != NULL ? draft_adopt(*draft, totals) : ASSAY_OK;
}

static Aggregation aggregation_of(const Measure *measure) {
    for (size_t i = 0; i < COUNT_OF(aggregations); i++) {
        if (log_value_bit(aggregations[i].names,
                          measure->metric != NULL ? measure->metric : measure->name) != 0) {
            return aggregations[i].aggregation;
        }
    }
    return AGGREGATE_MEAN;
}

/* The squared distance of the probabilities, a list or NumPy's text for one, from the right class.
 */
static double brier_score(double actual, Field probabilities) {
    double score = 0;
    double index = 0;
    for (size_t at = 0; at < probabilities.length; at++) {
        size_t length = 0;
        while (at + length < probabilities.length &&
               strchr("[], \r\n\t", probabilities.text[at + length]) == NULL) {
            length++;
        }
        double probability = 0;
        if (length > 0 && !number_parse(probabilities.text + at, length, &probability)) {
            return NAN;
        }
        score += length > 0 ? pow(probability - (index++ == actual), 2) : 0;
        at += length;
    }
    return actual < index ? score : NAN;
}

/* A corpus metric logs a pair, and IFEval whether each instruction was followed. False for any
 * other list. */
static bool read_list(Measure *measure, const Json *list, Terms *terms) {
    const Json *first = json_first(list);
    const bool is_pair = json_count(list) == 2;
    if (is_pair && log_value_bit("brier_score",
                                 measure->metric != NULL ? measure->metric : measure->name) != 0) {
        *terms = (Terms){brier_score(log_number(first), json_content(first->next)), 1};
    } else if (is_pair && aggregation_of(measure) != AGGREGATE_MEAN) {
        measure->aggregation = aggregation_of(measure);
        *terms = (Terms){log_score(first), log_score(first->next)};
    } else {
        measure->aggregation = AGGREGATE_RATIO;
        *terms = (Terms){0, 0};
        for (const Json *part = first; part != NULL; part = part->next) {
            terms->first +=
                json_starts(part, 't') || json_starts(part, 'f') ? log_score(part) : NAN;
            terms->second++;
        }
    }
    return isfinite(terms->first) && isfinite(terms->second);
}

/* RULER names a metric for each length of context, and logs -1 under those of other lengths. */
static Status add_metric(Draft *draft, const DraftAnswer *answer, const Json *member) {
    Measure *measure = NULL;
    TRY(draft_measure(draft, json_key(member), &measure));
    if (answer == draft->answers) {
        measure->is_share = is_digit(measure->name[0]);
        measure->skips_unscored = measure->is_share || !isnan(measure->stated);
        measure->aggregation =
            aggregation_of(measure) == AGGREGATE_PERPLEXITY ? AGGREGATE_PERPLEXITY : AGGREGATE_MEAN;
    }
    if (measure->is_share && log_number(member) == -1) {
        return ASSAY_OK;
    }
    Terms terms;
    return json_starts(member, '[') && measure->fault == NULL && read_list(measure, member, &terms)
               ? draft_mark(draft, answer, measure, terms)
               : draft_mark_json(draft, answer, json_key(member), member);
}

/* Its place among record_keys, or their count. */
static size_t key_of(const Json *member) {
    const Field name = json_key(member);
    size_t key = 0;
    while (key < COUNT_OF(record_keys) &&
           (name.length != record_keys[key].length || name.text[0] != record_keys[key].text[0] ||
            !fields_equal(name, record_keys[key]))) {
        key++;
    }
    return key;
}

static Status add_record(void *state, const Json *record) {
    Samples *samples = state;
    const LogFile *file = samples->file;
    const Json *firsts[COUNT_OF(record_keys) + 1] = {0}; /* by key, and then of the metrics */
    for (const Json *member = json_first(record); member != NULL; member = member->next) {
        const size_t key = key_of(member);
        firsts[key] = firsts[key] != NULL ? firsts[key] : member;
    }
    const Json *id = firsts[DOC_ID];
    const Json *named = firsts[FILTER];
    const Json *hash = firsts[DOC_HASH];
    if (json_is_missing(id)) {
        return BAD_INPUT(file->context, "%s, line %zu: the record has no doc_id; mend or remove it",
                         file->source->path, json_line(record));
    }
    Field filter = json_content(named);
    TRY(json_is_missing(named) ? infer_filter(samples, json_content(id), &filter) : ASSAY_OK);
    Draft *draft = NULL;
    DraftAnswer *answer = NULL;
    TRY(draft_of_filter(samples, filter, record, &draft));
    TRY(draft_new_answer(draft, record, json_content(id), 0, &answer));
    if (hash != NULL && !json_is_missing(hash)) {
        answer->item.fingerprint = hash_bytes(hash->text.text, hash->text.length, 0);
    }
    draft_take_fields(draft, record, firsts[DOC], answer);
    for (const Json *at = firsts[COUNT_OF(record_keys)]; at != NULL; at = at->next) {
        TRY(key_of(at) == COUNT_OF(record_keys) ? add_metric(draft, answer, at) : ASSAY_OK);
    }
    return ASSAY_OK;
}

/* The run's results_DATE.json knows its model, and states each task's headline. */
static Status find_run(Samples *samples) {
    const LogFile *file = samples->file;
    Arena *arena = file->context->arena;
    const char *stem = path_stem(arena, file->source->path);
    TRY(allocated(stem));
    if (!is_named_samples(stem)) {
        return ASSAY_OK;
    }
    const char *task = stem + strlen(samples_prefix);
    const char *date = log_find_date(task);
    samples->task = date != NULL ? phrase(arena, "%.*s", (int)(date - task), task) : task;
    if (date == NULL) {
        return ASSAY_OK;
    }
    const char *path = log_sibling(file, phrase(arena, "results%s.json", date));
    TRY(log_file_companion(file, path, &lm_eval_totals_format, &samples->totals));
    samples->lost_totals =
        samples->totals.count == 0 && path_find_sibling(arena, path, ".json") != NULL;
    return ASSAY_OK;
}

static Status read_samples(LogFile *file) {
    Arena *arena = file->context->arena;
    Samples samples = {.file = file, .filters.arena = arena, .unfiltered.arena = arena};
    TRY(find_run(&samples));
    json_rewind(file->reader);
    TRY(json_each_record(file->reader, 1, add_record, &samples));
    if (samples.unfiltered.count > 0 && file->draft_count == 1 &&
        file->drafts[0]->log.totals_path == NULL) {
        file->drafts[0]->log.filter = NULL;
    }
    lm_eval_pick_filters(file, 0);
    return ASSAY_OK;
}

const LogFormat lm_eval_samples_format = {
    .harness = &lm_eval_harness, .recognises = recognises_samples, .read = read_samples};
