"""Runs feature files through pytest-bdd, and collects each scenario's record."""

import pkgutil
import tempfile
from collections import defaultdict
from collections.abc import Collection
from importlib import import_module
from pathlib import Path
from typing import Any

import pytest
from pytest_bdd.parser import Feature, Scenario

from woundgauge import Client, WoundgaugeError
from woundgauge_verification.protocols import steps
from woundgauge_verification.protocols.bench import Bench
from woundgauge_verification.protocols.record import Record
from woundgauge_verification.results import ScenarioResult, Verdict
from woundgauge_verification.trace.scenarios import links_in
from woundgauge_verification.trace.trace import Trace

_RECORD = pytest.StashKey[Record]()


def run_protocols(
    trace: Trace, bench: Bench, wanted: Collection[str]
) -> dict[str, list[ScenarioResult]]:
    """The results by requirement, for the `wanted` requirements."""
    plugin = _Plugin(trace, bench, wanted)
    modules = pkgutil.iter_modules(steps.__path__, f"{steps.__name__}.")
    plugins = [plugin, *(import_module(module.name) for module in modules)]
    features = [str(path.resolve()) for path in trace.features]
    with tempfile.TemporaryDirectory(prefix="woundgauge_") as folder:
        # In a folder and under a name of its own, so that no other settings or tests reach the run.
        module = Path(folder, f"test_{Path(folder).name}.py")
        module.write_text(f"import pytest_bdd\npytest_bdd.scenarios(*{features!a})\n")
        Path(folder, "pytest.ini").touch()
        options = (
            "--disable-plugin-autoload -p pytest_bdd.plugin -p no:terminal -p no:cacheprovider"
        )
        options += " -p no:logging -p no:faulthandler -s --assert=plain --import-mode=importlib"
        status = pytest.main([*options.split(), str(module)], plugins)
    if plugin.interrupted:
        raise KeyboardInterrupt
    if status not in (pytest.ExitCode.OK, pytest.ExitCode.TESTS_FAILED):
        raise WoundgaugeError("PROTOCOLS_BROKEN", f"The protocols did not run: {plugin.breakdown}")
    return plugin.results


class _Plugin:
    def __init__(self, trace: Trace, bench: Bench, wanted: Collection[str]) -> None:
        self._trace, self._bench, self._wanted = trace, bench, wanted
        self.results: dict[str, list[ScenarioResult]] = defaultdict(list)
        self.breakdown = "pytest stopped early"
        self.interrupted = False

    @pytest.fixture(scope="session")
    def bench(self) -> Bench:
        return self._bench

    @pytest.fixture(scope="session")
    def client(self) -> Client:
        return self._bench.client

    @pytest.fixture
    def record(self, request: pytest.FixtureRequest) -> Record:
        record: Record = request.node.stash[_RECORD]
        return record

    def pytest_bdd_apply_tag(self) -> bool:
        return True  # tags are links, not pytest's marks

    def pytest_bdd_before_scenario(
        self, request: pytest.FixtureRequest, feature: Feature, scenario: Scenario
    ) -> None:
        link = next(iter(links_in(scenario.tags)), None)
        if link is None or link not in self._wanted:
            pytest.skip()
        example = request.getfixturevalue("_pytest_bdd_example")
        unnamed = [value for value in example.values() if value not in scenario.name]
        result = ScenarioResult(
            name=scenario.name + (f" ({', '.join(unnamed)})" if unnamed else ""),
            protocol=Path(feature.filename).name,
            steps=[line for step in scenario.steps for line in _lines(step)],
        )
        self.results[link].append(result)
        self._bench.progress(result.name)
        sound = not (self._bench.faults or self._bench.leaks)
        request.node.stash[_RECORD] = Record(self._trace.requirements[link], result, sound)

    def pytest_runtest_makereport(self, item: pytest.Item, call: pytest.CallInfo[None]) -> None:
        if call.when != "call" or _RECORD not in item.stash:
            return
        record, error = item.stash[_RECORD], call.excinfo and call.excinfo.value
        if error is None:
            record.close(None, "")
        elif isinstance(error, pytest.skip.Exception):
            record.close(Verdict.NOT_RUN, str(error.msg))
        else:
            record.close(Verdict.FAIL, f"{type(error).__name__}: {error}")

    def pytest_collectreport(self, report: pytest.CollectReport) -> None:
        if report.failed:
            self.breakdown = report.longreprtext

    def pytest_keyboard_interrupt(self, excinfo: pytest.ExceptionInfo[BaseException]) -> None:
        self.interrupted = excinfo.type is KeyboardInterrupt


def _lines(step: Any) -> list[str]:
    rows = step.datatable.raw() if step.datatable else []
    return [f"{step.keyword} {step.name}", *(f"| {' | '.join(row)} |" for row in rows)]
