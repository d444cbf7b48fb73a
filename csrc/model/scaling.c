#include "scaling.h"

#include "../support/table.h"

enum { BAND = 32 };
/* A column that varies by less than this share of its mean holds only rounding errors. */
static const double CONSTANT_BELOW = 1e-14;

typedef struct {
  const nn_problem *problem;
  nn_table table;
  size_t columns;
  double *band, total_weight;
} survey;

/* Gives each column's mean of ((x - centre) / size)^power, and its largest |x - centre|. */
static void average(const survey *s, const double *centres, const double *sizes, int power,
                    double *means, double *largest) {
  for (size_t first = 0; first < s->problem->rows; first += BAND) {
    size_t rows = nn_min_size(BAND, s->problem->rows - first);
    double shares[BAND];
    for (size_t i = 0; i < rows; i++)
      shares[i] = nn_case_weight(s->problem, first + i) / s->total_weight;
    nn_table_copy(s->table, first, rows, s->columns, s->band, BAND);
    for (size_t j = 0; j < s->columns; j++) {
      double sum = 0, most = largest[j], inverse = sizes ? 1 / nn_max(sizes[j], DBL_MIN) : 1;
      for (size_t i = 0; i < rows; i++) {
        double offset = s->band[i + j * BAND] - centres[j], x = offset * inverse;
        sum += shares[i] * (power == 2 ? x * x : x);
        most = nn_max(fabs(offset), most);
      }
      means[j] += sum, largest[j] = most;
    }
  }
}

/* Offsets are from the first row and relative to the largest, so nothing cancels or overflows. */
static nn_standardiser measure(const nn_problem *problem, nn_table table, size_t columns,
                               bool centred, nn_arena *arena) {
  nn_standardiser found = {nn_arena_matrix(arena, columns, 1), nn_arena_matrix(arena, columns, 1),
                           nn_arena_matrix(arena, columns, 1)};
  double *sizes = nn_arena_matrix(arena, columns, 1), *means = nn_arena_matrix(arena, columns, 1);
  survey s = {problem, table, columns, nn_arena_matrix(arena, BAND, columns), 0};
  if (arena->failed) return found;
  for (size_t i = 0; i < problem->rows; i++) s.total_weight += nn_case_weight(problem, i);
  if (centred) nn_table_copy(table, 0, 1, columns, found.centres, 1);
  average(&s, found.centres, NULL, 1, means, sizes);
  for (size_t j = 0; j < columns && centred; j++) found.centres[j] += means[j];
  average(&s, found.centres, sizes, 2, found.spreads, means);
  for (size_t j = 0; j < columns; j++) {
    double spread = sizes[j] * sqrt(found.spreads[j]);
    bool varies = spread > CONSTANT_BELOW * fabs(found.centres[j]) && spread > 0x1p-900;
    found.spreads[j] = varies ? spread : 0;
    found.factors[j] = varies ? 1 / spread : 0;
  }
  return found;
}

static bool has_fixed_bias(const nn_layout *layout, size_t l) {
  for (size_t j = 0; j < layout->sizes[l + 1]; j++) {
    if (layout->fixed[layout->first_weight[l] + j * (layout->sizes[l] + 1)]) return true;
  }
  return false;
}

/* Centring moves into the biases, so a layer with a fixed one is only stretched. */
nn_scaling nn_scaling_of(const nn_problem *problem, nn_arena *arena) {
  const nn_layout *layout = problem->layout;
  nn_scaling scaling = {.inputs = measure(problem, problem->inputs, layout->sizes[0],
                                          !has_fixed_bias(layout, 0), arena)};
  if (problem->output.kind != NN_LINEAR || problem->loss.kind != NN_SSE) return scaling;
  nn_standardiser *targets = &scaling.targets;
  *targets = measure(problem, problem->targets, nn_output_count(layout),
                     !has_fixed_bias(layout, layout->layer_count - 1), arena);
  /* A constant target makes its weights 0, which fixed ones cannot become. */
  for (size_t j = 0; j < nn_output_count(layout) && layout->constants && !arena->failed; j++) {
    if (targets->spreads[j] == 0) targets->spreads[j] = targets->factors[j] = 1;
  }
  return scaling;
}

void nn_weights_to_standard_units(const nn_scaling *scaling, const nn_layout *layout,
                                  double *weights) {
  const nn_standardiser *inputs = &scaling->inputs, *targets = &scaling->targets;
  const size_t last = layout->layer_count - 1;
  for (size_t j = 0; inputs->centres && j < layout->sizes[1]; j++) {
    double *unit = weights + j * (layout->sizes[0] + 1);
    for (size_t i = 0; i < layout->sizes[0]; i++) {
      unit[0] += unit[i + 1] * inputs->centres[i];
      unit[i + 1] *= inputs->spreads[i];
    }
  }
  for (size_t j = 0; targets->centres && j < layout->sizes[last + 1]; j++) {
    double *unit = weights + layout->first_weight[last] + j * (layout->sizes[last] + 1);
    unit[0] -= targets->centres[j];
    for (size_t i = 0; i <= layout->sizes[last]; i++) unit[i] *= targets->factors[j];
  }
}

void nn_weights_to_data_units(const nn_scaling *scaling, const nn_layout *layout, double *weights) {
  const nn_standardiser *inputs = &scaling->inputs, *targets = &scaling->targets;
  const size_t last = layout->layer_count - 1;
  for (size_t j = 0; targets->centres && j < layout->sizes[last + 1]; j++) {
    double *unit = weights + layout->first_weight[last] + j * (layout->sizes[last] + 1);
    for (size_t i = 0; i <= layout->sizes[last]; i++) unit[i] *= targets->spreads[j];
    unit[0] += targets->centres[j];
  }
  for (size_t j = 0; inputs->centres && j < layout->sizes[1]; j++) {
    size_t at = j * (layout->sizes[0] + 1);
    for (size_t i = 0; i < layout->sizes[0]; i++) {
      double *weight = &weights[at + i + 1];
      *weight =
          layout->fixed[at + i + 1] ? layout->constants[at + i + 1] : *weight * inputs->factors[i];
      weights[at] -= *weight * inputs->centres[i];
    }
  }
  for (size_t i = 0; layout->constants && i < layout->weight_count; i++) {
    if (layout->fixed[i]) weights[i] = layout->constants[i];
  }
}
