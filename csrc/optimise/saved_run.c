/* A run as a vector of doubles. Users keep these in saved fits, so a change of layout needs a new
 * version, and a reader for this one. The header is followed by all weights, the rule's vectors and
 * the trace's rows. */
#include "run.h"

enum { VERSION = 1 };

typedef struct {
  double version, weight_count, free_count, outcome, reached_threshold, lowest_threshold;
  double trace_rows, trace_columns, trace_stride;
  nn_rule_scalars rule;
} header;

enum { HEADER_SIZE = sizeof(header) / sizeof(double) };
_Static_assert(HEADER_SIZE == 17 && NN_STATE_VECTORS == 6, "this would be a new format version");

static size_t size_with_trace(const nn_run *run, size_t trace_rows) {
  return HEADER_SIZE + run->weight_count + NN_STATE_VECTORS * run->state.count +
         trace_rows * run->trace.columns;
}

size_t nn_run_state_size(const nn_run *run) { return size_with_trace(run, run->trace.rows); }

static double *put(double *to, const void *from, size_t count) {
  if (count) memcpy(to, from, count * sizeof *to);
  return to + count;
}

static const double *take(const double *from, void *to, size_t count) {
  if (count) memcpy(to, from, count * sizeof *from);
  return from + count;
}

void nn_run_save(const nn_run *run, double *state) {
  header head = {.version = VERSION,
                 .weight_count = (double)run->weight_count,
                 .free_count = (double)run->state.count,
                 .outcome = run->outcome,
                 .reached_threshold = run->reached_threshold,
                 .lowest_threshold = run->lowest_threshold,
                 .trace_rows = (double)run->trace.rows,
                 .trace_columns = (double)run->trace.columns,
                 .trace_stride = run->trace.stride,
                 .rule = run->state.is};
  state = put(state, &head, HEADER_SIZE);
  state = put(state, run->weights, run->weight_count);
  state = put(state, run->state.weights, NN_STATE_VECTORS * run->state.count);
  put(state, run->trace.values, run->trace.rows * run->trace.columns);
}

static bool fits(const nn_run *run, const header *head, size_t size) {
  return head->version == VERSION && head->weight_count == (double)run->weight_count &&
         head->free_count == (double)run->state.count &&
         nn_is_whole(head->outcome, NN_THRESHOLD, NN_NON_FINITE) &&
         nn_is_whole(head->rule.step, 1, 0x1p53) && nn_is_whole(head->trace_stride, 1, 0x1p53) &&
         head->trace_columns == (double)run->trace.columns &&
         nn_is_whole(head->trace_rows, run->trace.values != NULL,
                     nn_min((double)run->trace.capacity, head->rule.step)) &&
         size == size_with_trace(run, (size_t)head->trace_rows);
}

nn_status nn_run_restore(nn_run *run, const double *state, size_t size, nn_message *message) {
  header head = {0};
  if (size >= HEADER_SIZE) state = take(state, &head, HEADER_SIZE);
  if (head.version > VERSION) {
    return nn_fail(message, NN_INVALID, "This run was saved by a newer version: please upgrade.");
  }
  if (head.rule.step > run->settings.stepmax) {
    return nn_fail(message, NN_INVALID, "'stepmax' must be at least the %.15g steps already taken.",
                   head.rule.step);
  }
  if (!fits(run, &head, size)) {
    return nn_fail(message, NN_INVALID, "The saved run is damaged, or is not of this network.");
  }
  if (!nn_trace_reserve(&run->trace, (size_t)head.trace_rows)) return nn_fail_for_memory(message);
  run->outcome = (nn_outcome)head.outcome;
  run->reached_threshold = head.reached_threshold;
  run->lowest_threshold = head.lowest_threshold;
  run->state.is = head.rule;
  run->trace.rows = (size_t)head.trace_rows;
  run->trace.stride = head.trace_stride;
  state = take(state, run->weights, run->weight_count);
  state = take(state, run->state.weights, NN_STATE_VECTORS * run->state.count);
  take(state, run->trace.values, run->trace.rows * run->trace.columns);

  /* The last evaluation led to no update, so take it back and have it made again. */
  if (run->outcome == NN_STEPMAX && head.rule.step < run->settings.stepmax) {
    run->outcome = NN_RUNNING;
    run->state.is.step--;
    if (run->trace.values) run->trace.rows--;
  }
  return NN_OK;
}
