"""Packages that only some calls need. None is imported until then."""

from collections.abc import Callable, Mapping, Sequence
from importlib import import_module
from types import ModuleType
from typing import TYPE_CHECKING, Any, cast

import numpy as np
from numpy.typing import NDArray

if TYPE_CHECKING:
    import pandas


def need(module: str, extra: str) -> ModuleType:
    try:
        return import_module(module)
    except ModuleNotFoundError as error:
        package = module.partition(".")[0]
        if (error.name or "").partition(".")[0] != package:
            raise
        message = f"this needs {package}, which is not installed\n  Run: pip install 'millstock[{extra}]'"
        raise ModuleNotFoundError(message, name=package) from None


def progress_bar() -> Callable[[str, float], None]:
    """It leaves the screen when the callback is freed."""
    bar = need("tqdm.auto", "progress").tqdm(total=1, leave=False, miniters=0, bar_format="{l_bar}{bar}| {elapsed}")

    def show(stage: str, fraction: float) -> None:
        bar.set_description(stage, refresh=not bar.desc.startswith(stage))
        bar.update(fraction - bar.n)

    return show


def data_frame(columns: Mapping[str, Any], **labels: Sequence[str]) -> "pandas.DataFrame":
    """A column of vectors becomes one for each axis, and one with `labels` names what it counts."""
    library, flat = need("pandas", "pandas"), {}
    for name, values in columns.items():
        if name in labels:
            flat[name] = library.Categorical(np.array(labels[name], object)[values])
        elif isinstance(values, np.ndarray) and values.ndim == 2:
            axes = "abc" if name == "angles" else "xyz"
            flat.update({f"{name}_{axis}": values[:, i] for i, axis in enumerate(axes)})
        else:
            flat[name] = values
    return cast("pandas.DataFrame", library.DataFrame(flat))


def columns_of(rows: NDArray[np.void]) -> dict[str, Any]:
    return {name: rows[name] for name in rows.dtype.names or ()}
