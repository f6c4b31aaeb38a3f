"""`plaudit serve`."""

from typing import Annotated

from cyclopts import Parameter, validators

from plaudit.cli.console import open_in_browser, say
from plaudit.cli.parameters import ModelName, Switch
from plaudit.extras import require


def serve(
    *,
    port: Annotated[int, Parameter(validator=validators.Number(gte=0, lte=65535))] = 8000,
    host: str = "127.0.0.1",
    token: Annotated[str | None, Parameter(env_var="PLAUDIT_TOKEN")] = None,
    model: ModelName = "fast",
    max_upload_mb: Annotated[int, Parameter(validator=validators.Number(gte=1))] = 500,
    open_it: Annotated[Switch, Parameter(name="--open")] = False,
) -> None:
    """Serve a page that turns a file into a report, and an HTTP API.

    Parameters
    ----------
    port
        The port to listen on, or 0 for any free one.
    host
        The address to listen on. Any but this computer's own needs a token.
    token
        A secret that clients must send. Other users of this computer can see a command's
        arguments, so prefer the environment variable.
    max_upload_mb
        The largest file to accept.
    open_it
        Open the page once the server is ready.
    """
    require("serve", "fastapi", "fastapi_offline", "python_multipart", "uvicorn")
    from plaudit.server.settings import Settings

    def announce(address: str) -> None:
        say(f"Ready at {address} (API docs: {address}/docs). Press Ctrl-C to stop.")
        if open_it:
            open_in_browser(address)

    settings = Settings(host, port, token, model, max_upload_mb * 10**6)
    with settings.listen() as listener:
        say("Loading the models...")
        from plaudit.server.running import run

        run(settings, listener, announce)
