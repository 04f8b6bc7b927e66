"""The page on which channels are added and tested: a player's own, a table's or a league's."""

from hashlib import sha256

from flask import Blueprint, redirect, request
from flask.typing import ResponseReturnValue

from splendor_pbem.i18n import Text, coded
from splendor_pbem.refusals import NotFound
from splendor_pbem.services.channels import managing
from splendor_pbem.services.channels.managing import Owner
from splendor_pbem.services.channels.urls import URL_LIMIT
from splendor_pbem.web.context import current_settings, now, posted, signed_in, whole_number
from splendor_pbem.web.errors import on_refusal
from splendor_pbem.web.templating import render

pages = Blueprint("channels", __name__)


def listing(error: Text | None = None, **scope: str) -> str:
    channels = managing.channels_of(owner := _owner(scope))
    return render(
        "channels",
        channels=channels,
        owner=owner,
        version=_version(channels),
        coded=coded,
        limit=URL_LIMIT,
        error=error,
    )


def version(**scope: str) -> dict[str, str]:
    return {"version": _version(managing.channels_of(_owner(scope)))}


def change(**scope: str) -> ResponseReturnValue:
    owner = _owner(scope)
    on_refusal(lambda error: listing(error, **scope))
    if "test" in request.form:
        managing.send_test(owner, whole_number(posted("test"), "no_such_channel"), now())
    elif "remove" in request.form:
        managing.remove_channel(owner, whole_number(posted("remove"), "no_such_channel"))
    else:
        managing.add_channel(owner, posted("url"), posts_moves="moves" in request.form)
    return redirect(request.path, 303)


def _owner(scope: dict[str, str]) -> Owner:
    if not current_settings().channels:
        raise NotFound("channels_off")
    return Owner(signed_in().id, **scope)


def _version(channels: list[managing.ListedChannel]) -> str:
    return sha256(repr([(each.id, each.last_outcome, each.is_being_tested) for each in channels]).encode()).hexdigest()[
        :12
    ]


for _path in ("/settings/channels", "/games/<game_id>/channels", "/leagues/<league_id>/channels"):
    pages.get(_path)(listing)
    pages.get(f"{_path}/version")(version)
    pages.post(_path)(change)
