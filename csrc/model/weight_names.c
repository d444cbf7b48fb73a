/* neuralnet's names for units and weights. */
#include "layout.h"

typedef struct {
  char *text;
  size_t size, used;
} writer;

static void put(writer *w, const char *text, size_t length) {
  if (w->used + length <= w->size && length > 0) memcpy(w->text + w->used, text, length);
  w->used += length;
}

static void put_text(writer *w, const char *text) { put(w, text, strlen(text)); }

static void put_count(writer *w, size_t count) {
  if (count >= 10) put_count(w, count / 10);
  put(w, &"0123456789"[count % 10], 1);
}

/* Units count from 1, after the bias. Hidden ones have no `names`. */
static void put_unit(writer *w, const char *const *names, size_t layer, size_t unit) {
  if (unit == 0 || names) {
    put_text(w, unit == 0 ? "Intercept" : names[unit - 1]);
    return;
  }
  put_count(w, layer), put_text(w, "layhid"), put_count(w, unit);
}

size_t nn_weight_names(const nn_layout *layout, const char *const *inputs,
                       const char *const *outputs, nn_name_part part, char *text, size_t size) {
  writer w = {text, size, 0};
  for (size_t l = 0; l < layout->layer_count; l++) {
    const char *const *sources = l == 0 ? inputs : NULL;
    const char *const *targets = l + 1 == layout->layer_count ? outputs : NULL;
    for (size_t to = 1; to <= layout->sizes[l + 1]; to++) {
      for (size_t from = 0; from <= layout->sizes[l]; from++) {
        if (part != NN_NAME_TO) put_unit(&w, sources, l, from);
        if (part == NN_NAME_WHOLE) put_text(&w, ".to.");
        if (part != NN_NAME_FROM) put_unit(&w, targets, l + 1, to);
        put(&w, "", 1);
      }
    }
  }
  return w.used;
}
