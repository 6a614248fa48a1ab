"""Schemathesis, against our own OpenAPI description and against Annif's."""

import subprocess
from pathlib import Path

import schemathesis
from hypothesis import HealthCheck, given, settings
from schemathesis.specs.openapi import checks

from vihje.server.bodies import FORM

CHECKS = [
    schemathesis.checks.not_a_server_error,
    checks.status_code_conformance,
    checks.content_type_conformance,
    checks.response_schema_conformance,
]
KNOWN = {"project": "default", "project_id": "default", "number": 1}
TOKEN = "a-token-of-some-length"
ARGUMENTS = {"application/json": "json", "text/plain": "content", FORM: "data"}
WHERE = "import importlib.util as u; print(u.find_spec('annif').submodule_search_locations[0])"


def fuzz(schema, url, examples):
    """Gives the statuses that were met. Most requests go to a project and a story that exist."""
    statuses = set()
    for result in schema.get_all_operations():
        cases = [result.ok().as_strategy(generation_mode=m) for m in schemathesis.GenerationMode]

        @settings(max_examples=examples, suppress_health_check=list(HealthCheck))
        @given(cases[0] | cases[1])
        def ask(case):
            for place in case.path_parameters or {}, case.query or {}:
                place.update({name: KNOWN[name] for name in KNOWN.keys() & place.keys()})
            response = case.call_and_validate(base_url=url, checks=CHECKS, allow_redirects=False)
            statuses.add(response.status_code)

        ask()
    return statuses


def test_our_own_description(serve, model):
    client = serve(subjects=model, allow_learn=True, only="subjects,keywords")
    assert client.post("/api/archive/documents", json={"text": "Kissa kehrää."}).is_success
    schema = schemathesis.openapi.from_dict(client.get("/openapi.json").json())
    assert fuzz(schema, str(client.base_url), 4) >= {200, 204, 400}


def test_annifs_description(serve, model, annif):
    python = Path(annif).with_name("python")
    package = subprocess.check_output([python, "-c", WHERE], text=True).strip()
    schema = schemathesis.openapi.from_path(Path(package, "openapi", "annif.yaml"))
    client = serve(None, subjects=model, allow_learn=True)
    assert fuzz(schema, str(client.base_url.join("/v1")), 15) >= {200, 204, 400}


def test_every_route_has_a_schema_and_an_example_that_works(serve, model):
    client = serve(subjects=model, allow_learn=True, only="subjects", token=TOKEN)
    client.headers["Authorization"] = f"Bearer {TOKEN}"
    spec = client.get("/openapi.json").json()
    routes = [(path, *pair) for path, methods in spec["paths"].items() for pair in methods.items()]
    for path, method, operation in sorted(routes, key=lambda route: route[1] == "delete"):
        given = {"path": {}, "query": {}}
        for parameter in operation.get("parameters", []):
            if parameter["required"]:
                given[parameter["in"]][parameter["name"]] = parameter["example"]
        sent = {}
        for kind, body in [*operation.get("requestBody", {}).get("content", {}).items()][:1]:
            assert body["schema"], path
            sent = {ARGUMENTS[kind]: body["example"]}
        reply = client.request(method, path.format(**given["path"]), params=given["query"], **sent)
        assert not reply.is_error, (path, reply.text)
        described = operation["responses"][str(reply.status_code)]
        if reply.content:
            assert described["content"][reply.headers["content-type"].split(";")[0]]["schema"], path
        is_private = "/archive/" in path or path.endswith("/learn")
        assert (operation.get("security") == [{"token": []}]) == is_private, path
