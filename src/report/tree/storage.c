/* A report's memory, and the copies of text that it keeps. */
#include "report/tree.h"

#include "base/option_marks.h"
#include <string.h>

/* Writes only on failure, since other threads may be rendering while a deferred list is made. */
static void *checked(Report *report, const void *pointer) {
    if (pointer == NULL) {
        report->out_of_memory = true;
    }
    return (void *)pointer;
}

Arena *value_arena(Value *container) {
    return container == NULL ? NULL : &((Container *)container)->report->arena;
}

void *report_allocate(Report *report, size_t count, size_t size) {
    return checked(report, arena_allocate(&report->arena, count, size));
}

void *report_grow(Report *report, void *items, size_t *capacity, size_t needed, size_t size) {
    if (needed <= *capacity) {
        return items;
    }
    enum { FIRST_CAPACITY = 8 };
    needed = needed < FIRST_CAPACITY ? FIRST_CAPACITY : needed;
    return checked(report, arena_grow(&report->arena, items, capacity, needed, size));
}

Value *container_new(Report *report, assay_type type) {
    Container *container = report_allocate(report, 1, sizeof *container);
    if (container == NULL) {
        return NULL;
    }
    *container = (Container){.node.value.tag = ~(int32_t)type, .report = report};
    return &container->node.value;
}

/* Each byte that is not UTF-8 becomes U+FFFD. */
static char *copy_repaired(Report *report, const char *text) {
    const size_t length = strlen(text);
    if (utf8_valid_prefix(text, length) == length) {
        return checked(report, arena_copy_bytes(&report->arena, text, length));
    }
    Buffer copy = {.arena = &report->arena};
    for (size_t at = 0; at < length; at++) {
        const size_t valid = utf8_valid_prefix(text + at, length - at);
        buffer_add_bytes(&copy, text + at, valid);
        at += valid;
        buffer_add(&copy, at < length ? "\uFFFD" : "");
    }
    return copy.out_of_memory ? checked(report, NULL) : copy.bytes;
}

static const char *keep_spellings(Report *report, const char *marked) {
    MarkedText *kept = report_allocate(report, 1, sizeof *kept);
    if (kept == NULL) {
        return NULL;
    }
    *kept = (MarkedText){
        .shell = checked(report, options_spell(&report->arena, marked, ASSAY_SPELLING_SHELL)),
        .python = checked(report, options_spell(&report->arena, marked, ASSAY_SPELLING_PYTHON)),
        .marked = marked,
        .next = report->marked_texts};
    report->marked_texts = kept;
    return kept->shell;
}

/* By address, since a user's text may read the same. O(marked texts). */
static const MarkedText *find_marked(const Report *report, const char *text) {
    const MarkedText *kept = report->marked_texts;
    while (kept != NULL && kept->shell != text) {
        kept = kept->next;
    }
    return kept;
}

const char *report_marked(const Report *report, const char *text) {
    const MarkedText *kept = find_marked(report, text);
    return kept == NULL ? text : kept->marked;
}

const char *assay_report_spell(const Report *report, const char *text, assay_spelling spelling) {
    const MarkedText *kept =
        report != NULL && spelling == ASSAY_SPELLING_PYTHON ? find_marked(report, text) : NULL;
    return kept == NULL || kept->python == NULL ? text : kept->python;
}

const char *report_copy(Report *report, const char *text) {
    /* The address picks the slot, which is cheap; the bytes decide, since callers reuse buffers. */
    const uint64_t mixed = (uint64_t)(uintptr_t)text * 0x9E3779B97F4A7C15U;
    const char **recent = &report->recent_texts[(mixed >> 40U) % RECENT_TEXT_COUNT];
    if (*recent == NULL || strcmp(*recent, text) != 0) {
        const char *copy = copy_repaired(report, text);
        const char *end = NULL;
        if (copy != NULL && option_find(copy, &end) != NULL) {
            return keep_spellings(report, copy);
        }
        *recent = copy;
    }
    return *recent;
}
