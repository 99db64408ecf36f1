/* Building the tree of values. */
#include "report/tree.h"

#include <math.h>
#include <string.h>

const char general_reason[] = "not defined for this input";

static const char reason_key[] = "reason";

static bool is_object(const Container *container) {
    return container->node.value.tag == ~ASSAY_OBJECT;
}

static bool attach(Container *parent, const char *key, Node *node) {
    Report *report = parent->report;
    Node **members = report_grow(report, (void *)parent->members, &parent->capacity,
                                 parent->count + 1, sizeof *members);
    if (members == NULL) {
        return false;
    }
    parent->members = members;
    if (is_object(parent)) {
        node->key = report_copy(report, key != NULL ? key : "");
        if (node->key == NULL) {
            return false;
        }
    }
    members[parent->count++] = node;
    return true;
}

static Value *put_container(Value *parent, const char *key, assay_type type) {
    Container *outer = (Container *)parent;
    Container *inner = outer == NULL ? NULL : (Container *)container_new(outer->report, type);
    if (inner == NULL || !attach(outer, key, &inner->node)) {
        return NULL;
    }
    inner->parent = outer;
    return &inner->node.value;
}

static void put_scalar(Value *parent, const char *key, assay_type type, Scalar content) {
    Container *container = (Container *)parent;
    Scalar *scalar = parent == NULL ? NULL : report_allocate(container->report, 1, sizeof *scalar);
    if (scalar != NULL) {
        *scalar = content;
        scalar->node.value.tag = ~(int32_t)type;
        attach(container, key, &scalar->node);
    }
}

static void put_copied_text(Value *parent, const char *key, const char *copy) {
    put_scalar(parent, key, copy == NULL ? ASSAY_NULL : ASSAY_TEXT, (Scalar){.text = copy});
}

/* The nearest object gets the reason, unless it already has one of its own. */
static void explain(Container *container, const char *reason) {
    while (container != NULL && !is_object(container)) {
        container = container->parent;
    }
    if (container == NULL) {
        return;
    }
    const char *copy = reason == NULL ? general_reason : report_copy(container->report, reason);
    Scalar *given = (Scalar *)assay_value_find(&container->node.value, reason_key);
    if (given == NULL) {
        put_copied_text(&container->node.value, reason_key, copy);
    } else if (copy != NULL && (given->text == NULL || given->text == general_reason)) {
        given->node.value.tag = ~ASSAY_TEXT;
        given->text = copy;
    }
}

Value *put_object(Value *parent, const char *key) {
    return put_container(parent, key, ASSAY_OBJECT);
}

Value *put_list(Value *parent, const char *key) {
    return put_container(parent, key, ASSAY_LIST);
}

void put_boolean(Value *parent, const char *key, bool value) {
    put_scalar(parent, key, ASSAY_BOOLEAN, (Scalar){.integer = value});
}

void put_count(Value *parent, const char *key, size_t value) {
    put_scalar(parent, key, ASSAY_INTEGER, (Scalar){.integer = value});
}

void put_text(Value *parent, const char *key, const char *text) {
    Container *container = (Container *)parent;
    if (container == NULL) {
        return;
    }
    if (key == NULL || strcmp(key, reason_key) != 0) {
        put_copied_text(parent, key, text == NULL ? NULL : report_copy(container->report, text));
    } else if (text != NULL) {
        explain(container, text);
    }
}

static void put_finite_or_null(Value *parent, const char *key, double value) {
    if (isfinite(value)) {
        put_scalar(parent, key, ASSAY_NUMBER, (Scalar){.number = value == 0 ? 0 : value});
    } else {
        put_scalar(parent, key, ASSAY_NULL, (Scalar){.text = NULL});
    }
}

void put_number_or_reason(Value *parent, const char *key, double value, const char *reason) {
    put_finite_or_null(parent, key, value);
    if (!isfinite(value)) {
        explain((Container *)parent, reason);
    }
}

void put_number(Value *parent, const char *key, double value) {
    put_number_or_reason(parent, key, value, NULL);
}

void put_estimate(Value *parent, const char *key, Estimate estimate) {
    Value *object = put_object(parent, key);
    put_finite_or_null(object, "value", estimate.value);
    put_finite_or_null(object, "low", estimate.low);
    put_finite_or_null(object, "high", estimate.high);
    put_text(object, "method", estimate.method);
    if (!isfinite(estimate.value) || !isfinite(estimate.low) || !isfinite(estimate.high)) {
        explain((Container *)object, estimate.reason);
    }
}

void put_indices(Value *parent, const char *key, const int32_t *indices, size_t count) {
    Container *list = (Container *)put_list(parent, key);
    Value *items = list == NULL ? NULL : report_allocate(list->report, count, sizeof *items);
    if (items == NULL) {
        return;
    }
    for (size_t i = 0; i < count; i++) {
        items[i].tag = indices[i] >= 0 ? indices[i] : ~ASSAY_NULL;
    }
    list->indices = items;
    list->count = count;
}

Value *put_deferred_list(Value *parent, const char *key, DeferredItems items) {
    Container *list = (Container *)put_list(parent, key);
    Deferred *deferred = list == NULL ? NULL : report_allocate(list->report, 1, sizeof *deferred);
    if (deferred == NULL) {
        return NULL;
    }
    *deferred = (Deferred){.items = items};
    list->deferred = deferred;
    list->count = items.count;
    return &list->node.value;
}
