"""The upload page and the API docs, in a real browser."""

import tomllib
from importlib.resources import files
from io import BytesIO

import openpyxl
import polars as pl
import pytest
from playwright.sync_api import expect

expect.set_options(timeout=30_000)
MARKUP = "<img src=x onerror=document.title=1>"


@pytest.fixture
def visit(server, browser):
    """Opens pages, and fails the test on a script's error or a request to anywhere else."""
    faults, pages = [], []

    def stay_local(route):
        faults.append(route.request.url)
        route.abort()

    def open_page(path="/", locale="en-GB"):
        pages.append(page := browser.new_page(locale=locale))
        page.route(lambda url: not url.startswith((server.url, "blob:")), stay_local)
        page.on("pageerror", faults.append)
        page.on("console", lambda line: "Security Policy" in line.text and faults.append(line))
        page.goto(server.url + path)
        return page

    yield open_page
    for page in pages:
        page.close()
    assert not faults


def drop(page, *named_texts):
    carried = page.evaluate_handle(
        """(files) => {
            const carried = new DataTransfer();
            for (const [name, text] of files) carried.items.add(new File([text], name));
            return carried;
        }""",
        named_texts,
    )
    page.dispatch_event("#drop", "drop", {"dataTransfer": carried})


def choose(page, name, content):
    page.set_input_files("#file", {"name": name, "mimeType": "", "buffer": content})


def test_from_a_dropped_file_to_the_report_and_the_workbook(visit, example):
    page = visit()
    drop(page, ["shop.csv", example.read_text(encoding="utf-8")])
    expect(page.locator("[name=stars_column]")).to_have_value("stars")
    expect(page.locator("#preview")).to_contain_text("Heron Kettle")
    page.select_option("[name=product_column]", "none")
    expect(page.locator("#preview")).not_to_contain_text("Heron Kettle")

    page.click("#make")
    report = page.frame_locator("iframe")
    expect(report.locator("#list li").first).to_be_visible()  # Its script ran.
    expect(report.locator(".masthead b")).to_have_text("shop")
    expect(report.locator("#groups")).to_have_count(0)

    with page.expect_download() as download:
        page.click("#workbook")
    assert download.value.suggested_filename == "shop.scored.xlsx"
    scored = pl.read_excel(download.value.path().read_bytes())
    assert (len(scored), scored.columns[-1]) == (len(pl.read_csv(example)), "p_positive")


def test_progress_is_shown_and_can_be_cancelled(visit):
    page = visit()
    page.route("**/columns", lambda route: None)  # Never answered.
    page.route("**/progress/*", lambda route: route.fulfill(json={"step": "topics", "done": 0.25}))
    drop(page, ["a.txt", "Works well"])
    expect(page.locator("#step")).to_contain_text("finding topics")
    expect(page.locator("progress")).to_have_attribute("value", "0.25")
    page.click("#cancel")
    expect(page.locator("#working")).to_be_hidden()
    expect(page.locator("#problem")).to_be_hidden()


def test_a_column_or_a_sheet_that_was_not_found_can_be_chosen(visit):
    workbook = openpyxl.Workbook()
    for sheet, header in [(workbook.active, "sku"), (workbook.create_sheet("May"), "code")]:
        for row in [("order_id", header), (1, "A1"), (2, "B2")]:
            sheet.append(row)
    workbook.save(content := BytesIO())
    page = visit()
    choose(page, "orders.xlsx", content.getvalue())
    expect(page.locator("#problem")).to_contain_text("name it with “Review text”")
    expect(page.locator("#make")).to_be_disabled()
    page.select_option("[name=sheet]", "May")
    page.select_option("[name=text_column]", "code")
    expect(page.locator("#preview")).to_contain_text("B2")
    expect(page.locator("#make")).to_be_enabled()


def test_files_that_cannot_be_used_say_why(visit):
    page = visit()
    problem = page.locator("#problem")
    drop(page, ["a.csv", "a"], ["b.csv", "b"])
    expect(problem).to_contain_text("one zip file")
    choose(page, "large.csv", b"a" * 1_000_001)
    expect(problem).to_contain_text("limit of 1 MB")
    choose(page, "cut.xlsx", b"PK\3\4")
    expect(problem).to_contain_text("cut.xlsx is damaged")
    choose(page, "odd.csv", "text\nWorks well\n".encode("utf-16")[:-1])
    expect(page.locator("[name=encoding]")).to_be_visible()


def test_a_sentence_is_explained_and_markup_stays_text(visit):
    page = visit()
    page.fill("#sentence", f"😀 The battery is terrible {MARKUP}")
    expect(page.locator("#answer .marked")).to_have_text(f"😀 The battery is terrible {MARKUP}")
    expect(page.locator("#answer .badge")).to_have_text("Negative")
    expect(page.locator("mark.negative", has_text="terrible")).to_be_visible()
    expect(page.locator("#answer")).to_contain_text("battery · criticised")
    drop(page, [f"{MARKUP}.csv", f"text,{MARKUP}\nWorks well {MARKUP},1\n"])
    expect(page.locator("#preview")).to_contain_text(MARKUP)
    expect(page.locator("img")).to_have_count(0)


def test_the_page_and_its_report_speak_the_browsers_language(visit):
    page = visit(locale="ja-JP")
    expect(page.locator("#answer .badge")).to_have_text("不評")
    drop(page, ["a.txt", "Works well\nIt broke\n"])
    page.get_by_role("button", name="レポートを作成").click()
    expect(page.frame_locator("iframe").locator("html")).to_have_attribute("lang", "ja")


@pytest.mark.parametrize(
    ("path", "accepted", "tag"),
    [
        ("/", "zh-TW,zh;q=0.9,en;q=0.8", "zh-Hans"),
        ("/", "de-DE,de;q=0.9,ja;q=0.8", "ja"),
        ("/", "fr", "en"),
        ("/?language=en", "ja", "en"),
    ],
)
def test_choice_of_language(server, path, accepted, tag):
    assert f'<html lang="{tag}">' in server.get(path, headers={"Accept-Language": accepted}).text


@pytest.mark.parametrize("language", ["zh", "ja"])
def test_each_language_has_every_sentence(language):
    def shape(code):
        text = (files("plaudit.server") / "wording" / f"{code}.toml").read_text(encoding="utf-8")
        sections = tomllib.loads(text).items()
        return {(name, key, "{n}" in said[key]) for name, said in sections for key in said}

    assert shape(language) == shape("en")


def test_the_api_docs_work_offline(visit, example):
    page = visit("/docs")
    page.click("[data-path='/columns']")
    page.get_by_role("button", name="Try it out").click()
    page.set_input_files("input[type=file]", example)
    page.get_by_role("button", name="Execute").click()
    expect(page.locator(".live-responses-table")).to_contain_text("Heron Kettle")
