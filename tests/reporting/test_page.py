import polars as pl
import pytest

import plaudit


@pytest.fixture
def show(browser, tmp_path):
    """Open some HTML. Any error, dialog or request that it causes fails the test."""
    faults, pages = [], []

    def open_page(html, **options):
        path = tmp_path / "report.html"
        path.write_text(html, encoding="utf-8")
        page = browser.new_page(**options)
        pages.append(page)
        page.on("request", lambda request: request.url == path.as_uri() or faults.append(request))
        page.on("dialog", lambda dialog: (faults.append(dialog), dialog.dismiss()))
        page.on("console", lambda message: faults.append(message.text))
        page.on("pageerror", lambda error: faults.append(error))
        page.goto(path.as_uri())
        return page

    yield open_page
    for page in pages:
        page.close()
    assert faults == []


def found(page):
    return int(page.locator("#status").inner_text().split()[-1].replace(",", ""))


def test_the_first_screen_holds_the_verdict(show, sample_report):
    page = show(sample_report.to_html(), viewport={"width": 1280, "height": 720})
    assert page.locator("h1").inner_text() == "Most customers are happy."
    for highlights in page.locator(".highlights").all():
        box = highlights.bounding_box()
        assert box["y"] + box["height"] <= 720


def test_clicking_a_topic_filters_the_list_to_its_count(show, sample_report):
    page = show(sample_report.to_html())
    (lid,) = sample_report.findings.topics_named(["lid"])
    assert found(page) == 247
    page.locator('.topic[data-topic="lid"] > summary').click()
    assert page.locator('.topic[data-topic="lid"] blockquote').first.is_visible()
    assert found(page) == lid.mentions
    page.select_option("#filter-sentiment", "negative")
    assert found(page) == lid.negative
    assert "lid" in page.locator("#list mark.negative.term").all_inner_texts()
    page.click("#clear")
    assert found(page) == 247


def test_search_combines_with_the_filters(show, sample, sample_report):
    page = show(sample_report.to_html())
    words = pl.concat_str("title", "text", separator=" ", ignore_nulls=True)
    rows = plaudit.read(sample).filter(words.str.contains("(?i)delivery"))
    page.fill("#filter-search", "ＤELIVERY")
    assert found(page) == len(rows)
    assert {hit.lower() for hit in page.locator("#list .hit").all_inner_texts()} == {"delivery"}
    page.select_option("#filter-stars", "5")
    page.select_option("#filter-group", "Heron Kettle")
    assert found(page) == len(rows.filter(stars=5, product="Heron Kettle"))
    page.fill("#filter-search", "(.*")
    assert page.locator("#status").inner_text() == "No review matches."


def test_the_keyboard_reaches_a_topics_reviews(show, sample_report):
    page = show(sample_report.to_html())
    for _ in range(page.locator("nav a").count() + 1):
        page.keyboard.press("Tab")
    page.keyboard.press("Enter")
    assert page.input_value("#filter-topic") == sample_report.findings.fix_first[0]
    page.keyboard.press("Tab")
    assert page.evaluate("document.activeElement.id") == "filter-search"
    page.press("#more", "Enter")
    assert page.locator(".review").count() == 24


def test_highlights_fit_after_emoji_markup_and_masks(show):
    texts = [
        f"👨‍👩‍👧😍 jo@example.com &amp; co, {n}.<br />The battery is terrible." for n in range(4)
    ]
    page = show(plaudit.report(texts).to_html())
    page.select_option("#filter-topic", "battery")
    assert page.locator("#list .term").all_inner_texts() == ["battery"] * 4
    assert "😍 ••• & co" in page.locator("#list").inner_text()


def test_hostile_text_is_shown_as_text(show, shared):
    table = plaudit.read(shared / "inputs" / "hostile_text.csv")
    page = show(plaudit.report(table).to_html())
    page.click("#more")
    shown = page.locator("main").inner_text()
    for attack in ["<script>alert(2)</script>", "<img src=x", "{{7*7}}", "</title><b>", "[/oops]"]:
        assert attack in shown
    assert page.locator("img").count() == 0
    assert page.locator("script").count() == 3


def test_hostile_names_are_shown_as_text(show, planted, tmp_path):
    attack = '"><img src=x onerror=alert(1)></script>'
    (tmp_path / "topics.txt").write_text(f"{attack}: battery")
    table = planted.with_columns((attack + pl.col("product")).alias(attack))
    page = show(plaudit.report(table, by=attack, topics=tmp_path / "topics.txt").to_html())
    page.locator(".highlights button").first.click()
    assert page.input_value("#filter-topic") == attack
    assert page.locator("img").count() == 0


@pytest.mark.parametrize("language", ["en", "zh", "ja"])
def test_the_page_fits_a_phone(show, planted, language):
    table = planted.with_columns(pl.col("product") + "x" * 150, pl.col("text") + " " + "y" * 150)
    html = plaudit.report(table, report_language=language).to_html()
    page = show(html, viewport={"width": 320, "height": 640})
    page.locator(".topic > summary").first.click()
    assert page.evaluate("document.documentElement.scrollWidth") == 320


def test_dark_mode_is_for_screens_and_controls_are_not_printed(show, sample_report):
    page = show(sample_report.to_html(), color_scheme="dark")
    background = "getComputedStyle(document.body).backgroundColor"
    assert page.evaluate(background) == "rgb(20, 23, 28)"
    page.emulate_media(media="print")
    assert page.evaluate(background) == "rgb(255, 255, 255)"
    assert not page.locator("#filter-search").is_visible()


def test_the_notebook_view_works_inside_its_frame(show, sample_report):
    frame = show(sample_report._repr_html_()).frame_locator("iframe")
    frame.locator("nav a").last.click()
    frame.locator(".highlights button").first.click()
    assert found(frame) == sample_report.topics.filter(topic="battery")["mentions"].item()
