// A ring of stages in shared memory, through which packed samples stream to the warps of one crew.
// Some stages ahead, the warps for which copies() is true copy() a stage, and all advance(). Then
// each warp waits for the oldest stage, and releases it once it has read it.
#pragma once

#include "fourier_sum/gpu/skeletons/arguments.cuh"
#include "fourier_sum/gpu/skeletons/numbers.cuh"
#include "fourier_sum/gpu/skeletons/warp.cuh"

namespace polytrig::fourier_sum {

constexpr int kStagesAhead = kRingStages / 2;

/// From sm_90 on, the copy engine fills the stages, and a warp may run ahead of the others. Each
/// stage has one barrier that says it is full, and one that says it has been read.
template <int kStageBytes>
class CopyEngineRing {
 public:
  /// A barrier of the whole block must follow.
  static __device__ void initialise(char* memory, int member) {
    if (member != 0 || lane() != 0) return;
    const unsigned barriers = shared_address(memory);
    for (int stage = 0; stage < kRingStages; ++stage) {
      asm volatile("mbarrier.init.shared::cta.b64 [%0], 1;" ::"r"(full(barriers, stage)));
      asm volatile("mbarrier.init.shared::cta.b64 [%0], %1;" ::"r"(read(barriers, stage)),
                   "n"(kGroups));
    }
    asm volatile("fence.proxy.async.shared::cta;" ::: "memory");
  }

  __device__ CopyEngineRing(char* memory, int /*crew*/, int member)
      : memory_(memory), is_leader_(member == 0) {}

  __device__ bool copies() const { return is_leader_; }
  __device__ void advance() { ++requested_; }

  __device__ void copy(const char* source, int bytes) const {
    if (bytes == 0) return;
    const unsigned barriers = shared_address(memory_);
    const unsigned stage = requested_ % kRingStages;
    // A new barrier counts as having completed the lap before its first.
    wait_for_lap(read(barriers, stage), requested_ / kRingStages + 1);
    if (lane() == 0) {
      asm volatile(
          "mbarrier.arrive.expect_tx.shared::cta.b64 _, [%0], %1;\n"
          "cp.async.bulk.shared::cluster.global.mbarrier::complete_tx::bytes [%2], [%3], %1, [%0];"
          :
          : "r"(full(barriers, stage)), "r"(bytes),
            "r"(barriers + kRingBarrierBytes + stage * kStageBytes), "l"(source)
          : "memory");
    }
    __syncwarp();
  }

  __device__ const char* wait() const {
    const unsigned stage = oldest() % kRingStages;
    wait_for_lap(full(shared_address(memory_), stage), oldest() / kRingStages);
    return memory_ + kRingBarrierBytes + stage * kStageBytes;
  }

  __device__ void release() const {
    __syncwarp();
    if (lane() != 0) return;
    asm volatile("mbarrier.arrive.shared::cta.b64 _, [%0];"
                 :
                 : "r"(read(shared_address(memory_), oldest() % kRingStages))
                 : "memory");
  }

 private:
  static __device__ unsigned full(unsigned barriers, unsigned stage) {
    return barriers + 16 * stage;
  }

  static __device__ unsigned read(unsigned barriers, unsigned stage) {
    return barriers + 16 * stage + 8;
  }

  static __device__ void wait_for_lap(unsigned barrier, unsigned lap) {
    asm volatile(
        "{.reg .pred done;\n"
        "again: mbarrier.try_wait.parity.shared::cta.b64 done, [%0], %1;\n"
        "@!done bra again;}"
        :
        : "r"(barrier), "r"(lap % 2)
        : "memory");
  }

  __device__ unsigned oldest() const { return requested_ - 1 - kStagesAhead; }

  char* memory_;
  bool is_leader_;
  unsigned requested_ = 0;
};

/// On older GPUs the crew's own threads copy, and they meet at a barrier before each stage.
template <int kStageBytes>
class ThreadCopyRing {
 public:
  static __device__ void initialise(char* /*memory*/, int /*member*/) {}

  __device__ ThreadCopyRing(char* memory, int crew, int member)
      : memory_(memory), crew_(crew), thread_(member * kLanes + lane()) {}

  __device__ bool copies() const { return true; }
  __device__ void advance() { ++requested_; }

  __device__ void copy(const char* source, int bytes) const {
    char* target = memory_ + requested_ % kRingStages * kStageBytes;
    for (int i = thread_ * sizeof(uint4); i < bytes; i += kGroups * kLanes * sizeof(uint4)) {
      if constexpr (kCopiesInBackground) {
        asm volatile("cp.async.cg.shared.global [%0], [%1], 16;"
                     :
                     : "r"(shared_address(target + i)), "l"(source + i)
                     : "memory");
      } else {
        *reinterpret_cast<uint4*>(target + i) = *reinterpret_cast<const uint4*>(source + i);
      }
    }
    if constexpr (kCopiesInBackground) asm volatile("cp.async.commit_group;");
  }

  __device__ const char* wait() const {
    if constexpr (kCopiesInBackground) {
      asm volatile("cp.async.wait_group %0;" ::"n"(kStagesAhead) : "memory");
    }
    meet();
    return memory_ + (requested_ - 1 - kStagesAhead) % kRingStages * kStageBytes;
  }

  /// In a long ring, a stage is filled again only after the barrier of the next wait().
  __device__ void release() const {
    if constexpr (kRingStages < kStagesAhead + 2) meet();
  }

 private:
  static constexpr bool kCopiesInBackground = kArchitecture >= 80;

  __device__ void meet() const {
    if constexpr (kGroups == 1) {
      __syncwarp();
    } else {
      asm volatile("bar.sync %0, %1;" ::"r"(crew_), "n"(kGroups * kLanes) : "memory");
    }
  }

  char* memory_;
  int crew_, thread_;
  unsigned requested_ = 0;
};

template <int kStageBytes>
using Ring = Either<kArchitecture >= 90, CopyEngineRing<kStageBytes>, ThreadCopyRing<kStageBytes>>;

}  // namespace polytrig::fourier_sum
