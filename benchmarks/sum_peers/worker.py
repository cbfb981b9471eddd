"""A Bench in a process of its own. So peers compile side by side, and a crash loses only one."""

import multiprocessing
import os
import traceback
from pathlib import Path
from typing import Any

from sum_peers.problems import Problem


def _serve(connection: Any, problem: Problem, peer: str, shared: Path, scratch: Path) -> None:
    os.dup2(2, 1)  # Standard output is for the table, and PyKeOps prints.
    os.environ["KEOPS_CACHE_FOLDER"] = str(scratch / problem.name)  # It does not lock its cache.
    os.environ["OMP_NUM_THREADS"] = "1"  # There are more workers than cores.
    bench = None
    while request := connection.recv():
        try:
            # Only here, so that the main process never loads PyTorch.
            from sum_peers.bench import PeerBench, PolytrigBench

            bench = bench or (PolytrigBench if peer == "polytrig" else PeerBench)(problem, shared)
            connection.send((None, getattr(bench, request[0])(*request[1:])))
        except Exception:
            connection.send((traceback.format_exc()[-1500:], None))


class WorkerError(Exception):
    pass


class Worker:
    def __init__(self, problem: Problem, peer: str, shared: Path, scratch: Path) -> None:
        context = multiprocessing.get_context("spawn")
        self.peer = peer
        self._connection, other_end = context.Pipe()
        arguments = other_end, problem, peer, shared, scratch
        self._process = context.Process(target=_serve, args=arguments)
        self._process.start()
        other_end.close()

    def ask(self, method: str, *arguments: Any) -> None:
        """Starts a method of the Bench."""
        try:
            self._connection.send((method, *arguments))
        except OSError:
            raise WorkerError("its process has ended") from None

    def answer(self, timeout_s: float) -> Any:
        if not self._connection.poll(max(0, timeout_s)):
            self.stop(0)
            raise WorkerError("it did not answer in time")
        try:
            failure, result = self._connection.recv()
        except (EOFError, OSError):
            self._process.join(5)
            raise WorkerError(f"its process ended with status {self._process.exitcode}") from None
        if failure:
            raise WorkerError(failure)
        return result

    def dismiss(self) -> None:
        """Tells the process to end, and does not wait."""
        try:
            self._connection.send(None)
        except OSError:
            return

    def stop(self, patience_s: float) -> None:
        self._process.join(patience_s)
        self._process.kill()
        self._process.join()
