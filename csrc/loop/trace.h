/* A run's history in bounded memory: every `stride`-th step, and the last. */
#ifndef NN_TRACE_H
#define NN_TRACE_H

#include "../base.h"

typedef struct {
  double step, error, reached_threshold, slope, rejections, shocks, clamped_pivots;
} nn_trace_row;

typedef struct {
  double *values; /* NULL when there is no trace */
  size_t rows, columns;
  size_t capacity;  /* does not depend on stepmax, so a resumed run thins as a whole one does */
  size_t allocated; /* no more than stepmax can fill */
  double stride;
} nn_trace;

void nn_trace_init(nn_trace *trace, const nn_settings *settings, size_t weight_count,
                   nn_arena *arena);
bool nn_trace_wants(const nn_trace *trace, double step);
void nn_trace_add(nn_trace *trace, const nn_trace_row *row, const double *weights, bool is_last);

#endif
