import signal
import subprocess
import time
from contextlib import contextmanager
from pathlib import Path

import httpx
import pytest
from playwright.sync_api import sync_playwright

from tests.helpers import OTHELLO, PLYBREED, peer
from tests.web.pages import SCREENS, visiting

OFFLINE = ["--disable-background-networking", "--disable-component-update", "--disable-sync"]


class Server:
    def __init__(self, folder, address, process):
        self.folder, self.address, self.process = Path(folder), address, process
        self.client = httpx.Client(base_url=address, timeout=300, trust_env=False)

    def get(self, route, **query):
        return self._answer(self.client.get(f"api/{route}", params=query))

    def post(self, route, **body):
        return self._answer(self.client.post(f"api/{route}", json=body))

    def refusal(self, route, status=400, **body):
        response = self.client.post(f"api/{route}", json=body)
        assert response.status_code == status, response.text
        return response.json()["error"]

    def run(self, name):
        return next(it for it in self.get("runs")["runs"] if it["run"] == name)

    def wait_for(self, look, wanted):
        deadline = time.monotonic() + 300
        while not wanted(seen := look()):
            assert time.monotonic() < deadline, seen
            time.sleep(0.1)
        return seen

    def _answer(self, response):
        assert response.status_code == 200, response.text
        return response.json()


@contextmanager
def _serving(folder, *options):
    command = [*PLYBREED, "serve", str(folder), "--port=0", *options]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as process:
        try:
            server = Server(folder, process.stdout.readline().strip(), process)
            with server.client:
                yield server
        finally:
            process.send_signal(signal.SIGINT)
            process.wait(60)


@pytest.fixture(scope="session")
def serving():
    return _serving


@pytest.fixture(scope="session")
def server(tmp_path_factory):
    with _serving(tmp_path_factory.mktemp("outside") / "served", "--game", OTHELLO) as running:
        yield running


@pytest.fixture(scope="module")
def browser():
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=peer("chromium"), args=OFFLINE)


@pytest.fixture
def screen():
    return "desktop"


@pytest.fixture
def context(browser, screen):
    with browser.new_context(**SCREENS[screen]) as context:
        yield context


@pytest.fixture
def page(context, server):
    with visiting(context, server.address) as page:
        yield page
