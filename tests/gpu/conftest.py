"""These tests need an NVIDIA GPU to themselves, so they skip when tests run side by side."""

import os

import pytest
import torch


@pytest.fixture(autouse=True)
def gpu():
    if not torch.cuda.is_available():
        pytest.skip("it needs an NVIDIA GPU, and a PyTorch for CUDA")
    if "PYTEST_XDIST_WORKER" in os.environ:
        pytest.skip("it needs the GPU to itself: ./dev exec pytest tests/gpu")
