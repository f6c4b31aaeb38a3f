"""What the speed benchmark makes of its timings. Nothing is timed here."""

import pytest

from benchmarks.speed.inputs import REPOSITORY, Reviews
from benchmarks.speed.runner import Job, Row, Section, _extended, sections
from benchmarks.speed.tables import table, with_table


def test_a_cell_shows_the_fastest_peer_and_marks_a_miss_of_any():
    ours, quick, slow = (Job(name, print) for name in ("ours", "quick", "slow"))
    section = Section([Reviews("en", 1), Reviews("zh", 1000)], [Row(ours, {quick: None, slow: 10})])
    results = {
        "ours": {"seconds": {"en 1": 2e-5, "zh 1,000": 1.5}, "megabytes": 100},
        "quick": {"seconds": {"en 1": 1e-5, "zh 1,000": 3}, "megabytes": 50},
        "slow": {"seconds": {"en 1": 1e-3, "zh 1,000": 6}, "megabytes": 2000},
    }
    assert table(section, results).splitlines()[-1] == (
        "| ours | 20 µs, 0.50× | **1.5 s, 2.0×** | 100 | quick (none; 50), slow (10×; 2,000) |"
    )


def test_a_slow_peers_start_up_is_not_multiplied():
    peer = Job("peer", print, most=100)
    assert [reviews.count for reviews in peer.inputs(Reviews("en", 1000))] == [10, 100]
    assert _extended([(10, 5.1), (100, 6.0)], 1000) == pytest.approx(15)


@pytest.mark.parametrize("name", sections())
def test_each_section_has_a_place_on_the_page_and_a_name_for_each_job(name):
    page = (REPOSITORY / "docs" / "speed.md").read_text("utf-8")
    assert with_table(page, name, "| new |\n").count(f"<!-- {name} -->\n\n| new |\n\n") == 1
    jobs = sections()[name].jobs()
    assert len({job.name for job in jobs}) == len(jobs)
