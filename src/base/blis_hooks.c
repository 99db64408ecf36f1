/* Making BLIS fast on any processor, and safe after a fork and when memory runs out. */
#include "base/blis_hooks.h"

#include "base/foreign.h"

#include <blis.h>
#include <pthread.h>
#include <stdlib.h>
#include <string.h>

char *blis_hook_getenv(const char *name) {
    static _Thread_local char number[16];
    int kernels = -1;
#if defined(BLIS_CONFIG_SKX) && defined(BLIS_CONFIG_HASWELL)
    if (__builtin_cpu_supports("avx512dq") && __builtin_cpu_supports("avx512bw") &&
        __builtin_cpu_supports("avx512vl")) {
        kernels = BLIS_ARCH_SKX;
    } else if (__builtin_cpu_supports("avx2") && __builtin_cpu_supports("fma")) {
        kernels = BLIS_ARCH_HASWELL;
    }
#endif
    if (kernels < 0 || strcmp(name, "BLIS_ARCH_TYPE") != 0) {
        return NULL;
    }
    (void)snprintf(number, sizeof number, "%d", kernels);
    return number;
}

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static _Thread_local size_t lock_depth;

static void take_lock(void) {
    if (lock_depth++ == 0) {
        pthread_mutex_lock(&lock);
    }
}

static void give_lock(void) {
    if (--lock_depth == 0) {
        pthread_mutex_unlock(&lock);
    }
}

static void guard_forks(void) {
    pthread_atfork(take_lock, give_lock, give_lock);
}

int blis_hook_lock(void *mutex) {
    (void)mutex;
    static pthread_once_t guarded = PTHREAD_ONCE_INIT;
    pthread_once(&guarded, guard_forks);
    take_lock();
    return 0;
}

int blis_hook_unlock(void *mutex) {
    (void)mutex;
    give_lock();
    return 0;
}

int blis_hook_once(_Atomic int *is_done, void (*initialise)(void)) {
    if (!*is_done) {
        blis_hook_lock(NULL);
        if (!*is_done) {
            initialise();
            *is_done = true;
        }
        give_lock();
    }
    return 0;
}

void *blis_hook_malloc(size_t size) {
    void *memory = malloc(size);
    if (memory == NULL) {
        while (lock_depth > 0) {
            give_lock();
        }
        foreign_leave(ASSAY_OUT_OF_MEMORY);
    }
    return memory;
}
