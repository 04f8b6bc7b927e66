"""How a function becomes a route: its type hints check the request, and are kept for the description."""

from collections import Counter
from collections.abc import Callable
from datetime import datetime
from hashlib import sha256
from typing import Any, NamedTuple, TypeVar, get_type_hints

import msgspec
from flask import Blueprint, Response, current_app, request

from splendor_pbem.refusals import Refusal, TooOften
from splendor_pbem.services.accounts import tokens
from splendor_pbem.services.accounts.tokens import TokenHolder
from splendor_pbem.settings import Settings

PREFIX = "/api/v1"
LARGEST_BODY, REQUESTS_A_MINUTE = 10_000, 1200

blueprint = Blueprint("api", __name__, url_prefix=PREFIX)
_Function = TypeVar("_Function", bound=Callable[..., Any])


class Route(NamedTuple):
    method: str
    path: str
    function: Callable[..., Any]
    status: int
    #: The types of its `query`, its `body` and what it gives under "return".
    types: dict[str, Any]
    is_versioned: bool


ROUTES: list[Route] = []


class Unauthorised(Refusal):
    pass


class Malformed(Refusal):
    pass


def now() -> datetime:
    moment: datetime = current_app.config["CLOCK"]()
    return moment


def current_settings() -> Settings:
    settings: Settings = current_app.config["SETTINGS"]
    return settings


def route(
    method: str, path: str, status: int = 200, version: Callable[..., str] | None = None
) -> Callable[[_Function], _Function]:
    """The function gets the token's holder, the path's values, and any `query` or `body` that it asks for.

    `version` gets the same, and gives cheaply what changes whenever the answer would.
    """

    def register(function: _Function) -> _Function:
        types = get_type_hints(function, include_extras=True)

        def view(**values: Any) -> Response:
            me = _holder()
            values |= _checked_input(types)
            tag = version and sha256(repr((me.id, request.full_path, version(me, **values))).encode()).hexdigest()[:20]
            if tag and request.if_none_match.contains_weak(tag):
                response = Response(status=304)
            else:
                response = Response(msgspec.json.encode(function(me, **values)), status, mimetype="application/json")
            if tag:
                response.set_etag(tag)
            return response

        blueprint.add_url_rule(path, function.__name__, view, methods=[method])
        ROUTES.append(Route(method, path, function, status, types, version is not None))
        return function

    return register


def _holder() -> TokenHolder:
    given = request.authorization
    token = given.token if given and given.type == "bearer" else None
    me = tokens.holder_of(token, now()) if token else None
    _count_request(me.id if me else request.remote_addr)
    if me is None:
        raise Unauthorised("api_token_needed")
    return me


def _count_request(who: object) -> None:
    """In this process alone, so that it costs a move no write."""
    minute, second = divmod(int(now().timestamp()), 60)
    counted_minute, counts = current_app.extensions.get("api_requests", (None, None))
    if counted_minute != minute:
        counts = Counter[object]()
        current_app.extensions["api_requests"] = minute, counts
    counts[who] += 1
    if counts[who] > REQUESTS_A_MINUTE:
        raise TooOften("api_too_many_requests", seconds=60 - second, most=REQUESTS_A_MINUTE)


def _checked_input(types: dict[str, Any]) -> dict[str, Any]:
    request.max_content_length, found = LARGEST_BODY, {}
    try:
        if "query" in types:
            found["query"] = msgspec.convert(request.args.to_dict(), types["query"], strict=False)
        if "body" in types:
            # The types allow no unknown field, so nothing can be nested deeper than they are.
            found["body"] = msgspec.json.decode(request.get_data(), type=types["body"])
    except msgspec.ValidationError as fault:
        raise Refusal("api_invalid_request", cause=str(fault)) from None
    except (msgspec.DecodeError, UnicodeError) as fault:
        raise Malformed("api_malformed_json", cause=str(fault)) from None
    return found
