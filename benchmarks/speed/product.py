"""The built-in model, opinions and the report, through the library, the command and HTTP."""

import asyncio
import json
import os
import tempfile
from functools import cache, partial
from itertools import chain, repeat

import plaudit
from benchmarks.speed import rivals
from benchmarks.speed.inputs import SAMPLE_FILE, Reviews, each_language, scratch
from benchmarks.speed.runner import STARTED, Job, Row, Section, python

DOORS = {
    "list": Reviews.texts,
    "pandas": lambda reviews: reviews.table().to_pandas(),
    "Polars": Reviews.table,
}
OUTPUTS = {"predict": "out.csv", "opinions": "out.csv", "report": "out.html", "train": "model"}
UVICORN = "uvicorn", "--no-access-log", "--no-proxy-headers", "--no-server-header"
SERVERS = {
    "plaudit": ("plaudit", "serve"),
    "fastText behind FastAPI": (*UVICORN, "--factory", "benchmarks.speed.rivals:fasttext_app"),
    "an empty endpoint": (*UVICORN, "benchmarks.serving:empty"),
}
FORMAT_FIELD = b'--edge\r\nContent-Disposition: form-data; name="format"\r\n\r\n%s\r\n'
UPLOAD_HEAD = b'--edge\r\nContent-Disposition: form-data; name="file"; filename="a.csv"\r\n\r\n'


def call(function, door="Polars"):
    def prepare(reviews):
        return partial(getattr(plaudit, function), DOORS[door](reviews))

    return Job(f"`{function}`, {door}", prepare)


def command(verb, *options):
    def prepare(reviews):
        output = scratch() / OUTPUTS[verb]
        return python("-m", "plaudit", verb, reviews.path, "-o", output, *options)

    return Job(f"`{' '.join(['plaudit', verb, *options])}`", prepare, "csv")


SCORING = Job(
    "`predict_proba`, Polars", lambda r: partial(plaudit.load().predict_proba, r.table()["text"])
)
PREDICT_COMMAND = Row(command("predict"), {rivals.FASTTEXT_PREDICT_SCRIPT: 2})
REPORT_COMMAND = Row(command("report"), rivals.COUNTING_SCRIPT)
BESIDE_COUNTING = dict.fromkeys(rivals.COUNTING)


@cache
def _port(server):
    from benchmarks.serving import started

    return STARTED.enter_context(started(*SERVERS[server], "--port"))[1]


def _sending(server, path, content_type, bodies, connections=1):
    from benchmarks.serving import load, request

    port, requests = _port(server), [request(path, content_type, body) for body in bodies]

    def work():
        goes_on = chain(repeat(True, len(requests)), repeat(False)).__next__
        _, errors = asyncio.run(load(port, requests, connections, goes_on))
        assert not errors

    return work


def posting(server, connections, reviews, path="/predict"):
    """Each review in a request of its own or, with no `connections`, all in one."""
    groups = [[text] for text in reviews.texts()] if connections else [reviews.texts()]
    bodies = [json.dumps({"texts": texts}, ensure_ascii=False).encode() for texts in groups]
    return _sending(server, path, "application/json", bodies, connections or 1)


def uploading(path, output_format, reviews):
    body = (
        FORMAT_FIELD % output_format + UPLOAD_HEAD + reviews.path.read_bytes() + b"\r\n--edge--\r\n"
    )
    return _sending("plaudit", path, "multipart/form-data; boundary=edge", [body])


@cache
def served(server, connections):
    """The job of posting to a server over some connections, or with 0 in one request."""
    manner = {0: "one request", 1: "one connection"}.get(connections, f"{connections} connections")
    name = f"{'`/predict`' if server == 'plaudit' else server}, {manner}"
    return Job(
        name,
        partial(posting, server, connections),
        takes=lambda r: not connections or r.count <= 1000,
    )


def first_run(verb):
    def run(**options):
        output = scratch() / OUTPUTS[verb]
        python("-m", "plaudit", verb, SAMPLE_FILE, "-o", output, **options)()

    def run_with_nothing_compiled():
        run(env=os.environ | {"NUMBA_CACHE_DIR": tempfile.mkdtemp()})

    first = Job(f"the first `plaudit {verb}`", lambda _: run_with_nothing_compiled)
    return Row(first, {Job(f"a later `{verb}`", lambda _: run): 1 / 4})


SECTIONS = {
    "predict": Section(
        each_language(1000, 1_000_000),
        [
            Row(SCORING, {rivals.FASTTEXT: 10}),
            *(Row(call("predict", door), {rivals.FASTTEXT: 2}) for door in DOORS),
            PREDICT_COMMAND,
        ],
    ),
    "report": Section(
        each_language(1000, 20_000),
        [
            *(Row(call("report", door), rivals.COUNTING) for door in DOORS),
            REPORT_COMMAND,
            Row(call("opinions"), BESIDE_COUNTING),
            Row(call("explain"), BESIDE_COUNTING),
        ],
    ),
    "shapes": Section(
        [
            *(Reviews(language, 50_000, "short") for language in ("en", "zh")),
            *(Reviews(language, 300, "long") for language in ("en", "ja")),
            *(Reviews("en", 30_000, shape) for shape in ("wide", "products")),
        ],
        [
            Row(call("predict"), {rivals.FASTTEXT: 2}),
            Row(call("report"), rivals.COUNTING),
            Row(call("explain"), BESIDE_COUNTING),
        ],
    ),
    "serve": Section(
        each_language(1000, 20_000),
        [
            *(
                Row(served("plaudit", connections), {served(peer, connections): aim})
                for connections, peer, aim in (
                    (1, "fastText behind FastAPI", 2),
                    (64, "fastText behind FastAPI", 2),
                    (64, "an empty endpoint", None),
                    (0, "fastText behind FastAPI", 2),
                )
            ),
            Row(
                Job("`/scored`", partial(uploading, "/scored", b"csv"), "csv"),
                {rivals.FASTTEXT_PREDICT_SCRIPT: None},
            ),
            Row(Job("`/report`", partial(uploading, "/report", b"html"), "csv"), rivals.COUNTING),
        ],
    ),
    "first-run": Section(
        [Reviews("en", 249, "sample")], [first_run(verb) for verb in ("predict", "report", "train")]
    ),
}
