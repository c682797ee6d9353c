# "make pictures" at the top of the repository installs the libraries and runs this.
OUT ?= ../../../.build/pictures
# Debian's compiler, whatever the Swift toolchain puts first on the path.
CXX := g++
PACKAGES := jansson libcrypto libheif libjpeg libopenjp2 libpng libseccomp libwebp libwebpdemux openblas

SOURCES := $(wildcard *.cpp */*.cpp)
# dlib's templates take longest, so their file starts first.
SLOW := faces/locator.cpp
OBJECTS := $(patsubst %.cpp,$(OUT)/%.o,$(SLOW) $(filter-out $(SLOW),$(SOURCES)))

OPTIMISE := -O3
FLAGS := -std=c++20 -Wall -Wextra -Werror -I. -ffile-prefix-map=$(CURDIR)=. \
  -D_FORTIFY_SOURCE=2 -fstack-protector-strong -fstack-clash-protection \
  $(patsubst -I%,-isystem %,$(shell pkg-config --cflags $(PACKAGES)))
# dlib is linked statically, since its shared library's package depends on a model that bars commercial use.
LIBRARIES := -Wl,-z,relro,-z,now,--as-needed -l:libdlib.a $(shell pkg-config --libs $(PACKAGES))

.PHONY: all
all: $(OUT)/vitakyc-pictures $(OUT)/probe

$(OUT)/vitakyc-pictures: $(OBJECTS)
	$(CXX) $(LDFLAGS) -o $@ $^ $(LIBRARIES)

# No loop over pixels is in these.
$(filter $(addprefix $(OUT)/,main.o arguments.o files.o json.o faces/models.o jobs/% service/% evaluation/%),\
  $(OBJECTS)): private OPTIMISE := -O1

PROGRAM := ../vitakyc/Program.swift
$(OUT)/main.o: $(PROGRAM)
$(OUT)/main.o: private FLAGS += -DVERSION='$(shell sed -n 's/^let programVersion = //p' $(PROGRAM))'

$(OUT)/standard.hpp.gch: standard.hpp
	@mkdir -p $(@D)
	cp $< $(@D)
	$(CXX) $(FLAGS) $(OPTIMISE) $(CXXFLAGS) -o $@ $<

$(OUT)/%.o: %.cpp | $(OUT)/standard.hpp.gch
	@mkdir -p $(@D)
	$(CXX) $(FLAGS) $(OPTIMISE) $(CXXFLAGS) -include $(OUT)/standard.hpp -MMD -MP -c -o $@ $<

# For the tests: it tries what a job must not be able to do.
PROBE := ../../../Tests/EndToEnd/Pictures/probe.cpp
$(OUT)/probe: $(PROBE) $(OUT)/service/confinement.o $(OUT)/files.o
	$(CXX) $(FLAGS) -O1 -include $(OUT)/standard.hpp -o $@ $^ -lseccomp

WRITTEN := $(SOURCES) $(PROBE) $(wildcard *.hpp */*.hpp)

.PHONY: lint format
lint:
	clang-format --style=file:.clang-format --dry-run --Werror $(WRITTEN)
	cppcheck --quiet --std=c++20 --language=c++ --enable=warning,performance,portability --inline-suppr \
	  --error-exitcode=1 -j2 -I. -DVERSION='""' $(SOURCES) $(PROBE)

format:
	clang-format --style=file:.clang-format -i $(WRITTEN)

-include $(OBJECTS:.o=.d)
