"""Patches kombu's Redis connection, so that a worker outlives an outage and reconnects soon."""

from typing import Any

import kombu
import redis
from celery.app.amqp import AMQP
from kombu.transport import redis as kombu_redis


class _Channel(kombu_redis.Channel):
    def _connparams(self, asynchronous: bool = False) -> dict[str, Any]:
        # A message still in hand when Redis died can come here with the connection closed. kombu
        # then raises an AttributeError, which ends the worker; this error makes it reconnect.
        if self.connection is None or self.connection.client is None:
            raise redis.ConnectionError("the connection to Redis is closed")
        parameters: dict[str, Any] = super()._connparams(asynchronous)  # type: ignore[misc]
        return parameters


class _Transport(kombu_redis.Transport):
    Channel = _Channel


class _Connection(kombu.Connection):
    def get_transport_cls(self) -> type[_Transport]:
        return _Transport

    def ensure_connection(self, *arguments: Any, **options: Any) -> Any:
        # The default backs off to 30 s between tries.
        pace: dict[str, Any] = {"interval_start": 1, "interval_step": 1, "interval_max": 2}
        return super().ensure_connection(*arguments, **pace | options)


class Messaging(AMQP):
    Connection = _Connection
