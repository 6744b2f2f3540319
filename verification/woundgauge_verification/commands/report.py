"""`woundgauge report`."""

from pathlib import Path

import click

from woundgauge.cli.options import bundle_option
from woundgauge_verification.commands import options
from woundgauge_verification.commands.options import EXISTING, EXISTING_FILE, EXISTING_FOLDER, FILE

_verdicts_option = click.option(
    "--verdicts",
    type=FILE,
    default="requirements_trace/released/verdicts.json",
    show_default=True,
    help="The released verdicts.",
)


@click.group()
def report() -> None:
    """Sign, check, compare and release verification reports."""


@report.command()
@click.argument("key", type=FILE)
def keygen(key: Path) -> None:
    """Write a private signing key to KEY, and its public key to KEY.pub."""
    from woundgauge_verification.report import seal

    click.echo(f"Keep {key} secret. Give {seal.make_keys(key)} to those who check reports.")


@report.command()
@click.argument("folder", type=EXISTING_FOLDER)
@click.option("--key", type=EXISTING_FILE, required=True, help="The private key.")
def sign(folder: Path, key: Path) -> None:
    """Sign a report's files. This is no approval of what they say."""
    from woundgauge_verification.report import seal

    seal.sign(folder, key)
    click.echo(f"Signed: {folder / seal.SIGNATURE}")


@report.command()
@click.argument("folder", type=EXISTING_FOLDER)
@click.option("--key", type=EXISTING_FILE, help="The signer's public key.")
def check(folder: Path, key: Path | None) -> None:
    """Check that a report's files are as they were written and signed."""
    from woundgauge_verification.report import seal

    if key is None and (folder / seal.SIGNATURE).exists():
        raise click.UsageError("The report is signed: give the signer's public key as --key.")
    seal.check(folder, key)
    unsigned = "The files match their digests. They are not signed, so a forgery would match too."
    click.echo("The files are those that this key signed." if key else unsigned)


@report.command()
@click.argument("old", type=EXISTING)
@click.argument("new", type=EXISTING)
def compare(old: Path, new: Path) -> None:
    """List the inputs, figures and verdicts that differ. A changed verdict exits with 1."""
    from woundgauge_verification.report.comparison import differences, figures, inputs
    from woundgauge_verification.results import Report

    before, after = Report.read(old), Report.read(new)
    for name, read in {"inputs": inputs, "figures": figures}.items():
        click.echo("\n".join(differences(read(before), read(after))) or f"The {name} are the same.")
    options.fail_on([*differences(before.verdicts, after.verdicts)], "The verdicts are the same.")


@report.command()
@click.argument("path", metavar="REPORT", type=EXISTING)
@click.option("--bundle", type=EXISTING_FOLDER, required=True, help="The bundle that was judged.")
def claim(path: Path, bundle: Path) -> None:
    """Record in a bundle which of its findings the report verified."""
    from woundgauge_verification.report import release

    run = release.read_for_release(path)
    release.record_claims(run, bundle)
    click.echo(f"Verified: {', '.join(run.supported_claims) or 'nothing'}.")


@report.command()
@click.argument("path", metavar="REPORT", type=EXISTING)
@bundle_option
@_verdicts_option
@click.option("--summary", type=FILE, default="docs/verification-summary.md", show_default=True)
@options.trace_option
def release(
    path: Path, bundle: Path | None, verdicts: Path, summary: Path, extra_traces: tuple[Path, ...]
) -> None:
    """Record a report's claims, its verdicts and the summary for the docs.

    Every verdict short of PASS needs an anomaly on record.
    """
    from woundgauge.inference.bundle import SHIPPED_BUNDLE
    from woundgauge_verification.report import release

    run, trace = release.read_for_release(path), options.load_trace(extra_traces)
    release.release(run, trace, bundle or SHIPPED_BUNDLE, verdicts, summary)
    click.echo(f"Verified: {', '.join(run.supported_claims) or 'nothing'}.")
    click.echo(f"Wrote {verdicts} and {summary}.")


@report.command()
@click.argument("path", metavar="REPORT", type=EXISTING)
@_verdicts_option
@options.trace_option
def unchanged(path: Path, verdicts: Path, extra_traces: tuple[Path, ...]) -> None:
    """Fail on any change from the released verdicts, or on one that lacks its anomaly."""
    from woundgauge_verification.report.release import departures
    from woundgauge_verification.results import Report

    found = departures(Report.read(path), options.load_trace(extra_traces), verdicts)
    options.fail_on([*found], "The verdicts are the released ones.")


@report.command()
@options.trace_option
def trace(extra_traces: tuple[Path, ...]) -> None:
    """Check the links from hazards to requirements to scenarios, without running anything."""
    faults = options.load_trace(extra_traces).faults()
    options.fail_on([": ".join(fault) for fault in faults], "The trace is whole.")


@report.command()
@click.argument("features", nargs=-1, required=True, type=EXISTING_FILE)
@options.trace_option
def stamp(features: tuple[Path, ...], extra_traces: tuple[Path, ...]) -> None:
    """Mark these files' scenarios as matching their requirements as now worded.

    The stamp is a fingerprint of the wording. It records no person's review or approval.
    """
    from woundgauge_verification.trace import scenarios

    requirements = options.load_trace(extra_traces).requirements
    for path in features:
        changed = dict.fromkeys(scenarios.stamp(path, requirements))
        click.echo(f"{path}: {', '.join(changed) or 'no change'}")
