"""The checkpoints that runs train. Importing this does not import torch."""

from benchmark.checkpoints.reading import opened, usable

__all__ = ["opened", "usable"]
