// The flow that a set of source panels induces in the plane, as in a panel method for aerofoils.
// Each pair of a point and a panel takes a logarithm, which --use_fast_math speeds up, and an
// arctangent, which it does not.
#include <cmath>

constexpr int kTile = 256;

struct Panels {
  const float4* ends;      // From (x, y) to (z, w).
  const float* strengths;  // The outflow for a unit of length.
  int count;
};

/// A thread takes one point, and a block has kTile threads.
__global__ void induced_flow(Panels panels, const float2* points, float2* velocities, int count) {
  __shared__ float4 ends[kTile];
  __shared__ float2 tangents[kTile];  // Their length is the strength over 2 pi.
  const int i = blockIdx.x * kTile + threadIdx.x;
  const float2 point = points[min(i, count - 1)];
  float2 velocity = {0, 0};

  for (int first = 0; first < panels.count; first += kTile) {
    const int in_tile = min(kTile, panels.count - first);
    if (threadIdx.x < in_tile) {
      const float4 e = ends[threadIdx.x] = panels.ends[first + threadIdx.x];
      const float scale =
          0.15915494f * panels.strengths[first + threadIdx.x] * rhypotf(e.z - e.x, e.w - e.y);
      tangents[threadIdx.x] = {scale * (e.z - e.x), scale * (e.w - e.y)};
    }
    __syncthreads();
    for (int j = 0; j < in_tile; ++j) {
      const float2 a = {point.x - ends[j].x, point.y - ends[j].y};
      const float2 b = {point.x - ends[j].z, point.y - ends[j].w};
      const float along = 0.5f * std::log((a.x * a.x + a.y * a.y) / (b.x * b.x + b.y * b.y));
      const float across = std::atan2(a.x * b.y - a.y * b.x, a.x * b.x + a.y * b.y);
      velocity.x += along * tangents[j].x - across * tangents[j].y;
      velocity.y += along * tangents[j].y + across * tangents[j].x;
    }
    __syncthreads();
  }
  if (i < count) velocities[i] = velocity;
}
