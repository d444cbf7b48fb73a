"""Tells cffi how to compile the core. setup.py runs this from the project's root."""

import os
import platform
import re
import sys
from glob import glob
from pathlib import Path

from cffi import FFI

# NumPy's vectorised functions need not round as the C library's do, and R uses the C library's.
LIBM = "exp expm1 log log1p log2 log10 sin cos tan asin acos atan sinh cosh tanh"

DECLARATIONS = """
extern "Python" bool poll_signals(void *);
extern "Python" bool apply_activation(void *, double *, double *, size_t, size_t);
extern "Python" bool apply_loss(void *, const double *, const double *, double *, double *,
                                size_t, size_t);
extern "Python" bool ask_host(void *, const char *, nn_operand, nn_operand, double *, size_t);
void map_power(double *values, const double *exponents, size_t count);
void point_to_columns(const double **columns, size_t count, const double *first, ptrdiff_t step);
"""

GLUE = """
#include <math.h>
#include "neuralnet_core.h"

/* R squares by multiplying. */
static void map_power(double *values, const double *exponents, size_t count) {
  for (size_t i = 0; i < count; i++)
    values[i] = exponents[i] == 2 ? values[i] * values[i] : pow(values[i], exponents[i]);
}

static void point_to_columns(const double **columns, size_t count, const double *first,
                             ptrdiff_t step) {
  for (size_t j = 0; j < count; j++) columns[j] = first + (ptrdiff_t)j * step;
}
"""

for name in LIBM.split():
    signature = f"void libm_{name}(double *values, size_t count)"
    DECLARATIONS += f"{signature};\n"
    GLUE += f"static {signature} {{ while (count--) values[count] = {name}(values[count]); }}\n"


def core_files(suffix: str) -> list[str]:
    return sorted(glob(f"csrc/**/*{suffix}", recursive=True))


compile_flags = ["-pthread", "-ffp-contract=off"]  # these come after the user's CFLAGS
link_flags = ["-pthread"]
if sys.platform == "win32":
    link_flags.append("-static")  # or the wheel would need MinGW's DLLs
    if platform.machine() == "AMD64" and "clang" not in os.environ.get("CC", ""):
        compile_flags.append("-Wa,-muse-unaligned-vector-move")  # GCC misaligns AVX spills there

header = Path("csrc/neuralnet_core.h").read_text(encoding="utf-8")
builder = FFI()
builder.cdef(re.sub(r"^#.*$", "", header, flags=re.MULTILINE) + DECLARATIONS)
builder.set_source(
    "neuralnet_py._cffi",
    GLUE,
    sources=core_files(".c"),
    depends=core_files(".h"),
    include_dirs=["csrc"],
    libraries=["m"],
    extra_compile_args=compile_flags,
    extra_link_args=link_flags,
    py_limited_api=True,
)
