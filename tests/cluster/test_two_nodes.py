"""A real Ray cluster on loopback. The tests share it, and the last one takes a node away."""

import gzip
import os
import shutil
import signal
import sys
import time
from collections import Counter
from datetime import date
from decimal import Decimal
from pathlib import Path

import polars as pl
import pytest
from polars.testing import assert_frame_equal

import plaudit
from plaudit.cli.predict import predict as command
from plaudit.errors import PlauditError
from plaudit.io.options import ReadOptions
from plaudit.io.reading import open_reviews
from plaudit.library import run_predict
from plaudit.models.encoder import download

ray = pytest.importorskip("ray", reason="the cluster extra is not installed")

from ray.cluster_utils import Cluster  # noqa: E402

from plaudit.cluster import spreading  # noqa: E402
from plaudit.cluster.connection import confined, connected  # noqa: E402

# Workers cannot import this file.
ray.cloudpickle.register_pickle_by_value(sys.modules[__name__])


@pytest.fixture(scope="module")
def nodes(ray_home):
    with confined():
        cluster = Cluster()
        try:
            for _ in range(2):
                cluster.add_node(num_cpus=1, node_ip_address="127.0.0.1", include_dashboard=False)
            with connected(cluster.address):
                yield cluster
        finally:
            cluster.shutdown()


@pytest.fixture(scope="module")
def folder(sample, tmp_path_factory):
    """Five files in as many formats, which repeat each other's reviews."""
    folder, table = tmp_path_factory.mktemp("reviews"), pl.read_csv(sample)
    table.write_parquet(folder / "a.parquet")
    table.reverse().write_ndjson(folder / "b.jsonl")
    table.head(99).write_excel(folder / "c.xlsx")
    plaudit.convert(table.head(50), folder / "d.xml")
    many = pl.concat(table.with_columns(text=pl.col("text") + f" #{n}") for n in range(6))
    many[1400, "date"] = "last spring"
    (folder / "e.csv.gz").write_bytes(gzip.compress(many.write_csv().encode()))
    return folder


class Witness:
    """The fast model. It records each load, and may kill the worker that it is in, once."""

    scores_any_language = False

    def __init__(self, folder, fatal_call=None):
        self.folder, self.fatal_call, self.calls = folder, fatal_call, 0

    def __setstate__(self, state):
        vars(self).update(state)
        with (self.folder / "loads").open("a") as loads:
            print(os.getpid(), ray.get_runtime_context().get_node_id(), file=loads)
        # Or the worker that starts first may finish the job before another node's has started.
        end = time.monotonic() + 120
        while self.fatal_call and len(self.nodes()) < 2 and time.monotonic() < end:
            time.sleep(0.05)

    def nodes(self):
        return set((self.folder / "loads").read_text().split()[1::2])

    def judge(self, texts):
        self.calls += 1
        if self.calls == self.fatal_call and not (self.folder / "killed").exists():
            (self.folder / "killed").touch()
            os.kill(os.getpid(), getattr(signal, "SIGKILL", signal.SIGTERM))
        return plaudit.load().judge(texts)


def said(caplog):
    return [record.message for record in caplog.records if record.name == "plaudit"]


def test_predict_gives_the_local_rows_and_notes(nodes, folder, monkeypatch, caplog):
    monkeypatch.chdir(folder.parent)
    here = plaudit.predict(Path(folder.name), explain=True)
    notes = said(caplog)
    caplog.clear()
    there = plaudit.predict(Path(folder.name), explain=True, cluster=nodes.address)
    assert_frame_equal(there, here, check_exact=True)
    assert said(caplog) == notes
    assert "last spring" in notes[-1]


def test_a_table_keeps_its_types(nodes):
    table = pl.DataFrame(
        {
            "text": ["Works well", "太差了", None],
            "price": [Decimal("1.50"), None, Decimal("2.25")],
            "shop": pl.Series(["b", "a", "b"], dtype=pl.Enum(["b", "a"])),
            "tags": [[{"on": date(2025, 1, 1)}], [], None],
        }
    )
    for rows in (table, table["text"].clear()):
        assert_frame_equal(plaudit.predict(rows, cluster="auto"), plaudit.predict(rows))


def test_report_is_the_local_one_though_a_worker_is_killed(nodes, folder, tmp_path):
    witness = Witness(tmp_path, 5)
    there = plaudit.report(folder, since=2024, model=witness, cluster=nodes.address)
    here = plaudit.report(folder, since=2024)
    assert (tmp_path / "killed").exists()
    assert there.to_json().splitlines() == here.to_json().splitlines()
    assert there.to_html().splitlines() == here.to_html().splitlines()
    loads = Counter((tmp_path / "loads").read_text().splitlines())
    assert set(loads.values()) == {1}
    assert len(witness.nodes()) == 2


def test_a_mistake_in_a_worker_leaves_no_output(nodes, sample, tmp_path):
    output = tmp_path / "out.csv"
    with pytest.raises(PlauditError, match="cannot say which words"):
        command(sample, output=output, explain=True, model=Witness(tmp_path), cluster="auto")
    assert not output.exists()


def test_a_mistake_in_reading_is_reported_as_it_is(nodes, sample, tmp_path):
    damaged = Path(shutil.copy(sample, tmp_path))
    source = open_reviews(damaged, ReadOptions(encoding="utf-8"))
    damaged.write_bytes(sample.read_bytes() + b"\xff")
    with pytest.raises(PlauditError, match="is not valid utf-8"):
        list(run_predict(source, "fast", False, "auto"))


def test_a_fault_in_a_worker_is_named(nodes):
    class Broken:
        scores_any_language = True

        def judge(self, texts):
            raise ImportError("No module named 'torch'")

    with pytest.raises(PlauditError, match=r"could not finish \(No module named 'torch'\)"):
        plaudit.predict("Works well", model=Broken(), cluster="auto")


def test_other_versions_are_refused(nodes, monkeypatch):
    monkeypatch.setattr(spreading, "version", lambda name: "0.0")
    with pytest.raises(PlauditError, match=r"polars 0\.0, but a worker has plaudit"):
        plaudit.predict("Works well", cluster=nodes.address)


def test_a_second_cluster_is_refused(nodes):
    with pytest.raises(PlauditError, match="already connected"):
        plaudit.predict("Works well", cluster="local")


def test_accurate(nodes, sample, monkeypatch):
    pytest.importorskip("transformers", reason="the neural extra is not installed")
    monkeypatch.setattr(download, "_download", lambda *_: pytest.skip("the encoder is not cached"))
    texts = pl.read_csv(sample)["text"].head(20)
    there = plaudit.predict(texts, model="accurate", cluster=nodes.address)
    assert_frame_equal(there, plaudit.predict(texts, model="accurate"), abs_tol=0.01)
    assert not there.equals(plaudit.predict(texts))


def test_predict_is_the_local_one_though_a_node_is_lost(nodes, folder):
    def lose_a_node(pieces, _):
        for number, piece in enumerate(pieces):
            if number == 2:
                nodes.remove_node(next(iter(nodes.worker_nodes)), allow_graceful=False)
            yield piece

    there = pl.concat(run_predict(open_reviews(folder), "fast", False, "auto", lose_a_node))
    assert not nodes.worker_nodes
    assert_frame_equal(there, plaudit.predict(folder), check_exact=True)
