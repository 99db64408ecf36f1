/* Making the items of a deferred list, when they are read. */
#include "report/tree.h"

const Value *deferred_make(const Deferred *deferred, size_t first, size_t end, Report *report) {
    Value *list = container_new(report, ASSAY_LIST);
    for (size_t index = first; list != NULL && index < end && !report->out_of_memory; index++) {
        deferred->items.put(deferred->items.source, index, list);
        report->out_of_memory |= report->arena.out_of_memory;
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
