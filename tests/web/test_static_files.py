import mimetypes
from pathlib import Path

from fastapi.testclient import TestClient

from plybreed.web import server
from plybreed.web.workspace import Workspace


def test_each_file_has_its_type_whatever_the_system_says(monkeypatch, tmp_path):
    mimetypes.init()
    expected = {
        ".js": "text/javascript",
        ".css": "text/css",
        ".html": "text/html",
        ".svg": "image/svg+xml",
    }
    for suffix in expected:
        monkeypatch.setitem(mimetypes.types_map, suffix, "application/x-registry")
    client = TestClient(server.build_app(Workspace(tmp_path, []), 80), "http://localhost")
    for path in (folder := Path(server.__file__).with_name("static")).rglob("*.*"):
        name = path.relative_to(folder).as_posix()
        served = client.get(name.removesuffix("index.html") or "/").headers["content-type"]
        assert served.partition(";")[0] == expected[path.suffix]
