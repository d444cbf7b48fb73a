#ifndef NN_MODEL_CODING_H
#define NN_MODEL_CODING_H

#include "document.h"

/* Checks a model file's `columns`, `factors` and `inputs`, and counts the inputs. */
size_t nn_check_coding(nn_checker *checker, const nn_value *root);

#endif
