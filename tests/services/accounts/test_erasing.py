import pytest

from splendor_pbem.refusals import Refusal
from splendor_pbem.services.accounts import personal_data, preferences
from splendor_pbem.services.admin import repairs
from splendor_pbem.services.core import players
from splendor_pbem.services.inbound import mailbox
from splendor_pbem.store import erasures
from splendor_pbem.store.transactions import writing
from tests.support.club import ADA, BO, CY

RESTRICTIONS = {
    "never-invite": lambda club: preferences.set_profile(club.player(ADA), "Ada", hints=True, takes_invitations=False),
    "stopped": lambda club: preferences.stop_mail(club.player(ADA), club.now),
    "blocked": lambda club: repairs.block(ADA, club.now),
}


def invite_ada(club):
    assert club.signed_in(BO).press("/new", "Set up", people=ADA).status == 200
    club.run_jobs()
    return club.inbox.find("invite", to=ADA)


def test_erasing_deletes_the_mail_that_was_set_aside_and_nobody_elses(any_club):
    club = any_club
    ada = club.player(ADA)
    with writing() as session:
        players.add_alias(session, ada, CY)
    senders = ("Ada <ADA@example.org>", CY, BO, f"nev{ADA}", f"{ADA}.uk")
    for sender in senders:
        mailbox.set_aside(f"From: {sender}\r\n\r\nhello".encode(), sender, club.now)

    personal_data.erase(ada, club.now)

    assert tuple(mail.reason for mail in mailbox.mail_set_aside()) == senders[2:]
    assert ("ADA@" in club.dump(), CY in club.dump()) == (False, False)


@pytest.mark.parametrize("restriction", RESTRICTIONS)
def test_an_erased_address_gets_no_mail_that_it_did_not_get_before(club, restriction):
    RESTRICTIONS[restriction](club)

    personal_data.erase(club.player(ADA), club.now)
    club.wait(days=60)

    assert ADA not in club.dump()
    assert invite_ada(club) == []


def test_with_no_such_wish_not_even_a_hash_is_kept(club):
    personal_data.erase(club.player(ADA), club.now)

    assert erasures.hash_of(ADA) not in club.dump()
    assert len(invite_ada(club)) == 1


def test_whoever_comes_back_can_change_their_mind_for_good(club):
    RESTRICTIONS["never-invite"](club)
    personal_data.erase(club.player(ADA), club.now)
    club.wait(days=1)

    preferences.set_profile(club.player(ADA), "Ada", hints=True, takes_invitations=True)
    personal_data.erase(club.player(ADA), club.now)

    assert len(invite_ada(club)) == 1


def test_nobody_moves_to_an_erased_address_that_is_blocked_until_the_host_lifts_that(club):
    RESTRICTIONS["blocked"](club)
    personal_data.erase(club.player(ADA), club.now)
    club.player(CY)

    with pytest.raises(Refusal, match="has blocked"):
        repairs.readdress(CY, ADA, club.now)
    repairs.unblock(ADA)

    assert len(invite_ada(club)) == 1
