"""A child process that runs one job, sends back messages, and ends with all its descendants.

The job arrives pickled on standard input. Messages go back pickled on standard output, and
standard error is a log, which is read only if the child dies.
"""

import os
import pickle
import signal
import struct
import subprocess
import sys
import threading
from collections.abc import Callable, Generator
from contextlib import suppress
from tempfile import TemporaryFile
from typing import Any

from wumpus.world import WumpusError

CHILD = (sys.executable, "-P", "-B", "-c", f"from {__name__} import serve; serve()")
LONGEST_LOG = 4000  # bytes


class ProcessDied(WumpusError):
    """A child that ended, or was stopped, before its job was finished."""

    def __init__(self, exit_code: int, log: str) -> None:
        super().__init__(log.splitlines()[-1] if log else f"a process ended with code {exit_code}")
        self.exit_code, self.log = exit_code, log


class SupervisedProcess:
    """The parent's side of a child process, which runs one job."""

    def __init__(self) -> None:
        self._child: subprocess.Popen[bytes] | None = None
        self._stopped = False
        self._lock = threading.Lock()

    def run(self, job: Callable[["Channel"], object]) -> Generator[Any, None, None]:
        """Call the job in the child, and yield what it sends. Its `WumpusError` is raised here."""
        with TemporaryFile() as pickled, TemporaryFile() as log:
            pickle.dump(job, pickled)
            pickled.seek(0)
            with self._lock:
                if self._stopped:
                    raise ProcessDied(0, "stopped before it started")
                child = self._child = subprocess.Popen(
                    CHILD,
                    stdin=pickled,
                    stdout=subprocess.PIPE,
                    stderr=log,
                    env=_environment(),
                    start_new_session=True,  # a process group, which its descendants inherit
                )
            assert child.stdout is not None
            try:
                with suppress(EOFError, pickle.UnpicklingError):
                    while (message := pickle.load(child.stdout)) is not None:
                        if isinstance(message, WumpusError):
                            raise message
                        yield message
                    return
            finally:
                self.stop()
                child.stdout.close()
            log.seek(0)
            text = log.read(LONGEST_LOG).decode(errors="replace").strip()
            raise ProcessDied(child.returncode, text)

    def stop(self) -> None:
        """End the child and every process that it started. Any thread may call this."""
        with self._lock:
            if self._child and not self._stopped:
                kill_tree(self._child.pid)
                self._child.wait()
            self._stopped = True


class Channel:
    """The child's side. It takes over standard output and error, so that no print reaches them."""

    def __init__(self) -> None:
        self._pipe, self.log = os.fdopen(os.dup(1), "wb"), os.dup(2)
        self._lock = threading.Lock()
        null = os.open(os.devnull, os.O_WRONLY)
        for descriptor in 1, 2:
            os.dup2(null, descriptor)
        if sys.platform != "win32":
            # A forked copy must neither send messages nor keep the pipe open after our death.
            os.register_at_fork(after_in_child=lambda: os.dup2(null, self._pipe.fileno()))

    def send(self, message: object) -> None:
        """Send the parent a message. None or a `WumpusError` is the last, and ends the process."""
        with self._lock:
            try:
                self._pipe.write(pickle.dumps(message))
                self._pipe.flush()
            except OSError:  # the parent is gone
                message = None
            if message is None or isinstance(message, WumpusError):
                kill_tree(os.getpid())
                os._exit(0)  # without waiting for any thread


def serve() -> None:
    """The child's main function."""
    import psutil  # noqa: F401, loaded before a user's folder can shadow the modules that it needs

    _bind_descendants()
    job = pickle.load(sys.stdin.buffer)
    channel = Channel()
    try:
        job(channel)
    except WumpusError as error:
        channel.send(error)
    channel.send(None)


def _environment() -> dict[str, str]:
    return {
        "OPENBLAS_NUM_THREADS": "1",
        **os.environ,
        "PYTHONPATH": os.pathsep.join(map(os.path.abspath, sys.path)),
        "MPLBACKEND": "agg",  # so that a user's `plt.show()` waits for no window
        "PYTHONHASHSEED": "0",  # so that an agent iterates over sets in the same order in every run
    }


def kill_tree(leader: int) -> None:
    """Kill a process, its descendants, and any orphans in a group that it leads."""
    import psutil  # here, since a browser has none

    with suppress(psutil.Error):
        for descendant in psutil.Process(leader).children(recursive=True):
            with suppress(psutil.Error):
                descendant.kill()
    if sys.platform != "win32":
        with suppress(ProcessLookupError, PermissionError):  # macOS: all of them are dead already
            os.killpg(leader, signal.SIGKILL)
    if leader != os.getpid():
        with suppress(psutil.Error):
            psutil.Process(leader).kill()


def _bind_descendants() -> None:
    """Windows has no groups to kill. A job object there kills its members when its owner ends."""
    if sys.platform == "win32":
        from ctypes import c_void_p, windll

        kernel, this_process = windll.kernel32, c_void_p(-1)
        extended_limits, kill_on_close = 9, 0x2000
        limits = struct.pack("2qI2NINII0q6Q4N", 0, 0, kill_on_close, *[0] * 16)
        job_object = c_void_p(kernel.CreateJobObjectW(None, None))
        kernel.SetInformationJobObject(job_object, extended_limits, limits, len(limits))
        kernel.AssignProcessToJobObject(job_object, this_process)
