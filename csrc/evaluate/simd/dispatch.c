#include "kernel.h"

extern const nn_kernel nn_kernel_avx512, nn_kernel_avx2, nn_kernel_baseline;

static const nn_kernel *available(size_t index) {
  const nn_kernel *kernels[3];
  size_t count = 0;
#ifdef __x86_64__
  if (__builtin_cpu_supports("avx512f") && __builtin_cpu_supports("avx512dq")) {
    kernels[count++] = &nn_kernel_avx512;
  }
  if (__builtin_cpu_supports("avx2") && __builtin_cpu_supports("fma")) {
    kernels[count++] = &nn_kernel_avx2;
  }
#endif
  kernels[count++] = &nn_kernel_baseline;
  return index < count ? kernels[index] : NULL;
}

const char *nn_kernel_name(size_t index) {
  const nn_kernel *kernel = available(index);
  return kernel ? kernel->name : NULL;
}

const nn_kernel *nn_kernel_named(const char *name) {
  const nn_kernel *kernel;
  for (size_t i = 0; (kernel = available(i)); i++) {
    if (strcmp(name, "auto") == 0 || strcmp(name, kernel->name) == 0) break;
  }
  return kernel;
}
