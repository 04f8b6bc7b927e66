"""Games as records: downloading one, uploading some, and playing on from a turn of one."""

import json
from itertools import islice
from typing import Any

from flask import Blueprint, Response, request
from flask.typing import ResponseReturnValue

from splendor_pbem.i18n import Text, _, ngettext
from splendor_pbem.refusals import Refusal
from splendor_pbem.rules.files import documents
from splendor_pbem.services.history import records
from splendor_pbem.web.context import current_language, now, posted, signed_in
from splendor_pbem.web.errors import on_refusal
from splendor_pbem.web.forms import confirm_first
from splendor_pbem.web.games import to_game
from splendor_pbem.web.templating import flash_success, go_to, render

pages = Blueprint("records", __name__)

UPLOAD_MEGABYTES = 2
UPLOAD_RECORDS = 50


@pages.url_value_preprocessor
def _allow_large_upload(endpoint: str | None, values: dict[str, Any] | None) -> None:
    # This runs before the CSRF check reads the form.
    if endpoint == "records.upload":
        request.max_content_length = UPLOAD_MEGABYTES * 10**6 + 10_000


@pages.get("/games/<game_id>/record.json")
def download(game_id: str) -> Response:
    return Response(json.dumps(records.export_record(game_id)) + "\n", mimetype="application/json")


@pages.post("/games/<game_id>/what-if")
def what_if(game_id: str) -> ResponseReturnValue:
    form, level = request.form, request.form.get("bot", "medium")
    turns, seat = form.get("turn", -1, type=int), form.get("seat", -1, type=int)
    return to_game(records.start_what_if(signed_in().id, game_id, turns, seat, level, current_language(), now()))


@pages.get("/records")
def uploads(error: Text | None = None) -> str:
    own = records.uploads_of(signed_in().id)
    return render("records", uploads=own, megabytes=UPLOAD_MEGABYTES, most=UPLOAD_RECORDS, error=error)


@pages.post("/records")
def upload() -> ResponseReturnValue:
    me, file = signed_in(), request.files.get("file")
    on_refusal(uploads)
    if not file:
        raise Refusal("upload_missing")
    found = list(islice(documents(file.read()), UPLOAD_RECORDS + 1))
    if len(found) > UPLOAD_RECORDS:
        raise Refusal("upload_too_many", most=UPLOAD_RECORDS)
    stored = records.upload(
        me.id, [records.referee(each, n, current_language()) for n, each in enumerate(found, 1)], now()
    )
    if len(stored) == 1:
        return go_to("replay.replay", game_id=stored[0])
    flash_success(ngettext("%(num)s game is ready to replay.", "%(num)s games are ready to replay.", len(stored)))
    return go_to(".uploads")


@pages.post("/records/remove")
def remove() -> ResponseReturnValue:
    me, consequence = signed_in(), _("Its replay and its review are deleted, and links to them stop working.")
    confirm_first(_("Remove this game?"), consequence, _("Remove the game"), "/records")
    records.remove_upload(me.id, posted("game"))
    flash_success(_("That game is removed."))
    return go_to(".uploads")
