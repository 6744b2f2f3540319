"""Draws a plot."""

import io

from matplotlib.figure import Figure

from woundgauge_verification.results import Plot

_FORMATS = {"line": "-", "dots": ".", "dashed": "--"}


def plot_png(plot: Plot) -> bytes:
    figure = Figure(figsize=(5, 3.5))
    figure.subplots_adjust(0.15, 0.15, 0.97, 0.97)
    axes = figure.subplots()
    for series in plot.series:
        axes.plot(series.x, series.y, _FORMATS[series.style], label=series.name, linewidth=1.2)
    axes.set_xlabel(plot.x_label, fontsize=9)
    axes.set_ylabel(plot.y_label, fontsize=9)
    axes.tick_params(labelsize=8)
    axes.grid(alpha=0.25)
    axes.legend(fontsize=8)
    file = io.BytesIO()
    figure.savefig(file, format="png", dpi=140)
    return file.getvalue()
