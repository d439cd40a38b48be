"""The web server: waitress, on threads of the `sumbench serve` process."""

import errno
import http.client
import ipaddress
import resource
import socket
import threading
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress

from django.conf import settings
from django.core.wsgi import get_wsgi_application
from waitress import create_server
from waitress.channel import HTTPChannel
from waitress.task import ErrorTask

from modeling.errors import InputError

THREADS = 8
CONNECTIONS = 1000


class PlainRefusal(ErrorTask):
    def execute(self) -> None:
        if self.request.error.code == 413:
            self.request.error.body = (
                f"An upload can be at most {settings.MAX_UPLOAD_BYTES // 2**30} GiB. "
                "Compress it, send it in parts, or use `sumbench import`."
            )
        super().execute()


class Channel(HTTPChannel):
    error_task_class = PlainRefusal


def listen(host: str, port: int) -> socket.socket:
    try:
        family = socket.AF_INET6 if ":" in host else socket.AF_INET
        return socket.create_server((host, port), family=family)
    except OverflowError:
        raise InputError(f"There is no port {port}. Choose one up to 65535.") from None
    except OSError as error:
        if error.errno == errno.EADDRINUSE:
            raise InputError(
                f"Port {port} is in use. Stop what is using it, or choose another with --port."
            ) from None
        raise InputError(f"Cannot listen on {host} port {port}: {error.strerror}.") from None


def local_host(listener: socket.socket) -> str:
    """Return the host by which this machine reaches the listener, as a URL writes it."""
    address = ipaddress.ip_address(listener.getsockname()[0])
    if address.version == 6:
        return "[::1]" if address.is_unspecified else f"[{address}]"
    return "127.0.0.1" if address.is_unspecified else str(address)


@contextmanager
def serving(listener: socket.socket) -> Iterator[None]:
    """Serve the site in the background. The block is entered once /healthz answers."""
    _allow_open_files(settings.DATA_UPLOAD_MAX_NUMBER_FILES + 2 * CONNECTIONS)
    server = create_server(
        get_wsgi_application(),
        sockets=[listener],
        threads=THREADS,
        connection_limit=CONNECTIONS,
        asyncore_use_poll=True,  # select() cannot watch descriptors above 1023.
        max_request_body_size=settings.MAX_UPLOAD_BYTES,
        url_scheme="https" if settings.PUBLIC_URL.startswith("https:") else "http",
        ident="Sumbench",
    )
    server.channel_class = Channel
    threading.Thread(target=server.run, daemon=True).start()
    try:
        _check_health(listener)
        yield
    finally:
        server.task_dispatcher.shutdown()  # Lets requests under way finish.


def _check_health(listener: socket.socket) -> None:
    address = f"{local_host(listener)}:{listener.getsockname()[1]}"
    with closing(http.client.HTTPConnection(address, timeout=60)) as client:
        client.request("GET", "/healthz")
        if (status := client.getresponse().status) != 200:
            raise InputError(f"The site did not start: /healthz answered {status}. See above.")


def _allow_open_files(wanted: int) -> None:
    """Django holds every file of an upload open, and a folder of hotels has thousands."""
    soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
    if 0 <= soft < wanted:
        with suppress(ValueError):  # Some systems allow less than their hard limit says.
            resource.setrlimit(
                resource.RLIMIT_NOFILE, (hard if 0 <= hard < wanted else wanted, hard)
            )
