"""The address at which people reach this installation, for links made outside a request."""

from django.conf import settings

DEFAULT_ADDRESS = "http://127.0.0.1:8000"


def remember_address(address: str) -> None:
    """Record where the server listens, so that other commands print links that work."""
    (settings.DATA_DIR / "address").write_text(address)


def absolute_url(path: str) -> str:
    remembered = settings.DATA_DIR / "address"
    address = settings.SITE_URL or (remembered.read_text() if remembered.exists() else DEFAULT_ADDRESS)
    return f"{address}{path}"
