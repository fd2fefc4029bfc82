import logging
import os
import sys
from pathlib import Path

import click
import waitress
from threadpoolctl import threadpool_limits

from stressrank.cli import options
from stressrank.saved.model import SavedModel
from stressrank.web.answers import Service
from stressrank.web.app import create_app
from stressrank.web.queries import LIMITS

_LOOPBACK = ["127.0.0.1", "localhost"]
_THREADS = 32


@click.command()
@options.model
@click.option("--host", default=_LOOPBACK[0], help="The app has no login, so think before you widen this.")
@click.option("--port", type=click.IntRange(0, 65535), default=8000)
@options.cpus
def command(model: Path, host: str, port: int, cpus: int) -> None:
    """Serve a saved model as a web app and a JSON API."""
    # Requests run side by side, and a lookup should not wait long for its turn beside a large job.
    threadpool_limits(1)
    sys.setswitchinterval(0.001)
    logging.getLogger("waitress.queue").setLevel(logging.ERROR)
    app = create_app(Service(SavedModel(model), cpus), _LOOPBACK if host in _LOOPBACK else None)
    # Bodies somewhat over the limit reach the app, which explains. Far larger ones are cut off unread.
    limits = {"threads": _THREADS, "max_request_body_size": 10 * LIMITS["bytes"]}
    server = waitress.create_server(app, host=_LOOPBACK[0] if host in _LOOPBACK else host, port=port, **limits)
    click.echo(f"Serving at http://{host}:{getattr(server, 'effective_port', port)}/ . Stop with Ctrl+C.")
    server.run()
    # Python would otherwise wait for the jobs that are queued.
    os._exit(0)
