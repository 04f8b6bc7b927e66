from splendor_pbem.services.core.actors import Member
from splendor_pbem.services.core.setup import Setup, read_entrant
from splendor_pbem.services.lobby import host_games
from splendor_pbem.services.play import table_actions
from tests.support.club import ADA, BO, CY


def test_it_lists_only_those_who_choose_it_and_have_played_enough(club):
    for loser in (BO, BO, BO, CY):
        game = host_games.start_game(Setup((read_entrant(ADA), read_entrant(loser))), club.now)
        table_actions.resign(Member(club.player(loser), game), club.now)
    ada, bo, cy = map(club.signed_in, (ADA, BO, CY))

    def listed():
        return [name.text() for name in ada.open("/leaderboard").tree.css("tbody th")]

    for player in (bo, cy):
        player.press("/leaderboard", "Put me on")
    assert listed() == ["Bo"]
    ada.press("/leaderboard", "Put me on")
    assert listed() == ["Ada", "Bo"]
    bo.press("/leaderboard", "Take me off")
    assert listed() == ["Ada"]
