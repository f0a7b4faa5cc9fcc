"""Exceptions."""

from typing import NoReturn


class Error(Exception):
    """Any failure of the library. `file` and `line` say where in the input, if that is known."""

    def __init__(self, message: str, file: str | None = None, line: int | None = None) -> None:
        super().__init__(message)
        self.file = file
        self.line = line

    def __reduce__(self) -> tuple[type["Error"], tuple[object, ...], dict[str, object]]:
        # Without this, Dask's way of pickling exceptions cannot make one that is also a MemoryError.
        return type(self), self.args, vars(self)


class InputError(Error, ValueError):
    """A program, job, tool or argument is wrong, or asks for what is not supported."""


class FileError(Error, OSError):
    """A file cannot be read or written."""


class OutOfMemoryError(Error, MemoryError):
    """The stock or its mesh cannot fit."""


class CancelledError(Error):
    """The call's `cancel` was set."""


class DeviceError(Error, RuntimeError):
    """There is no GPU to use, or it has failed."""


def raise_for(status: int, message: str, file: str, line: int) -> NoReturn:
    """Raise the exception for a C status."""
    kinds: dict[int, type[Error]] = {1: InputError, 2: FileError, 3: OutOfMemoryError, 6: DeviceError}
    raise kinds.get(status, Error)(message, file or None, line or None)
