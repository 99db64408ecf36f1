/* Finding descriptors by name, and parsing specs. */
#include "base/catalog.h"

#include <string.h>

const Entry *catalog_lookup(const Catalog *catalog, const char *name) {
    for (size_t i = 0; i < catalog->count; i++) {
        if (text_equal_loosely(catalog->entries[i]->name, name)) {
            return catalog->entries[i];
        }
    }
    return NULL;
}

Status catalog_find(Context *context, const Catalog *catalog, const char *name,
                    const Entry **entry) {
    *entry = catalog_lookup(catalog, name);
    if (*entry != NULL) {
        return ASSAY_OK;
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

static Status apply_setting(Context *context, const Entry *entry, char *setting, TextList *given,
                            void *settings) {
    char *value = cut_at(setting, '=');
    const char *key = trimmed(setting);
    const Parameter *parameter = parameter_find(entry->parameters, key);
    if (value == NULL && entry->parameters != NULL) {
        return BAD_USAGE(context, "write %s's parameters as %s:KEY=VALUE,KEY=VALUE, not '%.200s'",
                         entry->name, entry->name, key);
    }
    if (parameter == NULL || value == NULL) {
        return refuse_key(context, entry, key);
    }
    for (size_t i = 0; i < given->count; i++) {
        if (given->items[i] == parameter->name) {
            return BAD_USAGE(context, "%s's %s is given twice; keep one", entry->name, key);
        }
    }
    TRY(text_list_add(context->arena, given, parameter->name));
    const char *prefix = arena_format(context->arena, "%s's ", entry->name);
    TRY(allocated(prefix));
    return parameter_set(context, parameter, prefix, trimmed(value), settings);
}

Status spec_parse(Context *context, const Catalog *catalog, const char *text, Spec *spec) {
    char *name = arena_copy(context->arena, text);
    TRY(allocated(name));
    char *rest = cut_at(name, ':');
    const Entry *entry = NULL;
    TRY(catalog_find(context, catalog, trimmed(name), &entry));
    void *settings = arena_allocate(context->arena, 1, entry->settings_size);
    TRY(allocated(settings));
    TRY(parameters_reset(context, entry->parameters, settings));
    TextList given = {0};
    while (rest != NULL && *rest != '\0') {
        char *setting = rest;
        rest = cut_at(setting, ',');
        TRY(apply_setting(context, entry, setting, &given, settings));
    }
    *spec = (Spec){.text = text, .entry = entry, .settings = settings};
    return ASSAY_OK;
}
