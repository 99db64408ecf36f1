/* A program's own malloc takes the place of the C library's, for shared libraries too. */
#include "heap.h"

#include <errno.h>
#include <pthread.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <sys/mman.h>

// NOLINTBEGIN(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp,readability-inconsistent-declaration-parameter-name)
#define EXPORTED __attribute__((visibility("default"), no_sanitize("address")))

#if defined(__has_feature)
#if __has_feature(address_sanitizer)
#define __SANITIZE_ADDRESS__ 1
#endif
#endif

#ifdef __SANITIZE_ADDRESS__
#define REAL(name) __interceptor_##name
size_t __sanitizer_get_current_allocated_bytes(void);
#else
#define REAL(name) __libc_##name
#endif

void *REAL(malloc)(size_t size);
void *REAL(calloc)(size_t count, size_t size);
void *REAL(realloc)(void *memory, size_t size);
void REAL(free)(void *memory);

/* The linker sends assay's own calls to the wrappers. */
__typeof__(mmap) __real_mmap, __wrap_mmap;
__typeof__(munmap) __real_munmap, __wrap_munmap;
__typeof__(pthread_create) __real_pthread_create, __wrap_pthread_create;

static _Atomic(Refuser) watching;
static atomic_size_t live_blocks;
static atomic_size_t mapped_bytes;

void heap_watch(Refuser refuser) {
    watching = refuser;
}

size_t heap_in_use(void) {
#ifdef __SANITIZE_ADDRESS__
    return mapped_bytes + __sanitizer_get_current_allocated_bytes();
#else
    return mapped_bytes + live_blocks;
#endif
}

__attribute__((no_sanitize("address"))) static bool is_refused(void) {
    static _Thread_local bool is_asking;
    const Refuser refuser = watching;
    if (refuser == NULL || is_asking) {
        return false;
    }
    const int before = errno;
    is_asking = true;
    const bool refuses = refuser();
    is_asking = false;
    errno = refuses ? ENOMEM : before;
    return refuses;
}

EXPORTED void *malloc(size_t size) {
    void *memory = is_refused() ? NULL : REAL(malloc)(size);
    live_blocks += memory != NULL;
    return memory;
}

EXPORTED void *calloc(size_t count, size_t size) {
    void *memory = is_refused() ? NULL : REAL(calloc)(count, size);
    live_blocks += memory != NULL;
    return memory;
}

EXPORTED void *realloc(void *memory, size_t size) {
    void *moved = is_refused() ? NULL : REAL(realloc)(memory, size);
    live_blocks += memory == NULL && moved != NULL;
    return moved;
}

EXPORTED void free(void *memory) {
    live_blocks -= memory != NULL;
    REAL(free)(memory);
}

void *__wrap_mmap(void *place, size_t size, int protection, int flags, int file, off_t offset) {
    void *mapping =
        is_refused() ? MAP_FAILED : __real_mmap(place, size, protection, flags, file, offset);
    mapped_bytes += mapping == MAP_FAILED ? 0 : size;
    return mapping;
}

int __wrap_munmap(void *mapping, size_t size) {
    mapped_bytes -= size;
    return __real_munmap(mapping, size);
}

int __wrap_pthread_create(pthread_t *thread, const pthread_attr_t *attributes,
                          void *(*start)(void *), void *argument) {
    return is_refused() ? EAGAIN : __real_pthread_create(thread, attributes, start, argument);
}
// NOLINTEND(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp,readability-inconsistent-declaration-parameter-name)
