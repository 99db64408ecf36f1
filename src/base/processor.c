/* What the processor can do. */
#include "base/processor.h"

#include <stdatomic.h>

static atomic_bool keeps_portable; /* only tests set it */

bool processor_has_avx2(void) {
#ifdef __x86_64__
    return !atomic_load_explicit(&keeps_portable, memory_order_relaxed) &&
           __builtin_cpu_supports("avx2") && __builtin_cpu_supports("popcnt");
#else
    return false;
#endif
}

bool processor_has_avx512(void) {
#ifdef __x86_64__
    return processor_has_avx2() && __builtin_cpu_supports("avx512bw") &&
           __builtin_cpu_supports("avx512dq") && __builtin_cpu_supports("avx512vl");
#else
    return false;
#endif
}

void processor_keep_portable(bool keeps) {
    atomic_store(&keeps_portable, keeps);
}
