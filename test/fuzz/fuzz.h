// What the fuzzers share. Each defines `seeds` and `try_input`, and includes this once.
//
// With ROCKCHUCK_FUZZ_SEEDS=DIR a fuzzer first writes its seeds there, so they always have the
// present format.
#pragma once

#include <iostream>
#include <vector>

#include "../native/scratch.h"
#include "base/bytes.h"
#include "base/error.h"

namespace rockchuck::fuzz {

std::vector<std::string> seeds();
void try_input(Bytes input);

inline void require(bool holds, std::string_view what) {
  if (holds) return;
  std::cerr << "Expected that " << what << ".\n";
  std::abort();
}

// False if the work was refused. Any other error ends the run.
template <class Work> bool is_accepted(std::initializer_list<Code> refusals, Work work) {
  try {
    work();
    return true;
  } catch (const Error& error) {
    if (std::ranges::count(refusals, error.code()) == 0) throw;
    return false;
  }
}

} // namespace rockchuck::fuzz

extern "C" int LLVMFuzzerInitialize(int* /*count*/, char*** /*arguments*/) {
  const char* directory = std::getenv("ROCKCHUCK_FUZZ_SEEDS");
  if (directory == nullptr) return 0;
  size_t number = 0;
  for (const std::string& seed : rockchuck::fuzz::seeds()) {
    rockchuck::test::write_file(directory + ("/seed-" + std::to_string(++number)), seed);
  }
  return 0;
}

extern "C" int LLVMFuzzerTestOneInput(const uint8_t* bytes, size_t size) {
  rockchuck::fuzz::try_input({bytes, size});
  return 0;
}
