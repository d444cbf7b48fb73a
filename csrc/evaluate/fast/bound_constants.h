/* The constants of the error bound. docs/error-bound.md derives each under the same name. */
#ifndef NN_BOUND_CONSTANTS_H
#define NN_BOUND_CONSTANTS_H

#define NN_ROUNDOFF 0x1p-53  /* u */
#define NN_QUANTUM 0x1p-1074 /* eta, the spacing of subnormal numbers */

/* Covers the terms of second order, and the rounding of the bound itself. */
#define NN_SLACK 1.01
/* What one operation adds to the difference, since each pass rounds it. */
#define NN_BOTH_ROUNDINGS (2 * NN_SLACK * NN_ROUNDOFF)
/* Covers the error of our exp and of the host's exp or tanh. */
#define NN_LIBRARY_ERROR (512 * NN_ROUNDOFF)
/* The bound by rows is first order in a sum's error, so that has to be small. */
#define NN_MOST_DRIFT 0x1p-10
/* A sum may overflow in one order and not in another. Below this bound, none comes near. */
#define NN_MOST_BOUND 0x1p800

/* Covers the roundings from exp's result to an output and its slope. */
#define NN_ACTIVATION_ROUNDING (8 * NN_ROUNDOFF)
#define NN_LOGISTIC_STEEPEST 0.25
/* The slope of tanh changes at most this many times as fast as tanh does. */
#define NN_TANH_CURVATURE 2.0

/* No weight's envelope is below the first, so the second outlasts underflow in the next sum. */
#define NN_LEAST_ENVELOPE 0.125
#define NN_DELTA_UNDERFLOW (32 * NN_QUANTUM)
/* The quanta that underflow can cost a gradient in each row. */
#define NN_ROW_UNDERFLOW 4
/* Lifts a watched bound's terms above the gradient's, so that they cannot underflow alone. */
#define NN_WATCHED_SCALE 0x1p53

/* The relative tier works this many times too large, so that none of its products underflows. */
#define NN_RELATIVE_SCALE 0x1p900
/* Its least t, which covers an output that overflow makes 0 in one pass only. */
#define NN_LEAST_SIZE 0x1p-960
/* Covers the underflow in all the deltas of a unit. */
#define NN_LEAST_RELATIVE_BOUND 0x1p-1000

#endif
