"""The types of the keywords that all puzzles share. One that is ``None`` is as if left out."""

from collections.abc import Callable, Iterable
from datetime import timedelta
from os import PathLike
from typing import IO, Any, Literal, TypeAlias, TypedDict

#: A row and a column from 0, or a name in chess such as "b1".
Square: TypeAlias = tuple[int, int] | str
#: Text, the bytes of a file, a file by its ``pathlib.Path``, or an open one.
Source: TypeAlias = str | bytes | PathLike[str] | IO[Any]
Path: TypeAlias = str | PathLike[str]
#: Checkpoints, or directories of them.
Paths: TypeAlias = Path | Iterable[Path]
#: "3/60", "3,7-9/60" or (3, 60). Shards count from 1.
Shard: TypeAlias = str | tuple[int, int]
Symmetry: TypeAlias = Literal["full", "mirror", "none"]
Isa: TypeAlias = Literal["auto", "avx512", "avx512bw", "avx2", "neon", "portable"]
Progress: TypeAlias = bool | Callable[[float], object]


class Run(TypedDict, total=False):
    threads: int | None
    time_limit: float | timedelta | str | None
    memory: int | str | None
    progress: Progress | None


class Saving(Run, total=False):
    checkpoint: Path | None
    second_route: bool


class Sampling(Run, total=False):
    samples: int | None


class Listing(Run, total=False):
    limit: int | None


class Drawing(Run, total=False):
    count: int | None
    seed: int | None


class PathMethod(TypedDict, total=False):
    method: Literal["auto", "frontier", "search"]
    symmetry: Symmetry
    isa: Isa
    split_depth: int | None
    no_prune: bool
    stats: bool
