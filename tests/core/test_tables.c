/* Each test goes over a whole table, so that a half-added kind fails it. */
#include "support.h"

#include "../../csrc/model/heads.h"
#include "../../csrc/optimise/run.h"

static void activate(nn_activation_kind kind, const double *z, size_t rows, double *outputs) {
  nn_layout *layout;
  CHECK(nn_layout_create(1, NULL, 0, 2, 1, &layout, &message) == NN_OK);
  nn_problem problem = {.layout = layout,
                        .output = {.kind = kind},
                        .rows = rows,
                        .inputs = {.columns = &z, .stride = 1}};
  CHECK(nn_predict(&problem, (double[]){0, 1, 0.5, 0}, &outputs, &message) == NN_OK);
  nn_layout_free(layout);
}

TEST(each_activation_is_a_function_of_its_own_within_its_range) {
  const double z[] = {-30, -1, 0.25, 2, 30};
  double outputs[NN_CUSTOM][2 * NN_COUNT(z)];
  for (size_t kind = 0; kind < NN_CUSTOM; kind++) {
    const nn_activation_traits *traits = nn_activation_traits_of(kind);
    CHECK(traits && traits->name && traits->onnx_operator);
    activate((nn_activation_kind)kind, z, NN_COUNT(z), outputs[kind]);
    for (size_t i = 0; i < NN_COUNT(z); i++) {
      CHECK(outputs[kind][i] >= traits->lowest && outputs[kind][i] <= traits->highest);
    }
    CHECK(traits->is_elementwise == (outputs[kind][NN_COUNT(z)] == outputs[kind][NN_COUNT(z) + 1]));
    for (size_t other = 0; other < kind; other++) {
      CHECK(memcmp(outputs[kind], outputs[other], sizeof outputs[0]) != 0);
    }
  }
}

TEST(each_head_can_be_reached_and_each_pair_has_a_head_or_is_refused) {
  bool reached[NN_HEAD_COUNT] = {0};
  for (int kind = 0; kind <= NN_CUSTOM; kind++) {
    for (int loss = 0; loss <= NN_CUSTOM_LOSS; loss++) {
      const nn_head_traits *head = nn_head_of((nn_activation_kind)kind, (nn_loss_kind)loss);
      CHECK(head || !nn_activation_traits_of((size_t)kind)->is_elementwise);
      if (head) reached[head->kind] = true;
    }
  }
  for (size_t i = 0; i < NN_HEAD_COUNT; i++) CHECK(reached[i] && nn_head_at(i)->kind == i);
}

TEST(each_rule_lists_every_member_of_its_state) {
  const char *name;
  for (size_t i = 0; (name = nn_algorithm_name(i)); i++) {
    nn_settings settings = settings_for(name, 1, "auto", "auto");
    const nn_rule *rule = nn_rule_of(&settings);
    size_t end = 0;
    for (const nn_state_field *field = rule->fields; field && field->name; field++) {
      CHECK(field->offset == end);
      end += field->length ? sizeof(double *) : sizeof(double);
    }
    CHECK(end == rule->state_size);
  }
}

static double final_weight(const nn_settings *settings) {
  nn_run *run;
  CHECK(nn_run_create(settings, 2, (double[]){0.43, -0.27}, NULL, &run, &message) == NN_OK);
  const double *w = nn_run_weights(run);
  while (nn_run_tell(run, w[0] * w[0] + 3 * w[1] * w[1], (double[]){2 * w[0], 6 * w[1]}) ==
         NN_RUNNING) {
  }
  double sum = w[0] + w[1];
  nn_run_free(run);
  return sum;
}

TEST(outside_neuralnet_each_rate_argument_takes_effect_or_is_refused) {
  const struct {
    const char *name;
    double values[2];
    size_t count;
  } arguments[] = {{"learningrate", {0.03}, 1},
                   {"learningrate.limit", {1e-10, 0.02}, 2},
                   {"learningrate.factor", {0.3, 0.9}, 2}};
  const char *name;
  for (size_t i = 0; (name = nn_algorithm_name(i)); i++) {
    const nn_settings plain = settings_for(name, 12, "auto", "auto");
    for (size_t a = 0; a < NN_COUNT(arguments) && !nn_rule_of(&plain)->in_neuralnet; a++) {
      nn_settings changed = plain;
      CHECK(nn_settings_argument(&changed, arguments[a].name, arguments[a].values,
                                 arguments[a].count, &message) == NN_OK);
      CHECK(nn_settings_check(&changed, &message) == NN_OK
                ? final_weight(&changed) != final_weight(&plain)
                : strstr(message.text, arguments[a].name) != NULL);
    }
  }
}

TEST(each_outcome_has_a_name_and_each_cause_its_advice) {
  for (size_t outcome = 0; outcome <= NN_BUDGET; outcome++) CHECK(nn_outcome_name(outcome));
  for (size_t cause = NN_NO_CAUSE + 1; cause < NN_CAUSE_COUNT; cause++) {
    nn_ending ending = {NN_THRESHOLD, (nn_cause)cause, 10, 0.034};
    nn_message text;
    CHECK(nn_cause_name(cause) && nn_warning(NN_WARN_QUALITY, &ending, 1, &text));
    CHECK(text.text[strlen(text.text) - 1] == '.');
    CHECK(!strstr(text.text, "such as") || strstr(text.text, "such as 0.04."));
    CHECK(!nn_warning(NN_WARN_CONVERGENCE, &ending, 1, &text));
  }
}
