"""The endpoints that take texts as JSON."""

import asyncio
import json
from collections.abc import Awaitable, Callable
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from itertools import chain, islice
from timeit import repeat
from typing import Any

import polars as pl
from fastapi import FastAPI, Request, Response
from pydantic import BaseModel
from pydantic_core import to_json

from plaudit.errors import PlauditError
from plaudit.models.contract import Model
from plaudit.models.explaining import weighed_words
from plaudit.models.prediction import score_strings
from plaudit.server.schemas import Explanation, Opinion, Text, Texts, Verdict
from plaudit.topics.mining import opinions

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
    threads, batcher = ThreadPoolExecutor(THREADS), _Batcher(model)
    # Each is run here, so that no request waits for a kernel or a dictionary to load.
    is_quick = min(repeat(lambda: score_strings(SAMPLES, model), number=1)) < QUICK_SECONDS
    _explained(" ".join(SAMPLES), model)
    opinions(SAMPLES, model=model)

    async def in_thread(work: Callable[[], Any]) -> bytes:
        return await asyncio.wrap_future(threads.submit(lambda: to_json(work())))

    @partial(_add_route, app, "/predict", Texts, list[Verdict])
    async def predict(body: Texts, size: int) -> bytes:
        """Give each text its language, sentiment and chance of being positive."""
        if is_quick and size <= SMALL_BYTES:
            return to_json(await batcher.score(body.texts))
        return await in_thread(lambda: score_strings(body.texts, model))

    @partial(_add_route, app, "/explain", Text, Explanation)
    async def explain_text(body: Text, _: int) -> bytes:
        """Score one text, and say which words moved the score."""
        return await in_thread(lambda: _explained(body.text, model))

    @partial(_add_route, app, "/opinions", Texts, list[Opinion])
    async def list_opinions(body: Texts, _: int) -> bytes:
        """List each thing that the texts judge, with its topic, sentiment and quote."""
        return await in_thread(lambda: opinions(body.texts, model=model).to_dicts())


def _add_route(
    app: FastAPI,
    path: str,
    takes: type[BaseModel],
    gives: Any,
    answer: Callable[[Any, int], Awaitable[bytes]],
) -> None:
    async def endpoint(request: Request) -> Response:
        body = await request.body()
        content = await answer(takes.model_validate(_parse(body)), len(body))
        return Response(content, media_type="application/json")

    # The plain route answers, since FastAPI's own handling costs more than scoring a review.
    # The second is never reached, and describes the first in the docs.
    app.add_route(path, endpoint, ["POST"])
    content = {"application/json": {"schema": takes.model_json_schema()}}
    app.post(
        path,
        name=path[1:],
        description=answer.__doc__,
        response_model=gives,
        openapi_extra={"requestBody": {"required": True, "content": content}},
    )(endpoint)


class _Batcher:
    """Scores in one call the requests that arrive in one turn of the event loop."""

    def __init__(self, model: Model) -> None:
        self._model = model
        self._waiting: dict[asyncio.Future[list[Any]], list[str | None]] = {}

    def score(self, texts: list[str | None]) -> Awaitable[list[Any]]:
        loop = asyncio.get_running_loop()
        if not self._waiting:
            loop.call_soon(self._answer_all)
        self._waiting[answer := loop.create_future()] = texts
        return answer

    def _answer_all(self) -> None:
        waiting, self._waiting = self._waiting, {}
        try:
            verdicts = iter(score_strings(chain(*waiting.values()), self._model))
        except Exception as error:
            for answer in waiting:
                answer.set_exception(error)
        else:
            for answer, texts in waiting.items():
                answer.set_result(list(islice(verdicts, len(texts))))


def _parse(body: bytes) -> Any:
    try:
        return json.loads(body)
    except (ValueError, RecursionError):
        raise PlauditError("The body is not JSON in UTF-8. See /docs for an example.") from None


def _explained(text: str, model: Model) -> dict[str, Any]:
    verdict = score_strings([text], model)[0]
    if not hasattr(model, "token_weights"):
        return verdict | {"evidence": None}
    scored = pl.Series([text if verdict["sentiment"] else None], dtype=pl.String)
    return verdict | {"evidence": weighed_words(scored, model).drop("review").to_dicts()}
