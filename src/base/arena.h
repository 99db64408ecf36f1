/* All of the library's memory. An arena is freed as a whole, or back to a mark. It serves one
 * thread at a time; a zeroed Arena is empty and ready. */
#ifndef ASSAY_BASE_ARENA_H
#define ASSAY_BASE_ARENA_H

#include "base/status.h"
#include <stdarg.h>

typedef struct ArenaBlock ArenaBlock;

typedef struct Arena {
    ArenaBlock *shared; /* blocks that small allocations share, newest first */
    ArenaBlock *single; /* large allocations, a block each, newest first */
    ArenaBlock *spare;  /* shared blocks kept from a rewind */
    size_t single_serial;
    bool out_of_memory; /* a request has been refused; no rewind clears it */
} Arena;

typedef struct ArenaMark {
    ArenaBlock *shared;
    size_t used;
    size_t single_serial;
} ArenaMark;

/* Zeroed, and aligned to 16 bytes. NULL only when memory runs out, even for a count of 0. */
MUST_USE void *arena_allocate(Arena *arena, size_t count, size_t size);
MUST_USE void *arena_allocate_unset(Arena *arena, size_t count, size_t size);

/* Point `pointer` at `count` new elements, or return from the calling function. */
#define NEW(arena, pointer, count) ARENA_NEW(arena_allocate, arena, pointer, count)
#define NEW_UNSET(arena, pointer, count) ARENA_NEW(arena_allocate_unset, arena, pointer, count)
#define ARENA_NEW(allocate, arena, pointer, count)             \
    do {                                                       \
        (pointer) = allocate(arena, count, sizeof *(pointer)); \
        if ((pointer) == NULL) {                               \
            return ASSAY_OUT_OF_MEMORY;                        \
        }                                                      \
    } while (0)

/* Returns `items`, or a longer copy with a zeroed tail, with room for `needed` elements. */
MUST_USE void *arena_grow(Arena *arena, void *items, size_t *capacity, size_t needed, size_t size);

/* Makes room for `needed` elements in a growing array, or returns from the calling function. */
#define RESERVE(arena, pointer, capacity, needed)                                         \
    do {                                                                                  \
        void *grown =                                                                     \
            arena_grow(arena, (void *)(pointer), &(capacity), needed, sizeof *(pointer)); \
        if (grown == NULL) {                                                              \
            return ASSAY_OUT_OF_MEMORY;                                                   \
        }                                                                                 \
        (pointer) = grown;                                                                \
    } while (0)

/* Strings that end in NUL. NULL when memory runs out. */
MUST_USE char *arena_copy(Arena *arena, const char *text);
MUST_USE char *arena_copy_bytes(Arena *arena, const char *bytes, size_t length);
MUST_USE PRINTF_LIKE(2) char *arena_format(Arena *arena, const char *format, ...);
MUST_USE __attribute__((format(printf, 2, 0))) char *
arena_format_list(Arena *arena, const char *format, va_list arguments);

/* Turns the NULL of a failed allocation into a status: TRY(allocated(name = arena_copy(...))). */
static inline Status allocated(const void *pointer) {
    return pointer == NULL ? ASSAY_OUT_OF_MEMORY : ASSAY_OK;
}

/* A refusal may pass for "no name" or "no such file" on its way up. So whatever is about to keep
 * a result asks first whether there has been one. */
static inline Status arena_status(const Arena *arena) {
    return arena->out_of_memory ? ASSAY_OUT_OF_MEMORY : ASSAY_OK;
}

/* Whether the system would grant this much now. For use just before calling a library that does not
 * survive a refusal. */
bool memory_has_room(size_t bytes);

/* Gives a large allocation back early. Does nothing for a small one, or one from elsewhere. */
void arena_release(Arena *arena, const void *pointer);

/* The first `bytes` of an allocation as memory for free(), or NULL. A large one leaves the arena
 * without a second copy, so `pointer` must not be used again. */
MUST_USE void *arena_hand_over(Arena *arena, const void *pointer, size_t bytes);

ArenaMark arena_mark(const Arena *arena);
void arena_rewind(Arena *arena, ArenaMark mark);
void arena_free(Arena *arena);

#endif
