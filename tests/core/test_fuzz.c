#include "support.h"

#include "fuzz_target.h"

TEST(arbitrary_arguments_are_accepted_or_refused) {
  uint8_t bytes[1200];
  int cases = scaled(5000);
  for (int i = 0; i < cases; i++) {
    for (size_t j = 0; j < sizeof bytes; j++) bytes[j] = (uint8_t)below(256);
    LLVMFuzzerTestOneInput(bytes, below(4) ? sizeof bytes : below(sizeof bytes));
  }
  CHECK(fuzz_fits > (size_t)cases / 10 && fuzz_fits < (size_t)cases);
}
