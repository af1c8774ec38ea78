// A context says where and how calls run: the device, the stream, the math mode and the workspace.
#pragma once

#include <driver_types.h>

#include <cstddef>
#include <memory>
#include <string>
#include <vector>

#include "blasalt/types.hpp"

namespace blasalt {

namespace detail {
class Backend;
}

/// Asks for the GPU with this CUDA device number.
struct Gpu {
  int index = 0;
};

/// Asks for the CPU, through OpenBLAS.
struct Cpu {};

enum class MathMode : std::uint8_t {
  Default,   ///< the fastest engine that is at least as accurate as cuBLAS
  Pedantic,  ///< the native engine alone, with ordinary arithmetic in the operands' own precision (float for Half)
};

inline constexpr std::size_t kDefaultWorkspaceLimit = std::size_t{4} << 30U;

struct DeviceInfo {
  std::string name;                  ///< the GPU's name, or OpenBLAS's version and the core that it chose
  int index = -1;                    ///< the CUDA device number; -1 for the CPU
  int compute_capability = 0;        ///< 90 for 9.0; 0 for the CPU
  int processors = 0;                ///< a GPU's multiprocessors, or OpenBLAS's threads
  std::size_t memory_bytes = 0;      ///< 0 for the CPU
  std::vector<std::string> engines;  ///< empty if this build has no kernels for the GPU
};

/// How a product would run.
struct Explanation {
  std::string engine;   ///< one of DeviceInfo::engines
  std::string details;  ///< arithmetic, tiles and slices, for people to read
};

/// The GPUs that CUDA sees; none if there is no driver.
BLASALT_API std::vector<DeviceInfo> gpus();

/// The library's version, as "major.minor.patch".
BLASALT_API const char* version();

/// Calls on a GPU context are queued on its stream and return at once; calls on a CPU context finish first.
/// Threads may share a context. A copy is another name for the same context.
class BLASALT_API Context {
 public:
  /// The first GPU, or the CPU if the machine has no GPU that this build can use.
  Context();
  /// These two throw DeviceUnavailable, with the reason.
  explicit Context(Gpu gpu);
  explicit Context(Cpu cpu);

  // Declared so that a move copies, and no context is ever empty.
  Context(const Context&) = default;
  Context& operator=(const Context&) = default;
  ~Context() = default;

  [[nodiscard]] const DeviceInfo& device() const;
  /// Where operands must live: Device on a GPU, Host on the CPU.
  [[nodiscard]] Memory memory() const;
  [[nodiscard]] bool is_gpu() const { return memory() == Memory::Device; }

  /// At first CUDA's default stream. The caller owns the stream, and orders work across a change. The CPU ignores it.
  [[nodiscard]] cudaStream_t stream() const;
  void set_stream(cudaStream_t stream);
  /// Waits for the work queued on the stream.
  void synchronize() const;

  [[nodiscard]] MathMode math_mode() const;
  void set_math_mode(MathMode mode);

  /// The most scratch memory that a call may take. A product that needs more is cut into blocks.
  [[nodiscard]] std::size_t workspace_limit() const;
  void set_workspace_limit(std::size_t bytes);
  /// The scratch memory that the context holds now.
  [[nodiscard]] std::size_t workspace_size() const;
  /// Waits for the stream, and gives the scratch memory back to the device.
  void release_workspace();

  [[nodiscard]] detail::Backend& backend() const { return *backend_; }

 private:
  std::shared_ptr<detail::Backend> backend_;
};

}  // namespace blasalt
