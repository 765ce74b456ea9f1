// Entry point of the core's tests; every *_test.cpp in this folder registers its own cases.
#define DOCTEST_CONFIG_IMPLEMENT_WITH_MAIN
#include <doctest/doctest.h>
