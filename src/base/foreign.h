/* Long calls into LIBLINEAR and LAPACK, which have no way to be cancelled.
 *
 * Both are linked from archives in which cmake/dependencies.cmake has renamed a few symbols to the
 * hooks below. A hook polls and, to stop, jumps out of the library. That is sound because LAPACK
 * holds nothing and LIBLINEAR only memory, all of which the hooks have lent it. Where the build
 * found only a shared LAPACK, a call runs to its end. */
#ifndef ASSAY_BASE_FOREIGN_H
#define ASSAY_BASE_FOREIGN_H

#include <stdio.h>

#include "base/context.h"

/* Runs call(arguments), which may be cut short at any call into either library: it must itself hold
 * nothing that needs freeing. What the library allocates lasts only until `call` returns. */
MUST_USE Status foreign_call(Context *context, void (*call)(void *), void *arguments);

/* For a hook: jumps out of the library, and has foreign_call return `status`. */
_Noreturn void foreign_leave(Status status);

/* LIBLINEAR's allocator. */
void *foreign_malloc(size_t size);
void *foreign_calloc(size_t count, size_t size);
void *foreign_realloc(void *pointer, size_t size);
void foreign_free(void *pointer);

/* LIBLINEAR's rand(), with which it shuffles the rows before each pass. Every foreign_call draws
 * the same numbers. */
int foreign_rand(void);

/* LIBLINEAR's archive can go into a shared library only if it names no variable of the C library's.
 */
extern FILE *foreign_stream;

/* LAPACK's LSAME, with which each of its routines reads its options. */
int foreign_lsame(const char *letter, const char *other);

#endif
