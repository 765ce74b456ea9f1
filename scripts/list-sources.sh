#!/bin/sh
# The one list of C++ sources, read by both binding.gyp and CMakeLists.txt.
cd "$(dirname "$0")/.." && find native -name '*.cpp' | LC_ALL=C sort
