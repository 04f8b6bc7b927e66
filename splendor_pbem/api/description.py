"""The OpenAPI description. msgspec makes its schemas from the types that check the requests."""

import re
from functools import cache
from typing import Any

import msgspec
from flask import Response

from splendor_pbem.api import games, leagues
from splendor_pbem.api.routing import LARGEST_BODY, PREFIX, REQUESTS_A_MINUTE, ROUTES, Route, blueprint
from splendor_pbem.api.shapes import Problem

#: Importing them registers their routes.
ROUTE_MODULES = (games, leagues)
_ABOUT = (
    "Play Splendor from a program. Send a personal token as `Authorization: Bearer TOKEN`. "
    f"A body may have {LARGEST_BODY} bytes, and a player may make {REQUESTS_A_MINUTE} requests a minute. "
    "To wait for your turn, send a list's or a game's `ETag` back as `If-None-Match`."
)


@blueprint.get("/openapi.json")
def openapi() -> Response:
    return Response(msgspec.json.encode(description()), mimetype="application/json")


@cache
def description() -> dict[str, Any]:
    types = [
        Problem,
        *(each.types[part] for each in ROUTES for part in ("query", "body", "return") if part in each.types),
    ]
    found, schemas = msgspec.json.schema_components(types, ref_template="#/components/schemas/{name}")
    schema_of = dict(zip(types, found, strict=True))
    paths: dict[str, dict[str, Any]] = {}
    for each in ROUTES:
        query = schemas[each.types["query"].__name__]["properties"] if "query" in each.types else {}
        path = PREFIX + re.sub(r"<(\w+)>", r"{\1}", each.path)
        paths.setdefault(path, {})[each.method.lower()] = _operation(each, query, schema_of)
    return {
        "openapi": "3.1.0",
        "info": {"title": "Splendor by email", "version": "1", "description": _ABOUT},
        "security": [{"token": []}],
        "paths": paths,
        "components": {
            "schemas": {name: schema for name, schema in schemas.items() if not name.endswith("Query")},
            "securitySchemes": {"token": {"type": "http", "scheme": "bearer"}},
        },
    }


def _operation(route: Route, query: dict[str, Any], schema_of: dict[Any, Any]) -> dict[str, Any]:
    def content(of: Any, media: str = "application/json") -> dict[str, Any]:
        return {"content": {media: {"schema": schema_of[of]}}}

    in_path = re.findall(r"<(\w+)>", route.path)
    return {
        "operationId": route.function.__name__,
        "summary": route.function.__doc__,
        "parameters": [
            *({"name": name, "in": "path", "required": True, "schema": {"type": "string"}} for name in in_path),
            *({"name": name, "in": "query", "schema": schema} for name, schema in query.items()),
        ],
        **({"requestBody": {"required": True, **content(route.types["body"])}} if "body" in route.types else {}),
        "responses": {
            str(route.status): {"description": "Done.", **content(route.types["return"])},
            **({"304": {"description": "Nothing has changed since that `ETag`."}} if route.is_versioned else {}),
            "4XX": {"description": "Refused, and nothing has changed.", **content(Problem, "application/problem+json")},
        },
    }
