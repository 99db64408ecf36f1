/* Cancelling a library by jumping out of it, and freeing what it held. */
#include "base/foreign.h"

#include <pthread.h>
#include <setjmp.h>
#include <stdalign.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>

/* The head of an allocation, in a ring with the others of its call. An arena would not do, since
 * LIBSVM's cache frees rows in any order. */
typedef struct Loan {
    alignas(max_align_t) struct Loan *previous;
    struct Loan *next;
} Loan;

typedef struct Call {
    Context *context;
    Loan loans;
    Status status;
    jmp_buf exit;
} Call;

static _Thread_local Call *current;

FILE *foreign_stream;

static void choose_stream(void) {
    foreign_stream = stderr;
}

static _Noreturn void leave(Status status) {
    current->status = status;
    longjmp(current->exit, 1);
}

static void leave_if_cancelled(void) {
    const Status status = progress_poll(current->context);
    if (status != ASSAY_OK) {
        leave(status);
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
    Call own = {.context = context, .loans = {&own.loans, &own.loans}, .status = ASSAY_OK};
    current = &own;
    run(call, arguments);
    current = outer;
    for (Loan *loan = own.loans.next, *next = NULL; loan != &own.loans; loan = next) {
        next = loan->next;
        free(loan);
    }
    return own.status;
}

void *foreign_realloc(void *pointer, size_t size) {
    leave_if_cancelled();
    Loan *old = pointer == NULL ? NULL : (Loan *)pointer - 1;
    Loan *loan = size > SIZE_MAX - sizeof *loan ? NULL : realloc(old, sizeof *loan + size);
    if (loan == NULL) {
        leave(ASSAY_OUT_OF_MEMORY);
    }
    if (pointer == NULL) {
        *loan = (Loan){&current->loans, current->loans.next};
    }
    loan->previous->next = loan->next->previous = loan;
    return loan + 1;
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
        Loan *loan = (Loan *)pointer - 1;
        loan->previous->next = loan->next;
        loan->next->previous = loan->previous;
        free(loan);
    }
}

/* A LIBSVM that has borrowed nothing is the shared one, whose memory a jump would lose. */
void foreign_print(const char *text) {
    (void)text;
    if (current != NULL && current->loans.next != &current->loans) {
        leave_if_cancelled();
    }
}

int foreign_lsame(const char *letter, const char *other) {
    if (current != NULL) {
        leave_if_cancelled();
    }
    const unsigned lower_case = 'a' - 'A';
    return ((unsigned)*letter | lower_case) == ((unsigned)*other | lower_case);
}
