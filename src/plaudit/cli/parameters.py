"""Parameters that several commands share."""

from typing import Annotated

from cyclopts import Parameter

from plaudit.io.options import ReadOptions

Files = Annotated[
    str,
    Parameter(
        name="FILE",
        help="Review files, folders of them, or - for standard input.",
        allow_leading_hyphen=False,
    ),
]
Reading = Annotated[ReadOptions | None, Parameter(name="*", group="Reading")]
Cluster = Annotated[
    str | None,
    Parameter(
        metavar="ADDRESS",
        help="Do the work on Ray: a cluster's HOST:PORT, auto to find it, or local.",
    ),
]
ModelName = Annotated[
    str,
    Parameter(
        metavar="MODEL",
        help="fast, accurate, lexicon, rules, pmi, hf:NAME or a saved model's path.",
    ),
]
Switch = Annotated[bool, Parameter(show_default=False)]
