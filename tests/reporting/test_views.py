import json
import re
import subprocess
import sys
import zipfile
from contextlib import redirect_stdout
from dataclasses import replace
from io import BytesIO, TextIOWrapper
from string import Formatter

import openpyxl
import polars as pl
import pytest

import plaudit
from plaudit.reporting.findings import Point
from plaudit.reporting.views.narrative import Narrative
from plaudit.reporting.views.sparklines import draw_sparklines
from plaudit.reporting.views.words import REPORT_LANGUAGES, words_in


def every_view(report):
    with zipfile.ZipFile(BytesIO(report.to_workbook())) as workbook:
        parts = [workbook.read(name).decode() for name in workbook.namelist()]
    return "\n".join([report.to_html(), report.to_json(), str(report), *parts])


@pytest.mark.parametrize("language", ["zh", "ja"])
def test_translations_are_complete(language):
    def blanks(code):
        return {
            (section, key): {name for _, name, _, _ in Formatter().parse(text) if name}
            for section, entries in words_in(code).entries.items()
            if isinstance(entries, dict) and section not in ("period", "tick")
            for key, text in entries.items()
        }

    assert blanks(language) == blanks("en")


@pytest.mark.parametrize(
    ("texts", "tag"),
    [(["质量很好，我很喜欢", "物流太慢了"], "zh-Hans"), (["とても良いです", "音が悪いです"], "ja")],
)
def test_the_report_is_in_the_language_of_most_reviews(texts, tag):
    assert f'<html lang="{tag}">' in plaudit.report([*texts, "Works well"]).to_html()
    assert '<html lang="en">' in plaudit.report(texts, report_language="en").to_html()


@pytest.mark.parametrize("language", REPORT_LANGUAGES)
def test_every_view_works_in_every_language(planted, language):
    report = plaudit.report(planted, by="App Version", until="2025-11", report_language=language)
    assert every_view(report).count(words_in(language)("label.fix_first")) >= 3


@pytest.mark.parametrize(
    "table",
    [
        {"text": ["Good"]},
        {"text": ["The same long complaint about the awful lid"] * 3, "stars": [None, 1, 1]},
        {"text": ["👍", "123", None]},
        {"text": ["Das Gerät ist wirklich sehr schlecht und ich bin überhaupt nicht zufrieden."]},
        {"text": ["Great mug", "Awful lid"], "stars": [5, 1], "date": ["2025-01-01"] * 2},
        {"text": [f"{n} 👍" for n in range(80)], "date": ["1850-01-13", "2025-06-01"] * 40},
    ],
)
def test_barely_any_data_still_makes_a_report(table):
    report = plaudit.report(pl.DataFrame(table), text_column="text")
    assert report.to_dict()["reviews"] == len(table["text"])
    assert not re.search(r"\b(None|nan|inf)\b", re.sub("None of", "", every_view(report)))


def test_no_view_holds_other_columns_or_contacts(planted):
    contact = pl.lit("The battery is awful, write to zeb.quill@example.com or ring 415-555-0132. ")
    views = every_view(
        plaudit.report(planted.with_columns(text=contact + pl.col("text"), title=contact))
    )
    assert "•••" in views
    assert not re.search(r"(?i)zebedee|quill|example\.com|555-0132|App Version", views)


def test_a_page_stays_under_ten_megabytes_and_says_that_it_is_a_sample():
    report = plaudit.report([f"The battery is awful {n} " + "<" * 2000 for n in range(1500)])
    page = report.to_html()
    assert len(page.encode()) < 10_000_000
    assert f"sample of {report.findings.coverage.listed} of the 1,500 reviews" in page
    assert report.topics.filter(topic="battery")["mentions"].item() == 1500


def test_the_workbook_has_the_findings_and_native_charts(sample_report):
    workbook = openpyxl.load_workbook(BytesIO(sample_report.to_workbook()))
    assert workbook["Summary"]["A1"].value == "Most customers are happy."
    rows = list(workbook["Topics"].iter_rows(min_row=2, max_col=5, values_only=True))
    assert rows == sample_report.topics[:, :5].rows()
    assert [sheet.title for sheet in workbook if sheet._charts] == [
        "Summary",
        "Trends",
        "Comparison",
    ]


def test_a_workbooks_rows_fit_their_text_within_excels_limit(planted):
    rant = "The battery is terrible and awful, I hate it.\n" * 60
    table = planted.head(100).with_columns(text=pl.lit(rant), stars=5)
    workbook = openpyxl.load_workbook(BytesIO(plaudit.report(table).to_workbook()))
    heights = {
        sheet.title: [row.height or 15 for row in sheet.row_dimensions.values()]
        for sheet in workbook
    }
    assert 400 < max(heights["Words against stars"]) <= 409
    assert heights["Trends"][0] >= 30
    assert workbook["Trends"]._charts[0].x_axis.numFmt.formatCode == "yyyy-mm-dd"


def test_hostile_text_takes_no_effect_in_a_workbook_or_a_terminal(shared, tmp_path):
    table = plaudit.read(shared / "inputs" / "hostile_text.csv")
    (tmp_path / "topics.txt").write_text("=[/oops]\x1b[31m: battery")
    attack = "=1+1 the battery is awful \x1b[2J "
    table = pl.concat([table, table.with_columns(text=attack + pl.col("date").cast(pl.String))])
    report = plaudit.report(table, topics=tmp_path / "topics.txt")
    workbook = openpyxl.load_workbook(BytesIO(report.to_workbook()))
    cells = [cell for sheet in workbook for row in sheet for cell in row]
    assert "=3+3 Blender" in [cell.value for cell in cells]
    assert not [cell for cell in cells if cell.data_type == "f" or cell.hyperlink]
    assert "[/oops]" in str(report)
    assert "\x1b" not in str(report)


def test_the_terminal_shows_every_costly_topic_and_the_groups(sample_report):
    lines = str(sample_report).splitlines()
    for topic in sample_report.findings.topics:
        assert not topic.costs_stars or any(line.startswith(f"{topic.name}  ") for line in lines)
    assert any(re.fullmatch(r"Pebble Grinder +\d+ +\d\.\d +\d+% +battery", line) for line in lines)


def test_a_pipe_that_cannot_take_the_bars_still_gets_the_summary(sample_report):
    with redirect_stdout(TextIOWrapper(BytesIO(), "cp1252")) as pipe:
        sample_report.show()
    assert b"Fix first" in pipe.buffer.getvalue()


def test_the_command_prints_a_summary_and_writes_a_page(run_plaudit, sample, tmp_path):
    result = run_plaudit("report", sample)
    assert result.returncode == 0
    assert "Fix first" in result.stdout
    assert "Wrote reviews.report.html" in result.stderr
    assert [path.name for path in tmp_path.iterdir()] == ["reviews.report.html"]


def test_the_command_writes_json(run_plaudit, sample, tmp_path):
    run_plaudit("report", sample, "-o", "x.json", "--by", "stars", "--since", "2026-12", check=True)
    report = json.loads((tmp_path / "x.json").read_text(encoding="utf-8"))
    assert (report["reviews"], report["by"]) == (24, "stars")
    assert set(report["sentiment"]) == {"positive", "neutral", "negative"}
    promised = {"name", "terms", "mentions", "positive", "negative", "star_impact", "quotes"}
    assert promised <= set(report["topics"][0])


@pytest.mark.parametrize(("name", "message"), [("x.pdf", ".xlsx or"), ("in.json", "is an input")])
def test_the_command_refuses_a_bad_output(run_plaudit, tmp_path, name, message):
    (tmp_path / "in.json").write_text('[{"text": "The battery is awful"}]')
    result = run_plaudit("report", "in.json", "-o", name)
    assert (result.returncode, result.stdout) == (2, "")
    assert message in result.stderr


def test_a_page_needs_no_slow_import(sample):
    script = "import sys, plaudit; plaudit.report(sys.argv[1]).to_html(); print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", script, sample], text=True).split()
    assert not {"sklearn", "scipy.stats", "pandas", "xlsxwriter"} & set(loaded)


def told(report, **changes):
    return Narrative(replace(report.findings, **changes), words_in("en"))


def told_of(report, *topics):
    """The story, were these the only topics, and all to be fixed."""
    (battery,) = report.findings.topics_named(["battery"])
    topics = [replace(battery, **topic) for topic in topics]
    names = [topic.name for topic in topics]
    return told(report, topics=topics, fix_first=names, loved=names[:1])


@pytest.mark.parametrize(("positive", "divides"), [(900, False), (150, True), (20, False)])
def test_a_topic_divides_customers_only_where_both_sides_are_large(
    planted_report, positive, divides
):
    story = told_of(planted_report, {"positive": positive, "negative": 100})
    assert ("split on “battery”" in story.conclusions()) == divides


@pytest.mark.parametrize(
    ("counts", "headline"),
    [
        ((50, 5, 45), "Customers are divided."),
        ((45, 45, 10), "More customers are happy than unhappy."),
        ((15, 30, 55), "More customers are unhappy than happy."),
        ((65, 0, 35), "Most customers are happy."),
    ],
)
def test_the_headline_fits_the_shares(planted_report, counts, headline):
    sides = dict(zip(["positive", "neutral", "negative"], counts, strict=True))
    overall = replace(planted_report.findings.overall, **sides)
    assert told(planted_report, overall=overall).headline() == headline


@pytest.mark.parametrize(
    ("cost", "interval", "said"),
    [
        (0.0052, (0.0012, 0.0092), "0.005 stars higher (95% interval: 0.001 to 0.009)"),
        (0.054, (0.052, 0.056), "0.054 stars higher (95% interval: 0.052 to 0.056)"),
        (0.084, (0.031, 0.137), "0.08 stars higher (95% interval: 0.03 to 0.14)"),
    ],
)
def test_a_cost_is_rounded_like_its_interval(planted_report, cost, interval, said):
    story = told_of(planted_report, {"star_impact": cost, "star_impact_interval": interval})
    assert said in story.topic(story.findings.topics[0])
    assert f"about {said.split()[0]} stars off" in story.conclusions()


@pytest.mark.parametrize(
    ("costs", "said"),
    [
        ((0.3, 0.1), "linked most to complaints about “lid”, which take about 0.30 stars"),
        ((0.3, 0.28), "linked most to complaints about “lid” and “spout”."),
        ((0.04, 0.03), "No one complaint is clearly linked to low ratings."),
    ],
)
def test_a_complaint_is_called_the_dearest_only_where_it_clearly_is(planted_report, costs, said):
    topics = [
        {"name": name, "star_impact": cost, "star_impact_interval": (cost - 0.05, cost + 0.05)}
        for name, cost in zip(["lid", "spout"], costs, strict=True)
    ]
    assert said in told_of(planted_report, *topics).conclusions()


def test_a_groups_line_weighs_each_period_by_its_rated_reviews(planted_report):
    group, starts = planted_report.findings.groups[0], planted_report.periods["start"]
    timeline = [Point(starts[0], 1000, 1000, 0, 0, rated=10, mean_stars=1.0)]
    timeline += [Point(start, 30, 30, 0, 0, rated=30, mean_stars=5.0) for start in starts[1:]]
    (line,) = draw_sparklines(told(planted_report, groups=[replace(group, timeline=timeline)]), 10)
    assert line.label == "Average rating 4.0 → 5.0"  # (10 * 1 + 30 * 5) / 40 at first.


def test_the_terminal_makes_no_finding_of_one_review(planted):
    table = planted.head(100).with_columns(product=pl.format("Model {}", pl.row_index()))
    assert "Main complaint" not in str(plaudit.report(table))
    one_large = pl.when(pl.row_index() < 97).then(pl.lit("Maxi")).otherwise("product")
    lines = str(plaudit.report(table.with_columns(product=one_large))).splitlines()
    assert [line.split()[-1] for line in lines if line.startswith("Model")] == ["–"] * 3
