# Each target builds what it needs. BLAS picks the environment: openblas, or netlib (the reference).
BLAS ?= openblas
RUN = scripts/run $(BLAS)
CORE = $(wildcard csrc/*.[ch] csrc/*/*.[ch])
R_PACKAGE = $(shell find rpkg -type f ! -name '*.o' ! -name '*.so' ! -path 'rpkg/tests/*')

.PHONY: build python r
.SECONDARY:

build: python r
python: .build/python.done
r: .build/$(BLAS)/r.done

.env/%.done: environment.yml
	scripts/make-environment $*
	touch $@

.build/python.done: $(CORE) $(wildcard setup.py neuralnet_py/_build*.py) | .env/$(BLAS).done
	$(RUN) python setup.py --quiet build_ext --inplace --force --build-temp .build/python
	touch $@

.build/%/r.done: $(CORE) $(R_PACKAGE) .env/%.done
	mkdir -p $(@D)/rlib
	scripts/run $* R CMD INSTALL --library=$(@D)/rlib rpkg
	touch $@
