/* Choosing instructions at run time. A kernel is written once as a KERNEL function; a WITH_AVX2
 * function that calls it is the same code with wider vectors and a popcount instruction. */
#ifndef ASSAY_BASE_PROCESSOR_H
#define ASSAY_BASE_PROCESSOR_H

#define KERNEL static inline __attribute__((always_inline))

#ifdef __x86_64__
#define WITH_AVX2 __attribute__((target("avx2,popcnt")))
#define HAS_AVX2() (__builtin_cpu_supports("avx2") && __builtin_cpu_supports("popcnt"))
#else
#define WITH_AVX2
#define HAS_AVX2() 0
#endif

#endif
