"""Showing how far a network has got."""

from tqdm import tqdm


def progress(total: int, description: str) -> tqdm:
    """A bar on standard error, if that is a terminal and the work takes a while."""
    return tqdm(total=total, desc=description, unit="", delay=3, leave=False, disable=None)
