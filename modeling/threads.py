"""Keeping the linear algebra on one core."""

from collections.abc import Iterator
from contextlib import contextmanager

from threadpoolctl import threadpool_limits


@contextmanager
def one_blas_thread() -> Iterator[None]:
    """For many small products. More threads spin, far longer on a busy machine, and take the raters' core."""
    with threadpool_limits(1, "blas"):
        yield
