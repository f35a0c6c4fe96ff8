"""Keeps the GPU busy. As a script: load.py SECONDS [SHARE OF THE TIME], for one epoch."""

import sys
import time

import torch

MATRIX = torch.randn(4096, 4096, device="cuda", dtype=torch.half)


def queue(products):
    for _ in range(products):
        MATRIX @ MATRIX


def work(seconds, share=1):
    end = time.monotonic() + seconds
    while (start := time.monotonic()) < end:
        queue(10)
        torch.cuda.synchronize()
        time.sleep((time.monotonic() - start) * (1 / share - 1))


work(0.1)
if __name__ == "__main__":
    print("started", time.time(), flush=True)
    work(*map(float, sys.argv[1:]))
    print("leanwatt: epoch=1 accuracy=0.5", flush=True)
