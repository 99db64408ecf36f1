/* How a fuzz target fails: libFuzzer keeps the input of a process that aborts. */
#ifndef ASSAY_FUZZ_REQUIRE_H
#define ASSAY_FUZZ_REQUIRE_H

#include <stdio.h>
#include <stdlib.h>

#define REQUIRE(condition) ((condition) ? (void)0 : give_up(#condition, __FILE__, __LINE__))

static inline _Noreturn void give_up(const char *condition, const char *file, int line) {
    fprintf(stderr, "%s:%d: does not hold: %s\n", file, line, condition);
    abort();
}

#endif
