/* A run as a vector of doubles: a header, the body that `transfer` lists, and the trace's rows.
 * Users keep these in saved fits, so a change of layout, or of a rule's fields, needs a new version
 * and a reader for the old one. */
#include "run.h"

enum { VERSION = 2 };

/* The same in every version. */
typedef struct {
  double version, weight_count, free_count, outcome, reached_threshold, lowest_threshold;
  double trace_rows, trace_columns, trace_stride, step, error;
} header;

enum { HEADER_SIZE = sizeof(header) / sizeof(double) };

/* Writes to `to`, reads from `from`, or with neither only counts. */
typedef struct {
  double *to;
  const double *from;
  size_t at;
} cursor;

static void pass(cursor *c, void *values, size_t count) {
  if (c->to && count) memcpy(c->to + c->at, values, count * sizeof(double));
  if (c->from && count) memcpy(values, c->from + c->at, count * sizeof(double));
  c->at += count;
}

static void pass_flag(cursor *c, bool *flag) {
  double value = *flag;
  pass(c, &value, 1);
  if (c->from) *flag = value != 0;
}

static void pass_events(cursor *c, nn_events *events) {
  pass(c, &events->rejections, 1), pass(c, &events->shocks, 1), pass(c, &events->clamped_pivots, 1);
}

static void transfer(nn_run *run, cursor *c) {
  nn_rule_state *state = &run->state;
  pass_events(c, &state->events);
  pass_flag(c, &run->out_of_steps);
  pass(c, run->weights, run->weight_count);
  pass(c, &run->checkpoint_step, 1), pass(c, run->checkpoint, run->weight_count);
  pass(c, state->weights, state->count), pass(c, state->gradient, state->count);
  pass(c, state->move, state->count);
  for (const nn_state_field *field = run->rule->fields; field && field->name; field++) {
    size_t length;
    double *values = nn_run_field(run, field, &length);
    pass(c, values, length);
  }
  if (!run->kind.validates && !run->rule->searches) return;
  nn_kept_point *kept = &run->kept;
  pass_flag(c, &run->ended_at_kept);
  pass(c, &run->lowest_error, 1);
  pass(c, &kept->step, 1), pass(c, &kept->error, 1), pass(c, &kept->validation_error, 1);
  pass(c, kept->weights, state->count), pass(c, kept->gradient, state->count);
}

/* Passes a slot of version 1 to the rule's field that ends in one of these names, if it has one. */
static void pass_slot(nn_run *run, cursor *c, size_t size, const char *names) {
  for (const nn_state_field *field = run->rule->fields; field && field->name; field++) {
    const char *dot = strrchr(field->name, '.');
    if (!strstr(names, dot ? dot + 1 : field->name)) continue;
    size_t length;
    double *values = nn_run_field(run, field, &length);
    pass(&(cursor){.from = c->from, .at = c->at}, values, nn_min_size(length, size));
  }
  c->at += size;
}

/* Version 1 gave every rule the same slots. */
static void transfer_version_1(nn_run *run, cursor *c) {
  nn_rule_state *state = &run->state;
  pass_slot(run, c, 1, "last_error");
  pass_slot(run, c, 1, "first_rate");
  pass_slot(run, c, 1, "last_shock");
  pass_events(c, &state->events);
  pass(c, run->weights, run->weight_count);
  pass(c, state->weights, state->count), pass(c, state->gradient, state->count);
  pass_slot(run, c, state->count, "rates");
  pass_slot(run, c, state->count, "last_signs last_gradient average_gradient");
  pass_slot(run, c, state->count, "accepted_weights");
  pass(c, state->move, state->count);
  if (c->from) run->out_of_steps = run->outcome == NN_STEPMAX;
}

typedef void (*body)(nn_run *, cursor *);

/* Counting and writing leave the run as it is. */
static size_t size_of(const nn_run *run, body transfer_body, size_t trace_rows) {
  cursor c = {.at = HEADER_SIZE};
  transfer_body((nn_run *)run, &c);
  return c.at + trace_rows * run->trace.columns;
}

size_t nn_run_state_size(const nn_run *run) { return size_of(run, transfer, run->trace.rows); }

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
                 .step = run->state.step,
                 .error = run->state.error};
  cursor c = {.to = state};
  pass(&c, &head, HEADER_SIZE);
  transfer((nn_run *)run, &c);
  pass(&c, run->trace.values, run->trace.rows * run->trace.columns);
}

static bool fits(const nn_run *run, const header *head, body transfer_body, size_t size) {
  return nn_is_whole(head->version, 1, VERSION) &&
         head->weight_count == (double)run->weight_count &&
         head->free_count == (double)run->state.count &&
         nn_is_whole(head->outcome, NN_THRESHOLD, 255) && nn_outcome_name((size_t)head->outcome) &&
         nn_is_whole(head->step, 1, 0x1p53) && nn_is_whole(head->trace_stride, 1, 0x1p53) &&
         head->trace_columns == (double)run->trace.columns &&
         nn_is_whole(head->trace_rows, run->trace.values != NULL,
                     nn_min((double)run->trace.capacity, head->step)) &&
         size == size_of(run, transfer_body, (size_t)head->trace_rows);
}

nn_status nn_run_restore(nn_run *run, const double *state, size_t size, nn_message *message) {
  header head = {0};
  cursor c = {.from = state};
  if (size >= HEADER_SIZE) pass(&c, &head, HEADER_SIZE);
  if (head.version > VERSION) {
    return nn_fail(message, NN_INVALID, "This run was saved by a newer version: please upgrade.");
  }
  if (head.step > ceil(run->settings.stepmax)) {
    return nn_fail(message, NN_INVALID, "'stepmax' must be at least the %.15g steps already taken.",
                   head.step);
  }
  body transfer_body = head.version == 1 ? transfer_version_1 : transfer;
  if (!fits(run, &head, transfer_body, size)) {
    return nn_fail(message, NN_INVALID, "The saved run is damaged, or is not of this network.");
  }
  if (!nn_trace_reserve(&run->trace, (size_t)head.trace_rows)) return nn_fail_for_memory(message);
  run->outcome = (nn_outcome)head.outcome;
  run->reached_threshold = head.reached_threshold;
  run->lowest_threshold = head.lowest_threshold;
  run->state.step = head.step;
  run->state.error = head.error;
  run->trace.rows = (size_t)head.trace_rows;
  run->trace.stride = head.trace_stride;
  transfer_body(run, &c);
  pass(&c, run->trace.values, run->trace.rows * run->trace.columns);

  /* The last evaluation led to no update, so take it back and have it made again. */
  if (run->out_of_steps && head.step < run->settings.stepmax) {
    run->outcome = NN_RUNNING;
    run->out_of_steps = run->ended_at_kept = false;
    run->state.step--;
    nn_run_scatter(run, run->state.weights, run->weights);
    if (run->trace.values) run->trace.rows--;
  }
  return NN_OK;
}
