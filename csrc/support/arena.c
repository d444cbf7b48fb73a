#include "base.h"

#include <stdlib.h>
#ifdef __linux__
#include <sys/mman.h>
#endif

enum { ALIGNMENT = 64, OVERHEAD = sizeof(void *) + 2 * ALIGNMENT };

static char *align_up(char *address, size_t alignment) {
  return address + (-(uintptr_t)address & (alignment - 1));
}

/* A large array is often written just once, and then its page faults cost more than the work. */
static void ask_for_huge_pages(char *block, size_t bytes) {
#ifdef MADV_HUGEPAGE
  const size_t page = 2 << 20;
  if (bytes >= 4 * page) madvise(align_up(block, page), (bytes / page - 1) * page, MADV_HUGEPAGE);
#else
  (void)block, (void)bytes;
#endif
}

void *nn_arena_take(nn_arena *arena, size_t count, size_t size) {
  size_t bytes;
  bool overflows = __builtin_mul_overflow(count, size, &bytes) || bytes > PTRDIFF_MAX - OVERHEAD;
  char *block = arena->failed || overflows ? NULL : calloc(1, bytes + OVERHEAD);
  if (!block) {
    arena->failed = true;
    return NULL;
  }
  ask_for_huge_pages(block, bytes);
  *(void **)block = arena->newest;
  arena->newest = block;
  return align_up(block + sizeof(void *), ALIGNMENT);
}

double *nn_arena_matrix(nn_arena *arena, size_t rows, size_t columns) {
  size_t count;
  if (__builtin_mul_overflow(rows, columns, &count)) count = SIZE_MAX;
  return nn_arena_take(arena, count, sizeof(double));
}

void nn_arena_free(nn_arena arena) {
  for (void *block = arena.newest, *older; block; block = older) {
    older = *(void **)block;
    free(block);
  }
}
