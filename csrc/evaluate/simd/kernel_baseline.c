/* The two-lane vectors that every 64-bit processor has: NEON on Arm, SSE2 on x86. */
#include "kernel.h"

#define KERNEL nn_kernel_baseline
#define TARGET
#define LANES 2
#define MIN(a, b) choose((a) < (b), a, b)
#define MAX(a, b) choose((a) > (b), a, b)
#define DIFFERING_LANES(a, b) (((a)[0] != (b)[0]) | ((a)[1] != (b)[1]) << 1)
#define LANES_BELOW(a, b) (((a)[0] < (b)[0]) | ((a)[1] < (b)[1]) << 1)

#ifdef __aarch64__
#include <arm_neon.h>
#define KERNEL_NAME "neon"
#define UNIT_BLOCK 6
#define FUSED(a, b, c) (vec) vfmaq_f64((float64x2_t)(c), (float64x2_t)(a), (float64x2_t)(b))
#else
#define KERNEL_NAME "generic"
#define UNIT_BLOCK 3
#endif
#include "kernel_body.h"
