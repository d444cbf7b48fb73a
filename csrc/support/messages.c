#include "base.h"

#include <stdarg.h>
#include <stdio.h>

nn_status nn_fail(nn_message *message, nn_status status, const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  vsnprintf(message->text, sizeof message->text, format, arguments);
  va_end(arguments);
  return status;
}

nn_status nn_fail_for_memory(nn_message *message) {
  return nn_fail(message, NN_NO_MEMORY,
                 "Not enough memory for this network and data: use fewer rows, a smaller 'hidden' "
                 "or a smaller 'rep'.");
}

nn_status nn_fail_as_stopped(nn_message *message) {
  return nn_fail(message, NN_STOPPED, "A callback stopped the work.");
}

void nn_message_list(nn_message *message, size_t index, const char *item) {
  size_t used = strlen(message->text);
  snprintf(message->text + used, sizeof message->text - used, "%s\"%s\"", index ? ", " : " ", item);
}
