"""The real server, and real Chromium."""

import os
import re
import shutil
import subprocess
import sys
from contextlib import contextmanager

from playwright.sync_api import sync_playwright

from support.machine import need_program

QUIET = ["--disable-background-networking", "--disable-component-update", "--disable-sync", "--disable-quic"]
PHONE = {"width": 375, "height": 700}


def fits_the_screen(page):
    return page.evaluate("document.documentElement.scrollWidth <= innerWidth")


@contextmanager
def served(model, program=(sys.executable, "-m", "stressrank"), env=None):
    """Gives the app's address."""
    words = [*program, "serve", "--model", model, "--port", 0, "--cpus", 2]
    with subprocess.Popen([*map(str, words)], stdout=subprocess.PIPE, text=True, env=env or os.environ) as server:
        try:
            yield re.search(r"http://127\.0\.0\.1:\d+", server.stdout.readline())[0]
        finally:
            server.terminate()


@contextmanager
def chromium():
    need_program("chromium")
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"), args=QUIET)
        yield browser
        browser.close()
