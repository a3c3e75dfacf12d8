"""The page in headless Chromium, as a user works it."""

import re
import shutil

import pytest

import gpu_aco
from gpu_aco.formats import load_tour

playwright = pytest.importorskip("playwright.sync_api")
expect = playwright.expect
expect.set_options(timeout=30_000)

OFFLINE = (
    "--disable-gpu --disable-quic --no-first-run --disable-background-networking "
    "--disable-component-update --disable-sync"
)
PLACES = [(60 + 157 * i % 820, 70 + 211 * i % 400) for i in range(24)]


@pytest.fixture(scope="module")
def browser():
    if not (chromium := shutil.which("chromium") or shutil.which("chromium-browser")):
        pytest.skip("needs chromium on PATH")
    with playwright.sync_playwright() as driver:
        yield driver.chromium.launch(executable_path=chromium, args=OFFLINE.split())


@pytest.fixture
def tab(browser):
    """Opens an address. No script may fail, and no request may go to another origin."""
    context, faults = browser.new_context(viewport={"width": 1280, "height": 800}, has_touch=True), []

    def open_tab(address):
        page, root = context.new_page(), address.partition("#")[0]
        page.on("pageerror", faults.append)
        page.on("request", lambda request: root in request.url or faults.append(request.url))
        page.goto(address)
        expect(page.locator("#state")).not_to_have_text("Connecting…")
        return page

    yield open_tab
    context.close()
    assert faults == []


def length(page):
    return float(page.inner_text("#length").replace(",", ""))


def on_screen(page, place):
    box = page.locator("#map").bounding_box()
    return box["x"] + place[0], box["y"] + place[1]


def downloaded(page, button, folder):
    with page.expect_download() as download:
        page.get_by_role("button", name=button).click()
    download.value.save_as(path := folder / download.value.suggested_filename)
    return path


def test_place_cities_run_change_them_and_download_the_tour(tab, server, tmp_path):
    page = tab(server.address)
    expect(page.locator("#welcome")).to_be_visible()
    page.mouse.dblclick(*on_screen(page, PLACES[0]))
    for place in PLACES[1:]:
        page.mouse.click(*on_screen(page, place))
    expect(page.locator("#problem")).to_contain_text("24 cities")
    page.select_option("[name=algorithm]", "mmas")
    page.select_option("[name=local_search]", "none")
    for name, value in {"seed": "1", "ants": "2", "pace": "40"}.items():
        page.fill(f"[name={name}]", value)
    page.click("#step")
    expect(page.locator("#state")).to_contain_text("Paused")
    first, shown = length(page), page.inner_text("#length")
    page.click("#start")
    expect(page.locator("#length")).not_to_have_text(shown)
    assert length(page) < first

    before = server.until()["xy"].reshape(-1, 2)
    page.mouse.move(*on_screen(page, PLACES[4]))
    page.mouse.down()
    page.mouse.move(*on_screen(page, (PLACES[4][0] + 40, PLACES[4][1] - 30)), steps=3)
    page.mouse.up()
    page.mouse.click(*on_screen(page, PLACES[0]), button="right")
    expect(page.locator("#problem")).to_contain_text("23 cities")
    expect(page.locator("#state")).to_contain_text("Running")
    page.click("#start")
    expect(page.locator("#state")).to_contain_text("Paused")

    tour, cities = downloaded(page, "TSPLIB", tmp_path), gpu_aco.load(downloaded(page, "CSV", tmp_path))
    assert sorted(cities.ids) == list(range(2, 25))
    assert cities.tour_length(load_tour(tour, cities)) == pytest.approx(length(page), rel=1e-6)
    units_a_pixel = (before[1, 0] - before[0, 0]) / (PLACES[1][0] - PLACES[0][0])
    assert (cities.points[cities.index_of(5)] - before[4]) / units_a_pixel == pytest.approx([40, 30], abs=1)


def test_keys_and_touch(tab, server):
    page = tab(server.address)
    page.focus("#map")
    page.keyboard.press("Enter")
    start = server.until(lambda scene: len(scene["ids"]) == 1)["xy"].tolist()
    expect(page.locator("#problem")).to_contain_text("1 city")
    page.keyboard.press("Enter")
    page.keyboard.press("Shift+ArrowUp")
    moved = server.until(lambda scene: scene["xy"].tolist() != start)["xy"]
    assert moved[0] == start[0] and moved[1] > start[1]
    page.touchscreen.tap(*on_screen(page, PLACES[0]))
    expect(page.locator("#problem")).to_contain_text("2 cities")
    page.touchscreen.tap(*on_screen(page, PLACES[0]))
    page.get_by_role("button", name="Remove city 2").tap()
    expect(page.locator("#problem")).to_contain_text("1 city")
    page.keyboard.press("Control+z")
    expect(page.locator("#problem")).to_contain_text("2 cities")


def test_names_and_errors_are_text_and_every_tab_shows_the_same(tab, server, cases):
    page, name = tab(server.address), "<img src=x onerror=alert(1)>"
    text = re.sub(r"NAME.*", f"NAME: {name}", (cases / "euc_2d.tsp").read_text())
    page.set_input_files("#file", {"name": "a.tsp", "mimeType": "", "buffer": text.encode()})
    page.set_input_files("#file", {"name": "<b>.tsp", "mimeType": "", "buffer": b" "})
    expect(page.locator("#alert")).to_contain_text("<b>.tsp: the file is empty")
    page.select_option("[name=algorithm]", "elitist")
    page.fill("[name=rho]", "7")
    page.click("#start")
    expect(page.locator("#fault")).to_contain_text("rho must be a number from 0 to 1")
    expect(page.locator("[name=rho]")).to_be_focused()

    other = tab(server.address.replace("127.0.0.1", "localhost"))
    expect(other.locator("#problem")).to_contain_text(name)
    expect(other.locator("[name=algorithm]")).to_have_value("elitist")
    expect(other.locator("#state")).to_have_text("Ready")


def test_the_form_follows_the_backend_and_a_mended_fault_goes_away(tab, server):
    server.do("scatter", count="30", layout="uniform")
    page = tab(server.address)
    page.select_option("[name=backend]", "numpy")
    expect(page.locator("[name=algorithm] option:checked")).to_have_text("nonlinear")
    expect(page.locator("[name=ants]")).to_be_visible()
    page.select_option("[name=algorithm]", "mmas")
    page.fill("[name=tau_min]", "5")
    page.click("#step")
    expect(page.locator("#alert")).to_contain_text("tau_min 5")
    page.fill("[name=tau_min]", "")
    page.press("[name=tau_min]", "Tab")
    expect(page.locator("#alert")).to_be_hidden()


def test_a_missing_key_and_a_lost_connection_are_explained(tab, server):
    expect(tab(server.root).locator("#alert")).to_contain_text("with the key")
    page = tab(server.address)
    page.route("**/api/**", lambda route: route.abort())
    server.do("scatter", count="5", layout="uniform")
    expect(page.locator("#alert")).to_contain_text("does not answer")
    server.do("scatter", count="6", layout="uniform")
    page.unroute("**/api/**")
    expect(page.locator("#problem")).to_contain_text("6 cities")
    expect(page.locator("#alert")).to_be_hidden()
