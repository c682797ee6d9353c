VITAKYC := .build/release/vitakyc
DEMO_DIR ?= .demo
# Debian's Python, which sees the packages that .ci/install brings.
PYTHON := /usr/bin/python3

.PHONY: build demo lint format test test-all clean

build:
	@.ci/install build
	swift build -c release --static-swift-stdlib --product vitakyc

# Stays up on a terminal, and runs once otherwise.
demo: build
	@.ci/install demo
	@if [ -t 0 ] && [ -t 1 ]; then once=; else once=--once; fi; exec $(VITAKYC) demo --dir "$(DEMO_DIR)" $$once

lint:
	@.ci/install test
	swift format lint --strict --recursive --parallel Package.swift Sources Tests
	shellcheck .ci/install .ci/run
	flake8 Tests
	@test -z "$$(gofmt -l Tests | tee /dev/stderr)"

format:
	swift format --in-place --recursive --parallel Package.swift Sources Tests
	gofmt -w Tests

test: lint build
	swift test
	VITAKYC="$(abspath $(VITAKYC))" $(PYTHON) -m pytest Tests/EndToEnd

test-all: test

clean:
	rm -rf .build
