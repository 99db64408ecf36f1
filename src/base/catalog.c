/* Finding descriptors by name, and parsing specs. */
#include "base/catalog.h"

#include <math.h>
#include <string.h>

#include "base/limits.h"
#include "base/number.h"

const Entry *catalog_lookup(const Catalog *catalog, const char *name) {
    for (size_t i = 0; i < catalog->count; i++) {
        if (text_equal_loosely(catalog->entries[i]->name, name)) {
            return catalog->entries[i];
        }
    }
    return NULL;
}

/* Whether `name` is a known one, a comma and more. */
static bool starts_a_list(Arena *arena, const Catalog *catalog, const char *name) {
    const char *comma = strchr(name, ',');
    const char *first =
        comma == NULL ? NULL : arena_copy_bytes(arena, name, (size_t)(comma - name));
    return first != NULL && catalog_lookup(catalog, first) != NULL;
}

Status catalog_find(Context *context, const Catalog *catalog, const char *name,
                    const Entry **entry) {
    *entry = catalog_lookup(catalog, name);
    if (*entry != NULL) {
        return ASSAY_OK;
    }
    if (starts_a_list(context->arena, catalog, name)) {
        return BAD_USAGE(context,
                         "'%.200s' is not one %s; a colon comes before parameters, and each "
                         "%s needs a flag of its own",
                         name, catalog->noun, catalog->noun);
    }
    TextList names = {0};
    for (size_t i = 0; i < catalog->count; i++) {
        TRY(text_list_add(context->arena, &names, catalog->entries[i]->name));
    }
    return BAD_USAGE(context, "unknown %s '%.200s'; %s", catalog->noun, name,
                     suggest_name(context->arena, name, names.items, names.count));
}

static char *trimmed(char *text) {
    text += strspn(text, " ");
    for (size_t length = strlen(text); length > 0 && text[length - 1] == ' '; length--) {
        text[length - 1] = '\0';
    }
    return text;
}

/* Ends the text at its first `separator` outside brackets, and returns what follows, or NULL. */
static char *cut_at(char *text, char separator) {
    for (size_t depth = 0; *text != '\0'; text++) {
        if (*text == separator && depth == 0) {
            *text = '\0';
            return text + 1;
        }
        depth += *text == '[';
        depth -= *text == ']' && depth > 0;
    }
    return NULL;
}

static Status refuse_key(Context *context, const Entry *entry, const char *key) {
    TextList names = {0};
    for (const Parameter *at = entry->parameters; at != NULL && at->name != NULL; at++) {
        TRY(text_list_add(context->arena, &names, at->name));
    }
    if (names.count == 0) {
        return BAD_USAGE(context, "%s takes no parameters; leave out '%.200s'", entry->name, key);
    }
    return BAD_USAGE(context, "%s has no parameter '%.200s'; %s", entry->name, key,
                     suggest_name(context->arena, key, names.items, names.count));
}

static bool parse_range_end(const char *text, double *end) {
    return number_parse(text, strlen(text), end) && *end == trunc(*end) && fabs(*end) < 1e15;
}

static Status add_listed(Context *context, const char *owner, const char *value, TextList *values) {
    TRY(allocated(value));
    if (values->count == MAX_CANDIDATES) {
        return BAD_USAGE(context, "%s lists more than %d values, which is the limit; list fewer",
                         owner, MAX_CANDIDATES);
    }
    for (size_t i = 0; i < values->count; i++) {
        if (text_equal_loosely(values->items[i], value)) {
            return BAD_USAGE(context, "%s lists '%.200s' twice; keep one", owner, value);
        }
    }
    return text_list_add(context->arena, values, value);
}

static Status add_item(Context *context, const char *owner, char *item, TextList *values) {
    if (*item == '\0') {
        return BAD_USAGE(context, "%s has a list with a value missing; write it as [1,5,15]",
                         owner);
    }
    char *dots = strstr(item, "..");
    if (dots == NULL) {
        return add_listed(context, owner, item, values);
    }
    *dots = '\0';
    double first = 0;
    double last = 0;
    if (!parse_range_end(trimmed(item), &first) || !parse_range_end(trimmed(dots + 2), &last) ||
        first > last) {
        return BAD_USAGE(context,
                         "%s has the range '%.100s..%.100s', but a range runs upward through whole "
                         "numbers, as in [1..15]; list other values one by one",
                         owner, item, dots + 2);
    }
    for (long long value = (long long)first; value <= (long long)last; value++) {
        TRY(add_listed(context, owner, arena_format(context->arena, "%lld", value), values));
    }
    return ASSAY_OK;
}

Status spec_list_values(Context *context, const char *owner, const char *list, TextList *values) {
    char *rest = arena_copy(context->arena, list);
    TRY(allocated(rest));
    rest = trimmed(rest);
    if (*rest == '[') {
        char *last = rest + strlen(rest) - 1;
        if (*last != ']') {
            return BAD_USAGE(context, "%s has a list, '%.200s', that does not end with ]", owner,
                             list);
        }
        *last = '\0';
        rest++;
    }
    *values = (TextList){0};
    while (rest != NULL) {
        char *item = rest;
        rest = cut_at(item, ',');
        TRY(add_item(context, owner, trimmed(item), values));
    }
    return ASSAY_OK;
}

/* What a spec says of its entry's parameters, in the order typed. */
typedef struct Assignments {
    const Entry *entry;
    const Parameter **keys;
    const char **values;
    size_t count;
} Assignments;

/* A value without a key most likely goes on from the last key, or is meant for the first. */
static Status refuse_bare_value(Context *context, const Assignments *given, const char *value) {
    const char *name = given->entry->name;
    const Parameter *named = parameter_find(given->entry->parameters, value);
    if (named == NULL && given->count > 0) {
        const size_t last = given->count - 1;
        return BAD_USAGE(context,
                         "'%.200s' has no key; write %s:KEY=VALUE,KEY=VALUE, and where several "
                         "values can be tried, put them in brackets: %s=[%.200s,%.200s]",
                         value, name, given->keys[last]->name, given->values[last], value);
    }
    return BAD_USAGE(context, "write %s's parameters as KEY=VALUE, as in %s:%s=%.200s", name, name,
                     (named != NULL ? named : given->entry->parameters)->name,
                     named != NULL ? "VALUE" : value);
}

static Status add_assignment(Context *context, char *setting, Assignments *given) {
    const Entry *entry = given->entry;
    char *value = cut_at(setting, '=');
    const char *key = trimmed(setting);
    const Parameter *parameter = parameter_find(entry->parameters, key);
    if (value == NULL && entry->parameters != NULL) {
        return refuse_bare_value(context, given, key);
    }
    if (parameter == NULL || value == NULL) {
        return refuse_key(context, entry, key);
    }
    for (size_t i = 0; i < given->count; i++) {
        if (given->keys[i] == parameter) {
            return BAD_USAGE(context, "%s's %s is given twice; keep one", entry->name, key);
        }
    }
    given->keys[given->count] = parameter;
    given->values[given->count++] = trimmed(value);
    return ASSAY_OK;
}

static Status read_assignments(Context *context, const Catalog *catalog, const char *text,
                               Assignments *given) {
    char *name = arena_copy(context->arena, text);
    TRY(allocated(name));
    char *rest = cut_at(name, ':');
    *given = (Assignments){0};
    TRY(catalog_find(context, catalog, trimmed(name), &given->entry));
    NEW(context->arena, given->keys, strlen(text));
    NEW(context->arena, given->values, strlen(text));
    while (rest != NULL && *rest != '\0') {
        char *setting = rest;
        rest = cut_at(setting, ',');
        TRY(add_assignment(context, setting, given));
    }
    return ASSAY_OK;
}

static bool is_list(const Assignments *given, size_t index) {
    return given->values[index][0] == '[' && given->keys[index]->kind != PARAMETER_TEXT;
}

static Status make_spec(Context *context, const Assignments *given, const char *text, Spec *spec) {
    void *settings = arena_allocate(context->arena, 1, given->entry->settings_size);
    TRY(allocated(settings));
    TRY(parameters_reset(context, given->entry->parameters, settings));
    for (size_t i = 0; i < given->count; i++) {
        TRY(parameter_set(context, given->keys[i], given->entry->name, given->values[i], settings));
    }
    *spec = (Spec){.text = text, .entry = given->entry, .settings = settings};
    return ASSAY_OK;
}

Status spec_parse(Context *context, const Catalog *catalog, const char *text, Spec *spec) {
    Assignments given;
    TRY(read_assignments(context, catalog, text, &given));
    for (size_t i = 0; i < given.count; i++) {
        if (is_list(&given, i)) {
            return BAD_USAGE(context,
                             "%s's %s is a list, but this %s cannot be tuned; give one value",
                             given.entry->name, given.keys[i]->name, catalog->noun);
        }
    }
    return make_spec(context, &given, text, spec);
}

/* `lists` is by assignment, and empty where there is one value. */
static Status read_lists(Context *context, const Assignments *given, TextList *lists,
                         SpecGrid *grid) {
    const Parameter **keys = NULL;
    NEW(context->arena, keys, given->count);
    *grid = (SpecGrid){.count = 1, .keys = keys};
    for (size_t i = 0; i < given->count; i++) {
        if (!is_list(given, i)) {
            continue;
        }
        const char *owner =
            arena_format(context->arena, "%s's %s", given->entry->name, given->keys[i]->name);
        TRY(allocated(owner));
        TRY(spec_list_values(context, owner, given->values[i], &lists[i]));
        keys[grid->key_count++] = given->keys[i];
        grid->count *= lists[i].count;
        if (grid->count > MAX_CANDIDATES) {
            return BAD_USAGE(context,
                             "%s's lists make more than %d combinations, which is the limit; list "
                             "fewer values",
                             given->entry->name, MAX_CANDIDATES);
        }
    }
    return ASSAY_OK;
}

static Status make_candidate(Context *context, Assignments *given, const TextList *lists,
                             size_t count, size_t index, Spec *candidate) {
    Buffer label = {.arena = context->arena};
    for (size_t i = 0, stride = count; i < given->count; i++) {
        if (lists[i].count > 0) {
            stride /= lists[i].count;
            given->values[i] = lists[i].items[index / stride % lists[i].count];
            buffer_format(&label, "%s%s=%s", label.length == 0 ? "" : ",", given->keys[i]->name,
                          given->values[i]);
        }
    }
    const char *text = NULL;
    TRY(buffer_finish(&label, &text));
    return make_spec(context, given, text, candidate);
}

Status spec_parse_grid(Context *context, const Catalog *catalog, const char *text, Spec *spec) {
    Assignments given;
    TRY(read_assignments(context, catalog, text, &given));
    TextList *lists = NULL;
    SpecGrid *grid = NULL;
    NEW(context->arena, lists, given.count);
    NEW(context->arena, grid, 1);
    TRY(read_lists(context, &given, lists, grid));
    if (grid->key_count == 0) {
        return make_spec(context, &given, text, spec);
    }
    Spec *candidates = NULL;
    NEW(context->arena, candidates, grid->count);
    for (size_t i = 0; i < grid->count; i++) {
        TRY(make_candidate(context, &given, lists, grid->count, i, &candidates[i]));
    }
    grid->candidates = candidates;
    *spec = (Spec){
        .text = text, .entry = given.entry, .settings = candidates[0].settings, .grid = grid};
    return ASSAY_OK;
}

Status spec_with(Context *context, const Spec *spec, const char *key, const char *value,
                 Spec *changed) {
    const Entry *entry = spec->entry;
    const Parameter *parameter = parameter_find(entry->parameters, key);
    if (parameter == NULL) {
        return refuse_key(context, entry, key);
    }
    const Catalog own = {.noun = "name", .entries = &entry, .count = 1};
    Assignments given;
    TRY(read_assignments(context, &own, spec->text, &given));
    Buffer words = {.arena = context->arena};
    buffer_format(&words, "%s:", entry->name);
    for (size_t i = 0; i < given.count; i++) {
        if (given.keys[i] != parameter) {
            buffer_format(&words, "%s=%s,", given.keys[i]->name, given.values[i]);
        }
    }
    buffer_format(&words, "%s=%s", parameter->name, value);
    const char *text = NULL;
    TRY(buffer_finish(&words, &text));
    return spec_parse_grid(context, &own, text, changed);
}
