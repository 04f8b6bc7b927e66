"""The addresses in a mail. They all start with BASE_URL, and keep working in every later release."""

from msgspec import Struct

from splendor_pbem.i18n import Text, _
from splendor_pbem.services.core.notifications import SignIn
from splendor_pbem.services.delivery.pending import PendingMail, SeatContext
from splendor_pbem.settings import Settings

#: A label and an address.
Link = tuple[Text, str]


class Links(Struct, frozen=True):
    #: The seat's own board. An action's link is this, a slash and the action's name.
    board: str
    public: str
    replay: str
    #: More labels and addresses for the foot of the mail.
    footer: tuple[Link, ...] = ()
    reclaim: str = ""
    review: str = ""
    rules: str = ""
    takes_replies: bool = False


def unsubscribe_link(site: str, mail: PendingMail) -> str:
    return f"{site}/u/{mail.unsubscribe_key}"


def footer_for(site: str, mail: PendingMail) -> tuple[Link, ...]:
    if isinstance(mail.notification, SignIn):
        return ()
    for_players = ((_("Rules"), f"{site}/rules"), (_("Settings and holiday"), f"{site}/settings"))
    return (*(for_players if mail.seats or mail.account else ()), (_("Stop all emails"), unsubscribe_link(site, mail)))


def links_for(settings: Settings, mail: PendingMail, seat: SeatContext) -> Links:
    site = settings.url
    public = f"{site}/games/{seat.scene.game_id}"
    return Links(
        board=f"{site}/m/{seat.move_key}",
        public=public,
        replay=f"{public}/replay",
        review=f"{public}/review",
        footer=footer_for(site, mail),
        reclaim=f"{site}/back/{seat.reclaim_key}",
        rules=f"{site}/rules",
        takes_replies=settings.reply_address is not None,
    )
