"""One self-contained page."""

from base64 import b64encode

from jinja2 import Environment, PackageLoader

from woundgauge_verification.report.blocks import VERDICT_COLOURS, Document


def render_html(document: Document) -> str:
    environment = Environment(
        loader=PackageLoader(__package__, "."), autoescape=True, trim_blocks=True
    )
    environment.filters["base64"] = lambda data: b64encode(data).decode()
    environment.filters["kind"] = lambda block: type(block).__name__
    template = environment.get_template("report.html.j2")
    return template.render(document=document, colours=VERDICT_COLOURS)
