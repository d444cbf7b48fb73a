/* The error functions and their slopes, rounded as neuralnet's are. */
#include "exact_pass.h"

static size_t output_count(const nn_problem *problem) {
  return problem->layout->sizes[problem->layout->layer_count];
}

/* R's sum() adds in long double, and overflows rather than round down to the largest double. */
static double as_r_sum(long double sum) {
  return sum > DBL_MAX ? INFINITY : sum < -DBL_MAX ? -INFINITY : (double)sum;
}

static double squared_error(const double *outputs, const double *targets, size_t count) {
  long double sum = 0;
  for (size_t i = 0; i < count; i++) {
    double miss = targets[i] - outputs[i];
    sum += 0.5 * (miss * miss);
  }
  return as_r_sum(sum);
}

/* An output of exactly 0 or 1 on its target gives 0 x log(0), which neuralnet drops. */
static double cross_entropy(const double *outputs, const double *targets, size_t count) {
  long double sum = 0;
  for (size_t i = 0; i < count; i++) {
    double o = outputs[i], y = targets[i];
    if (!(o >= 0 && o <= 1)) return NAN;
    /* The other of the two terms is 0 x a finite log. */
    if (o != y) sum += -log(y == 1 ? o : 1 - o);
  }
  return as_r_sum(sum);
}

bool nn_exact_error(const nn_exact_pass *pass, double *error) {
  const nn_problem *problem = pass->forward.problem;
  const nn_loss *loss = &problem->loss;
  size_t columns = output_count(problem), count = problem->rows * columns;
  if (loss->kind == NN_CUSTOM_LOSS) {
    double *terms = pass->forward.scratch;
    if (!loss->apply(loss->context, pass->outputs, pass->targets, terms, NULL, problem->rows,
                     columns)) {
      return false;
    }
    long double sum = 0;
    for (size_t i = 0; i < count; i++) sum += terms[i];
    *error = as_r_sum(sum);
    return true;
  }
  *error =
      (loss->kind == NN_SSE ? squared_error : cross_entropy)(pass->outputs, pass->targets, count);
  return true;
}

double nn_exact_worst_miss(const nn_exact_pass *pass) {
  const nn_problem *problem = pass->forward.problem;
  double worst = 0;
  for (size_t i = 0; i < problem->rows * output_count(problem); i++) {
    worst = nn_max(worst, fabs(pass->outputs[i] - pass->targets[i]));
  }
  return worst;
}

bool nn_exact_output_deltas(nn_exact_pass *pass) {
  const nn_forward *forward = &pass->forward;
  const nn_problem *problem = forward->problem;
  const nn_loss *loss = &problem->loss;
  size_t last = problem->layout->layer_count - 1, columns = output_count(problem);
  double *outputs = nn_forward_outputs(forward, last);
  /* On a logistic output, ce's delta o(1 - y) - y(1 - o) is exactly o - y, as y is 0 or 1. */
  bool slopes_cancel = loss->kind == NN_CE && problem->output.kind == NN_LOGISTIC;
  double *slopes = slopes_cancel ? outputs : forward->scratch;

  if (loss->kind == NN_CUSTOM_LOSS &&
      !loss->apply(loss->context, outputs, pass->targets, NULL, slopes, forward->rows, columns)) {
    return false;
  }
  for (size_t j = 0; j < columns && loss->kind != NN_CUSTOM_LOSS; j++) {
    const double *o = outputs + j * forward->rows;
    const double *y = pass->targets + j * problem->rows + forward->first;
    double *slope = slopes + j * forward->rows;
    if (loss->kind == NN_SSE || slopes_cancel) {
      forward->algebra.kernel->subtract(o, y, slope, forward->rows);
    } else {
      for (size_t i = 0; i < forward->rows; i++) slope[i] = (1 - y[i]) / (1 - o[i]) - y[i] / o[i];
    }
  }
  if (!slopes_cancel) nn_forward_times_slope(forward, last, slopes, outputs);
  return true;
}
