/* assay list: what can be chosen by name. */
#include "commands/list/report.h"
#include "generate/generator.h"
#include "infer/interval.h"
#include "infer/test.h"
#include "learn/learner.h"
#include "metric/catalog.h"
#include "metric/metric.h"
#include "plan/plan.h"
#include "report/format.h"

#include <math.h>

typedef struct Topic {
    Entry entry; /* its summary is the title of its table */
    const char *key;
    const Catalog *catalog; /* NULL for the commands, which come with the arguments */
    void (*describe_more)(const Entry *entry, Value *object); /* may be NULL */
} Topic;

static void describe_learner(const Entry *entry, Value *object) {
    const unsigned traits = ((const Learner *)entry)->traits;
    put_boolean(object, "classification", (traits & LEARNS_CLASSES) != 0);
    put_boolean(object, "regression", (traits & LEARNS_VALUES) != 0);
}

static void describe_metric(const Entry *entry, Value *object) {
    const Scale scale = ((const MetricType *)entry)->scale;
    put_boolean(object, "lower_is_better", scale.lower_is_better);
    if (isfinite(scale.minimum)) {
        put_number(object, "minimum", scale.minimum);
    }
    if (isfinite(scale.maximum)) {
        put_number(object, "maximum", scale.maximum);
    }
}

static void describe_format(const Entry *entry, Value *object) {
    put_text(object, "extension", ((const Format *)entry)->extension);
}

static const Entry *const notes[] = {
#define NOTE(enumerator, code, text) &(const Entry){.name = (code), .summary = (text)},
#include "base/note_codes.def"
#undef NOTE
};

static const Catalog note_catalog = {.noun = "note", .entries = notes, .count = COUNT_OF(notes)};

#define TOPIC(topic_name, title, ...) \
    &(const Topic){.entry = {.name = (topic_name), .summary = (title)}, __VA_ARGS__}.entry

static const Entry *const topics[] = {
    TOPIC("learners", "Learners (⟦-l⟧)", .key = "learners", .catalog = &learner_catalog,
          .describe_more = describe_learner),
    TOPIC("plans", "Plans (⟦--plan⟧)", .key = "plans", .catalog = &plan_catalog),
    TOPIC("metrics", "Metrics (⟦-m⟧)", .key = "metrics", .catalog = &metric_catalog,
          .describe_more = describe_metric),
    TOPIC("tests", "Tests (⟦--test⟧)", .key = "tests", .catalog = &test_catalog),
    TOPIC("intervals", "Intervals (⟦--interval⟧)", .key = "intervals",
          .catalog = &interval_catalog),
    TOPIC("generators", "Generators (generate, decompose)", .key = "generators",
          .catalog = &generator_catalog),
    TOPIC("formats", "Output formats (⟦--format⟧)", .key = "formats", .catalog = &format_catalog,
          .describe_more = describe_format),
    TOPIC("input-formats", "Input formats (⟦--input-format⟧)", .key = "input_formats",
          .catalog = &reader_catalog),
    TOPIC("notes", "Note codes", .key = "note_codes", .catalog = &note_catalog),
    TOPIC("commands", "Commands", .key = "commands"),
};

static const Catalog topic_catalog = {
    .noun = "topic", .entries = topics, .count = COUNT_OF(topics)};

static const Catalog *catalog_of(const Topic *topic, const Arguments *arguments) {
    return topic->catalog != NULL ? topic->catalog : arguments->commands;
}

static Status list_entry(Arena *arena, const Topic *topic, const Entry *entry, Value *list,
                         Value *rows) {
    if (topic->catalog == NULL) {
        explain_entry(arena, &(Entry){.name = entry->name, .summary = entry->summary}, rows);
        return describe_command(arena, (const Command *)entry, list);
    }
    Value *object = describe_entry(arena, entry, list);
    if (topic->describe_more != NULL) {
        topic->describe_more(entry, object);
    }
    explain_entry(arena, entry, rows);
    return ASSAY_OK;
}

/* `only` is NULL for all of the topic's entries. */
static Status list_topic(Arena *arena, const Arguments *arguments, const Topic *topic,
                         const Entry *only, Report *report, bool *has_parameters) {
    Value *list = put_list(report_root(report), topic->key);
    Value *rows = report_loose_list(report);
    const Catalog *catalog = catalog_of(topic, arguments);
    for (size_t i = 0; i < catalog->count; i++) {
        const Entry *entry = catalog->entries[i];
        if (only == NULL || entry == only) {
            TRY(list_entry(arena, topic, entry, list, rows));
            *has_parameters |= topic->catalog != NULL && entry->parameters != NULL &&
                               entry->parameters->name != NULL;
        }
    }
    if (only != NULL && topic->catalog == NULL) {
        return explain_command(arena, (const Command *)only, report);
    }
    show_terms(report, topic->key, rows, topic->entry.summary);
    return ASSAY_OK;
}

static Status execute_list(Context *context, const void *settings, const Arguments *arguments,
                           Report *report) {
    (void)settings;
    const Catalog *catalog = &topic_catalog;
    const Entry *chosen[2] = {NULL, NULL}; /* a topic, and a name within it */
    for (size_t i = 0; i < arguments->input_count && i < COUNT_OF(chosen); i++) {
        if (arguments->inputs[i].path == NULL) {
            return BAD_USAGE(context, "list takes a topic and a name, not a table");
        }
        TRY(catalog_find(context, catalog, arguments->inputs[i].path, &chosen[i]));
        catalog = catalog_of((const Topic *)chosen[0], arguments);
    }
    bool has_parameters = false;
    for (size_t i = 0; i < COUNT_OF(topics); i++) {
        if (chosen[0] == NULL || topics[i] == chosen[0]) {
            TRY(list_topic(context->arena, arguments, (const Topic *)topics[i], chosen[1], report,
                           &has_parameters));
        }
    }
    if (has_parameters) {
        report_paragraph(report, "Parameters are shown with their defaults. To set some, write "
                                 "NAME:KEY=VALUE,KEY=VALUE.");
    }
    return ASSAY_OK;
}

static const Example examples[] = {
    {"Everything that can be chosen by name", "assay list"},
    {"The learners, with their parameters", "assay list learners"},
    {"One command's flags, for a program to read", "assay list commands run --format json"},
    {0},
};

const Command list_command = {
    .entry = {.name = "list", .summary = "show the learners, plans, metrics and tests on offer"},
    .usage = "[TOPIC [NAME]]",
    .description = "Lists what can be chosen by name, with each parameter's default and range. "
                   "TOPIC is learners, plans, metrics, tests, intervals, generators, formats, "
                   "input-formats, notes or commands; NAME picks one of them.",
    .examples = examples,
    .has_no_figures = true,
    .max_inputs = 2,
    .execute = execute_list,
};
