"""What one worker process does: one problem on the GPU, for polytrig or for one peer.

A contender is a peer with its best setting, or polytrig at one tolerance or with one method.
"""

import functools
import importlib
import time
from pathlib import Path
from typing import Any

import torch

from sum_peers.measure import Call, Reference, batch_ms, batch_size, sustained_power, warm_up
from sum_peers.problems import Problem, make_arrays

Fields = dict[str, Any]

# A setting with a larger error is wrong, and not merely inexact.
LARGEST_PEER_ERROR = 1e-2
FINALISTS = 6


class Bench:
    def __init__(self, problem: Problem, shared: Path) -> None:
        self.problem = problem
        self.x, self.k, self.w = (torch.from_numpy(a).cuda() for a in make_arrays(problem, shared))
        self.reference = Reference(self.x, self.k, self.w)
        self.calls: dict[str, Call] = {}
        self.fields: dict[str, Fields] = {}

    def time(self, name: str) -> float:
        return batch_ms(self.calls[name], batch_size(self.fields[name]["ms"]))

    def power(self, name: str, seconds: float) -> dict[str, float]:
        return sustained_power(self.calls[name], self.fields[name]["ms"], seconds)


class PeerBench(Bench):
    def compile(self, peer: str, seconds: float) -> None:
        """Runs each setting once, while the other workers do too. Stops after `seconds`."""
        deadline = time.monotonic() + seconds
        family = "cuda" if peer.startswith("sincos") else peer.split("-")[0]
        module = importlib.import_module(f"sum_peers.{family}_peer")
        self.peer, self.settings = peer, module.settings(peer, self.x, self.k, self.w)
        self.trials: dict[str, Fields] = {}
        for name, call in self.settings.items():
            try:
                if time.monotonic() > deadline:
                    raise TimeoutError("it was not tried, for lack of time to compile")
                self.trials[name] = self.reference.errors(call())
                if not self.trials[name]["error"] <= LARGEST_PEER_ERROR:
                    raise ArithmeticError(f"its error is {self.trials[name]['error']}")
            except Exception as error:
                self.trials[name] = {"failure": f"{type(error).__name__}: {str(error)[-600:]}"}
        torch.cuda.empty_cache()

    def choose(self) -> dict[str, Fields]:
        """Times each setting, with the GPU to itself, and keeps the fastest."""
        working = {name: trial for name, trial in self.trials.items() if "failure" not in trial}
        if not working:
            raise RuntimeError(next(iter(self.trials.values()))["failure"])
        warm_up(self.settings[next(iter(working))])
        for name, trial in working.items():
            trial["ms"] = batch_ms(self.settings[name], 1)
        # One call is only a rough measure.
        finalists = sorted(working, key=lambda name: working[name]["ms"])[:FINALISTS]
        for name in finalists:
            working[name]["ms"] = batch_ms(self.settings[name], batch_size(working[name]["ms"]))
        best = min(finalists, key=lambda name: working[name]["ms"])
        self.calls[self.peer] = self.settings[best]
        self.fields[self.peer] = {"setting": best, **working[best], "settings": self.trials}
        torch.cuda.empty_cache()
        return self.fields


class PolytrigBench(Bench):
    def compile(self, methods: list[str]) -> None:
        """A plan for each tolerance with its own choice, and one for each of `methods`."""
        tolerances = [target.tolerance for target in self.problem.targets]
        self.requests: dict[str, tuple[float, str | None]] = {
            **{f"polytrig {tolerance:.0e}": (tolerance, None) for tolerance in tolerances},
            **{f"polytrig {method}": (tolerances[0], method) for method in methods},
        }
        for name, request in self.requests.items():
            try:
                op, choice = self._plan(*request)
                out = op(self.w)
                self.calls[name] = functools.partial(op, self.w, out=out)
                self.fields[name] = {
                    "setting": choice.method,
                    **self.reference.errors(out),
                    "expected_error": choice.expected_error,
                    "workspace_bytes": choice.workspace_bytes,
                }
            except Exception as error:
                self.fields[name] = {"failure": f"{type(error).__name__}: {str(error)[-600:]}"}

    def choose(self) -> dict[str, Fields]:
        """There is nothing to tune. Measures a second plan, whose kernels are cached."""
        for name, fields in self.fields.items():
            if "failure" not in fields:
                free_bytes, start = torch.cuda.mem_get_info()[0], time.perf_counter()
                plan = self._plan(*self.requests[name])
                torch.cuda.synchronize()
                fields["plan_ms"] = 1e3 * (time.perf_counter() - start)
                fields["plan_megabytes"] = (free_bytes - torch.cuda.mem_get_info()[0]) / 1e6
                del plan  # Only now, so that freeing it is not timed.
                fields["ms"] = batch_ms(self.calls[name], 1)
        return self.fields

    def _plan(self, tolerance: float, method: str | None) -> tuple[Any, Any]:
        from polytrig import FourierSum

        op = FourierSum(self.x, self.k, tolerance)
        op.set_method(method)
        return op, op.prepare(self.problem.columns, self.w.dtype)
