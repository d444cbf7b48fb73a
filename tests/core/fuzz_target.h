#ifndef NN_FUZZ_TARGET_H
#define NN_FUZZ_TARGET_H

#include <stddef.h>
#include <stdint.h>

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size);
/* The inputs so far that got as far as training. */
extern size_t fuzz_fits;

#endif
