/* How many threads to use when the user does not say. */
#include "base.h"

#include <stdio.h>
#include <stdlib.h>
#if defined(_WIN32)
#include <pthread.h>
#elif defined(__linux__)
#include <sched.h>
#endif
#include <unistd.h>

static long permitted_cores(void) {
#if defined(_WIN32)
  return pthread_num_processors_np();
#else
#ifdef __linux__
  cpu_set_t permitted;
  if (sched_getaffinity(0, sizeof permitted, &permitted) == 0) return CPU_COUNT(&permitted);
#endif
  return sysconf(_SC_NPROCESSORS_ONLN);
#endif
}

/* A container may see every core of its host, yet be given the time of only a few. */
static long container_quota(void) {
  long quota, period, cores = 0;
  FILE *file = fopen("/sys/fs/cgroup/cpu.max", "r");
  if (!file) return 0;
  if (fscanf(file, "%ld %ld", &quota, &period) == 2 && period > 0) {
    cores = quota < period ? 1 : quota / period;
  }
  fclose(file);
  return cores;
}

static long from_environment(const char *name) {
  const char *text = getenv(name);
  return text ? strtol(text, NULL, 10) : 0;
}

size_t nn_default_threads(void) {
  const long limits[] = {permitted_cores(), container_quota(), from_environment("OMP_NUM_THREADS"),
                         from_environment("OMP_THREAD_LIMIT")};
  size_t threads = limits[0] > 0 ? NN_MAX_THREADS : 1;
  for (size_t i = 0; i < NN_COUNT(limits); i++) {
    if (limits[i] > 0) threads = nn_min_size(threads, (size_t)limits[i]);
  }
  return threads;
}
