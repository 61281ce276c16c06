"""Adapts kombu's Redis connection, so that it has our settings and outlives an outage."""

from contextlib import suppress
from typing import Any

import kombu
import redis
from celery.app.amqp import AMQP
from kombu.transport import TRANSPORT_ALIASES
from kombu.transport import redis as kombu_redis
from redis.exceptions import ReadOnlyError

from pipeline.jobs.broker_url import redis_settings

SCHEME = "broker"  # kombu picks our transport for an address that begins so.


def require_writable(client: redis.Redis) -> None:
    """A replica answers a ping, but takes no messages. This changes nothing on a primary."""
    client.ping()
    with suppress(redis.exceptions.NoPermissionError):
        client.rpop("sudoku-press.nothing")


class _LeavesReplicas(redis.Connection):
    """After a failover, only a new connection can reach the new primary by the same name."""

    def read_response(self, *arguments: Any, **options: Any) -> Any:
        try:
            return super().read_response(*arguments, **options)
        except redis.ResponseError as error:
            if not isinstance(error, ReadOnlyError) and not str(error).startswith("UNBLOCKED"):
                raise
            self.disconnect()  # type: ignore[no-untyped-call]
            raise redis.ConnectionError("it is a replica, and takes no messages") from None


class _Secure(_LeavesReplicas, redis.SSLConnection):
    pass


class _Channel(kombu_redis.Channel):
    def __init__(self, transport: Any, **options: Any) -> None:
        self._settings = redis_settings(transport.client.transport_options["url"])
        is_secure = self._settings.pop("connection_class") is redis.SSLConnection
        self.connection_class = _Secure if is_secure else _LeavesReplicas
        super().__init__(transport, **options)
        try:
            require_writable(self.client)
        except redis.RedisError:
            self.close()
            raise

    def _connparams(self, asynchronous: bool = False) -> dict[str, Any]:
        # A message still in hand when Redis died can come here with the connection closed. kombu
        # then raises an AttributeError, which ends the worker; this error makes it reconnect.
        if self.connection is None or self.connection.client is None:
            raise redis.ConnectionError("the connection to Redis is closed")
        parameters: dict[str, Any] = super()._connparams(asynchronous)  # type: ignore[misc]
        return parameters | self._settings


class Transport(kombu_redis.Transport):
    """It takes the broker's whole URL from the transport option `url`."""

    Channel = _Channel


class _Connection(kombu.Connection):
    def ensure_connection(self, *arguments: Any, **options: Any) -> Any:
        # The default backs off to 30 s between tries.
        pace: dict[str, Any] = {"interval_start": 1, "interval_step": 1, "interval_max": 2}
        return super().ensure_connection(*arguments, **pace | options)


class Messaging(AMQP):
    Connection = _Connection


TRANSPORT_ALIASES[SCHEME] = f"{__name__}:Transport"
