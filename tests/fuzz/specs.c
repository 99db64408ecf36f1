/* The target for what is typed: specs, lists, and the values of every command's flags. */
#include <string.h>

#include "base/limits.h"
#include "commands/command.h"
#include "experiment/external/external.h"
#include "generate/generator.h"
#include "infer/interval.h"
#include "infer/test.h"
#include "learn/learner.h"
#include "metric/catalog.h"
#include "metric/metric.h"
#include "plan/plan.h"
#include "report/format.h"
#include "require.h"
#include "targets.h"

static void check_number(const Parameter *parameter, double value) {
    REQUIRE(parameter->minimum == parameter->maximum ||
            (value >= parameter->minimum && value <= parameter->maximum));
}

/* Each field is unset, or within its limits. */
static void check_settings(const Parameter *parameters, const void *settings) {
    for (const Parameter *at = parameters; at != NULL && at->name != NULL; at++) {
        const void *field = (const char *)settings + at->offset;
        if (at->kind == PARAMETER_INTEGER && *(const int64_t *)field != -1) {
            check_number(at, (double)*(const int64_t *)field);
        } else if (at->kind == PARAMETER_NUMBER && !__builtin_isnan(*(const double *)field)) {
            check_number(at, *(const double *)field);
        }
    }
}

static void check_spec(const Spec *spec) {
    check_settings(spec->entry->parameters, spec->settings);
    const size_t count = spec->grid == NULL ? 0 : spec->grid->count;
    REQUIRE(count <= MAX_CANDIDATES);
    for (size_t i = 0; i < count; i++) {
        REQUIRE(strchr(spec->grid->candidates[i].text, '=') != NULL);
        check_settings(spec->entry->parameters, spec->grid->candidates[i].settings);
    }
}

/* As `curve` does, a learner's parameter is then changed. */
static Status try_learner(Context *context, const Scene *scene, const char *text) {
    Spec spec;
    TRY(spec_parse_grid(context, &learner_catalog, text, &spec));
    check_spec(&spec);
    const char *key = scene_flag(scene, "vary");
    const char *list = scene_flag(scene, "values");
    if (key != NULL && list != NULL) {
        TextList values;
        TRY(spec_list_values(context, "--values", list, &values));
        REQUIRE(values.count > 0);
        TRY(spec_with(context, &spec, key, values.items[0], &spec));
        check_spec(&spec);
    }
    return ASSAY_OK;
}

/* An external learner's command is looked into, but never run. */
static Status try_spec(Context *context, const Scene *scene, const char *flag, const char *text) {
    static const Catalog *const catalogs[] = {&metric_catalog, &interval_catalog, &test_catalog,
                                              &generator_catalog, &format_catalog};
    Spec spec = {0};
    if (text_equal(flag, "learner")) {
        return try_learner(context, scene, text);
    }
    if (text_equal(flag, "plan")) {
        TRY(plan_parse(context, text, scene_flag(scene, "test-data") != NULL, false, &spec));
    } else if (text_equal(flag, "external")) {
        TRY(learner_from_command(context, text, 1, &spec));
    }
    for (size_t i = 0; i < COUNT_OF(catalogs); i++) {
        if (text_equal(flag, catalogs[i]->noun)) {
            TRY(spec_parse(context, catalogs[i], text, &spec));
        }
    }
    if (spec.entry != NULL) {
        check_spec(&spec);
    }
    return ASSAY_OK;
}

/* The request is set up, but not executed. */
static Status try_flags(Context *context, const Scene *scene, const char *command) {
    assay_request *request = NULL;
    Status status = assay_request_new(command, &request, context->error);
    for (size_t i = 0; i < scene->flags.count && status == ASSAY_OK; i += 2) {
        const char *const *flag = &scene->flags.items[i];
        if (!text_equal(flag[0], "command")) {
            status = assay_request_set(request, flag[0], flag[1], context->error);
        }
    }
    assay_request_free(request);
    return status;
}

Status fuzz_specs(Context *context, const Scene *scene) {
    for (size_t i = 0; i < scene->flags.count; i += 2) {
        TRY(try_spec(context, scene, scene->flags.items[i], scene->flags.items[i + 1]));
    }
    const char *command = scene_flag(scene, "command");
    return command == NULL ? ASSAY_OK : try_flags(context, scene, command);
}
