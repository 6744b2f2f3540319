"""`woundgauge verify`."""

from contextlib import ExitStack
from pathlib import Path
from typing import TYPE_CHECKING

import click

from woundgauge.cli.options import FOLDER, bundle_option
from woundgauge_verification.commands import options

if TYPE_CHECKING:
    from woundgauge_verification.datasets.consensus import Rule
    from woundgauge_verification.results import Report


@click.command()
@click.option(
    "--data",
    type=options.EXISTING_FOLDER,
    multiple=True,
    required=True,
    help="A dataset, or a folder of them. May be repeated.",
)
@click.option("--out", type=FOLDER, required=True, help="Where to write the report.")
@click.option("--server", metavar="HOST:PORT", help="Judge this server instead of starting one.")
@bundle_option
@click.option("--all", "everything", is_flag=True, help="Every requirement must pass.")
@click.option(
    "--only",
    multiple=True,
    metavar="PATTERN",
    help="Run and select only these requirements, such as 'REQ-SIZE-*'.",
)
@click.option("--split", type=click.Choice(["test", "tune"]), default="test", show_default=True)
@click.option(
    "--consensus",
    type=click.Choice(["median", "mean", "staple"]),
    default="median",
    show_default=True,
    help="How several annotators' labels are joined.",
)
@click.option("--photos/--no-photos", default=True, help="Show the worst cases, or leave them out.")
@click.option("--run-by", metavar="NAME", help="Who runs the tests. By default, the account.")
@options.trace_option
def verify(
    data: tuple[Path, ...],
    out: Path,
    server: str | None,
    bundle: Path | None,
    everything: bool,
    only: tuple[str, ...],
    split: str,
    consensus: "Rule",
    photos: bool,
    run_by: str | None,
    extra_traces: tuple[Path, ...],
) -> None:
    """Run the acceptance tests through gRPC, and write their report.

    The exit status is 0 only if the essential requirements pass, and the criteria of all that the
    device claims as verified. The report lists every other requirement too.
    """
    from rich.console import Console
    from rich.text import Text

    from woundgauge import Client
    from woundgauge.process import running_server
    from woundgauge_verification import verification
    from woundgauge_verification.datasets import with_model_labels
    from woundgauge_verification.protocols.bench import Bench
    from woundgauge_verification.report.seal import SIGNATURE
    from woundgauge_verification.report.writing import write_report

    if server and bundle:
        raise click.UsageError("A server runs its own bundle: give --server or --bundle.")
    if (out / SIGNATURE).exists():
        raise click.ClickException(f"{out} holds a signed report; choose another --out.")
    trace = options.load_trace(extra_traces)
    datasets = with_model_labels(options.load_datasets(data))
    out.mkdir(parents=True, exist_ok=True)
    with ExitStack() as stack:
        status = stack.enter_context(Console(stderr=True).status("Checking the data"))
        reached = f"the server at {server}" if server else "a server that the suite started"
        started = running_server(*(["--bundle", str(bundle)] if bundle else []))
        client = stack.enter_context(Client(server or stack.enter_context(started).address))
        bench = Bench(client, datasets, split, consensus, lambda text: status.update(Text(text)))
        report = verification.verify(
            bench, trace, everything=everything, only=only, reached=reached, run_by=run_by
        )
        status.update("Writing the report")
        write_report(report, out, photos)
    _print(report, show_unselected=not only)
    click.echo(f"Report: {out / 'report.html'}")
    raise SystemExit(not report.passed)


def _print(report: "Report", show_unselected: bool) -> None:
    from woundgauge_verification.report import summary, wording

    for result in sorted(report.requirements, key=lambda result: result.selected):
        if result.selected or show_unselected:
            unselected = "" if result.selected else " (not selected)"
            click.echo(f"{result.verdict:<22}{result.requirement.id}{unselected}")
            for line in wording.findings(result):
                click.echo(f"{'':<24}{line}")
    for fault in report.trace_faults:
        click.echo(f"Fault in the trace: {fault}")
    click.echo(summary.headline(report))
