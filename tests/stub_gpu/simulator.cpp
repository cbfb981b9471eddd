// A stand-in for GPGPU-Sim's libcudart.so, which simulates nothing. A launch runs the shell command
// in $STUB_SIMULATOR_COMMAND, with which a test replays recorded output and leaves the kernel's
// result in device.bin. If the command fails the stub exits with status 0, as GPGPU-Sim often does.
#include <cstdio>
#include <cstdlib>

// NOLINTBEGIN(bugprone-reserved-identifier,readability-identifier-naming): CUDA's own names.
extern "C" {

void** __cudaRegisterFatBinary(void* /*code*/) {
  std::puts("GPGPU-Sim Simulator Version 4.0.0 ");
  std::puts("gpgpu-sim_git-commit-stub");
  return nullptr;
}

void __cudaRegisterFunction() {}
void __cudaRegisterVar() {}
int cudaMalloc() { return 0; }
int cudaMemcpyToSymbol() { return 0; }
int cudaDeviceSynchronize() { return 0; }

int cuLaunchKernel() {
  if (std::system("export STUB_SIMULATOR_PID=$PPID; eval \"$STUB_SIMULATOR_COMMAND\"") != 0)
    std::exit(0);
  return 0;
}

int cudaMemcpy(void* target, const void* /*source*/, std::size_t bytes, int kind) {
  constexpr int kDeviceToHost = 2;
  std::FILE* file = kind == kDeviceToHost ? std::fopen("device.bin", "rb") : nullptr;
  if (file == nullptr) return 0;
  const bool is_whole = std::fread(target, 1, bytes, file) == bytes;
  std::fclose(file);
  return is_whole ? 0 : 1;
}
}
// NOLINTEND(bugprone-reserved-identifier,readability-identifier-naming)
