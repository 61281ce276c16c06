"""Celery's consumer, without the steps by which workers talk to one another.

Nothing here needs them, and they subscribe to Redis. kombu reads a subscription with no time limit,
so a worker that has just replaced a silent connection could wait on it for ever.
"""

from typing import Any

from celery.worker import consumer


class Consumer(consumer.Consumer):
    def __init__(self, *arguments: Any, **options: Any) -> None:
        alone: dict[str, Any] = {"without_gossip": True, "without_mingle": True}
        super().__init__(*arguments, **options | alone)
