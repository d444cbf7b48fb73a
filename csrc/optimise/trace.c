#include "trace.h"

#include "settings.h"

enum {
  MOST_PLAIN_COLUMNS = sizeof(nn_trace_row) / sizeof(double),
  FIRST_ROWS = 16,
  MOST_WEIGHTS_KEPT = 1 << 24
};

const char *nn_trace_column(const nn_trace *trace, size_t index) {
  static const char *const names[MOST_PLAIN_COLUMNS] = {
      "step",       "error",  "reached.threshold", "slope",
      "rejections", "shocks", "clamped.pivots",    "validation.error"};
  return index < trace->plain_columns ? names[index] : NULL;
}

bool nn_trace_reserve(nn_trace *trace, size_t rows) {
  if (rows <= trace->allocated) return true;
  nn_arena arena = {0};
  double *values = nn_arena_matrix(&arena, rows, trace->columns);
  if (!values) return false;
  if (trace->rows) memcpy(values, trace->values, trace->rows * trace->columns * sizeof *values);
  nn_arena_free(trace->arena);
  trace->arena = arena;
  trace->values = values;
  trace->allocated = rows;
  return true;
}

bool nn_trace_init(nn_trace *trace, const nn_settings *settings, size_t weight_count,
                   bool validates) {
  size_t plain = MOST_PLAIN_COLUMNS - !validates;
  *trace = (nn_trace){.columns = plain, .plain_columns = plain, .stride = 1};
  if (settings->trace == NN_NO_TRACE) return true;
  trace->capacity = (size_t)settings->options[NN_OPTION_TRACE_ROWS];
  if (settings->trace == NN_TRACE_WEIGHTS) {
    trace->columns += weight_count;
    trace->capacity =
        nn_min_size(trace->capacity, nn_max_size(3, MOST_WEIGHTS_KEPT / weight_count));
  }
  return nn_trace_reserve(trace, nn_min_size(trace->capacity, FIRST_ROWS));
}

bool nn_trace_wants(const nn_trace *trace, double step) {
  return trace->values && step == 1 + (double)trace->rows * trace->stride;
}

static void thin(nn_trace *trace) {
  trace->rows = nn_divide_up(trace->rows, 2);
  trace->stride *= 2;
  for (size_t row = 1; row < trace->rows; row++) {
    memcpy(trace->values + row * trace->columns, trace->values + 2 * row * trace->columns,
           trace->columns * sizeof(double));
  }
}

void nn_trace_add(nn_trace *trace, const nn_trace_row *row, const double *weights, bool is_last) {
  double *values = trace->values + trace->rows++ * trace->columns;
  memcpy(values, row, trace->plain_columns * sizeof(double));
  memcpy(values + trace->plain_columns, weights,
         (trace->columns - trace->plain_columns) * sizeof(double));
  if (is_last || trace->rows < trace->allocated) return;
  /* For lack of memory, the trace thins out sooner and the run goes on. */
  bool can_grow = trace->rows < trace->capacity;
  if (!can_grow || !nn_trace_reserve(trace, nn_min_size(trace->capacity, 2 * trace->rows)))
    thin(trace);
}
