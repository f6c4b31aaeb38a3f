"""One pass over the reviews, on Ray Data.

A task on this machine reads them as a local run would, so workers need no access to the files.
Pieces travel pickled, one to a block, because Ray would change the types of a table's columns.
"""

import pickle
from collections.abc import Callable, Iterator
from contextlib import chdir
from functools import lru_cache, partial
from importlib.metadata import version
from itertools import chain
from pathlib import Path
from sys import maxsize
from typing import Any, NamedTuple

import pyarrow as pa
import ray
from ray import cloudpickle
from ray.data import Dataset

from plaudit.cluster.connection import cause_of
from plaudit.errors import PlauditError
from plaudit.io.reading import Batch, ReviewSource
from plaudit.models.contract import Model
from plaudit.models.loading import ModelSource, load

FEWEST_ROWS = 200
PIECES_A_WORKER = 4
# Ray gives up after half an hour with no result, and a network may read ten reviews a second.
NETWORK_ROWS = 2000
NETWORK_BYTES = 2_500_000_000
_NETWORKS = ("plaudit.models.encoder.", "plaudit.models.neural.")
_ONE_THREAD = {"env_vars": {"POLARS_MAX_THREADS": "1"}}
# The user's to put right. They travel as results, or Ray would print a traceback for each.
_MISTAKES = (PlauditError, OSError)

#: Makes what is sent to a worker, from a batch and the number of its first row.
Prepare = Callable[[Batch, int], Any]
Work = Callable[[Any, Model], Any]


class Piece(NamedTuple):
    """Some rows on their way to a worker, or what it made of them."""

    content: Any
    #: As for a `Batch`.
    progress: float


class Workers:
    """One for each core of the cluster, or each GPU, and each with the model."""

    def __init__(self, model: ModelSource) -> None:
        loaded = load(model)
        self._is_network = type(loaded).__module__.startswith(_NETWORKS)
        # Each machine has the built-in models, and its own place for the encoder.
        self._model = model if model in ("fast", "accurate") else loaded

    def spread(self, source: ReviewSource, prepare: Prepare, work: Work) -> Iterator[Piece]:
        """`work(prepare(batch, first_row), model)` for each piece of `source`, in order."""
        cores = int(ray.cluster_resources().get("CPU", 1))
        cutter = partial(
            cut, workers=cores, most_rows=NETWORK_ROWS if self._is_network else maxsize
        )
        dataset = self._scored(_pieces(source, cutter, prepare), work)
        try:
            blocks = dataset.iter_batches(batch_size=None, batch_format="pyarrow")
            for message in chain.from_iterable(map(_unpacked, blocks)):
                if isinstance(message, Exception):
                    raise message
                if isinstance(message, Piece):
                    yield message
                else:
                    source.note(message)
        except (ray.exceptions.RayError, ray.data.exceptions.SystemException) as error:
            raise PlauditError(
                f"The cluster could not finish ({cause_of(error)}). Check that each of its "
                "machines has the same plaudit, with the same extras, and enough memory."
            ) from error

    def _scored(self, pieces: Dataset, work: Work) -> Dataset:
        """By tasks: a lost one starts again on any node, but an actor would need a spare core."""
        step = partial(_work, job=cloudpickle.dumps((work, self._model)), versions=_versions())
        return pieces.map_batches(
            step, num_cpus=1, runtime_env=_ONE_THREAD, batch_format="pyarrow", **self._needs()
        )

    def _needs(self) -> dict[str, Any]:
        if not self._is_network:
            return {}
        if ray.cluster_resources().get("GPU"):
            return {"num_gpus": 1, "max_calls": 0}  # Or Ray ends the process after each piece.
        most = max(node["Resources"]["memory"] for node in ray.nodes() if node["Alive"])
        return {"memory": min(NETWORK_BYTES, most)}


def _pieces(source: ReviewSource, cutter: Callable[..., Any], prepare: Prepare) -> Dataset:
    dataset = ray.data.from_blocks([_packed((source, cutter, prepare, Path.cwd()))])
    context = dataset.context
    context.execution_options.preserve_order = True
    context.target_max_block_size = 1  # Never join two pieces.
    context.enable_progress_bars = context.print_on_execution_start = False
    here = {"ray.io/node-id": ray.get_runtime_context().get_node_id()}
    return dataset.map_batches(_read, num_cpus=0, label_selector=here, batch_format="pyarrow")


def _read(block: pa.Table) -> Iterator[pa.Table]:
    ((source, cutter, prepare, folder),) = _unpacked(block)
    notes: list[str] = []
    source.watch_notes(notes.append)
    try:
        with chdir(folder):
            for batch, first_row in cutter(source.batches()):
                yield _packed(Piece(prepare(batch, first_row), batch.progress))
        yield from map(_packed, notes)
    except _MISTAKES as mistake:
        yield _packed(mistake)


def cut(batches: Iterator[Batch], workers: int, most_rows: int) -> Iterator[tuple[Batch, int]]:
    """Pieces of the batches, each with the number of its first row.

    A piece is a small share of the rows before it. So a long job moves whole batches, and yet a
    short one with a slow model keeps every worker busy nearly to the end.
    """
    rows_before, progress = 0, 0.0
    for batch in batches:
        start, height = 0, len(batch.reviews)
        while True:
            share = (rows_before + start) // (PIECES_A_WORKER * workers)
            size = min(max(FEWEST_ROWS, share), most_rows)
            end = height if start + 1.5 * size > height else start + size
            left = (batch.progress - progress) * (height - end) / max(height, 1)
            piece = batch.original[start:end], batch.reviews[start:end]
            yield Batch(*piece, batch.progress - left), rows_before + start
            if (start := end) == height:
                break
        rows_before, progress = rows_before + height, batch.progress


def _work(block: pa.Table, job: bytes, versions: str) -> Iterator[pa.Table]:
    for message in _unpacked(block):
        if isinstance(message, Piece):
            try:
                work, model = _opened(job, versions)
                message = message._replace(content=work(message.content, model))
            except _MISTAKES as mistake:
                message = mistake
        yield _packed(message)


@lru_cache(maxsize=1)
def _opened(job: bytes, versions: str) -> tuple[Work, Model]:
    """Once a worker: Ray keeps its process from one piece to the next."""
    if versions != _versions():
        raise PlauditError(
            f"This machine has {versions}, but a worker has {_versions()}. "
            "Install the same versions on every machine of the cluster."
        )
    work, model = pickle.loads(job)
    return work, load(model)


def _versions() -> str:
    """Samples and copies are found by Polars's hashes, which change between its versions."""
    return " and ".join(f"{name} {version(name)}" for name in ("plaudit", "polars"))


def _packed(message: object) -> pa.Table:
    return pa.table({"pickled": pa.array([cloudpickle.dumps(message)], pa.large_binary())})


def _unpacked(block: pa.Table) -> Iterator[Any]:
    return (pickle.loads(cell.as_buffer()) for cell in block["pickled"])
