"""The API's routes for leagues."""

from splendor_pbem.api import shapes
from splendor_pbem.api.routing import route
from splendor_pbem.services.accounts.tokens import TokenHolder
from splendor_pbem.services.leagues import reading


@route("GET", "/leagues")
def list_leagues(me: TokenHolder, query: shapes.PageQuery) -> shapes.LeaguesPage:
    """The leagues that you are in or organise, oldest first."""
    found, last = reading.page_of_leagues(me.id, query.after, query.limit)
    summaries = [
        shapes.LeagueSummary(each.id, str(each.name), each.status, each.rounds, each.rounds_ended) for each in found
    ]
    return shapes.LeaguesPage(summaries, last)


@route("GET", "/leagues/<league_id>", version=lambda me, league_id: reading.version_of(league_id))
def get_league(me: TokenHolder, league_id: str) -> shapes.LeagueDetail:
    """A league's standings, best first."""
    league = reading.view_of(league_id, me.id)
    standings = [
        shapes.StandingJson(row.place, str(entry.name), entry is league.own, row.points, row.played, row.wins)
        for row, entry in league.standings
    ]
    return shapes.LeagueDetail(
        league.id, str(league.name), league.status, league.rounds, league.rounds_ended, standings
    )
