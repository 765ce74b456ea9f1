# The development build: the core without Node, its tests and fuzzers, and (under cmake-js) the
# addon. Installs and prebuilds use binding.gyp.
cmake_minimum_required(VERSION 3.20)
project(rockchuck LANGUAGES CXX)

set(ROCKCHUCK_SANITIZE "" CACHE STRING "A value for -fsanitize=, such as address,undefined or thread")
option(ROCKCHUCK_TESTS "Build the core's tests (needs doctest)" ON)
option(ROCKCHUCK_FUZZ "Build the libFuzzer targets (needs clang)" OFF)

set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)
set(CMAKE_CXX_VISIBILITY_PRESET hidden)
set(CMAKE_VISIBILITY_INLINES_HIDDEN ON)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
# Development builds keep their assertions, even when optimised.
add_compile_options(-Wall -Wextra -UNDEBUG)

if(ROCKCHUCK_SANITIZE)
  add_compile_options(-fsanitize=${ROCKCHUCK_SANITIZE} -fno-sanitize-recover=all
                      -fno-omit-frame-pointer -O1 -g1)
  add_compile_definitions(_GLIBCXX_ASSERTIONS)
  add_link_options(-fsanitize=${ROCKCHUCK_SANITIZE})
elseif(NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release)
endif()
if(ROCKCHUCK_FUZZ)
  add_compile_options(-fsanitize=fuzzer-no-link)
endif()

execute_process(COMMAND sh ${PROJECT_SOURCE_DIR}/scripts/list-sources.sh
                OUTPUT_VARIABLE sources OUTPUT_STRIP_TRAILING_WHITESPACE COMMAND_ERROR_IS_FATAL ANY)
string(REPLACE "\n" ";" sources "${sources}")
# Unused but for its effect: the list is read again whenever a source comes or goes.
file(GLOB_RECURSE watched CONFIGURE_DEPENDS native/*.cpp)

set(core_sources ${sources})
list(FILTER core_sources EXCLUDE REGEX "^native/node/")
find_package(Threads REQUIRED)
add_library(rockchuck_core STATIC ${core_sources})
target_include_directories(rockchuck_core PUBLIC native)
target_link_libraries(rockchuck_core PUBLIC Threads::Threads)

if(CMAKE_JS_VERSION)
  list(FILTER sources INCLUDE REGEX "^native/node/")
  add_library(rockchuck MODULE ${sources})
  target_include_directories(rockchuck SYSTEM PRIVATE ${CMAKE_JS_INC})
  target_compile_definitions(rockchuck PRIVATE NAPI_VERSION=8 NAPI_CPP_EXCEPTIONS
                             NODE_API_SWALLOW_UNTHROWABLE_EXCEPTIONS)
  target_link_libraries(rockchuck PRIVATE rockchuck_core)
  # node-gyp-build loads it from here when ROCKCHUCK_PREBUILD names this build's folder.
  set_target_properties(rockchuck PROPERTIES PREFIX "" SUFFIX .node
                        LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/build/Release)
  if(NOT APPLE)
    target_link_options(rockchuck PRIVATE LINKER:-z,nodelete)
  endif()
endif()

if(ROCKCHUCK_TESTS)
  find_package(doctest REQUIRED)
  file(GLOB test_sources CONFIGURE_DEPENDS test/native/*.cpp)
  add_executable(rockchuck_tests ${test_sources})
  target_link_libraries(rockchuck_tests PRIVATE rockchuck_core doctest::doctest)
  target_compile_definitions(rockchuck_tests PRIVATE FIXTURES="${PROJECT_SOURCE_DIR}/test/fixtures")
  enable_testing()
  add_test(NAME core COMMAND rockchuck_tests)
endif()

if(ROCKCHUCK_FUZZ)
  file(GLOB fuzzer_sources CONFIGURE_DEPENDS test/fuzz/*_fuzzer.cpp)
  foreach(source ${fuzzer_sources})
    cmake_path(GET source STEM fuzzer)
    add_executable(${fuzzer} ${source})
    target_link_libraries(${fuzzer} PRIVATE rockchuck_core)
    target_link_options(${fuzzer} PRIVATE -fsanitize=fuzzer)
  endforeach()
endif()
