/* Preloaded, this gives a process the odd arithmetic that the macro ODDITY names. */
#define _GNU_SOURCE
#include <dlfcn.h>
#include <math.h>
#include <stdbool.h>
#include <stdint.h>
#include <string.h>

#define IS(name) (strcmp(ODDITY, name) == 0)
#define CALLED_BY_R is_in_r(__builtin_return_address(0))
#define REAL(name)               \
  static double (*real)(double); \
  if (!real) real = (double (*)(double))dlsym(RTLD_NEXT, name)

static bool is_in_r(void *address) {
  static void *last, *last_in_r;
  Dl_info found;
  if (address != last && address != last_in_r && dladdr(address, &found))
    *(strstr(found.dli_fname, "libR.") ? &last_in_r : &last) = address;
  return address == last_in_r;
}

/* Moves one result in eight by some places. Exact values such as 0 and 1 stay. */
static double nudge(double x, uint64_t places) {
  uint64_t bits;
  memcpy(&bits, &x, sizeof x);
  if (isnormal(x) && bits % 8 == 3) bits -= places;
  memcpy(&x, &bits, sizeof x);
  return x;
}

double exp(double x) {
  REAL("exp");
  if (IS("rough exp")) return nudge(real(x), 1 << 20);
  return nudge(real(x), IS("other exp") || (IS("R's own functions") && CALLED_BY_R));
}

double log(double x) {
  REAL("log");
  return nudge(real(x), IS("R's own functions") && CALLED_BY_R);
}

double tanh(double x) {
  REAL("tanh");
  if (IS("rough tanh") || (IS("R's own functions") && CALLED_BY_R)) {
    double t = expm1(-2 * fabs(x));
    return copysign(-t / (2 + t), x);
  }
  return real(x);
}

/* As loading a library that was built with -ffast-math does. */
__attribute__((constructor)) static void flush_subnormals(void) {
  if (!IS("flushed subnormals")) return;
#ifdef __x86_64__
  __builtin_ia32_ldmxcsr(__builtin_ia32_stmxcsr() | 0x8040);
#else
  __asm__ volatile("msr fpcr, %0" : : "r"(UINT64_C(1) << 24));
#endif
}
