"""No route answers in a validator's own words."""

import re

import pytest
from fastapi.testclient import TestClient
from pydantic_core import core_schema

from plybreed.support.settings import describe_problem
from plybreed.web import server
from plybreed.web.workspace import Workspace

RAW = re.compile(r"should|validation|\bitems\b|Field required|Errno|\w\.\d+\.\w|^\S+: It|JSON")
BAD_VALUES = None, -1, 10**30, 1.5, "x" * 251, [], [None] * 17, {"a": {}}


def test_no_route_passes_on_a_validator_s_message(tmp_path):
    app, faults = server.build_app(Workspace(tmp_path, []), 80), set()
    client, plan = TestClient(app, "http://localhost"), app.openapi()
    for path, methods in plan["paths"].items():
        address = path.format(number="x", shade="x", figure="x")
        if body := methods.get("post", {}).get("requestBody"):
            name = body["content"]["application/json"]["schema"]["$ref"].rpartition("/")[2]
            schema = plan["components"]["schemas"][name]
            usual = dict.fromkeys(schema.get("required", ()), "?")
            bodies = [usual | {key: it} for key in schema["properties"] for it in BAD_VALUES]
            answers = [client.post(address, json=it) for it in (*bodies, [], {})]
        else:
            answers = [client.request(next(iter(methods)), address)]
        faults |= {it.json()["error"] for it in answers if it.status_code != 200}
    assert len(faults) > 50 and not [it for it in faults if RAW.search(it)]


@pytest.mark.parametrize("kind", ["too_long", "date_from_datetime_parsing", "url_type"])
def test_even_an_unforeseen_fault_is_put_in_our_words(kind):
    assert kind in core_schema.ErrorType.__args__
    fault = {"type": kind, "input": "abc", "msg": "Input should", "ctx": {"max_length": 2}}
    assert re.fullmatch(r"It (must|cannot) .*\.", describe_problem(fault))
