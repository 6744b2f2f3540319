"""The page, in headless Chromium, against a real server."""

import numpy as np
import pytest
from playwright.sync_api import expect

from workbench.support import (
    DARK,
    HEIGHT,
    RED,
    WIDTH,
    YELLOW,
    Server,
    area,
    iou,
    saved,
    write_photo,
)
from woundgauge_verification.datasets import find_datasets

MARKUP = '=<img src=x onerror="document.title=1">&\'#?.jpg'


@pytest.fixture
def browser(chromium):
    with chromium.new_context(viewport={"width": 1200, "height": 760}, has_touch=True) as context:
        faults, requested = [], []
        context.on("weberror", lambda fault: faults.append(fault.error))
        context.on("request", lambda request: requested.append(request.url))
        yield context
    assert faults == []
    assert all(url.startswith(("http://127.0.0.1:", "data:")) for url in requested)


@pytest.fixture
def start(tmp_path):
    servers = []

    def start(*options, **named):
        servers.append(Server(tmp_path, *options, **named))
        return servers[-1]

    yield start
    for server in servers:
        server.kill()


@pytest.fixture
def tab(browser, start, tmp_path):
    write_photo(tmp_path / "leg.png")
    return Tab(browser, start())


class Tab:
    """Acts in the photo's coordinates, on the fitted view."""

    def __init__(self, browser, server):
        self.server = server
        self.page = browser.new_page()
        self.page.goto(server.address)
        self.wait_until_open()

    def wait_until_open(self):
        expect(self.page.locator("#stage")).to_have_attribute("aria-busy", "false")

    def wait_for_regions(self):
        expect(self.page.locator("#stage")).to_have_attribute("data-regions", "ready")

    def wait_until_saved(self):
        expect(self.page.locator("#saving")).to_have_text("Saved")

    def reload(self):
        self.page.reload()
        self.wait_until_open()

    def at(self, x, y):
        box = self.page.locator("#stage").bounding_box()
        scale = min(box["width"] / WIDTH, box["height"] / HEIGHT)
        return (
            box["x"] + box["width"] / 2 + (x - WIDTH / 2) * scale,
            box["y"] + box["height"] / 2 + (y - HEIGHT / 2) * scale,
        )

    def keys(self, *keys):
        for key in keys:
            self.page.keyboard.press(key)

    def click(self, *points):
        for point in points:
            self.page.mouse.click(*self.at(*point))

    def drag(self, first, *others):
        self.page.mouse.move(*self.at(*first))
        self.page.mouse.down()
        for point in others:
            self.page.mouse.move(*self.at(*point))
        self.page.mouse.up()

    def outline(self, box):
        left, top, right, bottom = box
        self.click((left, top), (right, top), (right, bottom), (left, bottom), (left, top))

    def shown(self, x, y, layer=1):
        """The colour that a layer has at a point of the photo, once it is drawn."""
        return self.page.evaluate(
            """async ([[x, y], layer]) => {
              await new Promise(requestAnimationFrame);
              const canvas = document.querySelectorAll("#stage canvas")[layer];
              const { left, top } = canvas.getBoundingClientRect();
              return [...canvas.getContext("2d").getImageData(x - left, y - top, 1, 1).data];
            }""",
            [self.at(x, y), layer],
        )


@pytest.mark.parametrize(("name", "on_its_side"), [("leg.png", False), (MARKUP, True)])
def test_each_tool_labels_the_upright_photo(browser, start, tmp_path, name, on_its_side):
    write_photo(tmp_path / name, on_its_side=on_its_side)
    tab = Tab(browser, start("--kind", "clinician"))
    expect(tab.page.locator("#photos option")).to_have_text(f"○ {name}")
    assert tab.page.title() == "woundgauge labelling"

    tab.wait_for_regions()
    tab.keys("4")
    tab.drag(*[(x, y) for y in range(204, 260, 4) for x in (264, 316)])
    tab.keys("w", "3")
    tab.click((290, 80))
    tab.keys("p", "2")
    tab.outline(RED)
    tab.keys("b", "u")
    tab.drag((40, 240), (180, 240))
    tab.keys("e")
    tab.drag((110, 220), (110, 260))
    tab.keys("b", "8")
    tab.click((200, 180))
    tab.keys("7")
    tab.click((380, 280))
    tab.keys("Control+z", "z", "Control+Shift+z")
    tab.reload()
    tab.wait_until_saved()
    assert tab.shown(100, 90)[3] > 0
    assert tab.shown(380, 280)[3] == 0
    tab.keys("n")
    tab.wait_until_saved()

    mask, record = saved(tmp_path)
    assert mask.shape == (HEIGHT, WIDTH)
    assert np.array_equal(mask == 2, area(RED))
    assert iou(mask == 3, area(YELLOW)) > 0.95
    assert iou(mask == 4, area(DARK)) > 0.85
    assert mask[240, [40, 90, 110, 130, 180]].tolist() == [255, 255, 0, 255, 255]
    assert mask[180, 200] == 8
    assert 7 not in mask
    assert (record["kind"], record["started_from"]) == ("clinician", "blank")
    assert record["seconds"] > 0

    (dataset,) = find_datasets([tmp_path])
    (case,) = dataset.cases
    assert case.image.samefile(tmp_path / name)
    assert np.array_equal(dataset.reference(case)["granulation"].present, area(RED))
    assert np.array_equal(dataset.reference(case)["wound"].known, mask != 255)
    cells = (tmp_path / "cases.csv").read_text().splitlines()[1].split(",")
    assert not any(cell.strip('"').startswith("=") for cell in cells)


def test_tissues_keep_inside_the_outline_and_the_rim_outside(tab, tmp_path):
    tab.keys("p")
    tab.outline(RED)
    tab.keys("6")
    tab.outline((20, 20, 180, 160))
    tab.keys("3")
    tab.outline((100, 10, 220, 200))
    tab.keys("2", "g")
    tab.wait_until_saved()
    mask, _ = saved(tmp_path)
    assert np.array_equal(mask == 6, area((20, 20, 180, 160)) & ~area(RED))
    assert np.array_equal(mask == 3, area((100, 40, 160, 140)))
    assert np.array_equal(mask == 2, area((40, 40, 100, 140)))


def test_a_stroke_shows_before_it_ends(tab):
    tab.keys("b", "2")
    tab.page.mouse.move(*tab.at(50, 200))
    tab.page.mouse.down()
    tab.page.mouse.move(*tab.at(150, 260))
    assert [tab.shown(x, y)[3] > 0 for x, y in ((50, 200), (100, 230), (100, 200))] == [1, 1, 0]


def test_regions_of_every_method_mix_and_shrink_with_the_zoom(tab, tmp_path):
    tab.wait_for_regions()
    tab.keys("5")
    tab.click((70, 70))
    for key, place in {"2": (290, 80), "3": (130, 110), "4": (290, 230)}.items():
        tab.keys("m", key)
        tab.wait_for_regions()
        tab.click(place)
    tab.keys("m", "6")
    tab.page.mouse.move(*tab.at(200, 200))
    for _ in range(3):
        tab.page.mouse.wheel(0, -200)
    tab.shown(0, 0)
    tab.wait_for_regions()
    tab.click((200, 200))
    tab.wait_until_saved()
    mask, _ = saved(tmp_path)
    assert iou(mask == 2, area(YELLOW)) > 0.8
    assert mask[110, 130] == 3
    assert iou(mask == 4, area(DARK)) > 0.8
    assert 6 in mask[199:202, 199:202]
    assert 0 < (mask == 6).sum() < (mask == 5).sum() / 4


def test_gamma_and_opacity_change_only_the_view(tab, tmp_path):
    tab.keys("w", "2")
    tab.click((100, 90))
    tab.page.fill("#gamma", "2")
    tab.page.fill("#opacity", "80")
    assert tab.shown(290, 230, layer=0)[0] == pytest.approx(255 * (30 / 255) ** 0.5, abs=4)
    assert tab.shown(100, 90)[3] == 204
    tab.wait_until_saved()
    assert saved(tmp_path)[1]["revision"] == 1


def test_a_finger_and_a_pen_paint_and_a_pinch_or_a_palm_does_not(tab, tmp_path):
    device = tab.page.context.new_cdp_session(tab.page)

    def touch(kind, *points):
        places = [dict(zip("xy", tab.at(*point), strict=True)) for point in points]
        device.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": places})

    tab.keys("b")
    tab.page.touchscreen.tap(*tab.at(60, 200))
    before = tab.shown(170, 110, layer=0)
    touch("touchStart", (190, 150))
    touch("touchStart", (190, 150), (210, 150))
    touch("touchMove", (160, 150), (240, 150))
    touch("touchMove", (120, 150), (280, 150))
    touch("touchEnd")
    assert tab.shown(100, 90, layer=0) == before  # skin has taken the red patch's place
    tab.keys("f", "2")
    x, y = tab.at(120, 200)
    for kind in ("mousePressed", "mouseReleased"):
        pen = {"type": kind, "x": x, "y": y, "button": "left", "pointerType": "pen"}
        device.send("Input.dispatchMouseEvent", pen)
    tab.page.touchscreen.tap(*tab.at(180, 200))
    tab.wait_until_saved()
    mask, _ = saved(tmp_path)
    assert [mask[200, 60], mask[150, 190], mask[200, 120], mask[200, 180]] == [1, 0, 2, 0]


def test_two_tabs_lose_nothing_of_each_other(tab, browser, tmp_path):
    other = Tab(browser, tab.server)
    for each, key, box in ((tab, "2", RED), (other, "3", YELLOW), (tab, "4", DARK)):
        each.page.bring_to_front()
        each.keys("p", key)
        each.outline(box)
        each.wait_until_saved()
    assert tab.shown(290, 80)[3] > 0
    assert np.array_equal(saved(tmp_path)[0], 2 * area(RED) + 3 * area(YELLOW) + 4 * area(DARK))


def test_work_done_while_the_server_is_dead_reaches_its_own_annotator(
    tab, browser, start, tmp_path
):
    tab.keys("p", "2")
    tab.outline(RED)
    tab.wait_until_saved()
    tab.server.kill()
    tab.keys("3")
    tab.outline(YELLOW)
    expect(tab.page.locator("#saving")).to_contain_text("Not saved yet")

    stranger = start(annotator="ben", port=tab.server.port)
    expect(tab.page.locator("#saving")).to_contain_text("another folder or annotator")
    stranger.kill()
    tab.page.close()

    Tab(browser, start(port=tab.server.port)).wait_until_saved()
    assert np.array_equal(saved(tmp_path)[0], 2 * area(RED) + 3 * area(YELLOW))
    assert not (tmp_path / "annotators" / "ben").exists()


def test_others_work_is_hidden_until_the_review(tab, browser, start, tmp_path):
    tab.keys("p")
    tab.outline(RED)
    tab.keys("n")
    tab.wait_until_saved()

    ben = Tab(browser, start(annotator="ben"))
    assert ben.shown(100, 90)[3] == 0
    expect(ben.page.locator("#review")).to_be_disabled()
    ben.keys("p")
    ben.outline((40, 40, 100, 140))
    ben.keys("n", "v")
    expect(ben.page.locator("figcaption")).to_have_text(
        [
            "Consensus of 2",
            "Where they differ: 50% of all marked",
            "ana (person, blind): IoU 0.50 with the consensus",
            "ben (person, blind): IoU 1.00 with the consensus",
        ]
    )
    ben.keys("Escape", "b")
    ben.click((130, 90))
    ben.wait_until_saved()
    _, record = saved(tmp_path, "ben")
    assert (record["edited_after_review"], record["finished"]) == (True, False)


def test_a_prediction_is_recorded_even_when_undone(browser, start, tmp_path, phantom):
    (tmp_path / "phantom.jpg").write_bytes(phantom.jpeg)
    tab = Tab(browser, start())
    tab.keys("d")
    expect(tab.page.locator("#started")).to_contain_text("prediction")
    tab.wait_until_saved()
    assert iou(np.isin(saved(tmp_path)[0], range(1, 6)), phantom.mask) > 0.5
    tab.keys("z")
    tab.wait_until_saved()
    mask, record = saved(tmp_path)
    assert not mask.any()
    assert record["started_from"] == "prediction"
    assert record["bundle_digest"]
