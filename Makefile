# Each target builds what it needs, starting with the environment.
# BLAS picks the environment: openblas, or netlib for the reference BLAS.
BLAS ?= openblas
PROBEN1 ?= $(wildcard ../shared/proben1)

RUN = scripts/run $(BLAS)
PYTEST = python -m pytest -q -n 2
BENCH = $(RUN) python -m benchmarks $(if $(PROBEN1),--data $(PROBEN1))
CORE = $(wildcard csrc/*.h csrc/*/*.[ch] csrc/*/*/*.[ch])
C_FILES = $(CORE) $(wildcard rpkg/src/*.[ch] tests/core/*.[ch] benchmarks/*.c)
R_PACKAGE = $(shell find rpkg -type f ! -name '*.o' ! -name '*.so' ! -path 'rpkg/tests/*')

.PHONY: demo build python r test lint test-core test-python test-blas check-r test-arm fuzz soak \
  bench bench-peers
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

test-python: build
	$(RUN) $(PYTEST) tests/python tests/papers tests/docs tests/install

# What depends on the BLAS. One test always needs the reference BLAS as well.
test-blas: build .env/netlib.done
	$(RUN) $(PYTEST) tests/parity tests/bridge
	$(RUN) Rscript -e 'testthat::test_local("rpkg", load_package = "installed", reporter = "summary")'

check-r: .env/$(BLAS).done
	$(RUN) scripts/check-r-package

# Needs a cross compiler and qemu; on Debian, gcc-aarch64-linux-gnu and qemu-user.
test-arm:
	$(MAKE) -s -j2 -f tests/core/Makefile OUT=.build/core/arm CC=aarch64-linux-gnu-gcc FLAVOUR='-O2 -static'
	EFFORT=0.5 qemu-aarch64 .build/core/arm/run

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
