/* Reading the tree of values, for renderers and for callers of the library alike. */
#include "report/tree.h"

#include <math.h>
#include <string.h>

assay_type assay_value_type(const Value *value) {
    if (value == NULL) {
        return ASSAY_NULL;
    }
    return value->tag >= 0 ? ASSAY_INTEGER : (assay_type)~value->tag;
}

size_t assay_value_count(const Value *value) {
    const assay_type type = assay_value_type(value);
    return type == ASSAY_LIST || type == ASSAY_OBJECT ? ((const Container *)value)->count : 0;
}

const Value *assay_value_at(const Value *value, size_t index) {
    if (index >= assay_value_count(value)) {
        return NULL;
    }
    const Container *container = (const Container *)value;
    if (container->deferred != NULL) {
        return assay_value_at(deferred_whole(container), index);
    }
    return container->indices != NULL ? &container->indices[index]
                                      : &container->members[index]->value;
}

const char *assay_value_key(const Value *object, size_t index) {
    if (assay_value_type(object) != ASSAY_OBJECT || index >= assay_value_count(object)) {
        return NULL;
    }
    return ((const Container *)object)->members[index]->key;
}

double assay_value_number(const Value *value) {
    switch (assay_value_type(value)) {
    case ASSAY_BOOLEAN:
    case ASSAY_INTEGER:
        return value->tag >= 0 ? value->tag : (double)((const Scalar *)value)->integer;
    case ASSAY_NUMBER:
        return ((const Scalar *)value)->number;
    default:
        return NAN;
    }
}

const char *assay_value_text(const Value *value) {
    return assay_value_type(value) == ASSAY_TEXT ? ((const Scalar *)value)->text : NULL;
}

/* A key may itself hold a dot, as "f0.5" does, so the longest key that fits is taken. */
static const Value *step_into_object(const Container *object, const char *path, size_t *length) {
    const Value *found = NULL;
    for (size_t i = 0; i < object->count; i++) {
        const char *key = object->members[i]->key;
        size_t same = 0;
        while (key[same] != '\0' && key[same] == path[same]) {
            same++;
        }
        if (key[same] == '\0' && (path[same] == '\0' || path[same] == '.') && same > *length) {
            found = &object->members[i]->value;
            *length = same;
        }
    }
    return found;
}

static const Value *step_into_list(const Value *list, const char *path, size_t *length) {
    *length = strcspn(path, ".");
    size_t index = 0;
    for (size_t i = 0; i < *length; i++) {
        if (path[i] < '0' || path[i] > '9' || index >= assay_value_count(list)) {
            return NULL;
        }
        index = index * 10 + (size_t)(path[i] - '0');
    }
    return *length == 0 ? NULL : assay_value_at(list, index);
}

const Value *assay_value_find(const Value *value, const char *path) {
    if (path == NULL) {
        return NULL;
    }
    while (value != NULL && *path != '\0') {
        size_t length = 0;
        value = assay_value_type(value) == ASSAY_OBJECT
                    ? step_into_object((const Container *)value, path, &length)
                    : step_into_list(value, path, &length);
        path += length + (path[length] == '.');
    }
    return value;
}

bool value_is_estimate(const Value *value) {
    return assay_value_find(value, "value") != NULL && assay_value_find(value, "low") != NULL &&
           assay_value_find(value, "high") != NULL;
}

Estimate assay_value_estimate(const Value *value) {
    if (!value_is_estimate(value)) {
        return estimate_undefined(NULL, "this value is not an estimate");
    }
    return (Estimate){.value = assay_value_number(assay_value_find(value, "value")),
                      .low = assay_value_number(assay_value_find(value, "low")),
                      .high = assay_value_number(assay_value_find(value, "high")),
                      .method = assay_value_text(assay_value_find(value, "method")),
                      .reason = assay_value_text(assay_value_find(value, "reason"))};
}
