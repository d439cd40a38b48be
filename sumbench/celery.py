"""The Celery app: Redis by URL, and otherwise a SQLite file apart from the database."""

import sqlite3

from celery import Celery
from django.conf import settings

from jobs.models import Queue
from sumbench import database


def use_sqlite(app: Celery) -> None:
    from kombu.transport.sqlalchemy import Transport

    def connect() -> sqlite3.Connection:
        path = settings.DATA_DIR / "broker.sqlite3"
        return sqlite3.connect(path, timeout=30, check_same_thread=False)

    # The path stays out of the URL, where a ";" or "?" in a folder's name would break it.
    app.conf.update(
        broker_url="sqla+sqlite:///broker", broker_transport_options={"creator": connect}
    )
    # As a transport option this would be passed on to SQLAlchemy, which refuses it.
    Transport.polling_interval = 0.2
    # The transport makes its tables on first use, and fails if two processes do so at once.
    with database.taking_turns("broker"), app.connection_for_write() as broker:
        for name in Queue.values:
            app.amqp.queues[name].declare(channel=broker.default_channel)


# Celery's Django fix-up would put the working folder first on the import path.
app = Celery("sumbench", broker=settings.REDIS_URL, fixups=[])
app.conf.update(
    task_ignore_result=True,
    # Together, these keep a busy worker from holding on to jobs that another could start.
    task_acks_late=True,
    worker_prefetch_multiplier=1,
    worker_enable_remote_control=False,
    # Nobody waits for a broker that is down: workers send waiting jobs again.
    task_publish_retry=False,
    broker_transport_options={"max_retries": 0},
    broker_connection_max_retries=None,
)
if not settings.REDIS_URL:
    use_sqlite(app)
