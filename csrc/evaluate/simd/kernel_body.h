/* One kernel. The including file defines KERNEL, KERNEL_NAME, TARGET, LANES, UNIT_BLOCK (the units
 * whose sums fit in registers), MIN, MAX, DIFFERING_LANES, LANES_BELOW and, if the processor has
 * them, FUSED and these three: LOOK_UP (in a table of 16, by the low bits of each lane), FRACTION
 * (x less x rounded to some binary places) and TIMES_POWER (of 2, rounded down). */
#include "exact_elementwise.h"
#include "exact_products.h"
#include "fast_tile.h"

const nn_kernel KERNEL = {
    .name = KERNEL_NAME,
    .tile = run_tile,
    .fold = fold_lanes,
    .dot = dot_product,
    .add = add_terms,
    .scale = scale_terms,
    .is_in_envelope = is_in_envelope,
    .spread_bounds = spread_bounds,
    .product = exact_product,
    .add_crossproduct = exact_add_crossproduct,
    .logistic = exact_logistic,
    .times_slope = exact_times_slope,
    .subtract = exact_subtract,
    .all_below = all_below,
};
