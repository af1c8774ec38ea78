#pragma once

#include <gtest/gtest.h>

#include <functional>

#include "support/stream.hpp"

namespace blasalt::test {

class Graph {
 public:
  /// Captures what `enqueue` puts on the stream, in the strictest mode, where a wait or an ordinary allocation is an
  /// error.
  Graph(cudaStream_t stream, const std::function<void()>& enqueue) : stream_(stream) {
    cudaGraph_t graph = nullptr;
    must(cudaStreamBeginCapture(stream_, cudaStreamCaptureModeGlobal));
    EXPECT_NO_THROW(enqueue());
    must(cudaStreamEndCapture(stream_, &graph));
    must(cudaGraphInstantiate(&instance_, graph));
    must(cudaGraphDestroy(graph));
  }
  Graph(const Graph&) = delete;
  Graph& operator=(const Graph&) = delete;
  ~Graph() { cudaGraphExecDestroy(instance_); }

  void replay() const { must(cudaGraphLaunch(instance_, stream_)); }

 private:
  cudaStream_t stream_;
  cudaGraphExec_t instance_ = nullptr;
};

}  // namespace blasalt::test
