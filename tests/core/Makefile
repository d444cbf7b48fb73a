# Builds the core's tests in one flavour: make -f tests/core/Makefile OUT=DIR [CC=] [FLAVOUR=]
FLAVOUR ?= -O2
WARNINGS = -Wall -Wextra -Wpedantic -Wshadow -Wstrict-prototypes -Werror
CORE = $(wildcard csrc/*/*.c csrc/*/*/*.c)
HEADERS = $(wildcard csrc/*.h csrc/*/*.h csrc/*/*/*.h tests/core/*.h)
objects = $(patsubst %.c,$(OUT)/%.o,$(1))

$(OUT)/run: $(call objects,$(CORE) $(wildcard tests/core/*.c))
	$(CC) $(FLAVOUR) $^ -Wl,--wrap=calloc,--wrap=pthread_create -pthread -lm -o $@

$(OUT)/fuzz: $(call objects,$(CORE) tests/core/fuzz_target.c tests/core/model_target.c)
	$(CC) $(FLAVOUR) -fsanitize=fuzzer $^ -pthread -lm -o $@

$(OUT)/%.o: %.c $(HEADERS)
	@mkdir -p $(@D)
	$(CC) -std=c11 -g $(WARNINGS) $(FLAVOUR) -c $< -o $@
