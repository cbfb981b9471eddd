#include <fmt/format.h>
#include <gtest/gtest.h>

#include "runtime/buffer.hpp"
#include "runtime/cache.hpp"
#include "runtime/driver.hpp"
#include "runtime/host_compiler.hpp"
#include "runtime/module.hpp"
#include "support/files.hpp"
#include "support/hash.hpp"
#include "tests/common/devices.hpp"
#include "tests/common/errors.hpp"

namespace polytrig::runtime {
namespace {

const SourceFiles kScaleFiles = {
    {"scale.cu",
     "#include \"a/factor.h\"\n#include \"a/factor.h\"\n"
     "template <class T> __global__ void scale(T* v) { v[threadIdx.x] *= kFactor; }\n"},
    {"a/factor.h", "#pragma once\nconstexpr int kFactor = 3;\n"},
    {"unused.h", "#error\n"}};

Source scale_source() {
  Source source = make_source("scale.cu", kScaleFiles);
  source.kernel_expressions = {"scale<float>"};
  return source;
}

TEST(Source, HashSeesIncludedHeadersAndOptions) {
  Source edited = scale_source();
  EXPECT_FALSE(edited.headers.contains("unused.h"));
  edited.headers["a/factor.h"] += " ";
  EXPECT_NE(source_hash(edited), source_hash(scale_source()));
  edited = scale_source();
  edited.options = {"--use_fast_math"};
  EXPECT_NE(source_hash(edited), source_hash(scale_source()));
  EXPECT_NE(content_hash({"ab", "c"}), content_hash({"a", "bc"}));
}

TEST(Source, StandaloneTextHoldsEachHeaderOnce) {
  EXPECT_THAT(standalone_text(scale_source()),
              ::testing::StartsWith("constexpr int kFactor = 3;\ntemplate"));
}

TEST(Cache, BuildsOnceAndAgainAfterDamage) {
  const TemporaryFolder unique;
  const std::string key = content_hash({unique.path().string()});
  const Artifacts artifacts = {std::string("a\n\0b", 4), "", "last"};
  int builds = 0;
  const auto build = [&] {
    ++builds;
    return Artifacts(artifacts);
  };
  EXPECT_EQ(cached(key, build), artifacts);
  EXPECT_EQ(cached(key, build), artifacts);
  EXPECT_EQ(builds, 1);

  const auto entry = cache_folder() / "compiled-v1" / key;
  std::filesystem::resize_file(entry, std::filesystem::file_size(entry) - 1);
  EXPECT_EQ(cached(key, build), artifacts);
  EXPECT_EQ(builds, 2);
  std::filesystem::remove(entry);
}

TEST(HostCompiler, RunsWhatItCompiles) {
  const SharedLibrary library =
      compile_host({.name = "triple.cpp",
                    .text = "#include \"a/factor.h\"\n"
                            "extern \"C\" int triple(int x) { return kFactor * x; }",
                    .headers = kScaleFiles});
  EXPECT_EQ(library.function<int(int)>("triple")(14), 42);
}

TEST(HostCompiler, AnErrorShowsItsLine) {
  EXPECT_REFUSED(compile_host({.name = "bad.cpp", .text = "\nint x = nothing;"}), "bad.cpp:2");
}

TEST(Nvrtc, CompilesWithoutAGpu) {
  SKIP_WITHOUT_NVRTC();
  const CudaBinary binary = compile_cuda(scale_source(), kOldestArchitecture);
  EXPECT_TRUE(binary.cubin.starts_with("\177ELF"));
  EXPECT_THAT(binary.ptx, ::testing::HasSubstr(binary.symbols.at(0)));
  EXPECT_THAT(binary.log, ::testing::HasSubstr("registers"));
  EXPECT_REFUSED(compile_cuda({.name = "bad.cu", .text = "\nint x = nothing;"}, 90), "bad.cu(2)");
}

TEST(Driver, ConstantsAgreeWithTheToolkitsHeader) {
  Source source{.name = "constants.cpp", .text = "#include <cuda.h>\n", .reads_disk = true};
  for (const auto& folder : toolkit_folders()) {
    if (exists(folder / "include/cuda.h")) source.options = {"-I", folder / "include"};
  }
  if (source.options.empty()) GTEST_SKIP() << "cuda.h was not found";

  const std::map<std::string, int> constants = {
      {"CUDA_ERROR_OUT_OF_MEMORY", cuda::kOutOfMemory},
      {"CUDA_ERROR_NOT_FOUND", cuda::kNotFound},
      {"CU_DEVICE_ATTRIBUTE_CLOCK_RATE", cuda::kClockRateKhz},
      {"CU_DEVICE_ATTRIBUTE_MULTIPROCESSOR_COUNT", cuda::kMultiprocessorCount},
      {"CU_DEVICE_ATTRIBUTE_L2_CACHE_SIZE", cuda::kL2CacheBytes},
      {"CU_DEVICE_ATTRIBUTE_MAX_THREADS_PER_MULTIPROCESSOR", cuda::kMaxThreadsPerMultiprocessor},
      {"CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MAJOR", cuda::kComputeCapabilityMajor},
      {"CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MINOR", cuda::kComputeCapabilityMinor},
      {"CU_DEVICE_ATTRIBUTE_MAX_SHARED_MEMORY_PER_BLOCK_OPTIN", cuda::kMaxSharedBytesPerBlockOptIn},
      {"CU_FUNC_ATTRIBUTE_SHARED_SIZE_BYTES", cuda::kStaticSharedBytes},
      {"CU_FUNC_ATTRIBUTE_LOCAL_SIZE_BYTES", cuda::kLocalBytes},
      {"CU_FUNC_ATTRIBUTE_NUM_REGS", cuda::kRegisters},
      {"CU_FUNC_ATTRIBUTE_MAX_DYNAMIC_SHARED_SIZE_BYTES", cuda::kMaxDynamicSharedBytes}};
  for (const auto& [name, value] : constants) {
    source.text += fmt::format("static_assert({} == {});\n", name, value);
  }
  EXPECT_NO_THROW(compile_host(source));
}

TEST(Device, ChoiceIsCheckedAndIgnoresCase) {
  EXPECT_EQ(choose_device("CPU"), Device::cpu);
  EXPECT_REFUSED(choose_device("tpu"), "unknown device 'tpu'");
  if (!has_gpu()) {
    EXPECT_REFUSED(choose_device("cuda"), "device 'cuda' needs a GPU");
  }
}

TEST(GpuRuntime, LaunchesAKernel) {
  SKIP_WITHOUT_GPU();
  const CudaBinary binary = compile_cuda(scale_source(), gpu().architecture);
  const DeviceBuffer values(std::vector<float>{1, 2, 5});
  Module(binary.cubin).kernel(binary.symbols.at(0)).launch({.block = {3}}, values.address());
  EXPECT_THAT(values.download<float>(), ::testing::ElementsAre(3, 6, 15));
}

}  // namespace
}  // namespace polytrig::runtime
