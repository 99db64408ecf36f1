/* Lists whose items are made only when they are read. */
#include "report/tree.h"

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

const Value *deferred_make(const Deferred *deferred, size_t first, size_t end, Report *report) {
    Value *list = container_new(report, ASSAY_LIST);
    for (size_t index = first; index < end && !report->out_of_memory; index++) {
        deferred->items.put(deferred->items.source, index, list);
    }
    return list;
}

const Value *deferred_whole(const Container *list) {
    Deferred *deferred = list->deferred;
    pthread_mutex_lock(&list->report->making);
    if (deferred->made == NULL) {
        deferred->made = deferred_make(deferred, 0, list->count, list->report);
    }
    const Value *made = deferred->made;
    pthread_mutex_unlock(&list->report->making);
    return made;
}
