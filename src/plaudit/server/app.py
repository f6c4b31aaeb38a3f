"""The application: its routes, and the one form that every refusal takes."""

from importlib.metadata import version
from pathlib import PurePath
from typing import Any

from fastapi import FastAPI, Request
from fastapi.exceptions import RequestValidationError
from fastapi.responses import JSONResponse
from fastapi_offline import FastAPIOffline
from pydantic import ValidationError
from starlette.requests import ClientDisconnect

from plaudit.errors import PlauditError
from plaudit.io.escaping import without_surrogates
from plaudit.models.contract import Model
from plaudit.server.guard import FAILURE
from plaudit.server.page import add_page
from plaudit.server.schemas import Health, Refusal
from plaudit.server.settings import Settings
from plaudit.server.texts import add_text_routes
from plaudit.server.uploads import add_upload_routes
from plaudit.server.workers import Workers


def make_app(settings: Settings, model: Model, workers: Workers) -> FastAPI:
    app = FastAPIOffline(
        title="plaudit",
        summary="How customers feel, what they praise and what they complain about.",
        version=version("plaudit"),
        redoc_url=None,
        swagger_ui_parameters={"validatorUrl": None},
        generate_unique_id_function=lambda route: route.name,
        responses={"4XX": {"model": Refusal, "description": "Refused"}},
        # An error's message or a rejected body may quote a review.
        telemetry={"tracing": False, "metrics": False, "logs": False, "auto_configure": False},
        exception_handlers={
            PlauditError: lambda _, error: _refusal(400, str(error)),
            ValidationError: _refuse_invalid,
            RequestValidationError: _refuse_invalid,
            ClientDisconnect: lambda *_: _refusal(400, "The request was abandoned."),
            Exception: lambda *_: _refusal(500, FAILURE),
        },
    )
    add_text_routes(app, model)
    add_upload_routes(app, workers)
    add_page(app, settings)

    @app.get("/health")
    async def health() -> Health:
        """Answer once the models are warm."""
        return Health(version=app.version, model=PurePath(settings.model).name)

    if settings.token:
        _document_token(app.openapi())
    return app


def _refusal(status: int, message: str) -> JSONResponse:
    return JSONResponse({"detail": without_surrogates(message)}, status)


def _refuse_invalid(_: Request, error: ValidationError | RequestValidationError) -> JSONResponse:
    first = error.errors()[0]
    field = ".".join(str(part)[:80] for part in first["loc"] if part != "body") or "The body"
    if first["type"] in ("too_long", "string_too_long"):
        return _refusal(413, f"{field}: {first['msg']}. Send it in smaller parts.")
    return _refusal(422, f"{field}: {first['msg']}. See /docs for what this endpoint takes.")


def _document_token(schema: dict[str, Any]) -> None:
    """This gives the docs their Authorize button. `Guard` does the checking."""
    schema["components"]["securitySchemes"] = {"token": {"type": "http", "scheme": "bearer"}}
    for path in schema["paths"].values():
        path.get("post", {})["security"] = [{"token": []}]
