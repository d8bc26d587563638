"""`gistline serve`"""

import argparse
import os
import socket

from gistline.cli import settings
from gistline.cli.output import say
from gistline.errors import GistlineError, UsageError, require_extra
from gistline.selection import Selection

_TOKEN = "GISTLINE_TOKEN"  # not an option, which other users could read in the list of processes


def add_arguments(parser: argparse.ArgumentParser) -> None:
    settings.add_summary_arguments(parser)
    parser.add_argument("--redact", action="store_true", help="also mask e-mail addresses and phone numbers")
    parser.add_argument("--whisper-model", metavar="MODEL", help="for recordings: a hub name or a folder")
    group = parser.add_argument_group("service")
    group.add_argument("--host", default="127.0.0.1", help=f"default: %(default)s; others need {_TOKEN} to be set")
    group.add_argument("--port", type=int, default=8000, help="default: %(default)s; 0 takes a free one")
    group.add_argument(
        "--allow-host", action="append", default=[], metavar="NAME", help="a name that clients reach it by (repeatable)"
    )
    group.add_argument("--max-upload", type=int, metavar="MB", help="the largest recording or archive (default: 100)")


def run(args: argparse.Namespace) -> int:
    require_extra("server", "fastapi", "uvicorn", "python_multipart", "prometheus_client")
    import uvicorn

    from gistline.server.access import Access, is_loopback
    from gistline.server.app import create_app
    from gistline.server.lanes import report_progress
    from gistline.server.limits import MEGABYTE, Limits

    names = frozenset(name for name in map(str.lower, (args.host, *args.allow_host)) if not is_loopback(name))
    token = os.environ.get(_TOKEN, "").strip() or None
    if names and not token:
        raise UsageError(
            f"Other machines could reach the service. Set {_TOKEN} to a secret token, or stay on loopback."
        )
    if args.max_upload is not None and args.max_upload < 1:
        raise UsageError("--max-upload must be 1 or more.")
    limits = Limits(args.max_upload * MEGABYTE) if args.max_upload else Limits()
    summarizer = settings.summarizer(args, Selection(redact=args.redact), progress=report_progress)
    app = create_app(summarizer, Access(token, names - {""}), limits, args.whisper_model)
    with _bound(args.host, args.port) as listener:
        summarizer.load()
        listener.listen(2048)
        host = f"[{args.host}]" if listener.family == socket.AF_INET6 else args.host
        say(f"Serving on http://{host}:{listener.getsockname()[1]}. Ctrl+C stops it.")
        uvicorn.Server(uvicorn.Config(app, log_level="warning", ws="none")).run([listener])
    return 0


def _bound(host: str, port: int) -> socket.socket:
    """Before the model is loaded, so that a port in use is reported at once."""
    listener = socket.socket(socket.AF_INET6 if ":" in host else socket.AF_INET, proto=socket.IPPROTO_TCP)
    listener.setsockopt(socket.SOL_SOCKET, socket.SO_REUSEADDR, os.name == "posix")
    try:
        listener.bind((host, port))
    except (OSError, OverflowError) as error:
        listener.close()
        cause = getattr(error, "strerror", error)
        raise GistlineError(f"Cannot listen on {host}:{port} ({cause}). Choose another --host or --port.") from None
    return listener
