/* A small test runner, and seeded random fits. */
#ifndef NN_TEST_SUPPORT_H
#define NN_TEST_SUPPORT_H

#include "../../csrc/support/base.h"

#include <stdio.h>
#include <stdlib.h>

void register_test(const char *name, void (*test)(void));
_Noreturn void fail_test(const char *file, int line, const char *condition);

#define TEST(name)                                                                          \
  static void name(void);                                                                   \
  __attribute__((constructor)) static void add_##name(void) { register_test(#name, name); } \
  static void name(void)

#define CHECK(condition) ((condition) ? (void)0 : fail_test(__FILE__, __LINE__, #condition))

/* The last failure of a call to the core, which a failed check prints. */
extern nn_message message;
/* Scales the number of random cases: the environment variable EFFORT, or 1. */
int scaled(int cases);

void seed(uint64_t value);
size_t below(size_t limit);
double uniform(void);
double normal(void);

typedef enum { PLAIN, UNSCALED, SPARSE_BINARY, TINY, DATA_KINDS } data_kind;

typedef struct {
  size_t rows, inputs, outputs, hidden_count;
  double hidden[8];
  data_kind data;
  nn_activation_kind hidden_kind, output_kind;
  nn_loss_kind loss;
  bool excludes, equal_starts;
  size_t repetitions;
  size_t distinct_rows; /* which the others repeat; 0 for all */
  size_t rare_inputs;   /* the first few are 0 in most rows */
} recipe;

enum { MOST_COLUMNS = 400, MOST_RUNS = 30 };

typedef struct {
  nn_arena arena;
  nn_layout *layout;
  nn_problem problem;
  const double *inputs[MOST_COLUMNS], *targets[MOST_COLUMNS];
  size_t weight_count, repetitions;
  double *starts;
} example;

/* Of the kinds that neuralnet has. */
recipe random_recipe(size_t most_rows);
example *make_example(recipe r);
void free_example(example *e);

typedef struct {
  nn_trainer *network;
  nn_run *runs[MOST_RUNS];
  size_t count;
} fit;

nn_settings settings_for(const char *algorithm, double stepmax, const char *pass,
                         const char *kernel);
nn_status start_fit(const example *e, const nn_settings *settings, fit *f);
fit train(const example *e, const nn_settings *settings, size_t threads);
void free_fit(fit f);
/* Compares outcomes, numbers and weights exactly, and the traces if both have one. */
bool same_runs(const example *e, fit a, fit b);

#endif
