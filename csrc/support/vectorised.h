/* Compiles a plain loop once for each vector width, and picks one at run time. Nothing is fused or
 * reordered, so every width gives the same bytes. */
#ifndef NN_VECTORISED_H
#define NN_VECTORISED_H

#include "base.h"

#define NN_ALWAYS_INLINE static inline __attribute__((always_inline))

/* Partial sums stay in registers only if the loop over them is unrolled. */
#define NN_EACH_LANE(k, count) _Pragma("GCC unroll 16") for (int k = 0; k < (count); k++)

/* Defines `name`, which returns what the NN_ALWAYS_INLINE function `body` does. */
#ifdef __x86_64__
#define NN_VECTORISED(type, name, body, parameters, arguments)                                  \
  __attribute__((target("avx512f"))) static type body##_avx512 parameters {                     \
    return body arguments;                                                                      \
  }                                                                                             \
  __attribute__((target("avx2"))) static type body##_avx2 parameters { return body arguments; } \
  static type name parameters {                                                                 \
    if (__builtin_cpu_supports("avx512f")) return body##_avx512 arguments;                      \
    return __builtin_cpu_supports("avx2") ? body##_avx2 arguments : body arguments;             \
  }
#else
#define NN_VECTORISED(type, name, body, parameters, arguments) \
  static type name parameters { return body arguments; }
#endif

#endif
