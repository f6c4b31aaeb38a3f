"""The endpoints that take texts as JSON."""

import asyncio
import json
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from timeit import repeat
from typing import Any, TypeVar

from fastapi import FastAPI, Request, Response
from pydantic import BaseModel
from pydantic_core import to_json

from plaudit.errors import PlauditError
from plaudit.models.contract import Model
from plaudit.models.prediction import explain, score_strings
from plaudit.server.schemas import Explanation, Opinion, Text, Texts, Verdict
from plaudit.topics.mining import opinions

Body = TypeVar("Body", bound=BaseModel)

SAMPLES = [
    "The screen is great, but the battery died in a day.",
    "屏幕很清楚，但是电池太差了。",
    "画面はきれいですが、バッテリーがすぐ切れます。",
    "It arrived on Tuesday.",
]
THREADS = 4
# Handing work to a thread takes longer than a quick model takes over so little.
QUICK_SECONDS, SMALL_BYTES = 0.001, 16_000


def add_text_routes(app: FastAPI, model: Model) -> None:
    """Each is run once here, so that no request waits for a kernel or a dictionary to load."""
    threads = ThreadPoolExecutor(THREADS)
    is_quick = min(repeat(lambda: score_strings(SAMPLES, model), number=1)) < QUICK_SECONDS
    _explained(" ".join(SAMPLES), model)
    opinions(SAMPLES, model=model)

    def add(
        path: str, takes: type[Body], answer: Callable[[Body], Any], gives: Any, summary: str
    ) -> None:
        inline_bytes = SMALL_BYTES if is_quick and path == "/predict" else 0

        def respond(body: bytes) -> Response:
            content = to_json(answer(takes.model_validate(_parse(body))))
            return Response(content, media_type="application/json")

        async def endpoint(request: Request) -> Response:
            body = await request.body()
            if len(body) <= inline_bytes:
                return respond(body)
            return await asyncio.get_running_loop().run_in_executor(threads, respond, body)

        # The plain route answers, since FastAPI's own handling costs more than scoring a review.
        # The second is never reached, and describes the first in the docs.
        app.add_route(path, endpoint, ["POST"])
        content = {"application/json": {"schema": takes.model_json_schema()}}
        app.post(
            path,
            summary=summary,
            operation_id=path[1:],
            response_model=gives,
            openapi_extra={"requestBody": {"required": True, "content": content}},
        )(endpoint)

    add(
        "/predict",
        Texts,
        lambda body: score_strings(body.texts, model),
        list[Verdict],
        "Give each text its language, sentiment and chance of being positive",
    )
    add(
        "/explain",
        Text,
        lambda body: _explained(body.text, model),
        Explanation,
        "Score one text, and say which words moved the score",
    )
    add(
        "/opinions",
        Texts,
        lambda body: opinions(body.texts, model=model).to_dicts(),
        list[Opinion],
        "List each thing that the texts judge, with its topic, sentiment and quote",
    )


def _parse(body: bytes) -> Any:
    try:
        return json.loads(body)
    except (ValueError, RecursionError):
        example = '{"texts": ["Works well"]}'
        raise PlauditError(
            f"The body is not JSON in UTF-8. Send, for example, {example}."
        ) from None


def _explained(text: str, model: Model) -> dict[str, Any]:
    can_explain = hasattr(model, "token_weights")
    evidence = explain(text, model=model).drop("review").to_dicts() if can_explain else None
    return score_strings([text], model)[0] | {"evidence": evidence}
