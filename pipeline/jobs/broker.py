"""Sets up Celery on Redis. It only delivers: any message may be lost, and will be sent again."""

import logging
from collections.abc import Iterable

import redis
from celery import Celery
from kombu import Queue
from kombu.exceptions import OperationalError
from tenacity import retry, retry_if_exception_type, stop_after_attempt

from pipeline.errors import Outage
from pipeline.jobs.broker_url import broker_name, redis_settings
from pipeline.jobs.transport import SCHEME, Messaging, require_writable
from pipeline.settings import QUEUES
from pipeline.store.batches import Message

# A worker that hears nothing from Redis connects again after twice this long at most.
_HEALTH_SECONDS = 4
_ERRORS = (OperationalError, redis.RedisError)

log = logging.getLogger(__name__)


def task_name(stage: str) -> str:
    return f"sudoku_press.{stage}"


def make_app(url: str) -> Celery:
    app = Celery("sudoku_press", set_as_current=False, amqp=Messaging)
    # Celery only shows this address. It would read a whole URL in another way than we do.
    address = f"{SCHEME}://" + url.partition("?")[0].partition("://")[2].rpartition("@")[2]
    app.conf.update(
        # Unlike broker_url, these are not overridden by a stray CELERY_BROKER_URL.
        broker_read_url=address,
        broker_write_url=address,
        broker_connection_retry_on_startup=True,
        broker_connection_max_retries=None,
        broker_channel_error_retry=True,
        broker_transport_options={
            "url": url,
            "max_retries": 0,  # Otherwise a sender would try to connect for ever, without a word.
            "health_check_interval": _HEALTH_SECONDS,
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


def require_reachable(url: str) -> None:
    pool = redis.ConnectionPool(**redis_settings(url))
    try:
        require_writable(redis.Redis(connection_pool=pool))
    except redis.RedisError as error:
        raise Outage(f"Cannot reach the broker {broker_name(url)}: {error}") from None
    finally:
        pool.disconnect()


def publish(app: Celery, messages: Iterable[Message]) -> None:
    """Sends what it can. What is not sent is sent again when its lease runs out."""
    try:
        for message in messages:
            _send(app, message)
    except _ERRORS as error:
        name = broker_name(app.conf.broker_transport_options["url"])
        log.warning("Cannot reach the broker %s: %s. Waiting for it.", name, str(error).rstrip("."))


# The first failure is often just a connection that has gone stale.
@retry(retry=retry_if_exception_type(_ERRORS), stop=stop_after_attempt(2), reraise=True)
def _send(app: Celery, message: Message) -> None:
    app.send_task(task_name(message.stage), (message.job_id, message.number), queue=message.stage)
