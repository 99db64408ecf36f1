/* Cancelling a library by jumping out of it, and freeing what it held. */
#include "base/foreign.h"

#include "base/random.h"

#include <pthread.h>
#include <setjmp.h>
#include <stdalign.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>

enum { UNPOLLED_DRAWS = 64 };

/* The head of an allocation, in a ring with the others of its call. An arena would not do, since
 * a library frees in any order. */
typedef struct Allocation {
    alignas(max_align_t) struct Allocation *previous;
    struct Allocation *next;
} Allocation;

typedef struct Call {
    Context *context;
    Allocation allocations;
    Status status;
    Random random;
    size_t draws;
    jmp_buf exit;
} Call;

static _Thread_local Call *current;

FILE *foreign_stream;

static void choose_stream(void) {
    foreign_stream = stderr;
}

void foreign_leave(Status status) {
    current->status = status;
    longjmp(current->exit, 1);
}

static void leave_if_cancelled(void) {
    const Status status = progress_poll(current->context);
    if (status != ASSAY_OK) {
        foreign_leave(status);
    }
}

/* Apart from foreign_call, since a jump leaves the locals of setjmp's caller undefined. */
__attribute__((noinline)) static void run(void (*call)(void *), void *arguments) {
    if (setjmp(current->exit) == 0) {
        call(arguments);
    }
}

Status foreign_call(Context *context, void (*call)(void *), void *arguments) {
    static pthread_once_t chosen = PTHREAD_ONCE_INIT;
    pthread_once(&chosen, choose_stream);
    Call *const outer = current; /* a progress callback may itself call assay */
    Call own = {.context = context,
                .allocations = {&own.allocations, &own.allocations},
                .status = ASSAY_OK};
    current = &own;
    run(call, arguments);
    current = outer;
    for (Allocation *allocation = own.allocations.next, *next = NULL;
         allocation != &own.allocations; allocation = next) {
        next = allocation->next;
        free(allocation);
    }
    return own.status;
}

void *foreign_realloc(void *pointer, size_t size) {
    leave_if_cancelled();
    Allocation *old = pointer == NULL ? NULL : (Allocation *)pointer - 1;
    Allocation *allocation =
        size > SIZE_MAX - sizeof *allocation ? NULL : realloc(old, sizeof *allocation + size);
    if (allocation == NULL) {
        foreign_leave(ASSAY_OUT_OF_MEMORY);
    }
    if (pointer == NULL) {
        *allocation = (Allocation){&current->allocations, current->allocations.next};
    }
    allocation->previous->next = allocation->next->previous = allocation;
    return allocation + 1;
}

void *foreign_malloc(size_t size) {
    return foreign_realloc(NULL, size);
}

void *foreign_calloc(size_t count, size_t size) {
    const size_t bytes = size > 0 && count > SIZE_MAX / size ? SIZE_MAX : count * size;
    return memset(foreign_malloc(bytes), 0, bytes);
}

void foreign_free(void *pointer) {
    if (pointer != NULL) {
        Allocation *allocation = (Allocation *)pointer - 1;
        allocation->previous->next = allocation->next;
        allocation->next->previous = allocation->previous;
        free(allocation);
    }
}

int foreign_rand(void) {
    if (current->draws == 0) {
        current->random = random_stream(0, "foreign", 0);
    }
    if (current->draws++ % UNPOLLED_DRAWS == 0) {
        leave_if_cancelled();
    }
    return (int)(random_bits(&current->random) % ((uint64_t)RAND_MAX + 1));
}

int foreign_lsame(const char *letter, const char *other) {
    if (current != NULL) {
        leave_if_cancelled();
    }
    const unsigned lower_case = 'a' - 'A';
    return ((unsigned)*letter | lower_case) == ((unsigned)*other | lower_case);
}
