/* How many threads to use when the user does not say. */
#include "base.h"

#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#ifdef __linux__
#include <sched.h>
#endif
#include <unistd.h>

enum { LONGEST_PATH = 2048 };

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

/* Reads up to two numbers. Those that are absent, or are "max", stay as they were. */
static void read_numbers(const char *folder, const char *name, long *first, long *second) {
  char path[LONGEST_PATH + 32];
  snprintf(path, sizeof path, "%s/%s", folder, name);
  FILE *file = fopen(path, "r");
  if (!file) return;
  if (fscanf(file, "%ld", first) == 1 && second && fscanf(file, "%ld", second) != 1) *second = 0;
  fclose(file);
}

/* Version 2 has both numbers in one file, and version 1 a file for each. */
static size_t group_quota(const char *folder) {
  long quota = 0, period = 0;
  read_numbers(folder, "cpu.max", &quota, &period);
  read_numbers(folder, "cpu.cfs_quota_us", &quota, NULL);
  read_numbers(folder, "cpu.cfs_period_us", &period, NULL);
  return quota > 0 && period > 0 ? nn_max_size(1, (size_t)(quota / period)) : NN_MAX_THREADS;
}

size_t nn_cgroup_quota(const char *mount, const char *membership) {
  size_t cores = NN_MAX_THREADS;
  FILE *file = fopen(membership, "r");
  if (!file) return cores;
  /* A line is "number:controllers:group", with no controllers in version 2. */
  for (char line[LONGEST_PATH / 2]; fgets(line, sizeof line, file);) {
    line[strcspn(line, "\n")] = 0;
    char *controllers = strchr(line, ':'), *group = controllers ? strchr(++controllers, ':') : NULL;
    if (!group) continue;
    *group++ = 0;
    if (*controllers && !strstr(controllers, "cpu")) continue;
    char folder[LONGEST_PATH];
    int top = snprintf(folder, LONGEST_PATH / 2, "%s/%s", mount, controllers);
    if (top >= LONGEST_PATH / 2) continue;
    strcat(folder, group);
    /* Each ancestor's quota binds too. A container sees its own group at the top. */
    for (char *end = strchr(folder, 0); end; end = strrchr(folder + top, '/')) {
      *end = 0;
      cores = nn_min_size(cores, group_quota(folder));
    }
  }
  fclose(file);
  return cores;
}

static size_t container_quota;
static void read_container_quota(void) {
  container_quota = nn_cgroup_quota("/sys/fs/cgroup", "/proc/self/cgroup");
}

static long from_environment(const char *name) {
  const char *text = getenv(name);
  return text ? strtol(text, NULL, 10) : 0;
}

size_t nn_default_threads(void) {
  static pthread_once_t once = PTHREAD_ONCE_INIT;
  pthread_once(&once, read_container_quota);
  const long limits[] = {permitted_cores(), (long)container_quota,
                         from_environment("OMP_NUM_THREADS"), from_environment("OMP_THREAD_LIMIT")};
  size_t threads = limits[0] > 0 ? NN_MAX_THREADS : 1;
  for (size_t i = 0; i < NN_COUNT(limits); i++) {
    if (limits[i] > 0) threads = nn_min_size(threads, (size_t)limits[i]);
  }
  return threads;
}
