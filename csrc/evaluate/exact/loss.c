/* Each head's error and deltas, rounded as neuralnet's are. */
#include "exact_pass.h"

#include "../../model/problem.h"
#include "host.h"

/* R's sum() overflows rather than round down to the largest double. */
static double as_r_sum(long double sum) {
  return sum > DBL_MAX ? INFINITY : sum < -DBL_MAX ? -INFINITY : (double)sum;
}

/* Writes the error of `count` elements, from element `first` on. False if stopped. */
static bool find_terms(const nn_exact_pass *pass, size_t first, size_t count, double *terms) {
  const nn_problem *problem = pass->forward.problem;
  const double *o = pass->outputs + first, *y = pass->targets + first;
  switch (nn_problem_head(problem)->kind) {
    case NN_HEAD_SQUARED:
      for (size_t i = 0; i < count; i++) terms[i] = 0.5 * ((y[i] - o[i]) * (y[i] - o[i]));
      break;
    case NN_HEAD_LOGISTIC_CE:
    case NN_HEAD_OTHER_CE:
      /* The other of the two terms is 0 x a log, which neuralnet drops where the log is infinite.
       */
      for (size_t i = 0; i < count; i++) {
        terms[i] = !(o[i] >= 0 && o[i] <= 1) ? NAN : y[i] == 1 ? o[i] : 1 - o[i];
      }
      if (!nn_host_log(&pass->forward.algebra, terms, count)) return false;
      for (size_t i = 0; i < count; i++) terms[i] = -terms[i];
      break;
    case NN_HEAD_SOFTMAX:
      for (size_t i = 0; i < count; i++)
        terms[i] = y[i] == 0 ? 0 : -y[i] * pass->log_outputs[first + i];
      break;
    case NN_HEAD_CUSTOM:
      return problem->loss.apply(problem->loss.context, o, y, terms, NULL, problem->rows,
                                 nn_output_count(problem->layout));
    case NN_HEAD_COUNT:
      break;
  }
  return true;
}

bool nn_exact_error(const nn_exact_pass *pass, double *error) {
  const nn_problem *problem = pass->forward.problem;
  const size_t columns = nn_output_count(problem->layout), count = problem->rows * columns;
  /* With a callback, the one block is the whole matrix. */
  const size_t room = pass->forward.block_rows * columns;
  double *terms = pass->forward.scratch;
  const bool is_short = problem->arithmetic.found[NN_SHORT_SUMS];
  long double sum = 0;
  for (size_t first = 0, row = 0; first < count; first += room) {
    size_t size = nn_min_size(room, count - first);
    if (!find_terms(pass, first, size, terms)) return false;
    for (size_t i = 0; problem->case_weights && i < size; i++, row = (row + 1) % problem->rows) {
      terms[i] = problem->case_weights[row] == 0 ? 0 : terms[i] * problem->case_weights[row];
    }
    for (size_t i = 0; i < size; i++) sum = nn_add_as_r(sum, terms[i], is_short);
  }
  *error = as_r_sum(sum);
  return true;
}

double nn_exact_worst_miss(const nn_exact_pass *pass) {
  const nn_problem *problem = pass->forward.problem;
  double worst = 0;
  for (size_t i = 0; i < problem->rows * nn_output_count(problem->layout); i++) {
    worst = nn_max(worst, fabs(pass->outputs[i] - pass->targets[i]));
  }
  return worst;
}

static const double *block_targets(const nn_exact_pass *pass, size_t column) {
  return pass->targets + column * pass->forward.problem->rows + pass->forward.first;
}

static void subtract_targets(const nn_exact_pass *pass, const double *outputs, double *misses) {
  const size_t rows = pass->forward.rows;
  for (size_t j = 0; j < nn_output_count(pass->forward.problem->layout); j++) {
    pass->forward.algebra.kernel->subtract(outputs + j * rows, block_targets(pass, j),
                                           misses + j * rows, rows);
  }
}

static void cross_entropy_slopes(const nn_exact_pass *pass, const double *o, double *slopes) {
  const size_t rows = pass->forward.rows;
  for (size_t j = 0; j < nn_output_count(pass->forward.problem->layout); j++) {
    const double *y = block_targets(pass, j);
    for (size_t i = 0; i < rows; i++, o++) *slopes++ = (1 - y[i]) / (1 - *o) - y[i] / *o;
  }
}

bool nn_exact_output_deltas(nn_exact_pass *pass) {
  const nn_forward *forward = &pass->forward;
  const nn_problem *problem = forward->problem;
  const size_t last = problem->layout->layer_count - 1, columns = nn_output_count(problem->layout);
  double *outputs = nn_forward_outputs(forward, last), *slopes = forward->scratch;
  switch (nn_problem_head(problem)->kind) {
    case NN_HEAD_LOGISTIC_CE: /* neuralnet's o(1 - y) - y(1 - o) is exactly o - y, as y is 0 or 1 */
    case NN_HEAD_SOFTMAX:
      subtract_targets(pass, outputs, outputs);
      slopes = NULL;
      break;
    case NN_HEAD_SQUARED:
      subtract_targets(pass, outputs, slopes);
      break;
    case NN_HEAD_OTHER_CE:
      cross_entropy_slopes(pass, outputs, slopes);
      break;
    case NN_HEAD_CUSTOM:
      if (!problem->loss.apply(problem->loss.context, outputs, pass->targets, NULL, slopes,
                               forward->rows, columns)) {
        return false;
      }
      break;
    case NN_HEAD_COUNT:
      break;
  }
  if (slopes) nn_forward_times_slope(forward, last, slopes, outputs);
  for (size_t j = 0; problem->case_weights && j < columns; j++) {
    const double *weights = problem->case_weights + forward->first;
    for (size_t i = 0; i < forward->rows; i++, outputs++) {
      *outputs = weights[i] == 0 ? 0 : *outputs * weights[i];
    }
  }
  return true;
}
