// The process of one simulation. It loads GPGPU-Sim's libcudart.so and makes the calls that a
// program from nvcc would make. simulate.cpp prepares the files in FOLDER and reads output.bin.
//
//   host FOLDER LIBRARY TOOLS BLOCKS THREADS TIME_LIMIT_S
#include <dlfcn.h>
#include <fcntl.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/prctl.h>
#include <unistd.h>

namespace {

constexpr int kHostToDevice = 1;
constexpr int kDeviceToHost = 2;

void* library = nullptr;

[[noreturn]] void fail(const char* action, const char* object) {
  printf("cannot %s %s\n", action, object);
  exit(1);
}

/// Calls a function whose parameters have the types of these arguments.
template <class Result = int, class... Values>
Result call(const char* name, Values... values) {
  void* function = dlsym(library, name);
  if (function == nullptr) fail("find", name);
  return reinterpret_cast<Result (*)(Values...)>(function)(values...);
}

struct Bytes {
  void* data;
  size_t size;
};

Bytes read_file(const char* name) {
  FILE* file = fopen(name, "rb");
  if (file == nullptr || fseek(file, 0, SEEK_END) != 0) fail("read", name);
  const size_t size = ftell(file);
  const Bytes bytes{malloc(size), size};
  rewind(file);
  if (fread(bytes.data, 1, size, file) != size) fail("read", name);
  fclose(file);
  return bytes;
}

void write_file(const char* name, const Bytes& bytes) {
  FILE* file = fopen("partial", "wb");
  if (file == nullptr || fwrite(bytes.data, 1, bytes.size, file) != bytes.size ||
      fclose(file) != 0 || rename("partial", name) != 0) {
    fail("write", name);
  }
}

void* upload(const Bytes& bytes) {
  void* address = nullptr;
  call("cudaMalloc", &address, bytes.size);
  call("cudaMemcpy", address, bytes.data, bytes.size, kHostToDevice);
  return address;
}

/// Makes sure that the simulation ends at its time limit, or as soon as polytrig does.
void limit_lifetime(int seconds) {
  prctl(PR_SET_PDEATHSIG, SIGKILL);
  signal(SIGALRM, [](int) {
    creat("timed-out", 0600);
    _exit(1);
  });
  alarm(seconds);
}

void use_tools(const char* tools) {
  const char* path = getenv("PATH");
  char* new_path = nullptr;
  if (asprintf(&new_path, "%s/bin:%s", tools, path != nullptr ? path : "/usr/bin:/bin") < 0) {
    fail("set", "PATH");
  }
  setenv("PATH", new_path, 1);
  setenv("CUDA_INSTALL_PATH", tools, 1);
  // With any value, this keeps the simulator from looking for machine code as well as PTX.
  setenv("CUOBJDUMP_SIM_FILE", "none", 1);
}

void run_kernel(unsigned blocks, unsigned threads) {
  // The simulator knows a kernel or a variable by an address in the host program. Any will do.
  static const char kKernel[] = "simulated_kernel";
  static const char kConstants[] = "simulated_constants";
  const Bytes constants = read_file("constants.bin");
  void** module = call<void**>("__cudaRegisterFatBinary", nullptr);
  call<void>("__cudaRegisterFunction", module, kKernel, kKernel, kKernel, -1, nullptr, nullptr,
             nullptr, nullptr);
  call<void>("__cudaRegisterVar", module, kConstants, kConstants, kConstants, /*extern*/ 0,
             static_cast<int>(constants.size), /*constant*/ 1, /*global*/ 0);
  call("cudaMemcpyToSymbol", kConstants, constants.data, constants.size, size_t{0}, kHostToDevice);

  const Bytes output = read_file("initial-output.bin");
  void* device_input = upload(read_file("input.bin"));
  void* device_output = upload(output);
  void* arguments[] = {&device_input, &device_output};
  call("cuLaunchKernel", kKernel, blocks, 1U, 1U, threads, 1U, 1U, /*shared bytes*/ 0U,
       /*stream*/ nullptr, arguments, nullptr);
  call("cudaDeviceSynchronize");
  call("cudaMemcpy", output.data, device_output, output.size, kDeviceToHost);
  write_file("output.bin", output);
}

}  // namespace

int main(int /*count*/, char** words) {
  // A crash must not lose the lines that explain it.
  setvbuf(stdout, nullptr, _IOLBF, 0);
  if (chdir(words[1]) != 0) fail("enter", words[1]);
  limit_lifetime(atoi(words[6]));
  use_tools(words[3]);
  library = dlopen(words[2], RTLD_LAZY);
  if (library == nullptr) fail("load", dlerror());
  run_kernel(atoi(words[4]), atoi(words[5]));
  // The simulator's thread is still running, and must not see its globals destroyed.
  fflush(nullptr);
  _exit(0);
}
