"""Optional dependencies."""

from importlib.util import find_spec

from plaudit.errors import PlauditError


def require(extra: str, *modules: str) -> None:
    """Stop with the install command unless every one of an extra's `modules` is installed."""
    missing = [module for module in modules if find_spec(module) is None]
    if missing:
        raise PlauditError(
            f"This needs {', '.join(missing)}, from plaudit's {extra!r} extra. "
            f'Run: pip install "plaudit[{extra}]"'
        )
