"""The upload page, in the browser's language."""

import re
import tomllib
from base64 import b64encode
from hashlib import sha256
from importlib.resources import files
from typing import Any

from fastapi import FastAPI, Request
from fastapi.responses import HTMLResponse
from markupsafe import Markup

from plaudit.reporting.views.page import asset, environment
from plaudit.reporting.views.words import REPORT_LANGUAGES, words_in
from plaudit.server.settings import EXPLAINED_CHARACTERS, Settings


def add_page(app: FastAPI, settings: Settings) -> None:
    pages = {language: _render(language, settings) for language in REPORT_LANGUAGES}
    # The report is shown in a frame that inherits this policy, so its script is listed too.
    scripts = " ".join(map(_hash_source, [_own("assets/upload.js"), asset("reviews.js")]))
    headers = {
        "Content-Security-Policy": (
            f"default-src 'none'; script-src {scripts}; style-src 'unsafe-inline'; img-src data:; "
            "connect-src 'self'; frame-src blob:; base-uri 'none'; form-action 'none'; "
            "frame-ancestors 'self'"
        ),
        "Vary": "Accept-Language",
    }

    @app.api_route("/", methods=["GET", "HEAD"], include_in_schema=False)
    async def page(request: Request, language: str = "") -> HTMLResponse:
        # Browsers list their languages in order of preference.
        wanted = re.findall(
            "[a-z]+", f"{language},{request.headers.get('accept-language')}".lower()
        )
        chosen = next((code for code in wanted if code in pages), "en")
        return HTMLResponse(pages[chosen], headers=headers)


def _render(language: str, settings: Settings) -> str:
    shared = words_in(language).entries
    words = {name: shared[name] for name in ("tag", "quoted", "label")}
    template = environment().from_string(_own("assets/upload.html"))
    return template.render(
        language=language,
        names={code: _wording(code)["language"]["name"] for code in REPORT_LANGUAGES},
        words=words | _wording(language),
        needs_token=bool(settings.token),
        most_megabytes=settings.upload_bytes // 10**6,
        most_characters=EXPLAINED_CHARACTERS,
        style=Markup(asset("page.css") + _own("assets/upload.css")),
        script=Markup(_own("assets/upload.js")),
    )


def _wording(language: str) -> dict[str, Any]:
    return tomllib.loads(_own(f"wording/{language}.toml"))


def _own(name: str) -> str:
    return (files("plaudit.server") / name).read_text(encoding="utf-8")


def _hash_source(script: str) -> str:
    return f"'sha256-{b64encode(sha256(script.encode()).digest()).decode()}'"
