"""Random names and secrets."""

import hashlib
import secrets

# No look-alike letters, since codes get read aloud and typed from a slide.
_ALPHABET = "abcdefghjkmnpqrstuvwxyz23456789"


def new_code() -> str:
    """A name that reveals nothing and cannot be guessed. Spreadsheets take it for text."""
    return secrets.choice("ghjkmnpqrstuvwxyz") + "".join(secrets.choice(_ALPHABET) for _ in range(13))


def new_token() -> str:
    return secrets.token_urlsafe(32)


def digest(token: str) -> str:
    """What is stored in place of a token. Tokens are random, so a fast hash is enough."""
    return hashlib.sha256(token.encode(errors="replace")).hexdigest()
