/* Threads that do the same set of tasks round after round, the calling thread among them. */
#ifndef NN_POOL_H
#define NN_POOL_H

#include "pace.h"

typedef struct nn_pool nn_pool;
/* `thread` is 0 on the calling thread. */
typedef void (*nn_task)(void *context, size_t task, size_t thread, nn_pacer *pacer);

/* Starts up to `threads` - 1 threads. NULL means that the caller is on its own. */
nn_pool *nn_pool_start(size_t threads, size_t task_count, nn_task task, void *context,
                       nn_cancel_token *token);
/* Returns once every task has been done once. */
void nn_pool_round(nn_pool *pool, nn_pacer *pacer);
void nn_pool_stop(nn_pool *pool);

#endif
