"""Errors, as problem+json."""

from http import HTTPStatus

import msgspec
from flask import Response
from werkzeug.exceptions import HTTPException

from splendor_pbem.api.routing import Malformed, Unauthorised
from splendor_pbem.api.shapes import Problem
from splendor_pbem.refusals import Forbidden, NotFound, Refusal, Stale, TooOften, Unavailable

_STATUSES = {Malformed: 400, Unauthorised: 401, Forbidden: 403, NotFound: 404, Stale: 409, TooOften: 429, Refusal: 422}


def problem_response(fault: Refusal | Unavailable | HTTPException) -> Response:
    if isinstance(fault, Refusal):
        # Another's game is no different from one that doesn't exist.
        refusal = NotFound("api_no_such_game") if fault.code in ("not_playing", "no_such_game") else fault
        status = next(status for kind, status in _STATUSES.items() if isinstance(refusal, kind))
        headers = {"Retry-After": str(refusal.values["seconds"])} if status == 429 else {}
        return _response(
            status, refusal.code, str(refusal), headers | ({"WWW-Authenticate": "Bearer"} if status == 401 else {})
        )
    if isinstance(fault, Unavailable):
        return _response(503, "unavailable", "The database can't be reached. Try again soon.", {"Retry-After": "10"})
    status, allowed = fault.code or 500, {name: value for name, value in fault.get_headers() if name == "Allow"}
    return _response(status, f"http_{status}", fault.description or "", allowed)


def _response(status: int, code: str, detail: str, headers: dict[str, str]) -> Response:
    body = msgspec.json.encode(Problem(status, code, HTTPStatus(status).phrase, detail))
    return Response(body, status, headers, "application/problem+json")
