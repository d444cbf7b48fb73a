# Each target builds what it needs, starting with the environment.
# BLAS picks the environment: openblas, or netlib for the reference BLAS.
BLAS ?= openblas
PROBEN1 ?= $(wildcard ../shared/proben1)

RUN = scripts/run $(BLAS)
PYTEST = python -m pytest -q -n 2
BENCH = $(RUN) python -m benchmarks $(if $(PROBEN1),--data $(PROBEN1))
CORE = $(wildcard csrc/*.h csrc/*/*.[ch] csrc/*/*/*.[ch])
C_FILES = $(CORE) $(wildcard rpkg/src/*.[ch] tests/*/*.[ch] benchmarks/*.c)
R_PACKAGE = $(shell find rpkg -type f ! -name '*.o' ! -name '*.so' ! -path 'rpkg/tests/*')

.PHONY: demo build python r test lint test-core test-python test-blas check-r test-arm test-windows \
  test-oldest fuzz soak bench bench-peers bench-models
.SECONDARY:

demo: build
	$(RUN) python -m benchmarks.demo

# ---- Building ----

build: python r
python: .build/python.done
r: .build/$(BLAS)/r.done

.env/%.done: environment.yml
	scripts/make-environment $* environment.yml 'libblas=*=*$*'
	touch $@

.env/peers.done: benchmarks/peers/environment.yml
	scripts/make-environment peers $<
	touch $@

.build/python.done: $(CORE) setup.py neuralnet_py/_build.py | .env/$(BLAS).done
	$(RUN) python setup.py --quiet build_ext --inplace --force --build-temp .build/python
	touch $@

# The library is linked afresh each time, since it must find this environment's BLAS.
.build/%/r.done: $(CORE) $(R_PACKAGE) .env/%.done
	mkdir -p $(@D)/rlib
	rm -f rpkg/src/*.so
	MAKEFLAGS="-s -j2" scripts/run $* R CMD INSTALL --library=$(@D)/rlib rpkg
	touch $@

# ---- Testing ----

test: lint test-core test-python check-r
	$(MAKE) test-blas BLAS=openblas
	$(MAKE) test-blas BLAS=netlib

lint: build
	$(RUN) ruff check
	$(RUN) ruff format --check
	$(RUN) mypy
	$(RUN) python scripts/check-layers.py
	$(RUN) actionlint
	$(RUN) lint-imports --no-cache
	@$(RUN) clang-format --dry-run --Werror $(C_FILES)
	$(RUN) sh -c '$$CC -std=gnu11 -Wall -Wextra -Wshadow -Werror -fsyntax-only \
	  -isystem $$R_HOME/include rpkg/src/*.c benchmarks/*.c'
	$(RUN) Rscript scripts/lint.R

# The core's own tests: $(call core,NAME,make's arguments) builds one flavour of them.
core = $(RUN) $(MAKE) -s -j2 -f tests/core/Makefile OUT=.build/core/$(1) $(2)
SANITIZE = -O1 -fsanitize=address,undefined,float-cast-overflow -fno-sanitize-recover=all

test-core: .env/$(BLAS).done
	$(call core,gcc) && EFFORT=5 .build/core/gcc/run
	$(call core,clang,CC=clang) && EFFORT=5 .build/core/clang/run
	$(call core,asan,FLAVOUR='$(SANITIZE)') && .build/core/asan/run
	$(call core,tsan,FLAVOUR='-O1 -fsanitize=thread') && .build/core/tsan/run threads
	$(call core,fused,CC=clang FLAVOUR='-O1 -march=native -ffp-contract=fast')
	.build/core/fused/run threads 2>&1 | grep -q 'This build fuses'

test-python: build
	$(RUN) $(PYTEST) tests/python tests/papers tests/docs tests/install

# What depends on the BLAS. One test always needs the reference BLAS as well.
test-blas: build .env/netlib.done
	$(RUN) $(PYTEST) tests/parity tests/bridge tests/conformance
	$(RUN) Rscript -e 'testthat::test_local("rpkg", load_package = "installed", reporter = "summary")'

check-r: .env/$(BLAS).done
	$(RUN) scripts/check-r-package

# ---- Other platforms. The first two need Debian or Ubuntu, and install their tools from it. ----

PLATFORMS ?= .build/platforms
ARM_FITS ?= 60
cross = $(MAKE) -s -j2 -f tests/core/Makefile OUT=.build/core/$(1) CC=$(2) FLAVOUR='-O2 -static $(3)'

$(PLATFORMS)/arm.done: tests/platforms/set-up-arm | .env/$(BLAS).done
	$(RUN) $< $(PLATFORMS)/arm
	touch $@

test-arm: $(PLATFORMS)/arm.done
	scripts/need-debian gcc-aarch64-linux-gnu libc6-dev-arm64-cross qemu-user-static
	$(call cross,arm,aarch64-linux-gnu-gcc)
	EFFORT=0.1 qemu-aarch64-static .build/core/arm/run
	tests/platforms/run-arm $(PLATFORMS)/arm $(ARM_FITS)

test-windows:
	scripts/need-debian gcc-mingw-w64-x86-64-posix wine wine64
	$(call cross,windows,x86_64-w64-mingw32-gcc-posix,-Xassembler -muse-unaligned-vector-move)
	mkdir -p $(PLATFORMS)
	WINEPREFIX=$(abspath $(PLATFORMS))/wine WINEDEBUG=-all wine .build/core/windows/run.exe

$(PLATFORMS)/oldest.done: tests/platforms/set-up-oldest tests/platforms/oldest.yml pyproject.toml \
  | .env/openblas.done .env/netlib.done
	$< $(PLATFORMS)/oldest
	touch $@

test-oldest: $(PLATFORMS)/oldest.done
	tests/platforms/run-oldest $(PLATFORMS)

# ---- Longer searches ----

# At -O0, because Clang takes minutes to instrument the unrolled kernels.
FUZZ_SECONDS ?= 300
fuzz: .env/$(BLAS).done
	$(call core,fuzz,CC=clang FLAVOUR='$(SANITIZE) -O0 -fsanitize=fuzzer-no-link' .build/core/fuzz/fuzz)
	cd .build/core/fuzz && mkdir -p corpus && ./fuzz -max_len=1200 -len_control=0 -max_total_time=$(FUZZ_SECONDS) corpus

soak:
	$(MAKE) build BLAS=openblas
	$(MAKE) build BLAS=netlib
	printf '%s\n' openblas netlib | xargs -P 2 -I{} scripts/run {} python tests/parity/soak.py

# ---- Timing. ARGS picks sections, as in `make bench ARGS="sag slr"`. ----

bench: build
	$(BENCH) $(ARGS)

bench-peers: build .env/peers.done
	$(BENCH) peers $(ARGS)

bench-models: build
	$(RUN) python -m benchmarks.models $(if $(PROBEN1),--data $(PROBEN1)) $(ARGS)

# ---- Rewrites the manual's tables and pictures of the papers' experiments. ----

.PHONY: reproductions
reproductions: build
	$(RUN) python scripts/refresh-reproductions.py $(PROBEN1)
