"""How soon the workbench answers a zoom and a click on a 12-megapixel synthetic photo."""

import re
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

import click
import numpy as np
from playwright.sync_api import Page, expect, sync_playwright

from woundgauge.phantom import draw_phantom

BUDGET_MS = {"zoom to regions": 500, "region click": 50, "wand click": 50, "brush click": 50}

# From the input's own timestamp to the end of the frame that shows its result.
_STOPWATCH = """(name) => {
  const stage = document.getElementById("stage");
  window.elapsed = new Promise((resolve) => addEventListener(name, ({ timeStamp }) => {
    const stop = () => requestAnimationFrame(() =>
      setTimeout(() => resolve(performance.now() - timeStamp)));
    if (name !== "wheel") return stop();
    new MutationObserver((_, observer) => {
      if (stage.dataset.regions !== "ready") return;
      observer.disconnect();
      stop();
    }).observe(stage, { attributes: true });
  }, { once: true }));
}"""


def measure(page: Page, repeats: int) -> dict[str, list[float]]:
    times: dict[str, list[float]] = {name: [] for name in BUDGET_MS}
    expect(page.locator("#stage")).to_have_attribute("data-regions", "ready", timeout=60_000)
    for turn in range(repeats):
        page.mouse.move(700 + 30 * (turn % 5), 450)
        page.evaluate(_STOPWATCH, "wheel")
        page.mouse.wheel(0, -100 if turn % 10 < 5 else 100)
        times["zoom to regions"].append(page.evaluate("elapsed"))
        for tool, key, tissue in (("region", "r", "2"), ("wand", "w", "3"), ("brush", "b", "4")):
            page.keyboard.press(key)
            page.keyboard.press(tissue)
            if tool == "region":
                expect(page.locator("#stage")).to_have_attribute("data-regions", "ready")
            page.evaluate(_STOPWATCH, "pointerdown")
            page.mouse.down()
            times[f"{tool} click"].append(page.evaluate("elapsed"))
            page.mouse.up()
            expect(page.locator("#saving")).to_have_text("Saved", timeout=60_000)
        page.keyboard.press("r")
        expect(page.locator("#stage")).to_have_attribute("data-regions", "ready", timeout=60_000)
    return times


@click.command(help=__doc__)
@click.option("--repeats", default=20, show_default=True)
def main(repeats: int) -> None:
    with tempfile.TemporaryDirectory() as folder, sync_playwright() as playwright:
        Path(folder, "photo.jpg").write_bytes(draw_phantom(size=(4032, 3024)).jpeg)
        command = ["woundgauge", "label", folder, "--annotator", "benchmark", "--port", "0"]
        with subprocess.Popen([sys.executable, "-m", *command], stdout=subprocess.PIPE) as server:
            try:
                assert server.stdout
                (address,) = re.findall(r"http://\S+", server.stdout.readline().decode())
                browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
                page = browser.new_page(viewport={"width": 1440, "height": 900})
                page.goto(address)
                times = measure(page, repeats)
            finally:
                server.terminate()
    print("| Step | Median | Slowest | Budget | Slowest / budget |\n|---|---|---|---|---|")
    for name, budget in BUDGET_MS.items():
        slowest = max(times[name])
        cells = [f"{each:.0f} ms" for each in (np.median(times[name]), slowest, budget)]
        print(f"| {name} | {' | '.join(cells)} | {slowest / budget:.2f} |")


if __name__ == "__main__":
    main()
