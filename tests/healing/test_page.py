"""The bedside page, in Chromium at a phone's size."""

import json

import pytest
from playwright.sync_api import expect

from woundgauge.phantom import draw_phantom
from woundgauge_verification.protocols.visits import made_up_reply

expect.set_options(timeout=30_000)


@pytest.fixture
def page(chromium, web_server):
    phone = {"viewport": {"width": 360, "height": 740}, "is_mobile": True, "has_touch": True}
    with chromium.new_context(**phone, device_scale_factor=2) as context:
        page, faults = context.new_page(), []
        page.on("pageerror", lambda error: faults.append(error))
        page.on("console", lambda m: "Content Security" in m.text and faults.append(m.text))
        page.goto(web_server.page_url)
        yield page
        assert not faults


def fill(visit, **answers):
    for name, value in answers.items():
        control = visit.locator(f"[name='{name}'], [name$='.{name}']")
        control.evaluate("control => control.closest('details')?.setAttribute('open', '')")
        is_select = control.evaluate("control => Boolean(control.options)")
        control.select_option(label=value) if is_select else control.fill(value)


def pick(visit, content, name="wound.jpg"):
    file = {"name": name, "mimeType": "image/jpeg", "buffer": content}
    visit.get_by_label("Pick a photo").set_input_files(file)


def press(page, name):
    page.get_by_role("button", name=name, exact=True).tap()


def fits_the_screen(page):
    return page.evaluate("document.documentElement.scrollWidth") <= 360


def test_three_photos_give_overlays_a_curve_advice_a_printout_and_fhir(page, tmp_path):
    fill(page, aetiology="Diabetic foot", site="Rest of foot")
    fill(page, scale="Marker", marker_side_mm="20")
    for week, radius in ((0, 18), (2, 15), (4, 11)):
        if week:
            press(page, "Add a visit")
        visit = page.locator(".visit").last
        fill(visit, time=f"2025-03-{1 + 7 * week:02}")
        pick(visit, draw_phantom(5 * week, wound_radius_mm=radius, size=(1200, 900)).jpeg)
        expect(visit.locator(".status")).to_contain_text("cm²")
        if (picker := visit.get_by_label("Wound to follow")).is_visible():
            picker.select_option("1")
    fill(visit, temperature_celsius="38,6", white_cells_per_mm3="13,500", exudate="Moderate")
    fill(visit, granulation_percent="70", slough_percent="20", necrosis_seen="No")
    fill(visit, head_direction_degrees="↑ Top", outline_confirmed="Yes")
    assert fits_the_screen(page)
    visit.screenshot(path=tmp_path / "form.png")
    press(page, "Assess")

    expect(page.locator(".advice .lead")).to_have_text("Urgent review. Debridement is not advised.")
    expect(page.locator(".trend .lead")).to_contain_text("Improving")
    expect(page.locator(".trend")).to_contain_text("meets the target of 50%")
    expect(page.locator(".curve circle")).to_have_count(3)
    latest = page.locator(".assessed").first
    expect(latest.locator(".tissues")).to_contain_text("granulation 70%")
    expect(latest).to_contain_text("exudate 2, tissue 3")
    assert latest.locator("img").evaluate("image => image.naturalWidth") == 1024
    assert fits_the_screen(page)
    page.locator("#result").screenshot(path=tmp_path / "result.png")

    with page.expect_download() as download:
        press(page, "Save as FHIR")
    assert json.loads(download.value.path().read_text())["resourceType"] == "Bundle"
    page.emulate_media(media="print")
    expect(page.locator("form")).to_be_hidden()
    expect(latest.get_by_text("Temperature, °C: 38,6")).to_be_visible()
    page.pdf(path=tmp_path / "printout.pdf")
    assert (
        page.evaluate("localStorage.length + sessionStorage.length + document.cookie.length") == 0
    )


def test_an_impossible_value_is_named_and_marked(page):
    fill(page, temperature_celsius="98.6")
    press(page, "Assess")
    expect(page.get_by_role("alert")).to_contain_text("Visit 1 (Temperature, °C): give degrees")
    expect(page.get_by_label("Temperature")).to_have_attribute("aria-invalid", "true")
    fill(page, temperature_celsius="3x")
    press(page, "Assess")
    expect(page.get_by_role("alert")).to_contain_text("(Temperature, °C): expected a number")


def test_a_refused_photo_does_not_hide_a_fever(page):
    pick(page, b"not a photo", "<img src=x>.jpg")
    expect(page.locator(".status")).to_contain_text("Photo not used.")
    fill(page, temperature_celsius="39")
    press(page, "Assess")
    expect(page.locator(".advice .lead")).to_contain_text("Urgent review.")
    expect(page.locator(".assessed")).to_contain_text("Photo not used.")


def test_a_missing_answer_leads_to_its_control_and_a_change_withdraws_the_result(page):
    fill(page, area_cm2="4")
    press(page, "Assess")
    press(page, "Pus")
    expect(page.get_by_label("Pus")).to_be_focused()
    fill(page, pus="Yes")
    expect(page.locator("#result")).to_be_hidden()


def test_of_several_wounds_one_is_picked_and_its_tissues_are_provisional(page, tmp_path):
    reply = made_up_reply(wounds=2, tissues="investigational", necrosis=70, bone=4, granulation=9)
    page.route("**/Quantify", lambda route: route.fulfill(json=reply | {"summary": "2 wounds"}))
    pick(page, b"answered by the route")
    fill(page, site="Sacrum, hip, trunk", pus="Yes", exudate="Heavy")
    press(page, "Assess")
    expect(page.locator(".flags")).to_contain_text("Pick the one to follow")
    fill(page, wound_number="Wound 2, 3.00 cm²", head_direction_degrees="↑ Top")
    press(page, "Assess")
    expect(page.locator(".advice")).to_contain_text("Visible bone*")
    expect(page.locator(".provisional")).to_contain_text("Refer for surgical debridement")
    expect(page.locator(".assessed")).to_contain_text("3.00 cm²")
    expect(page.locator(".assessed")).to_contain_text("12* of 17")
    page.locator("#result").screenshot(path=tmp_path / "provisional.png")
