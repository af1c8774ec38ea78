// For the lint alone: nvcc's loads and stores with cache hints, which clang's CUDA headers lack.
#pragma once
#pragma clang system_header

template <class T>
__device__ T __ldca(const T*);
template <class T>
__device__ T __ldlu(const T*);
template <class T>
__device__ void __stwb(T*, T);
template <class T>
__device__ void __stcg(T*, T);
template <class T>
__device__ void __stcs(T*, T);
