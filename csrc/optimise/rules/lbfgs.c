/* L-BFGS (Nocedal, 1980), with a line search for the weak Wolfe conditions. Each trial point of the
 * search is a step of the loop. */
#include "rule.h"

#include "../../support/vectorised.h"

enum { PAIRS };

static const nn_option_range options[] = {
    [PAIRS] = {.option = {.name = "pairs",
                          .help =
                              "the past steps that shape the next; at most 2^24 numbers of them",
                          .initial = 40},
               .lowest = 1,
               .highest = 1000,
               .whole = true},
};

static const double DECREASE = 1e-4, CURVATURE = 0.9; /* the constants of Wolfe's conditions */
enum { TRIALS_FOR_CURVATURE = 10, MOST_TRIALS = 30, LANES = 16, MOST_REMEMBERED = 1 << 24 };

/* A point on the line: its length along the direction, and the error and slope there. */
typedef struct {
  double length, error, slope;
} line_point;

typedef struct {
  double *origin, *origin_gradient, *direction;
  /* A ring of pairs: a step s, the change of gradient y, and 1 / s.y. */
  double *steps, *changes, *inverse_curvatures;
  double *shares;     /* scratch, one a pair */
  double stored;      /* pairs since the last restart */
  double first_guess; /* of the inverse Hessian, as a multiple of the identity */
  line_point start, too_short, too_long;
  double length, trials;
} lbfgs_state;

/* Arrays are padded with zeros to whole vectors. */
static size_t padded(const nn_settings *settings, size_t count) {
  (void)settings;
  return nn_divide_up(count, LANES) * LANES;
}

static size_t pair_count(const nn_settings *settings, size_t count) {
  return nn_min_size((size_t)nn_rule_option(settings, PAIRS), 1 + MOST_REMEMBERED / (2 * count));
}

static size_t ring_length(const nn_settings *settings, size_t count) {
  return pair_count(settings, count) * padded(settings, count);
}

#define LINE_POINT(name)                                                   \
  NN_SCALAR(lbfgs_state, name.length), NN_SCALAR(lbfgs_state, name.error), \
      NN_SCALAR(lbfgs_state, name.slope)

static const nn_state_field fields[] = {NN_PER_WEIGHT(lbfgs_state, origin),
                                        NN_PER_WEIGHT(lbfgs_state, origin_gradient),
                                        NN_ARRAY(lbfgs_state, direction, padded),
                                        NN_ARRAY(lbfgs_state, steps, ring_length),
                                        NN_ARRAY(lbfgs_state, changes, ring_length),
                                        NN_ARRAY(lbfgs_state, inverse_curvatures, pair_count),
                                        NN_ARRAY(lbfgs_state, shares, pair_count),
                                        NN_SCALAR(lbfgs_state, stored),
                                        NN_SCALAR(lbfgs_state, first_guess),
                                        LINE_POINT(start),
                                        LINE_POINT(too_short),
                                        LINE_POINT(too_long),
                                        NN_SCALAR(lbfgs_state, length),
                                        NN_SCALAR(lbfgs_state, trials),
                                        NN_END_OF_FIELDS};

/* Sums have a fixed number of lanes, so that every vector width rounds them alike. */
NN_ALWAYS_INLINE double add_lanes(double *lanes) {
  NN_EACH_LANE (k, 8) lanes[k] += lanes[k + 8];
  NN_EACH_LANE (k, 4) lanes[k] += lanes[k + 4];
  return (lanes[0] + lanes[2]) + (lanes[1] + lanes[3]);
}

NN_ALWAYS_INLINE double dot(const double *a, const double *b, size_t count) {
  double lanes[LANES] = {0}, rest = 0;
  size_t i = 0;
  for (; i + LANES <= count; i += LANES) {
    NN_EACH_LANE (k, LANES) lanes[k] += a[i + k] * b[i + k];
  }
  for (; i < count; i++) rest += a[i] * b[i];
  return add_lanes(lanes) + rest;
}

/* x += factor * added, and then gives x . next. */
NN_ALWAYS_INLINE double add_and_dot(double *restrict x, double factor, const double *added,
                                    const double *next, size_t length) {
  double lanes[LANES] = {0};
  for (size_t i = 0; i < length; i += LANES) {
    NN_EACH_LANE (k, LANES) lanes[k] += (x[i + k] += factor * added[i + k]) * next[i + k];
  }
  return add_lanes(lanes);
}

/* A damaged saved run may hold anything here. */
static size_t pairs_stored(const lbfgs_state *own) {
  return own->stored > 0 && own->stored < 0x1p53 ? (size_t)own->stored : 0;
}

/* The two-loop recursion, from minus the gradient. */
NN_ALWAYS_INLINE void find_direction(lbfgs_state *own, size_t count, size_t length, size_t ring) {
  double *d = own->direction;
  for (size_t i = 0; i < count; i++) d[i] = -own->origin_gradient[i];
  const size_t stored = pairs_stored(own), used = nn_min_size(stored, ring);
  if (used == 0) return;
  size_t at = (stored - 1) % ring;
  double product = dot(d, own->steps + at * length, length);
  for (size_t left = used; left-- > 0;) {
    size_t older = left == 0 ? at : at == 0 ? ring - 1 : at - 1;
    const double *next = (left == 0 ? own->changes : own->steps) + older * length;
    own->shares[at] = product * own->inverse_curvatures[at];
    product = add_and_dot(d, -own->shares[at], own->changes + at * length, next, length);
    at = older;
  }
  for (size_t i = 0; i < length; i++) d[i] *= own->first_guess;
  product *= own->first_guess;
  for (size_t left = used; left-- > 0;) {
    size_t newer = at + 1 == ring ? 0 : at + 1;
    double factor = own->shares[at] - product * own->inverse_curvatures[at];
    product =
        add_and_dot(d, factor, own->steps + at * length, own->changes + newer * length, length);
    at = newer;
  }
}

NN_ALWAYS_INLINE void remember_step(const nn_rule_state *state, double slope, size_t length,
                                    size_t ring) {
  lbfgs_state *own = state->own;
  double curvature = own->length * (slope - own->start.slope);
  if (!(curvature > 0)) return;
  size_t at = pairs_stored(own) % ring;
  double *s = own->steps + at * length, *y = own->changes + at * length;
  NN_EACH_WEIGHT (i, state) {
    s[i] = state->move[i];
    y[i] = state->gradient[i] - own->origin_gradient[i];
  }
  own->inverse_curvatures[at] = 1 / curvature;
  own->first_guess = curvature / dot(y, y, length);
  own->stored++;
}

NN_ALWAYS_INLINE void begin_line(lbfgs_state *own, size_t count, size_t length, size_t ring) {
  for (;; own->stored = 0) {
    find_direction(own, count, length, ring);
    own->start.slope = dot(own->direction, own->origin_gradient, count);
    if (pairs_stored(own) == 0 || (own->start.slope < 0 && isfinite(own->start.slope))) break;
  }
  own->too_short = own->start;
  own->too_long.length = INFINITY;
  own->trials = 0;
  own->length = pairs_stored(own) ? 1 : nn_min(1, 1 / sqrt(-own->start.slope));
}

/* Where the error's fall is lost in rounding, the slope speaks for it (Hager and Zhang, 2005). */
static bool fell_enough(line_point start, line_point trial) {
  return trial.error <= start.error + DECREASE * trial.length * start.slope ||
         (nn_is_no_higher(trial.error, start.error) &&
          trial.slope <= (2 * DECREASE - 1) * start.slope);
}

/* The lowest point of the cubic through both, kept away from the ends. */
static double interpolate(line_point a, line_point b) {
  double width = b.length - a.length, bend = a.slope + b.slope - 3 * (b.error - a.error) / width;
  double root = sqrt(bend * bend - a.slope * b.slope);
  double share = 1 - (b.slope + root - bend) / (b.slope - a.slope + 2 * root);
  return a.length + width * (isnan(share) ? 0.25 : nn_min(nn_max(share, 0.1), 0.9));
}

NN_ALWAYS_INLINE nn_outcome search(nn_rule_state *state, const nn_settings *settings) {
  lbfgs_state *own = state->own;
  const size_t count = state->count, bytes = count * sizeof(double);
  const size_t length = padded(settings, count), ring = pair_count(settings, count);
  const line_point trial = {own->length, state->error, dot(own->direction, state->gradient, count)};
  const bool fell = fell_enough(own->start, trial);
  const bool levelled = trial.slope >= CURVATURE * own->start.slope;

  if (state->step == 1 || (fell && (levelled || own->trials >= TRIALS_FOR_CURVATURE))) {
    if (state->step > 1) remember_step(state, trial.slope, length, ring);
    memcpy(own->origin, state->weights, bytes);
    memcpy(own->origin_gradient, state->gradient, bytes);
    own->start.error = state->error;
    begin_line(own, count, length, ring);
  } else if (own->trials < MOST_TRIALS) {
    state->events.rejections++;
    own->trials++;
    *(fell ? &own->too_short : &own->too_long) = trial;
    own->length =
        isinf(own->too_long.length) ? 4 * trial.length : interpolate(own->too_short, own->too_long);
  } else if (pairs_stored(own) > 0) {
    own->stored = 0;
    begin_line(own, count, length, ring);
  } else {
    return NN_BRACKETED;
  }
  for (size_t i = 0; i < count; i++) {
    state->weights[i] = own->origin[i];
    state->gradient[i] = own->origin_gradient[i]; /* for the slope in the trace */
    state->move[i] = own->length * own->direction[i];
  }
  return NN_RUNNING;
}

NN_VECTORISED(nn_outcome, update, search, (nn_rule_state * state, const nn_settings *settings),
              (state, settings))

const nn_rule nn_lbfgs = {
    .name = "lbfgs",
    .reads_error = true,
    .backs_off = true,
    .searches = true,
    .options = options,
    .option_count = NN_COUNT(options),
    .state_size = sizeof(lbfgs_state),
    .fields = fields,
    .update = update,
};
