/* The cases that name each damaged field are in tests/conformance, where both fronts run them. */
#include "support.h"

#include "fuzz_target.h"

TEST(a_damaged_model_file_is_accepted_or_refused) {
  uint8_t bytes[8] = {0};
  CHECK(check_damaged_model(bytes, 0, &message) == NN_OK);
  int cases = scaled(20000), accepted = 0;
  for (int i = 0; i < cases; i++) {
    for (size_t j = 0; j < sizeof bytes; j++) bytes[j] = (uint8_t)below(256);
    nn_status status = check_damaged_model(bytes, 1 + below(sizeof bytes), &message);
    CHECK(status == NN_OK || status == NN_INVALID);
    accepted += status == NN_OK;
  }
  CHECK(accepted > 0 && accepted < cases / 4);
}

TEST(a_model_file_cut_short_inside_a_text_is_refused) {
  const char text[] = "\"\\ud83d\\ude00 \xf0\x9f\x98\x80 \\\" \xc3\xa9\"";
  for (size_t size = 1; size < sizeof text; size++) {
    char *part = memcpy(malloc(size), text, size);
    CHECK((nn_model_text_check(part, size, &message) == NN_OK) == (size == sizeof text - 1));
    free(part);
  }
}
