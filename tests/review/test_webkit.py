"""The review in WebKit, Safari's engine, which treats sandboxed frames unlike the others."""

import os
import shutil
import subprocess

import pytest
from app_driver import reviewing, saved
from selenium.webdriver import ActionChains, WebKitGTK, WebKitGTKOptions, WebKitGTKService
from selenium.webdriver.support.wait import WebDriverWait

DRIVER, XVFB = shutil.which("WebKitWebDriver"), shutil.which("Xvfb")
PAGE = """<!doctype html><script>parent.ran = "script"</script>
<h1 onclick="parent.ran = 'handler'">Pottery</h1><p><a href=more.html>Bowls</a> and jugs
<h2>Schedule</h2><p>Clay first"""
# The server leaves scripts out. This is what the frame would do with one that got through.
SMUGGLE = """const page = stage.page;
page.body.append(Object.assign(page.createElement("script"), {text: "parent.ran = 'script'"}));
page.body.setAttribute("onclick", "parent.ran = 'handler'");"""


@pytest.fixture
def webkit(tmp_path):
    if not (DRIVER and XVFB):
        pytest.skip("needs webkit2gtk-driver and xvfb")
    command = [XVFB, "-displayfd", "1", "-screen", "0", "1280x800x24", "-nolisten", "tcp"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as screen:
        try:
            own = {"DISPLAY": f":{screen.stdout.readline().strip()}", "HOME": str(tmp_path)}
            service = WebKitGTKService(DRIVER, env=os.environ | own)
            with WebKitGTK(WebKitGTKOptions(), service) as driver:
                driver.set_window_size(1280, 800)
                yield driver
        finally:
            screen.terminate()


def test_the_page_takes_a_selection_and_a_key_and_runs_no_script(webkit, courses):
    def until(script):
        WebDriverWait(webkit, 60, 0.1).until(lambda _: webkit.execute_script(f"return {script}"))

    (courses.pages / "pottery.html").write_text(PAGE)
    with reviewing(courses) as url:
        webkit.get(f"{url}#page=pottery")
        until("!!opened?.elements")
        webkit.execute_script(SMUGGLE)
        webkit.switch_to.frame(0)
        heading, link = (webkit.find_element("tag name", tag) for tag in ("h1", "a"))
        half = link.size["width"] // 2 - 1
        drag = ActionChains(webkit, 0).click(heading).move_to_element_with_offset(link, -half, 0)
        drag.click_and_hold().move_by_offset(half, 0).move_by_offset(half, 0).release().perform()
        webkit.switch_to.default_content()
        until("hasText()")
        ActionChains(webkit).send_keys("T").perform()
        until("data.corrected.size")
        assert ("title", "Bowls") in saved(courses.out, "pottery")
        assert webkit.execute_script("return window.ran") is None
