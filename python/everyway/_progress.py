"""What ``progress=`` shows."""

from collections.abc import Callable

from .errors import BadInputError


class Callback:
    """Tells a function the share that is done, from 0 to 1."""

    def __init__(self, show: Callable[[float], object]) -> None:
        self.show = show

    def close(self, is_done: bool) -> None:
        if is_done:
            self.show(1.0)


class Bar:
    """A tqdm bar, which suits a terminal or a notebook."""

    def __init__(self, label: str) -> None:
        from tqdm.auto import tqdm

        layout = "{l_bar}{bar}| [{elapsed}<{remaining}]"
        self._bar = tqdm(desc=label, total=1.0, bar_format=layout, miniters=0, smoothing=0)

    def show(self, fraction: float) -> None:
        bar = self._bar
        if bar.n == 0:
            # A resumed run starts with what is saved, which says nothing of its pace.
            bar.initial = fraction
        bar.n = fraction
        bar.update(0)

    def close(self, is_done: bool) -> None:
        if is_done:
            self._bar.n = 1.0
        self._bar.close()


def bar(progress: object, label: str) -> Bar | Callback | None:
    if callable(progress):
        return Callback(progress)
    if progress not in (None, False, True):
        raise BadInputError(f"progress cannot be {progress!r}: expected True, False or a function of the share done")
    return Bar(label) if progress else None
