#include "kernel.h"

#ifdef __x86_64__
#include <immintrin.h>

#define KERNEL nn_kernel_avx2
#define KERNEL_NAME "avx2"
#define TARGET __attribute__((target("avx2,fma")))
#define LANES 4
#define UNIT_BLOCK 3
#define FUSED(a, b, c) _mm256_fmadd_pd(a, b, c)
#define MIN(a, b) _mm256_min_pd(a, b)
#define MAX(a, b) _mm256_max_pd(a, b)
#define DIFFERING_LANES(a, b) _mm256_movemask_pd(_mm256_cmp_pd(a, b, _CMP_NEQ_UQ))
#define LANES_BELOW(a, b) _mm256_movemask_pd(_mm256_cmp_pd(a, b, _CMP_LT_OQ))
#include "kernel_body.h"
#endif
