"""The endpoints that take a file."""

import re
from dataclasses import fields
from functools import partial
from io import BytesIO
from typing import Annotated, Any

from fastapi import FastAPI, File, HTTPException, Request, Response

from plaudit.io.escaping import plain, without_surrogates
from plaudit.io.options import ReadOptions
from plaudit.server.jobs import Job, Output, describe_columns, write_report, write_scores
from plaudit.server.schemas import Columns, Progress, ReportUpload, ScoredUpload, Upload
from plaudit.server.texts import SAMPLES
from plaudit.server.workers import Work, Workers

MEDIA_TYPES = {
    "html": "text/html",
    "json": "application/json",
    "xlsx": "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet",
    "csv": "text/csv",
    "parquet": "application/vnd.apache.parquet",
    "jsonl": "application/jsonl",
}
LONGEST_NAME = 200


def add_upload_routes(app: FastAPI, workers: Workers) -> None:
    post = partial(app.post, form_limits={"max_files": 1, "max_fields": 50, "max_part_size": 4096})

    async def run(work: Work, form: Upload, request: Request) -> Any:
        options = ReadOptions(**{f.name: getattr(form, f.name) for f in fields(ReadOptions)})
        job = Job(_shown_name(form.file.filename), options)
        return await workers.run(work, job, form.file.file, form.ticket, request.is_disconnected)

    @post("/report", **_gives_file("html", "json", "xlsx"))
    async def report(form: Annotated[ReportUpload, File()], request: Request) -> Response:
        """Say how customers feel, what to fix first and what they love."""
        choices = form.model_dump(include={"by", "since", "until", "report_language"})
        work = partial(write_report, suffix=form.format, **choices)
        return _download("report", form.format, await run(work, form, request))

    @post("/scored", **_gives_file("xlsx", "csv", "parquet", "jsonl"))
    async def scored(form: Annotated[ScoredUpload, File()], request: Request) -> Response:
        """Give back every row, with its language, sentiment and chance of being positive."""
        work = partial(write_scores, suffix=form.format)
        return _download("scored", form.format, await run(work, form, request))

    @post("/columns")
    async def columns(form: Annotated[Upload, File()], request: Request) -> Columns:
        """Show how a file is understood."""
        return Columns(**await run(describe_columns, form, request))

    @app.get("/progress/{ticket}")
    async def progress(ticket: str) -> Progress:
        """Say how far the upload that was sent with this ticket has got."""
        if ticket not in workers.progress:
            raise HTTPException(404, "No upload with this ticket is being worked on.")
        return Progress.model_validate(workers.progress[ticket])


async def warm_up(workers: Workers) -> None:
    async def never() -> bool:
        return False

    work = partial(write_report, suffix="html")
    content = BytesIO("\n".join(SAMPLES).encode())
    await workers.run(work, Job("samples.txt", ReadOptions()), content, None, never)


def _shown_name(given: str | None) -> str:
    name = re.split(r"[/\\]", given or "")[-1][-LONGEST_NAME:]
    return plain(without_surrogates(name)).strip() or "reviews"


def _gives_file(*suffixes: str) -> dict[str, Any]:
    content: dict[str, Any] = {MEDIA_TYPES[suffix]: {} for suffix in suffixes}
    notes = {"description": "How many notes `/columns` has.", "schema": {"type": "integer"}}
    success = {"content": content, "headers": {"Plaudit-Notes": notes}}
    return {"response_class": Response, "responses": {200: success}}


def _download(stem: str, suffix: str, output: Output) -> Response:
    content, notes = output
    headers = {
        "Content-Disposition": f'attachment; filename="{stem}.{suffix}"',
        "X-Content-Type-Options": "nosniff",
        "Plaudit-Notes": str(notes),
    }
    return Response(content, headers=headers, media_type=MEDIA_TYPES[suffix])
