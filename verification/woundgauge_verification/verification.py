"""One run: from a device, its data and the trace to the verdicts."""

from collections.abc import Iterator, Sequence
from datetime import UTC, datetime
from fnmatch import fnmatch

from woundgauge.errors import InvalidInputError
from woundgauge.v1 import common_pb2
from woundgauge_verification import environment
from woundgauge_verification.datasets import MODEL_LABELLED, Dataset
from woundgauge_verification.datasets.check import file_digest
from woundgauge_verification.protocols.bench import Bench
from woundgauge_verification.protocols.runner import run_protocols
from woundgauge_verification.results import (
    DatasetUsed,
    Device,
    Report,
    RequirementResult,
    Run,
    ScenarioResult,
    Verdict,
    worst,
)
from woundgauge_verification.trace.items import Requirement
from woundgauge_verification.trace.trace import Trace

ULCER = "ulcer"  # the one finding that is not a surface


def verify(
    bench: Bench,
    trace: Trace,
    *,
    everything: bool = False,
    only: Sequence[str] = (),
    reached: str = "",
    run_by: str | None = None,
) -> Report:
    """Every requirement is run, unless `only` has patterns. Those selected decide `passed`."""
    device = _device(bench, reached)
    wanted = [i for i in trace.requirements if not only or any(fnmatch(i, p) for p in only)]
    if not wanted:
        raise InvalidInputError("NO_REQUIREMENT", f"No requirement matches {', '.join(only)}.")
    scenarios = run_protocols(trace, bench, wanted)
    claims = {requirement.claim for requirement in trace.requirements.values()}
    faults = list(trace.faults())
    faults += [(n, "no criterion backs this claim") for n in device.verified if n not in claims]

    def selected(requirement: Requirement) -> bool:
        if only or everything:
            return requirement.id in wanted
        return requirement.is_needed_for(device.verified)

    results = [
        _result(trace, requirement, scenarios.get(name, []), selected(requirement), faults)
        for name, requirement in trace.requirements.items()
    ]
    datasets = [_used(bench, dataset) for dataset in bench.datasets.values()]
    return Report(
        passed=not faults and all(r.verdict is Verdict.PASS for r in results if r.selected),
        run=Run(
            date=datetime.now(UTC).strftime("%Y-%m-%d %H:%M UTC"),
            run_by=run_by or environment.account(),
            split=bench.split,
            consensus=bench.rule,
            selection=f"only {' '.join(only)}" if only else "all" if everything else "claims",
            hardware=environment.hardware(),
            software=environment.software(),
            tools=environment.tools(),
            code_digest=environment.code_digest(),
            data_digest=environment.joint_digest(sorted(d.digest for d in datasets)),
            criteria_digest=trace.digest,
        ),
        device=device,
        trace_faults=[f"{where}: {fault}" for where, fault in faults],
        requirements=results,
        hazards=list(trace.hazards.values()),
        anomalies=list(trace.anomalies.values()),
        datasets=datasets,
        soup=environment.soup(),
    )


def _result(
    trace: Trace,
    requirement: Requirement,
    scenarios: list[ScenarioResult],
    selected: bool,
    trace_faults: list[tuple[str, str]],
) -> RequirementResult:
    faults = [fault for where, fault in trace_faults if where == requirement.id]
    verdict = worst(scenario.verdict for scenario in scenarios)
    if verdict in (Verdict.PASS, Verdict.INSUFFICIENT):
        judged = {figure.limit_name for scenario in scenarios for figure in scenario.figures}
        faults += [
            f"no scenario judged {name}" for name in requirement.limits if name not in judged
        ]
    return RequirementResult(
        requirement=requirement,
        selected=selected,
        verdict=Verdict.FAIL if faults else verdict,
        faults=faults,
        anomalies=trace.anomalies_of(requirement.id),
        scenarios=scenarios,
    )


def _device(bench: Bench, reached: str) -> Device:
    device = bench.device
    claims = {surface.name: surface.evidence for surface in device.surfaces}
    if device.ulcer_evidence:
        claims[ULCER] = device.ulcer_evidence
    verified = [name for name, claim in claims.items() if claim == common_pb2.EVIDENCE_VERIFIED]
    return Device(
        software_version=device.software_version,
        bundle_digest=device.bundle_digest,
        backend=device.backend,
        reached=reached,
        intended_use=device.intended_use,
        verified=verified,
        investigational=[name for name in claims if name not in verified],
    )


def _used(bench: Bench, dataset: Dataset) -> DatasetUsed:
    about, cases = dataset.description, bench.cases(dataset)
    by_models = sum(not dataset.by_people(case) for case in cases)
    labelled_by = about.labelled_by or "not stated"
    if about.kind == "model":
        labelled_by = f"{MODEL_LABELLED}: no person made these labels"
    elif by_models:
        labelled_by += f"; {by_models} cases are {MODEL_LABELLED}"
    return DatasetUsed(
        name=dataset.name,
        title=about.title,
        citation=about.citation,
        licence=about.licence,
        labelled_by=labelled_by,
        cases=len(cases),
        groups=len({case.group for case in cases}),
        in_training=any(data.dataset == dataset.name for data in bench.device.training_data),
        digest=environment.joint_digest(_contents(bench, dataset)),
    )


def _contents(bench: Bench, dataset: Dataset) -> Iterator[str]:
    """The description, the split's rows and photos, and every label."""
    yield dataset.description.model_dump_json(exclude_defaults=True)
    for case in bench.cases(dataset):
        assert case.image
        yield f"{sorted(case.columns.items())} {file_digest(case.image)}"
    labels = {work.path for works in dataset.annotations.values() for work in works}
    yield from (file_digest(path) for path in sorted(labels) if path.is_file())
