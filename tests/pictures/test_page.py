"""The HTML replay, in a real browser."""

import random
import shutil

import numpy as np
import pytest
from support.worlds import drawn, random_world

import wayout
from wayout.pictures.legend import BITS, HAZARD_BITS, layers_in, rgb

QUIET = ["--disable-background-networking", "--disable-component-update", "--disable-sync"]

# The colour near the top left corner of each cell, where no shape is drawn.
CORNERS = """([rows, cols]) => {
  const canvas = document.getElementById("board"), size = canvas.width / cols;
  const { data } = canvas.getContext("2d").getImageData(0, 0, canvas.width, canvas.height);
  const at = (row, col) => 4 * ((row * size + 1) * canvas.width + col * size + (size >> 2));
  return Array.from({ length: rows }, (_, row) =>
    Array.from({ length: cols }, (_, col) => [...data.slice(at(row, col), at(row, col) + 3)]));
}"""


@pytest.fixture(scope="module")
def browser():
    api = pytest.importorskip("playwright.sync_api")
    program = next(
        filter(None, map(shutil.which, ["chromium", "chromium-browser", "google-chrome"])), None
    )
    if not program:
        pytest.skip("no chromium is installed")
    with api.sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=program, args=QUIET)


@pytest.fixture
def show(browser, tmp_path):
    trouble, pages = [], []

    def open_page(world, title="", **options):
        path = tmp_path / f"{len(pages)}.html"
        wayout.render(world, path=path, title=title)
        pages.append(page := browser.new_page(**options))
        page.on("pageerror", trouble.append)
        page.on("console", lambda message: message.type == "error" and trouble.append(message.text))
        page.on(
            "request", lambda request: request.url == path.as_uri() or trouble.append(request.url)
        )
        page.goto(path.as_uri())
        page.wait_for_selector("body[data-ready]")
        return page

    yield open_page
    for page in pages:
        page.close()
    assert not trouble


def coloured(page, world, bits, theme=0):
    corners = np.array(page.evaluate(CORNERS, world.shape))
    return np.any(
        [(corners == rgb(layer.fill[theme])).all(axis=2) for layer in layers_in(bits)], axis=0
    )


@pytest.mark.parametrize("seed", range(8))
def test_what_is_drawn_is_what_is_occupied_and_reachable(show, seed):
    world = random_world(random.Random(seed), shape=(6, 8), most_hazards=6)
    page = show(world)
    for layer in page.locator("[name=route], [name=goal], [name=via], [name=portal]").all():
        layer.uncheck()
    ticks = range(min(int(page.get_attribute("#slider", "max")) + 1, 12))
    frames = list(wayout.reachable(world, ticks=ticks))
    for tick in random.Random(seed).sample(ticks, len(ticks)):
        page.fill("#slider", str(tick))
        assert np.array_equal(coloured(page, world, HAZARD_BITS), wayout.occupied(world, tick))
        assert np.array_equal(coloured(page, world, BITS["reach"]), frames[tick])


def test_controls(show):
    world = drawn("*.S...G")
    page = show(world)
    page.click("#step")
    page.click("#step")
    page.click("#back")
    assert page.inner_text("#tick") == "tick 1 of 4"
    for key, tick in (("ArrowRight", 2), ("End", 4), ("ArrowLeft", 3), ("Home", 0)):
        page.keyboard.press(key)
        assert page.inner_text("#tick") == f"tick {tick} of 4"
    page.click("#play")
    page.wait_for_function("document.getElementById('tick').textContent === 'tick 4 of 4'")
    assert page.inner_text("#play") == "Play"
    page.uncheck("[name=spread]")
    assert not coloured(page, world, HAZARD_BITS).any()
    page.hover("#board")
    assert page.inner_text("#cell") == (
        "(0, 3): first reachable at tick 1; the last tick to set out from here is 2."
    )


def test_a_dark_phone_and_a_title_with_markup(show):
    title = "</title></script><img src=x onerror=alert(1)> $data & 한글"
    floors = wayout.Floors(np.zeros((1, 2, 9)), names=[title])
    world = floors.world(start=(0, 0, 0), goals=(0, 0, 8), hazards=[wayout.Spread((1, 8))])
    page = show(world, title, viewport={"width": 340, "height": 640}, color_scheme="dark")
    assert page.title() == page.inner_text("h1") == page.text_content("#floors") == title
    assert page.locator("img").count() == 0
    assert page.evaluate("document.documentElement.scrollWidth") <= 340
    assert coloured(page, world, HAZARD_BITS, theme=1)[1, 8]
