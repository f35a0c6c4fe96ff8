#pragma once

/// Compiles a function for AVX-512, AVX2 and plain x86-64, and picks one when the program starts.
/// What it calls is inlined into each copy. Keep LibTorch and lambdas for threads outside it.
#if defined(__x86_64__) && !defined(__clang__)
#define LEANWATT_KERNEL \
  [[gnu::target_clones("arch=x86-64-v4", "arch=x86-64-v3", "default"), gnu::flatten]]
#else
#define LEANWATT_KERNEL
#endif
