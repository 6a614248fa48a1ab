"""The OpenAPI description: what FastAPI cannot tell from the routes' signatures."""

from typing import Any

from fastapi import FastAPI

from vihje.server.problems import MEDIA_TYPE, Problem

DESCRIPTION = """What Finnish and Estonian documents are about, and who is in them.

If the server has a token, the routes with a padlock need it: press *Authorize*.
An error is `application/problem+json`, whose `detail` names the cause and the remedy."""
PROBLEM: dict[str, Any] = {
    "description": "A problem",
    "content": {MEDIA_TYPE: {"schema": {"$ref": "#/components/schemas/Problem"}}},
}
EXAMPLES = {  # of the required parameters
    "id": "http://example.org/birds",
    "kind": "vocabulary",
    "name": "table.csv",
    "number": 1,
    "prefix": "linn",
    "q": "linn",
    "value": "Korvike AS",
}


def complete(app: FastAPI) -> dict[str, Any]:
    spec = FastAPI.openapi(app)
    schemas = spec["components"]["schemas"]
    schemas["Problem"] = Problem.model_json_schema()
    schemas["Document"]["properties"].pop("original", None)  # which is never in a record
    project = max(app.state.projects.values(), key=lambda one: bool(one.settings.subjects)).name
    examples = EXAMPLES | {"project": project, "project_id": project}
    for operation in (one for methods in spec["paths"].values() for one in methods.values()):
        for parameter in operation.get("parameters", []):
            if parameter["required"]:
                parameter["example"] = examples[parameter["name"]]
    return spec
