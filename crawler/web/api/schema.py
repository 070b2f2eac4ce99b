"""The OpenAPI document: what FastAPI infers, and the models that routes read or send by hand."""

from importlib.metadata import version
from typing import Any

from fastapi import FastAPI
from fastapi.openapi.utils import get_openapi
from pydantic.json_schema import models_json_schema

from crawler.catalog.export.request import ExportRequest
from crawler.models.requests import JobRequest
from crawler.models.status import Progress
from crawler.web.failures import Problem

_NULL_MEANS_ABSENT = ("JobRequest", "ExtractSource", "Exclusions", "MatchRequest")
_EXAMPLE = {"platforms": ["youtube"], "queries": ["espresso machine"], "num_videos": 5}


def describe(app: FastAPI, *, needs_token: bool) -> dict[str, Any]:
    document = get_openapi(title=app.title, version=version("framecrawl"), routes=app.routes)
    _, extra = models_json_schema(
        [
            (JobRequest, "validation"),
            (ExportRequest, "validation"),
            (Problem, "serialization"),
            (Progress, "serialization"),
        ],
        ref_template="#/components/schemas/{model}",
    )
    schemas = document["components"]["schemas"]
    schemas |= extra["$defs"]
    _add_other_spellings(schemas)
    schemas["JobRequest"]["examples"] = [_EXAMPLE]
    if needs_token:
        document["components"]["securitySchemes"] = {"token": {"type": "http", "scheme": "bearer"}}
        document["security"] = [{"token": []}]
    return document


def _add_other_spellings(schemas: dict[str, Any]) -> None:
    """What the request's validators take, beyond its fields' own types."""
    phrases: dict[str, Any] = {
        "type": "array",
        "items": schemas["Exclusions"]["properties"]["words"]["items"],
    }
    _allow(schemas["JobRequest"]["properties"]["exclude"], phrases)
    _allow(schemas["JobRequest"]["properties"]["match"], phrases["items"])
    for name in _NULL_MEANS_ABSENT:
        for field in schemas[name]["properties"].values():
            _allow(field, {"type": "null"})


def _allow(field: dict[str, Any], other: dict[str, Any]) -> None:
    if "anyOf" not in field:
        field["anyOf"] = [{key: field.pop(key) for key in list(field) if key != "default"}]
    if other not in field["anyOf"]:
        field["anyOf"].append(other)
