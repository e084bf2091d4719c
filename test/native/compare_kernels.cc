// Runs the fuzz target on numbered inputs, where there is no libFuzzer. Prints the sets of kernels that it
// compared, then how many hits.
#include <cstdio>
#include <span>
#include <string>

#include "kernels/kernels.h"

namespace adtopic {
size_t CompareKernels(std::span<const uint8_t> input);
}

int main(int, char** arguments) {
  size_t hits = 0;
  for (int seed = std::stoi(arguments[1]); seed > 0; seed--) {
    const uint8_t input[] = {static_cast<uint8_t>(seed), static_cast<uint8_t>(seed >> 8),
                             static_cast<uint8_t>(seed >> 16)};
    hits += adtopic::CompareKernels(input);
  }
  for (const adtopic::Kernels* kernels : adtopic::UsableKernels()) std::printf("%s ", kernels->name);
  std::printf("%zu\n", hits);
}
