"""From a queued notification to a whole mail, with its headers."""

from datetime import datetime
from email.utils import formataddr

from splendor_pbem.i18n import Language
from splendor_pbem.mail.outgoing.contents import content_of
from splendor_pbem.mail.outgoing.links import unsubscribe_link
from splendor_pbem.mail.outgoing.message import OutgoingMail
from splendor_pbem.mail.outgoing.provider_headers import provider_headers
from splendor_pbem.rules import move_from_json, write_move
from splendor_pbem.services.core import notifications as mails
from splendor_pbem.services.core.league_views import LeagueView
from splendor_pbem.services.core.lobbies import Lobby
from splendor_pbem.services.delivery.pending import AccountLink, PendingMail, SeatContext
from splendor_pbem.settings import Settings


def compose(mail: PendingMail, settings: Settings, language: Language, now: datetime) -> OutgoingMail:
    item, domain = mail.items[0], settings.sender.address.partition("@")[2]
    notification, context = item.notification, item.context
    headers, thread = {"X-Splendor-Mail": mail.kind, "Content-Language": language.tag}, []
    if mail.kind != "digest" and isinstance(context, SeatContext | Lobby):
        game_id = context.game_id if isinstance(context, Lobby) else context.scene.game_id
        headers["X-Splendor-Game"] = game_id
        thread.append(f"<game-{game_id}.{mail.player_id}@{domain}>")
    if isinstance(context, LeagueView):
        thread.append(f"<league-{context.id}.{mail.player_id}@{domain}>")
    if thread and isinstance(context, SeatContext):
        headers["X-Splendor-Turn"] = str(item.turn or 1)
        if isinstance(notification, mails.Help) and notification.why == "proposal":
            proposed = move_from_json(notification.move or {})
            headers["X-Splendor-Proposal"] = write_move(proposed, context.scene.view.position)
    if not isinstance(context, AccountLink):
        headers["List-Unsubscribe"] = f"<{unsubscribe_link(settings.url, mail)}>"
        if settings.is_https:
            # RFC 8058 allows one click only for https.
            headers["List-Unsubscribe-Post"] = "List-Unsubscribe=One-Click"
    headers |= {
        "Auto-Submitted": "auto-replied"
        if notification.is_answer or isinstance(notification, mails.Receipt | mails.Help)
        else "auto-generated",
        # Not "All", which would also ask Exchange to send no bounce.
        "X-Auto-Response-Suppress": "DR, RN, NRN, OOF, AutoReply",
        "X-MS-Reactions": "disallow",
    }
    headers |= provider_headers(settings, mail.token)
    if thread := thread + ([notification.in_reply_to] if notification.in_reply_to else []):
        headers |= {"In-Reply-To": thread[-1], "References": " ".join(thread)}
    own_id, envelope_from = mail.token, settings.reply_address or settings.sender.address
    if settings.reply_address and (key := mail.reply_key):
        own_id, envelope_from = f"{mail.token}.{key}", keyed_address(settings.reply_address, key)
        headers["Reply-To"] = formataddr((settings.sender.name, envelope_from), "utf-8")
    message_id, content = f"<{own_id}@{domain}>", content_of(mail, settings, language)
    return OutgoingMail(content, settings.sender, mail.address, message_id, headers, now, envelope_from)


def keyed_address(reply_address: str, key: str) -> str:
    return reply_address.replace("@", f"+{key}@")
