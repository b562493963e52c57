"""What the builder needs of Windows, and Python's library does not offer."""

# ruff: noqa: E402  (The assert comes first, so that mypy skips this file on other systems.)
import sys

assert sys.platform == "win32"

import _winapi
import ctypes
import uuid
from collections.abc import Iterator
from contextlib import contextmanager
from ctypes import wintypes
from multiprocessing.connection import PipeConnection

_EXTENDED_LIMIT_INFORMATION = 9
_DIE_ON_UNHANDLED_EXCEPTION = 0x400  # Or a crash may wait for a click in a dialog.
_KILL_ON_JOB_CLOSE = 0x2000
_READ_ATTRIBUTES = 0x80  # For os.fstat.
_kernel = ctypes.WinDLL("kernel32", use_last_error=True)
_kernel.CreateJobObjectW.restype = wintypes.HANDLE


class _JobLimits(ctypes.Structure):
    """JOBOBJECT_EXTENDED_LIMIT_INFORMATION, with what we leave at zero run together."""

    _fields_ = (
        ("times", ctypes.c_int64 * 2),
        ("flags", wintypes.DWORD),
        ("working_set", ctypes.c_size_t * 2),
        ("processes", wintypes.DWORD),
        ("affinity", ctypes.c_size_t),
        ("classes", wintypes.DWORD * 2),
        ("input_and_output", ctypes.c_uint64 * 6),
        ("memory", ctypes.c_size_t * 4),
    )


@contextmanager
def job_object(process_handle: int) -> Iterator[None]:
    """Holds the process and all that it starts. They end with the block, or with this process."""
    if not (handle := _kernel.CreateJobObjectW(None, None)):
        raise ctypes.WinError(ctypes.get_last_error())
    try:
        job = wintypes.HANDLE(handle)
        limits = _JobLimits(flags=_KILL_ON_JOB_CLOSE | _DIE_ON_UNHANDLED_EXCEPTION)
        _kernel.SetInformationJobObject(
            job, _EXTENDED_LIMIT_INFORMATION, ctypes.byref(limits), ctypes.sizeof(limits)
        )
        # It fails for a process that has already ended, which the caller finds out by itself.
        _kernel.AssignProcessToJobObject(job, wintypes.HANDLE(process_handle))
        yield
    finally:
        _winapi.CloseHandle(handle)


def byte_pipe(size: int) -> tuple[PipeConnection, PipeConnection]:
    """One end to wait on, and one that can be a standard stream.

    An end of os.pipe() cannot be waited on, and one of multiprocessing's cannot be a stream.
    """
    name = rf"\\.\pipe\chalkdeck-{uuid.uuid4()}"
    mode = _winapi.PIPE_ACCESS_INBOUND | _winapi.FILE_FLAG_OVERLAPPED
    reader = _winapi.CreateNamedPipe(name, mode, _winapi.PIPE_WAIT, 1, 0, size, 0, _winapi.NULL)
    access = _winapi.FILE_GENERIC_WRITE | _READ_ATTRIBUTES
    writer = _winapi.CreateFile(name, access, 0, 0, _winapi.OPEN_EXISTING, 0, _winapi.NULL)
    return PipeConnection(reader, writable=False), PipeConnection(writer, readable=False)


def read(handle: int, size: int) -> bytes:
    """As os.read does, from a `byte_pipe`."""
    try:
        reading, _ = _winapi.ReadFile(handle, size, overlapped=True)
        reading.GetOverlappedResult(True)
    except BrokenPipeError:
        return b""
    return reading.getbuffer() or b""
