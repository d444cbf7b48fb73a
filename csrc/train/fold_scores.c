#include "fold_scores.h"

#include "../support/table.h"

static const double LEAST_PROBABILITY = 1e-15;

const char *nn_measure_name(const nn_problem *problem) {
  if (problem->loss.kind == NN_CE) return "log loss";
  bool has_mixed_units = problem->output.kind == NN_LINEAR && nn_output_count(problem->layout) > 1;
  return has_mixed_units ? "standardised RMSE" : "RMSE";
}

void nn_target_means(const nn_trainer *trainer, double *means) {
  const nn_problem *problem = &trainer->problem;
  for (size_t j = 0; j < nn_output_count(problem->layout); j++) {
    double sum = 0, weight = 0;
    for (size_t i = 0; i < problem->rows; i++) {
      sum += nn_case_weight(problem, i) * trainer->targets[i + j * problem->rows];
      weight += nn_case_weight(problem, i);
    }
    means[j] = sum / weight;
  }
}

/* No model can foresee a class that training never saw, so its rows would only add noise. */
static bool has_unseen_class(const nn_trainer *held_out, const double *means, size_t row) {
  for (size_t j = 0; j < nn_output_count(held_out->problem.layout); j++) {
    double target = held_out->targets[row + j * held_out->problem.rows];
    if ((target > 0 && means[j] == 0) || (target < 1 && means[j] == 1)) return true;
  }
  return false;
}

static double log_loss(double target, double output, bool is_softmax) {
  double loss = target == 0 ? 0 : -target * log(nn_max(LEAST_PROBABILITY, output));
  if (is_softmax || target == 1) return loss;
  return loss - (1 - target) * log(nn_max(LEAST_PROBABILITY, 1 - output));
}

/* A lone target's is in the data's units. */
static double miss_of(const nn_trainer *fold, size_t row, double target, double output) {
  const nn_standardiser *units = &fold->scaling.targets;
  const nn_problem *held_out = &fold->validation->problem;
  if (!units->spreads || nn_output_count(held_out->layout) > 1) return output - target;
  if (units->spreads[0] > 0) return units->spreads[0] * (output - target);
  /* Training saw a constant, so standard units have lost the held-out values. */
  return units->centres[0] - nn_table_at(held_out->targets, held_out->targets.view->rows[row], 0);
}

nn_fold_score nn_score_fold(const nn_trainer *fold, const double *means, const double *outputs) {
  const nn_trainer *held_out = fold->validation;
  const nn_problem *problem = &held_out->problem;
  const size_t rows = problem->rows, columns = nn_output_count(problem->layout);
  const bool is_ce = problem->loss.kind == NN_CE, is_softmax = problem->output.kind == NN_SOFTMAX;
  nn_fold_score score = {0};
  for (size_t i = 0; i < rows; i++) {
    if (is_ce && has_unseen_class(held_out, means, i)) continue;
    double loss = 0;
    for (size_t j = 0; j < columns; j++) {
      double target = held_out->targets[i + j * rows];
      double output = outputs ? outputs[i + j * rows] : means[j];
      double miss = miss_of(fold, i, target, output);
      loss += is_ce ? log_loss(target, output, is_softmax) : miss * miss / (double)columns;
    }
    score.loss += nn_case_weight(problem, i) * loss;
    score.weight += nn_case_weight(problem, i);
  }
  return score;
}

void nn_pool_scores(const nn_problem *problem, const nn_fold_score *scores, size_t count,
                    nn_candidate *candidate) {
  double loss = 0, weight = 0, squares = 0;
  for (size_t f = 0; f < count; f++) loss += scores[f].loss, weight += scores[f].weight;
  const double mean = loss / weight;
  for (size_t f = 0; f < count; f++) {
    double excess = (scores[f].loss - mean * scores[f].weight) / weight;
    squares += excess * excess;
  }
  const double error = sqrt(squares * (double)count / (double)(count - 1));
  const bool takes_root = problem->loss.kind != NN_CE && mean > 0;
  candidate->loss = takes_root ? sqrt(mean) : mean;
  candidate->standard_error = takes_root ? error / (2 * candidate->loss) : error;
}
