/* What BLIS calls in place of the C library's functions: cmake/dependencies.cmake renames them. */
#ifndef ASSAY_BASE_BLIS_HOOKS_H
#define ASSAY_BASE_BLIS_HOOKS_H

#include <stddef.h>

/* BLIS knows processors by their model, and takes its slowest kernels on one newer than itself.
 * This names the kernels by the processor's instructions, and hides the real environment. */
char *blis_hook_getenv(const char *name);

/* BLIS aborts if memory runs out, so this leaves the foreign_call instead. */
void *blis_hook_malloc(size_t size);

/* One lock stands for all of BLIS's, so that it can be given up on leaving, and so that a fork can
 * wait for it. */
int blis_hook_lock(void *mutex);
int blis_hook_unlock(void *mutex);
int blis_hook_once(_Atomic int *is_done, void (*initialise)(void));

#endif
