"""Follows a network's training steps in PyTorch."""

import torch
from safetensors.torch import load_file

from benchmarks.models.networks_peer import rate

OPTIMIZERS = {
    "adam": torch.optim.Adam,
    "rmsprop": torch.optim.RMSprop,
    "sgd": lambda parameters: torch.optim.SGD(parameters, momentum=0.9),
}


def gradients(checkpoint):
    """After one step of SGD, the momentum is the gradient."""
    prefix = "optimizer.sgd.mean."
    saved = load_file(checkpoint)
    return {name.removeprefix(prefix): saved[name] for name in saved if name.startswith(prefix)}


def assert_same(ours, theirs, tolerance):
    """Each tensor's error is small beside that tensor or, if it is all but 0, beside the others."""
    assert ours.keys() == theirs.keys()
    floor = torch.stack([tensor.norm() for tensor in theirs.values()]).median() / 10
    for name, tensor in theirs.items():
        assert (ours[name] - tensor).norm() <= tolerance * max(tensor.norm(), floor), name


def train(model, loss, optimizer, *, epochs, lr, l1=0, l2=0):
    """One step an epoch. Gives the losses, without their penalties."""
    mover = OPTIMIZERS[optimizer](model.parameters())
    penalised = [p for n, p in model.named_parameters() if p.dim() > 1 and "embedding" not in n]
    losses = []
    for epoch in range(epochs):
        mover.param_groups[0]["lr"] = lr * rate((epoch + 0.5) / epochs)
        mover.zero_grad()
        losses.append(loss())
        penalty = sum(l1 * p.abs().sum() + l2 / 2 * p.square().sum() for p in penalised)
        (losses[-1] + penalty).backward()
        mover.step()
    return [value.item() for value in losses]
