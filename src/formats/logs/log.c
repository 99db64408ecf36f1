/* Building a Log: its answers, and their marks under every measure. */
#include "formats/logs/log.h"

#include "base/limits.h"
#include "base/number.h"
#include <math.h>
#include <string.h>

/* Inspect's correct, partial, incorrect and no answer, and the words that it takes for them. */
static const struct {
    const char *word;
    double value;
} grades[] = {{"C", 1},    {"P", 0.5},   {"I", 0},   {"N", 0},
              {"true", 1}, {"false", 0}, {"yes", 1}, {"no", 0}};

Status log_start(const LogFile *file, Log **log) {
    Arena *arena = file->context->arena;
    Logs *logs = file->logs;
    NEW(arena, *log, 1);
    **log = (Log){.format = file->format,
                  .path = file->source->path,
                  .keys = {.arena = arena},
                  .measure_names = {.arena = arena}};
    RESERVE(arena, (*log)->answers, (*log)->answer_capacity, 1); /* loops add to the pointer */
    RESERVE(arena, logs->items, logs->capacity, logs->count + 1);
    logs->items[logs->count++] = *log;
    return ASSAY_OK;
}

const char *log_key(Arena *arena, const char *item, const char *repeat) {
    return arena_format(arena, "%s\n%s", repeat, item);
}

bool log_is_scored(const Log *log, const Answer *answer) {
    bool is_scored = false;
    for (size_t i = answer->first_mark; i < answer->first_mark + answer->mark_count; i++) {
        is_scored |= !isnan(log->marks[i].value);
    }
    return is_scored;
}

Status log_answer(Context *context, Log *log, const char *item, const char *repeat, Answer **answer,
                  bool *is_new) {
    const size_t known = log->keys.count;
    if (known == MAX_ROWS) {
        return BAD_INPUT(context, "%s: has more items than the limit of %s", log->path,
                         number_count(MAX_ROWS).text);
    }
    const char *key = log_key(context->arena, item, repeat);
    TRY(allocated(key));
    int32_t code = 0;
    TRY(dictionary_add(&log->keys, key, strlen(key), &code));
    RESERVE(context->arena, log->answers, log->answer_capacity, log->keys.count);
    *is_new = log->keys.count > known;
    *answer = &log->answers[code];
    **answer = (Answer){.item = item, .repeat = repeat, .first_mark = log->mark_count};
    return ASSAY_OK;
}

Status log_new_answer(const LogFile *file, Log *log, const Json *place, const char *item,
                      const char *repeat, Answer **answer) {
    bool is_new = false;
    TRY(log_answer(file->context, log, item, repeat, answer, &is_new));
    if (!is_new) {
        return BAD_INPUT(file->context,
                         "%s, line %zu: item '%s' is there a second time; remove the duplicate, "
                         "or give each run a file of its own",
                         file->source->path, json_line(place), item);
    }
    return ASSAY_OK;
}

Status log_mark(Context *context, Log *log, Answer *answer, const char *measure, double value) {
    int32_t code = 0;
    TRY(dictionary_add(&log->measure_names, measure, strlen(measure), &code));
    RESERVE(context->arena, log->measures, log->measure_capacity, log->measure_names.count);
    RESERVE(context->arena, log->marks, log->mark_capacity, log->mark_count + 1);
    log->marks[log->mark_count++] = (Mark){.measure = code, .value = value};
    answer->mark_count++;
    return ASSAY_OK;
}

/* NaN if there is none, and infinity if it is something else. */
static double score_of(const Json *json) {
    const Field value = json_unquoted(json);
    double number = 0;
    if (value.length == 0 || field_is(value, "null") || field_is_folded(value, "nan")) {
        return NAN;
    }
    if (number_parse(value.text, value.length, &number)) {
        return number;
    }
    for (size_t i = 0; i < COUNT_OF(grades); i++) {
        if (value.length == 1 ? field_is(value, grades[i].word)
                              : field_is_folded(value, grades[i].word)) {
            return grades[i].value;
        }
    }
    return INFINITY;
}

Status log_mark_json(const LogFile *file, Log *log, Answer *answer, const char *measure,
                     const Json *value) {
    Arena *arena = file->context->arena;
    const double score = score_of(value);
    TRY(allocated(measure));
    TRY(log_mark(file->context, log, answer, measure, score));
    const char **fault = &log->measures[log->marks[log->mark_count - 1].measure].fault;
    if (!isinf(score) || *fault != NULL) {
        return ASSAY_OK;
    }
    *fault =
        arena_format(arena, "%s, line %zu: '%s' of item '%s' is %s, %s", file->source->path,
                     json_line(value), measure, answer->item, field_excerpt(arena, value->text),
                     json_starts(value, '[') ? "a list, whose mean would not be the metric"
                                             : "not a finite number or a grade (C, P, I, N)");
    return allocated(*fault);
}

Status log_cluster(const LogFile *file, const Json *record, const Json *details, Answer *answer) {
    const char *name = file->logs->options.cluster;
    if (name == NULL) {
        return ASSAY_OK;
    }
    const Json *value = json_get(details, name);
    value = json_is_missing(value) ? json_get(record, name) : value;
    if (json_is_missing(value) || json_starts(value, '{') || json_starts(value, '[')) {
        return ASSAY_OK;
    }
    return allocated(answer->cluster = json_text(file->context->arena, value));
}

bool log_value_names(const char *value, const char *name) {
    if (value == NULL || text_equal_folded(value, name)) {
        return value != NULL;
    }
    for (const char *part = value;; part++) {
        const size_t length = strcspn(part, ",");
        if (field_is_folded(field_trimmed((Field){.text = part, .length = length}), name)) {
            return true;
        }
        part += length;
        if (*part == '\0') {
            return false;
        }
    }
}

Status log_check_end(const LogFile *file) {
    const Source *source = file->source;
    const char *rest = file->reader->at;
    if (json_peek(&rest, source->bytes + source->length) != '\0') {
        return BAD_INPUT(file->context,
                         "%s, line %zu: goes on after the end of the log; give each log a file "
                         "of its own",
                         source->path, source_line(source, rest));
    }
    return ASSAY_OK;
}
