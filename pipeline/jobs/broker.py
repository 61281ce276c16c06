"""Sets up Celery on Redis. It only delivers: any message may be lost, and will be sent again."""

import logging
from collections.abc import Iterable
from urllib.parse import urlsplit

import redis
from celery import Celery
from kombu import Queue
from kombu.exceptions import OperationalError
from redis.backoff import NoBackoff
from redis.retry import Retry

from pipeline.errors import Outage, PressError
from pipeline.jobs.transport import Messaging
from pipeline.settings import QUEUES
from pipeline.store.batches import Message

_SOCKET_SECONDS = 3

log = logging.getLogger(__name__)


def task_name(stage: str) -> str:
    return f"sudoku_press.{stage}"


def make_app(url: str) -> Celery:
    app = Celery("sudoku_press", set_as_current=False, amqp=Messaging)
    app.conf.update(
        # Unlike broker_url, these are not overridden by a stray CELERY_BROKER_URL.
        broker_read_url=url,
        broker_write_url=url,
        broker_connection_retry_on_startup=True,
        broker_connection_max_retries=None,
        broker_transport_options={
            "socket_timeout": _SOCKET_SECONDS,
            "socket_connect_timeout": _SOCKET_SECONDS,
            "socket_keepalive": True,
            # Leases bring back lost work, so Redis need not track it. If it did, an
            # acknowledgement that timed out would hold the worker's slot for ever.
            "ack_emulation": False,
        },
        accept_content=["json"],
        task_serializer="json",
        task_ignore_result=True,
        task_publish_retry=False,
        task_queues=[Queue(name, routing_key=name) for name in QUEUES],
        task_default_queue=QUEUES[0],
        # Together: a worker holds no more messages than it has slots.
        task_acks_late=True,
        worker_prefetch_multiplier=1,
        worker_cancel_long_running_tasks_on_connection_loss=False,
        worker_enable_prefetch_count_reduction=False,
        worker_lost_wait=2,
        worker_enable_remote_control=False,
    )
    return app


def broker_name(url: str) -> str:
    """Names the broker for messages, without its password."""
    try:
        parts = urlsplit(url)
        if (
            parts.scheme in ("redis", "rediss")
            and parts.hostname
            and "@" not in parts.path + parts.query + parts.fragment
        ):
            return f"{parts.scheme}://{parts.hostname}:{parts.port or 6379}{parts.path}"
    except ValueError:
        pass
    raise PressError("The broker must be a Redis URL, such as redis://localhost:6379/0.")


def require_reachable(url: str) -> None:
    name = broker_name(url)
    try:
        limits = {"socket_timeout": _SOCKET_SECONDS, "socket_connect_timeout": _SOCKET_SECONDS}
        with redis.Redis.from_url(url, retry=Retry(NoBackoff(), 0), **limits) as client:
            client.ping()
    except (redis.RedisError, ValueError, TypeError) as error:
        raise Outage(f"Cannot reach the broker {name}: {error}") from None


def publish(app: Celery, messages: Iterable[Message]) -> None:
    """Sends what it can. What is not sent is sent again when its lease runs out."""
    try:
        for stage, job_id, number in messages:
            app.send_task(task_name(stage), (job_id, number), queue=stage)
    except (OperationalError, redis.RedisError) as error:
        name = broker_name(app.conf.broker_write_url)
        log.warning("Cannot reach the broker %s: %s. Waiting for it.", name, str(error).rstrip("."))
