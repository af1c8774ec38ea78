# The everyday commands. CMakePresets.json holds the settings, and dependencies.txt what may be fetched.
.PHONY: build test lint format demo release clean configure tools

export PATH := $(CURDIR)/.deps/tools/bin:$(PATH)

build: configure
	cmake --build --preset default

test: build
	cmake --build --preset default --target lint
	ctest --preset default

lint format: configure
	cmake --build --preset default --target $@

# Kernels for the first GPU alone, or none if there is no GPU from Ampere on.
capability = $(shell nvidia-smi --id=0 --query-gpu=compute_cap --format=csv,noheader 2>/dev/null | tr -d .)
architecture = $(patsubst 90,90a,$(filter 8% 9% 10% 11% 12%,$(capability)))

demo: tools
	cmake --preset demo $(if $(architecture),-DBLASALT_CUDA=ON -DCMAKE_CUDA_ARCHITECTURES=$(architecture)-real,-DBLASALT_CUDA=OFF)
	cmake --build --preset demo
	build/demo/bin/blasalt_demo

release: tools
	cmake --preset release
	cmake --build --preset release

clean:
	rm -rf build

configure: tools
	cmake --preset default

# Listing the presets fails on a CMake that is too old for them.
tools:
	@{ cmake --list-presets && ninja --version; } >/dev/null 2>&1 || cmake/provide.sh tools
