#include "runtime/inspect/inspect.hpp"

#include <gmock/gmock.h>

#include "tests/common/devices.hpp"
#include "tests/common/errors.hpp"

namespace polytrig::runtime {
namespace {

using ::testing::ElementsAre;
using ::testing::Pair;

/// An outer loop whose slow path lies after the exit, holds an inner loop and branches back.
constexpr const char* kListing = R"(
	.section	.text.other,"ax",@progbits
        /*0000*/                   EXIT ;
	.section	.text.k,"ax",@progbits
k:
        /*0000*/                   LDG.E R8, desc[UR6][R4.64] ;
.L_x_0:
        /*0010*/                   FFMA R0, R8.reuse, -|R3|, 0.5 ;
        /*0020*/                   FSETP.GE.AND P0, PT, |R8|, R2, PT ;
        /*0030*/               @P0 BRA `(.L_x_2) ;
.L_x_1:
        /*0040*/                   MUFU.SIN R0, R0 ;
        /*0050*/                   BRA.U !UP0, `(.L_x_0) ;
        /*0060*/                   STG.E desc[UR6][R4.64+0x4], R0 ;
        /*0070*/                   EXIT ;
.L_x_2:
        /*0080*/                   LOP3.LUT P1, R2, R2, UR4, RZ, 0xc0, !PT ;
        /*0090*/              @!P1 BRA `(.L_x_2) ;
        /*00a0*/                   BRA `(.L_x_1) ;
.L_x_3:
        /*00b0*/                   BRA `(.L_x_3);
        /*00c0*/                   NOP;
)";

constexpr const char* kPtxasLog = R"(ptxas info    : Compiling entry function 'k2' for 'sm_90'
ptxas info    : Function properties for k2
    0 bytes stack frame, 0 bytes spill stores, 0 bytes spill loads
ptxas info    : Used 12 registers, used 0 barriers
ptxas info    : Compiling entry function 'k' for 'sm_90'
ptxas info    : Function properties for k
    48 bytes stack frame, 20 bytes spill stores, 36 bytes spill loads
ptxas info    : Used 64 registers, used 1 barriers, 48 bytes cumulative stack size, 512 bytes smem
)";

/// Keeps 48 sums alive through a loop, in registers if it may.
KernelSpecimen hungry_kernel(std::vector<std::string> options, BlockNeeds block) {
  return {{.name = "hungry.cu",
           .text = R"(extern "C" __global__ void hungry(float* data, int n) {
                        __shared__ float tile[100];
                        tile[threadIdx.x % 100] = data[threadIdx.x];
                        __syncthreads();
                        float sums[48] = {};
                        #pragma unroll 1
                        for (int i = 0; i < n; ++i)
                          for (int j = 0; j < 48; ++j) sums[j] = __sinf(sums[j] + tile[i + j]);
                        for (int j = 0; j < 48; ++j) data[j * n + threadIdx.x] = sums[j];
                      })",
           .options = std::move(options)},
          "hungry",
          block};
}

TEST(Sass, CountsInstructionsByPipeWithoutThePadding) {
  const InstructionMix mix = mix_of(parse_sass(kListing, "k"));
  EXPECT_EQ(mix.instructions, 11);
  EXPECT_EQ(mix.by_opcode.at("MUFU.SIN"), 1);
  EXPECT_THAT(mix.by_pipe, ElementsAre(Pair(Pipe::fma, 1), Pair(Pipe::alu, 2), Pair(Pipe::sfu, 1),
                                       Pair(Pipe::memory, 2), Pair(Pipe::control, 5)));
  EXPECT_REFUSED(parse_sass(kListing, "absent"), "no kernel 'absent'");
}

TEST(Sass, CountsSourceRegistersThatLackReuse) {
  std::vector<int> reads;
  for (const Instruction& line : parse_sass(kListing, "k")) reads.push_back(line.register_reads);
  EXPECT_THAT(reads, ElementsAre(1, 1, 2, 0, 1, 0, 2, 0, 1, 0, 0));
}

TEST(Sass, SortsUnlistedOpcodesByTheirPrefix) {
  EXPECT_EQ(pipe_of("UIADD3.X"), Pipe::uniform);
  EXPECT_EQ(pipe_of("FFM"), Pipe::other);
}

TEST(Loops, ABranchBackFromASlowPathIsNoLoop) {
  const std::vector<Loop> loops = find_loops(parse_sass(kListing, "k"));
  ASSERT_EQ(loops.size(), 2);
  EXPECT_EQ(loops[0].address, 0x10);
  EXPECT_FALSE(loops[0].innermost);
  EXPECT_EQ(loops[0].body.size(), 8);
  EXPECT_EQ(loops[0].shortest_iteration.size(), 5);
  EXPECT_EQ(loops[1].depth, 1);
  EXPECT_TRUE(loops[1].innermost);
  EXPECT_EQ(loops[1].body.size(), 2);
}

TEST(Resources, AreThoseOfTheNamedKernel) {
  const Resources resources = read_resources(kPtxasLog, "k");
  EXPECT_EQ(resources.registers, 64);
  EXPECT_EQ(resources.stack_bytes, 48);
  EXPECT_EQ(resources.spill_store_bytes, 20);
  EXPECT_EQ(resources.spill_load_bytes, 36);
  EXPECT_EQ(resources.static_shared_bytes, 512);
  EXPECT_EQ(read_resources(kPtxasLog, "k2").static_shared_bytes, 0);
  EXPECT_REFUSED(read_resources(kPtxasLog, "k3"), "nothing on a kernel 'k3'");
}

TEST(Occupancy, IsSetByTheScarcestResource) {
  const auto blocks = [](int registers, BlockNeeds block, int architecture) {
    return compute_occupancy({.registers = registers}, block, architecture)
        .value_or(Occupancy{.blocks = -1})
        .blocks;
  };
  EXPECT_EQ(blocks(32, {256}, 90), 8);
  EXPECT_EQ(blocks(33, {256}, 90), 6);
  EXPECT_EQ(blocks(32, {256}, 86), 6);
  EXPECT_EQ(blocks(16, {32}, 90), 32);
  EXPECT_EQ(blocks(32, {128, 113 * 1024}, 90), 2);
  EXPECT_EQ(blocks(32, {128, 113 * 1024 + 1}, 90), 1);
  EXPECT_EQ(blocks(72, {1024}, 90), 0);
  EXPECT_EQ(blocks(32, {256}, 999), -1);
}

TEST(Inspect, ReportsSpillsOnlyWhenRegistersRunOut) {
  SKIP_WITHOUT_NVRTC();
  const Resources free = inspect(hungry_kernel({}, {128}), 80).resources;
  EXPECT_GT(free.registers, 48);
  EXPECT_EQ(free.spill_store_bytes, 0);
  EXPECT_EQ(free.static_shared_bytes, 400);
  const Resources short_of = inspect(hungry_kernel({"-maxrregcount=32"}, {128}), 80).resources;
  EXPECT_EQ(short_of.registers, 32);
  EXPECT_GT(short_of.spill_store_bytes, 0);
}

TEST(Inspect, FindsTheLoopOfACompiledKernel) {
  SKIP_WITHOUT_NVRTC();
  const Inspection inspection = inspect(hungry_kernel({}, {128}), 80);
  SKIP_WITHOUT_NVDISASM(inspection.sass);
  const std::vector<Loop> loops = inspection.sass.value_or(MachineCode{}).loops;
  ASSERT_EQ(loops.size(), 1);
  EXPECT_EQ(mix_of(loops[0].body).by_pipe.at(Pipe::sfu), 48);
}

TEST(GpuInspect, ComputedOccupancyIsTheDrivers) {
  SKIP_WITHOUT_GPU();
  for (const char* registers : {"-maxrregcount=32", "-maxrregcount=42", "-maxrregcount=128"}) {
    for (const BlockNeeds block : {BlockNeeds{32}, {100, 5000}, {256}, {384, 60000}}) {
      const Inspection inspection = inspect(hungry_kernel({registers}, block), gpu().architecture);
      const Occupancy asked = inspection.occupancy.value_or(Occupancy{});
      const Occupancy computed =
          compute_occupancy(inspection.resources, block, gpu().architecture).value_or(Occupancy{});
      EXPECT_TRUE(asked.from_driver);
      EXPECT_EQ(computed.warps, asked.warps) << registers << " " << block.threads;
      EXPECT_EQ(computed.max_warps, asked.max_warps);
    }
  }
}

}  // namespace
}  // namespace polytrig::runtime
