#include "support.h"

#include "base/option_marks.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "base/text.h"

typedef struct Fixture {
    Context context;
    Error error;
} Fixture;

int open_context(void **state) {
    Fixture *fixture = calloc(1, sizeof *fixture);
    *state = fixture;
    return fixture == NULL || context_open(&fixture->context, &fixture->error) != ASSAY_OK;
}

int close_context(void **state) {
    context_close(*state);
    free(*state);
    return 0;
}

void check_close(double actual, double expected, double tolerance, const char *file, int line) {
    const double allowed = expected == 0 ? tolerance : tolerance * fabs(expected);
    if (actual == expected || (isnan(actual) && isnan(expected)) ||
        (isfinite(expected) && fabs(actual - expected) <= allowed)) {
        return;
    }
    print_error("%.17g is not %.17g\n", actual, expected);
    _fail(file, line);
}

void check_ok(const Context *context, Status status, const char *file, int line) {
    if (status != ASSAY_OK) {
        print_error("status %d: %s\n", (int)status, context->error->message);
        _fail(file, line);
    }
}

void check_refused(const Context *context, Status status, const char *words, const char *file,
                   int line) {
    options_unmark(context->error->message);
    if (status == ASSAY_OK || strstr(context->error->message, words) == NULL) {
        print_error("no refusal with '%s': status %d, %s\n", words, (int)status,
                    context->error->message);
        _fail(file, line);
    }
}

bool has_note(const Context *context, const char *code) {
    for (size_t i = 0; i < context->journal->count; i++) {
        const char *found = context->journal->notes[i].code;
        if (found != NULL && text_equal(found, code)) {
            return true;
        }
    }
    return false;
}

void *test_memory(Context *context, size_t count, size_t size) {
    void *memory = arena_allocate(context->arena, count, size);
    if (memory == NULL) {
        abort();
    }
    return memory;
}

const char *reference_file(Context *context, const char *name) {
    const char *folder = getenv("ASSAY_DATA");
    const char *path = folder == NULL ? NULL : arena_format(context->arena, "%s/%s", folder, name);
    if (path == NULL || access(path, R_OK) != 0) {
        print_message("skipped: ASSAY_DATA does not name a folder with %s\n", name);
        skip();
    }
    return path;
}
