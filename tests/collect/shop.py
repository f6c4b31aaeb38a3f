"""A shop on loopback, and the pages it is stocked with. Every review here is model-written."""

import json
import threading
import time
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from typing import NamedTuple

REVIEWER = "Quillon Farthingale"
OPINIONS = [
    (5, "Boils in a minute and pours without a drip."),
    (1, "The lid cracked in the first week and support never answered."),
    (4, "Sturdy, quiet and easy to clean."),
    (2, "The handle gets far too hot to hold."),
]


class Answer(NamedTuple):
    body: str | bytes = ""
    status: int = 200
    headers: dict | None = None


class Hit(NamedTuple):
    path: str
    time: float
    agent: str


class Shop(ThreadingHTTPServer):
    """`pages` maps a path to an answer, a function that makes one, or a list to give in turn."""

    def __init__(self, pages):
        super().__init__(("127.0.0.1", 0), _Counter)
        self.pages, self.hits = pages, []
        self.address = f"127.0.0.1:{self.server_port}"
        self.url = f"http://{self.address}"
        threading.Thread(target=self.serve_forever, args=[0.02], daemon=True).start()

    @property
    def paths(self):
        return [hit.path for hit in self.hits]

    def handle_error(self, *_):
        """A crawler that is killed, or refuses a large page, hangs up."""


class _Counter(BaseHTTPRequestHandler):
    def do_GET(self):
        shop = self.server
        shop.hits.append(Hit(self.path, time.time(), self.headers["User-Agent"]))
        answer = shop.pages.get(self.path, Answer(status=404))
        if isinstance(answer, list):
            answer = answer.pop(0) if len(answer) > 1 else answer[0]
        answer = answer() if callable(answer) else answer
        body, status, headers = answer if isinstance(answer, Answer) else Answer(answer)
        body = body.encode() if isinstance(body, str) else body
        self.send_response(status)
        usual = {"Content-Type": "text/html", "Content-Length": len(body)}
        for name, value in (usual | (headers or {})).items():
            if value is not None:
                self.send_header(name, value)
        self.end_headers()
        self.wfile.write(body)

    def log_message(self, *_):
        pass


def redirect(to):
    return Answer(status=302, headers={"Location": to})


def link(href, label="Look"):
    return f'<a href="{href}">{label}</a>'


def page(heading, *parts):
    menu = link("/", "Home") + link("/login", "Sign in") + link("/about", "About")
    return f"<!doctype html><header>{menu}</header><main><h1>{heading}</h1>{''.join(parts)}</main>"


def listing(*hrefs, next=None):
    return page("Kitchen", *map(link, hrefs), link(next, "Next ›") if next else "")


def json_ld(data):
    text = json.dumps(data, ensure_ascii=False).replace("<", "\\u003c")
    return f'<script type="application/ld+json">{text}</script>'


def review(text, stars=5, **others):
    return {
        "@type": "Review",
        "reviewBody": text,
        "reviewRating": {"@type": "Rating", "ratingValue": stars},
        "author": {"@type": "Person", "name": REVIEWER},
        "datePublished": "2024-03-05",
        **others,
    }


def wording(name, number):
    return f"{OPINIONS[number % 4][1]} ({name}, order {number})"


def product(name, numbers=(0,), *parts, next=None):
    reviews = [review(wording(name, n), OPINIONS[n % 4][0]) for n in numbers]
    data = {"@context": "https://schema.org", "@type": "Product", "name": name, "review": reviews}
    return page(name, json_ld(data), *parts, link(next, "Next") if next else "")


def microdata(text, stars, title="", date=""):
    return f"""<div itemprop="review" itemscope itemtype="https://schema.org/Review">
        <span itemprop="author"><span itemprop="name">{REVIEWER}</span></span>
        <a itemprop="name" href="#r">{title}</a> <span itemprop="datePublished">{date}</span>
        <div itemprop="reviewRating" itemscope itemtype="https://schema.org/Rating">
          <meta itemprop="ratingValue" content="{stars}"></div>
        <p itemprop="reviewBody">{text}</p></div>"""


def microdata_product(name, *reviews):
    return f"""<div itemscope itemtype="http://schema.org/Product">
        <h1 itemprop="name">{name}</h1>{"".join(reviews)}</div>"""


def sitemap(*urls, index=False):
    outer, inner = ("sitemapindex", "sitemap") if index else ("urlset", "url")
    entries = "".join(f"<{inner}><loc>{url}</loc></{inner}>" for url in urls)
    return f'<{outer} xmlns="http://www.sitemaps.org/schemas/sitemap/0.9">{entries}</{outer}>'
