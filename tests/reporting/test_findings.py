import pickle
from datetime import date

import polars as pl
import pytest
from polars.testing import assert_frame_equal

import plaudit
from plaudit.io.reading import Batch, open_reviews
from plaudit.reporting import evidence
from plaudit.reporting.building import conclude
from plaudit.reporting.scope import Scope
from plaudit.reporting.summary import merge, summarise
from plaudit.reporting.survey import make_plan, merge_surveys, survey
from plaudit.reporting.voices import varied
from plaudit.topics import sampling


def topic(report, name):
    (found,) = report.findings.topics_named([name])
    return found


def test_every_complaint_is_counted_once(planted):
    twice = planted.with_columns(pl.col("text") + " " + pl.col("text"))
    battery = topic(plaudit.report(twice), "battery")
    assert battery.negative == planted["battery"].sum()
    assert battery.mentions == planted["text"].str.contains("battery").sum()


@pytest.mark.parametrize(("name", "cost"), [("battery", 2), ("screen", 1), ("packaging", 0)])
def test_impact_is_shared_out_jointly(planted, planted_report, name, cost):
    found = topic(planted_report, name)
    assert found.star_impact == pytest.approx(cost * planted[name].mean(), abs=0.02)
    assert found.costs_stars == bool(cost)


def test_ratings_with_no_words_dilute_the_impact(planted, planted_report):
    doubled = pl.concat([planted, planted.with_columns(text=None)])
    whole = topic(planted_report, "battery").star_impact
    assert topic(plaudit.report(doubled), "battery").star_impact == pytest.approx(
        whole / 2, abs=1e-3
    )


def test_the_first_screen_tells_the_story(planted_report):
    assert planted_report.findings.fix_first[:2] == ["battery", "screen"]
    assert planted_report.findings.loved[0] == "camera"
    trends = {
        t.name: (t.trend.kind, t.trend.since) for t in planted_report.findings.topics if t.trend
    }
    assert trends == {"screen": ("rising", date(2025, 10, 1))}
    stands_out = {group.name: group.stands_out for group in planted_report.findings.groups}
    assert "battery" in stands_out["Mini"]
    assert not stands_out["Maxi"]


def test_versions_sort_in_order_and_the_latest_is_compared(planted):
    findings = plaudit.report(planted, by="app_version").findings
    assert [group.name for group in findings.groups] == ["2.2", "2.9", "2.10"]
    change = findings.changes[0]
    assert (change.of, change.earlier, change.latest) == ("version", ["2.2", "2.9"], ["2.10"])
    assert [move.topic for move in change.moves if move.topic] == ["screen"]


def test_groups_are_followed_over_time_and_the_worst_is_named(planted, planted_report):
    months = planted.group_by(group="product", start=pl.col("date").dt.month_start())
    expected = months.agg(reviews=pl.len(), mean_stars=pl.mean("stars")).sort("group", "start")
    timeline = planted_report.timeline.select(expected.columns)
    assert_frame_equal(timeline, expected, check_dtypes=False, abs_tol=1e-3)
    assert [group.name for group in planted_report.findings.groups if group.is_behind] == ["Mini"]
    assert "Mini draws clearly more negative reviews" in str(planted_report)
    assert planted_report.to_html().count('class="spark"') == 2


def test_one_group_can_be_reported_alone(planted):
    def alone(name, by=None):
        return plaudit.report(planted, by=by, only=name).findings

    mini = alone("mini")
    assert mini.overall == plaudit.report(planted.filter(product="Mini")).findings.overall
    assert (mini.name, mini.coverage.outside_dates) == ("reviews · mini", 0)
    assert alone("2.10", "App Version").reviews == (planted["App Version"] == "2.10").sum()
    with pytest.raises(plaudit.PlauditError, match="No review has 'Midi' as its product"):
        alone("Midi")


def test_two_words_for_one_complaint_take_one_place_in_the_first_fixes(planted):
    text = pl.col("text").str.replace("battery is terrible", "lid is terrible and it leaks")
    fix_first = plaudit.report(planted.with_columns(text)).findings.fix_first
    assert len({"lid", "leaks"} & set(fix_first)) == 1
    assert "screen" in fix_first


@pytest.mark.parametrize(("until", "months"), [("2025-12-10", [11, 12]), ("2025-12-20", [12])])
def test_a_period_that_has_barely_begun_is_not_compared_alone(planted, until, months):
    (change,) = plaudit.report(planted, until=until).findings.changes
    assert [start.month for start in change.latest] == months


def test_a_changing_mix_of_products_is_pointed_out(planted, planted_report):
    launched = plaudit.report(planted.with_columns(product="App Version"))
    assert "mix of reviews by product" in launched.to_html()
    assert not planted_report.findings.mix_shifts


def test_with_no_stars_sentiment_stands_in_and_the_report_says_so(planted):
    report = plaudit.report(planted.select("text"))
    assert report.findings.impact_basis == "sentiment"
    assert report.findings.agreement is None
    assert topic(report, "battery").costs_stars
    assert "predicted sentiment" in " ".join(str(report).split())


def test_thirty_reviews_get_counts_and_no_claims(planted):
    report = plaudit.report(planted.gather_every(50))
    assert report.findings.topics
    assert not any(
        t.star_impact or t.star_impact_interval or t.trend for t in report.findings.topics
    )
    assert not report.findings.changes
    assert "Too few reviews" in str(report)
    assert "%" not in str(report)


def test_three_remarks_are_a_highlight_only_in_a_report_that_draws_no_conclusions():
    remarks = [f"The strap is lovely, says buyer {n}. The lid is awful." for n in range(3)]
    few, many = (plaudit.report(remarks + ["Good"] * n).findings for n in (10, 60))
    assert (few.loved, few.fix_first) == (["strap"], ["lid"])
    assert (many.loved, many.fix_first) == ([], [])


def test_topics_are_said_to_come_from_a_sample_only_where_they_do(monkeypatch):
    texts = ["Good", "Good", "Awful lid", "Great lid"]
    assert "in a sample of" not in plaudit.report(texts).to_html()
    monkeypatch.setattr(sampling, "SAMPLE_SIZE", 2)
    assert "in a sample of 2 reviews" in plaudit.report(texts).to_html()


def test_copies_count_towards_sentiment_but_make_no_topic(planted, planted_report):
    spam = planted.head(400).with_columns(
        text=pl.lit("The zipper is dreadful and the camera is awful, avoid.")
    )
    report = plaudit.report(pl.concat([planted, spam]))
    assert report.findings.sentiment["negative"] == planted_report.findings.overall.negative + 400
    assert report.findings.coverage.copies == 399
    assert topic(report, "camera").negative == 1
    assert "zipper" not in report.topics["topic"]


@pytest.mark.parametrize(
    ("since", "until", "first", "last"),
    [
        ("2025-03", "2025-04", date(2025, 3, 1), date(2025, 4, 30)),
        ("2025/3/15", 2025, date(2025, 3, 15), date(2025, 12, 31)),
        (date(2025, 6, 1), "2025年6月20日", date(2025, 6, 1), date(2025, 6, 20)),
    ],
)
def test_dates_narrow_the_report(planted, since, until, first, last):
    findings = plaudit.report(planted, since=since, until=until).findings
    assert findings.reviews == planted["date"].is_between(first, last).sum()
    assert findings.reviews + findings.coverage.outside_dates == len(planted)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"since": "03/04/2025"}, "year first"),
        ({"until": "2025-13"}, "not a date"),
        ({"since": "2025-06", "until": "2025-01"}, "Swap them"),
        ({"since": "2031"}, "No review is dated within"),
        ({"by": "colour"}, "No column 'colour'.*'App Version'"),
        ({"report_language": "fr"}, "en, ja, zh"),
    ],
)
def test_mistakes_are_named(planted, options, message):
    with pytest.raises(plaudit.PlauditError, match=message):
        plaudit.report(planted, **options)


def test_a_topics_file_renames_and_hides(planted, tmp_path):
    (tmp_path / "topics.txt").write_text("Hardware: battery, screen\nhide: camera\n")
    names = plaudit.report(planted, topics=tmp_path / "topics.txt").topics["topic"]
    assert "Hardware" in names
    assert not {"battery", "screen", "camera"} & set(names)


def test_unscored_rows_are_counted(sample_report):
    findings = sample_report.findings
    assert (findings.coverage.no_text, findings.coverage.other_language) == (2, 1)
    assert sum(findings.sentiment.values()) + 3 == findings.reviews == 249


def test_the_sample_tells_its_story(sample, sample_report):
    findings, texts = sample_report.findings, plaudit.read(sample)["text"].str.join("\n").item()
    assert findings.fix_first[:2] == ["battery", "lid"]
    assert topic(sample_report, "lid").trend.since == date(2026, 10, 1)
    assert "Brilliant mug" in sample_report.disagreements["title"]
    assert findings.agreement.agreed > 0.9 * findings.agreement.compared
    assert all(quote in texts for quote in sample_report.quotes["text"])


def test_quotes_are_varied():
    texts = ["The lid leaks badly", "the lid leaks so badly!", "It drips from the hinge"]
    assert list(varied(texts)) == texts[::2]


@pytest.mark.parametrize("size", [7, 100])
def test_batch_size_and_order_change_nothing(sample, monkeypatch, size):
    for cap, small in {
        "MOST_LISTED_BYTES": 9000,
        "WORDINGS_PER_SIDE": 9,
        "QUOTES_PER_SIDE": 4,
    }.items():
        monkeypatch.setattr(evidence, cap, small)
    table = plaudit.read(sample)
    table = pl.concat([table, table.head(30).with_columns(stars=3.0)])
    source, scope, model = open_reviews(table), Scope(), plaudit.load("fast")

    def shipped(value):
        return pickle.loads(pickle.dumps(value))

    def page_and_json(starts, size):
        batches = [scope.rows(Batch(*[table.slice(at, size)] * 2, 0), at) for at in starts]
        plan = shipped(make_plan(merge_surveys(shipped(survey(rows)) for rows in batches), scope))
        summary = merge(shipped(summarise(rows, plan, model)) for rows in batches)
        report = conclude(summary, plan, source, None)
        return report.to_json().splitlines(), report.to_html().splitlines()

    assert page_and_json(range(0, len(table), size)[::-1], size) == page_and_json([0], len(table))


def test_a_term_is_worded_alike_whatever_shares_its_batch():
    texts = ["フリーズが多くて困る。", "すぐフリーズする。", "フリーズがひどい。"]
    table, scope, model = plaudit.read(pl.DataFrame({"text": texts})), Scope(), plaudit.load()
    whole = scope.rows(Batch(table, table, 1), 0)
    plan = make_plan(merge_surveys([survey(whole)]), scope)
    apart = merge(summarise(whole[at], plan, model) for at in range(3)).evidence.wordings
    assert_frame_equal(summarise(whole, plan, model).evidence.wordings, apart)
    assert apart["term"].to_list().count("フリーズ") >= 2
