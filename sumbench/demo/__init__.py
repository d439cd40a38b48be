"""A small model-written project, with work waiting at each stage."""

from sumbench.demo.project import ensure_demo

__all__ = ["ensure_demo"]
