"""Hides the amdsmi package that Zeus installs: without ROCm, it makes `import ray` crash."""

raise ImportError("these benchmarks use no GPU")
