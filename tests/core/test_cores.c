/* CPU quotas, in mock trees of control groups. */
#include "support.h"

#ifdef __linux__
/* Runs the shell commands in a new folder, where they write `cgroup` and the groups' files. */
static size_t quota_after(const char *commands) {
  char folder[] = "/tmp/cgroups-XXXXXX", text[600];
  CHECK(mkdtemp(folder));
  snprintf(text, sizeof text, "cd %s && put() { mkdir -p $(dirname $1); echo $2 >> $1; } && %s",
           folder, commands);
  CHECK(system(text) == 0);
  snprintf(text, sizeof text, "%s/cgroup", folder);
  size_t cores = nn_cgroup_quota(folder, text);
  snprintf(text, sizeof text, "rm -r %s", folder);
  CHECK(system(text) == 0);
  return cores;
}

TEST(version_2_quotas_are_honoured) {
  CHECK(quota_after("true") == NN_MAX_THREADS);
  CHECK(quota_after("put cgroup 0::/; put cpu.max 'max 100000'") == NN_MAX_THREADS);
  CHECK(quota_after("put cgroup 0::/; put cpu.max '350000 100000'") == 3);
  CHECK(quota_after("put cgroup 0::/; put cpu.max '50000 100000'") == 1);
  CHECK(quota_after("put cgroup 0::/a/b; put a/cpu.max '20 10'; put a/b/cpu.max '50 10'") == 2);
}

TEST(version_1_quotas_are_honoured) {
  /* In a container, whose group is mounted at the top. */
  CHECK(quota_after("put cgroup 5:memory:/x; put cgroup 4:cpu,cpuacct:/docker/1f;"
                    "put cpu,cpuacct/cpu.cfs_quota_us 200000;"
                    "put cpu,cpuacct/cpu.cfs_period_us 100000") == 2);
  CHECK(quota_after("put cgroup 4:cpu:/job; put cpu/cpu.cfs_quota_us -1;"
                    "put cpu/cpu.cfs_period_us 10; put cpu/job/cpu.cfs_quota_us 40;"
                    "put cpu/job/cpu.cfs_period_us 10") == 4);
  CHECK(quota_after("put cgroup 4:cpu:/; put cpu/cpu.cfs_quota_us -1;"
                    "put cpu/cpu.cfs_period_us 10") == NN_MAX_THREADS);
}
#endif
