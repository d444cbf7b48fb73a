/* Refuses the text on which JSON libraries disagree, before one of them parses it. They differ on
 * comments, NaN, other encodings, NUL, half a surrogate pair and deep nesting. */
#include "document.h"

#include <stdlib.h>

/* The bytes of the character at `text`, or 0 unless it is well-formed UTF-8. */
static size_t character_size(const unsigned char *text, size_t left) {
  static const uint32_t least[] = {0, 0, 0x80, 0x800, 0x10000};
  size_t size = text[0] >= 0xf0 ? 4 : text[0] >= 0xe0 ? 3 : 2;
  if (text[0] < 0xc0 || text[0] > 0xf7 || size > left) return 0;
  uint32_t code = text[0] & (0x7fu >> size);
  for (size_t i = 1; i < size; i++) {
    if (text[i] >> 6 != 2) return 0;
    code = code << 6 | (text[i] & 0x3f);
  }
  return code >= least[size] && code <= 0x10ffff && code >> 11 != 0xd800 >> 11 ? size : 0;
}

/* The value of \uXXXX, or 0 if something else is there. */
static unsigned long code_unit(const unsigned char *text, size_t left) {
  char digits[5] = "";
  if (left < 6 || text[0] != '\\' || text[1] != 'u') return 0;
  memcpy(digits, text + 2, 4);
  return strspn(digits, "0123456789abcdefABCDEF") == 4 ? strtoul(digits, NULL, 16) : 0;
}

/* The bytes of the escape at `text`, or 0 unless it stands for a character other than NUL. */
static size_t escape_size(const unsigned char *text, size_t left) {
  if (left >= 2 && text[1] != 'u') return 2;
  unsigned long unit = code_unit(text, left);
  if (unit >> 10 == 0xd800 >> 10)
    return code_unit(text + 6, left - 6) >> 10 == 0xdc00 >> 10 ? 12 : 0;
  return unit == 0 || unit >> 10 == 0xdc00 >> 10 ? 0 : 6;
}

static size_t quoted_size(const unsigned char *text, size_t left) {
  if (text[0] == '\\') return escape_size(text, left);
  return text[0] >= 0x80 ? character_size(text, left) : text[0] >= ' ';
}

nn_status nn_model_text_check(const char *file, size_t size, nn_message *message) {
  bool may_be_unquoted[256] = {false};
  for (const char *c = " \t\n\r{}[],:\"0123456789+-.Etruefalsenull"; *c; c++)
    may_be_unquoted[(int)*c] = true;

  const unsigned char *text = (const unsigned char *)file;
  size_t line = 1, depth = 0, opening = 0;
  bool is_quoted = false;
  for (size_t at = 0, step; at < size; at += step) {
    unsigned char c = text[at];
    step = is_quoted ? quoted_size(text + at, size - at) : may_be_unquoted[c];
    if (!step && !is_quoted)
      return nn_fail(message, NN_INVALID, "line %.0f is not JSON", (double)line);
    if (!step) {
      return nn_fail(message, NN_INVALID,
                     "the text that starts \"%.*s\" has a NUL or is not valid UTF-8, in line %.0f",
                     (int)nn_min_size(at - opening, 60), file + opening, (double)line);
    }
    if (c == '"') opening = at + 1;
    line += c == '\n';
    is_quoted ^= c == '"';
    if (is_quoted) continue;
    if ((c == ']' || c == '}') && depth) depth--;
    if ((c == '[' || c == '{') && ++depth > NN_MAX_NESTING)
      return nn_fail(message, NN_INVALID, "line %.0f is nested too deep", (double)line);
  }
  return is_quoted ? nn_fail(message, NN_INVALID, "it is not JSON") : NN_OK;
}
