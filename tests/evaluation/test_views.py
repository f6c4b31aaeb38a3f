import json
import shutil

import polars as pl
import pytest

import plaudit

MARKUP = '<img src=x onerror="document.title=1"></style><b id=leak>[bold red]{{ 7 * 7 }}'
TEXT = f"Great, excellent, lovely, perfect \x1b[2J {MARKUP} me@example.com"


@pytest.fixture(scope="module")
def comparison(reviews):
    hostile = pl.DataFrame({"text": [TEXT], "label": [0], "product": ["Model A"]})
    methods = {MARKUP: "multinomial-nb", "fast": "fast", "random": "random"}
    return plaudit.compare(pl.concat([reviews, hostile]), methods)


@pytest.fixture
def page():
    playwright = pytest.importorskip("playwright.sync_api")
    if not (chromium := shutil.which("chromium")):
        pytest.skip("Chromium is not installed")
    with playwright.sync_playwright() as driver:
        yield driver.chromium.launch(executable_path=chromium).new_page()


def test_the_terminal_shows_text_as_it_is(comparison):
    shown = str(comparison)
    assert "\x1b" not in shown
    assert "[bold red]{{ 7 * 7 }}" in " ".join(shown.split())
    assert max(map(len, shown.splitlines())) <= 88


def test_json_keeps_the_text_whole(comparison, tmp_path):
    comparison.save(tmp_path / "out.JSON")
    methods = json.loads((tmp_path / "out.JSON").read_bytes())["methods"]
    assert TEXT in [error["text"] for method in methods for error in method["errors"]]


def test_the_page_needs_nothing_and_keeps_text_as_text(comparison, page, tmp_path):
    comparison.save(tmp_path / "out.html")
    requests = []
    page.on("request", lambda request: requests.append(request.url))
    page.goto((tmp_path / "out.html").as_uri())
    assert requests == [page.url]
    assert page.locator("img, script, #leak").count() == 0
    assert f"{MARKUP} •••" in page.text_content(".errors")
    assert page.inner_text("h1") in comparison.verdict

    # Each method's point lies on its interval, and the worst lies furthest left.
    points, bars = (
        [mark.bounding_box() for mark in page.locator(f"#summary .{kind}").all()]
        for kind in ("point", "interval")
    )
    for point, bar in zip(points, bars, strict=True):
        assert bar["x"] < point["x"] + point["width"] / 2 < bar["x"] + bar["width"]
    assert points[0]["x"] >= points[1]["x"] > points[2]["x"]

    page.set_viewport_size({"width": 360, "height": 700})
    assert page.evaluate("document.documentElement.scrollWidth") == 360


@pytest.mark.parametrize(
    "options", [{}, {"method": "maxent"}, {"method": "random", "split": "80/10/10"}]
)
def test_every_kind_of_evaluation_has_a_page(reviews, options):
    result = plaudit.evaluate(reviews, **options)
    assert f"gets {100 * result.accuracy:.1f}% of {result.n} reviews right" in result.to_html()
    assert result._repr_html_().startswith("<iframe sandbox")


def test_a_long_comparison_shows_the_best_methods_pairs_and_ends_on_what_to_do(reviews):
    methods = ["multinomial-nb", "bernoulli-nb", "nbsvm", "maxent:ngrams=1", "random"]
    comparison = plaudit.compare(reviews, methods, folds=3)
    best, shown = comparison.methods["name"][0], " ".join(str(comparison).split())
    assert all(verdict in shown for verdict in comparison.pairs.filter(a=best)["verdict"])
    assert comparison.experiment.pairs[-1].verdict not in shown
    assert shown.endswith(f"plaudit train FILE --method {best} -o MODEL")
