"""The page, in a real browser."""

import json
import os
import shutil
from pathlib import Path

import pytest
from selenium import webdriver
from selenium.webdriver import ActionChains, Keys

from desktop import wait_for
from nnsketch import load, play, start

pytestmark = pytest.mark.slow
QUIET = "headless disable-gpu disable-quic no-first-run disable-background-networking"
QUIET += " disable-component-update disable-sync"
ODD = "</script><img src=x onerror=document.title=1><!-- $title & 猫"


@pytest.fixture(scope="module")
def browser(tmp_path_factory):
    program, driver = shutil.which("chromium"), shutil.which("chromedriver")
    if not (program and driver):
        pytest.skip("the page's tests need chromium and chromedriver")
    options = webdriver.ChromeOptions()
    options.binary_location = program
    options.set_capability("goog:loggingPrefs", {"performance": "ALL", "browser": "ALL"})
    as_root = ["no-sandbox"] if hasattr(os, "geteuid") and os.geteuid() == 0 else []
    for flag in [*QUIET.split(), *as_root, f"user-data-dir={tmp_path_factory.mktemp('browser')}"]:
        options.add_argument(f"--{flag}")
    with webdriver.Chrome(options, webdriver.ChromeService(driver)) as opened:
        yield opened


class Page:
    def __init__(self, browser, name, width=1280):
        self.browser, is_phone = browser, width < 500
        screen = {"width": width, "height": 800, "deviceScaleFactor": 1, "mobile": is_phone}
        browser.execute_cdp_cmd("Emulation.setDeviceMetricsOverride", screen)
        browser.get("about:blank")
        browser.get_log("performance")
        browser.get(Path(name).resolve().as_uri())

    def __getitem__(self, name):
        return self.browser.find_element("id", name)

    def press(self, *keys):
        ActionChains(self.browser).send_keys(*keys).perform()

    def ask(self, expression):
        return self.browser.execute_script(f"return {expression}")

    def until(self, condition):
        wait_for(lambda: self.ask(condition))

    def requests(self):
        events = [json.loads(e["message"])["message"] for e in self.browser.get_log("performance")]
        sent = [event for event in events if event["method"] == "Network.requestWillBeSent"]
        return [event["params"]["request"]["url"].split(":")[0] for event in sent]


def test_it_plays_by_key_mouse_and_touch_and_fetches_nothing(browser, nnsketch):
    nnsketch("train --preset stuck --steps 1000 --save first.json")
    nnsketch("train first.json --learning-constant 2 --steps 5000 --save run.json")
    assert nnsketch("render run.json --seconds 3 --out run.html").code == 0
    assert Path("run.html").stat().st_size < 10_000_000
    page, run = Page(browser, "run.html"), load("run.json")
    pictures = "[...document.images].map(image => image.src)"
    first = page.ask(pictures)
    assert page["step"].text == "step 0"

    page.press(Keys.END)
    assert page["status"].text == run.diagnose().sentence and page.ask(pictures) != first
    page.press(Keys.ARROW_LEFT)
    run.seek(5900)
    assert (page["step"].text, page["status"].text) == ("step 5,900", run.diagnose().sentence)
    page.press(Keys.HOME)
    page.ask("window.labels = []")
    watcher = "new MutationObserver(() => labels.push(play.textContent))"
    page.ask(watcher + ".observe(play, {childList: true})")
    page.press(Keys.SPACE)
    page.until("labels.length == 2")
    assert page.ask("labels") == ["Pause", "Play"]
    assert page["step"].text == "step 6,000"

    ActionChains(browser).click(page["scrubber"]).perform()
    assert page["step"].text == "step 3,000"
    edit = page["edits"].find_element("tag name", "button")
    edit.click()
    assert (edit.text, page["step"].text) == ("At step 1,000: learning constant = 2", "step 1,000")
    assert "Learning constant0.5" in page["settings"].get_attribute("textContent")
    assert [kind for kind in page.requests() if kind != "data"] == ["file"]

    page = Page(browser, "run.html", width=360)
    assert page.ask("document.documentElement.scrollWidth") == 360
    assert min(page.ask("[...document.images].map(image => image.width)")) > 250
    track = page.ask("scrubber.getBoundingClientRect().toJSON()")
    y = track["y"] + track["height"] / 2
    for kind, share in (("Start", 0.05), ("Move", 0.5), ("Move", 1.1), ("End", None)):
        points = [{"x": track["x"] + share * track["width"], "y": y}] if share else []
        touch = {"type": f"touch{kind}", "touchPoints": points}
        browser.execute_cdp_cmd("Input.dispatchTouchEvent", touch)
    wait_for(lambda: page["step"].text == "step 6,000")
    assert not browser.get_log("browser")


def test_the_answer_waits_to_be_asked_for_and_users_text_stays_text(browser, nnsketch):
    words = "".join(f"{key} = '{key} {ODD}'\n" for key in ("title", "question", "watch"))
    Path("odd.toml").write_text(f"sketch = 'xor'\n{words}", "utf-8")
    Path("odd.csv").write_text(f"a,{ODD},kind\n" + f"0,1,{ODD}\n1,0,b\n" * 9, "utf-8")
    assert nnsketch("render --preset odd.toml --data odd.csv --steps 0 --out a.html").code == 0
    page = Page(browser, "a.html")
    assert (browser.title, page["question"].text) == (f"title {ODD}", f"question {ODD}")
    assert "watch" not in page.ask("document.body.innerText")
    page["answer"].find_element("tag name", "summary").click()
    assert f"watch {ODD}" in page["answer"].text
    assert page["step"].text == "step 0" and not browser.get_log("browser")


def test_a_notebooks_player_works_inside_its_frame(browser):
    player = play(start("xor", "stuck").train(2), size=(320, 200), card="error")
    Path("notebook.html").write_text(f"<meta charset=utf-8>{player._repr_html_()}", "utf-8")
    page = Page(browser, "notebook.html")
    browser.switch_to.frame(0)
    page["scrubber"].send_keys(Keys.END)
    assert page["step"].text == "step 2" and page["question"].text.startswith("Same net")
