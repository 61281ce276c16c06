"""Reads the broker's URL, once and in one way, for every connection that is made to it."""

import re
from typing import Any
from urllib.parse import urlsplit

import redis
from redis.connection import parse_url

from pipeline.errors import PressError

SOCKET_SECONDS = 3


def broker_name(url: str) -> str:
    """Names the broker for messages, without its password."""
    try:
        parts = urlsplit(url)
        if (
            parts.scheme in ("redis", "rediss")
            and parts.hostname
            and re.fullmatch(r"/?\d*/?", parts.path)
            and "@" not in parts.query + parts.fragment
        ):
            return f"{parts.scheme}://{parts.hostname}:{parts.port or 6379}{parts.path}"
    except ValueError:
        pass
    raise PressError("The broker must be a Redis URL, such as redis://localhost:6379/0.")


def redis_settings(url: str) -> dict[str, Any]:
    """Gives the arguments of a redis-py connection pool. The URL's options are redis-py's.

    With `rediss://`, the certificate and the host's name are checked unless the URL says otherwise.
    """
    name = broker_name(url)
    settings: dict[str, Any] = {
        "connection_class": redis.Connection,
        "socket_timeout": SOCKET_SECONDS,
        "socket_connect_timeout": SOCKET_SECONDS,
        "socket_keepalive": True,
    }
    try:
        settings |= parse_url(url)  # type: ignore[no-untyped-call]
        if settings["connection_class"] is redis.SSLConnection:
            # Celery's manual spells the choices CERT_NONE and so on.
            wanted = settings.get("ssl_cert_reqs", "required").lower().removeprefix("cert_")
            settings["ssl_cert_reqs"] = wanted
            settings.setdefault("ssl_check_hostname", wanted != "none")
        redis.ConnectionPool(**settings).make_connection()  # This checks them, and sends nothing.
    except (redis.RedisError, ValueError, TypeError) as error:
        unknown = re.search(r"unexpected keyword argument ('\w+')", str(error))
        cause = f"it cannot have the option {unknown[1]}" if unknown else str(error).rstrip(".")
        raise PressError(f"Cannot use the URL of the broker {name}: {cause}.") from None
    return settings
