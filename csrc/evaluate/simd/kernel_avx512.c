#include "kernel.h"

#ifdef __x86_64__
#include <immintrin.h>

#define KERNEL nn_kernel_avx512
#define KERNEL_NAME "avx512"
#define TARGET __attribute__((target("avx512f,avx512dq,avx2,fma")))
#define LANES 8
#define UNIT_BLOCK 6
#define FUSED(a, b, c) _mm512_fmadd_pd(a, b, c)
#define MIN(a, b) _mm512_min_pd(a, b)
#define MAX(a, b) _mm512_max_pd(a, b)
#define DIFFERING_LANES(a, b) _mm512_cmp_pd_mask(a, b, _CMP_NEQ_UQ)
#define LANES_BELOW(a, b) _mm512_cmp_pd_mask(a, b, _CMP_LT_OQ)
#define LOOK_UP(table, indices) \
  _mm512_permutex2var_pd(load(table), (__m512i)(indices), load(table + 8))
#define FRACTION(x, places) _mm512_reduce_pd(x, (places) << 4)
#define TIMES_POWER(x, power) _mm512_scalef_pd(x, power)
#include "kernel_body.h"
#endif
