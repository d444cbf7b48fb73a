#include "support.h"

static struct {
  const char *name;
  void (*run)(void);
} tests[256];
static int test_count;
static const char *running;
nn_message message;

void register_test(const char *name, void (*test)(void)) {
  tests[test_count].name = name;
  tests[test_count++].run = test;
}

void fail_test(const char *file, int line, const char *condition) {
  fprintf(stderr, "%s:%d: %s: failed: %s\nLast message: %s\n", file, line, running, condition,
          message.text);
  abort();
}

int scaled(int cases) {
  const char *effort = getenv("EFFORT");
  return effort ? (int)ceil(cases * atof(effort)) : cases;
}

/* Runs the tests whose names hold the argument, or all. */
int main(int argc, char **argv) {
  int passed = 0;
  for (int i = 0; i < test_count; i++) {
    if (argc > 1 && !strstr(tests[i].name, argv[1])) continue;
    running = tests[i].name;
    seed(1);
    tests[i].run();
    passed++;
  }
  printf("core: %d passed, 0 failed\n", passed);
  return passed == 0;
}
