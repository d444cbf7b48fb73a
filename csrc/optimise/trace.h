/* A run's history in bounded memory: every `stride`-th step, and the last. */
#ifndef NN_TRACE_H
#define NN_TRACE_H

#include "../support/base.h"

typedef struct {
  double step, error, reached_threshold, slope, rejections, shocks, clamped_pivots;
  double validation_error; /* a column only in a run that has one */
} nn_trace_row;

typedef struct {
  nn_arena arena;
  double *values;                      /* NULL when there is no trace */
  size_t rows, columns, plain_columns; /* the weights follow the plain ones */
  size_t allocated;                    /* grows with the run, up to `capacity` */
  size_t capacity;
  double stride;
} nn_trace;

/* These two are false for lack of memory. */
bool nn_trace_init(nn_trace *trace, const nn_settings *settings, size_t weight_count,
                   bool validates);
bool nn_trace_reserve(nn_trace *trace, size_t rows);
/* NULL past the plain columns. */
const char *nn_trace_column(const nn_trace *trace, size_t index);
bool nn_trace_wants(const nn_trace *trace, double step);
void nn_trace_add(nn_trace *trace, const nn_trace_row *row, const double *weights, bool is_last);

#endif
