#ifndef NN_FUZZ_TARGET_H
#define NN_FUZZ_TARGET_H

#include "../../csrc/support/base.h"

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size);
nn_status check_damaged_model(const uint8_t *bytes, size_t size, nn_message *message);
/* The inputs so far that got as far as training. */
extern size_t fuzz_fits;

#endif
