/* Stands between the process and its allocator, to refuse one allocation of its choosing. That
 * takes in the libraries that assay uses, mapped memory and new threads. It needs glibc. */
#ifndef ASSAY_TESTS_HEAP_H
#define ASSAY_TESTS_HEAP_H

#include <stdbool.h>
#include <stddef.h>

/* Asked before each allocation, on any thread. What it allocates itself is let through. */
typedef bool (*Refuser)(void);

/* NULL lets everything through. */
void heap_watch(Refuser refuser);

/* A figure that rises with each allocation, and falls back when that is freed. */
size_t heap_in_use(void);

#endif
