"""Every route, driven from the OpenAPI description alone."""

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st
from hypothesis_jsonschema import from_schema
from jsonschema import validate
from openapi_spec_validator import OpenAPIV31SpecValidator

from splendor_pbem.services.core.league_setup import LeagueSetup
from splendor_pbem.services.core.setup import read_entrant
from splendor_pbem.services.leagues import organising
from tests.support.api import Program
from tests.support.club import ADA, BO, CY

pytestmark = pytest.mark.slow

ANY_JSON = st.recursive(
    st.none() | st.booleans() | st.integers() | st.text(max_size=5),
    lambda inner: (
        st.lists(inner, max_size=2) | st.dictionaries(st.sampled_from(["turn", "move", "say", "take"]), inner)
    ),
    max_leaves=4,
)


def test_the_description_is_valid_covers_every_route_and_has_a_page_with_no_outside_script(club):
    document, page = Program(club, token="none").get("/openapi.json").json, club.open("/api")
    served = {
        rule.rule.replace("<", "{").replace(">", "}") for rule in club.app.url_map.iter_rules() if "/v1/" in rule.rule
    }

    OpenAPIV31SpecValidator(document).validate()

    assert served - set(document["paths"]) == {"/api/v1/openapi.json"}
    assert ([path for path in document["paths"] if path not in page.text], "//" in page.html.replace(club.url, "")) == (
        [],
        False,
    )


def test_no_request_gets_a_500_or_an_answer_that_breaks_the_description(club):
    ada = Program(club, ADA)
    document = ada.get("/openapi.json").json
    games = [club.new_game(), club.new_game(), ada.post("/games", players=[CY]).json["id"]]
    ada.post(f"/games/{games[1]}/resign")
    league = organising.organise_as_host(
        LeagueSetup("Cup"), list(map(read_entrant, (ADA, BO))), None, club.now, starts=True
    )
    ids, succeeded = st.sampled_from([*games, league, "none", "%00", "é"]), set()

    def whole(schema):
        return schema | {"components": document["components"]}

    def drive(path, method, operation):
        query = {
            each["name"]: from_schema(each["schema"]) | st.text(max_size=3)
            for each in operation["parameters"]
            if each["in"] == "query"
        }
        schema = operation.get("requestBody", {}).get("content", {}).get("application/json", {}).get("schema")

        @settings(max_examples=25, suppress_health_check=list(HealthCheck))
        @given(
            ids,
            st.fixed_dictionaries({}, optional=query),
            from_schema(whole(schema)) | ANY_JSON if schema else st.none(),
        )
        def check(id_, query, body):
            address = path.removeprefix("/api/v1").format(game_id=id_, league_id=id_)
            answer = ada.call(method, address, query_string=query, json=body)
            assert answer.status_code < 500
            described = operation["responses"]["4XX" if answer.status_code >= 400 else str(answer.status_code)]
            validate(answer.json, whole(described["content"][answer.mimetype]["schema"]))
            succeeded.update([operation["operationId"]] if answer.status_code < 400 else [])

        check()

    for path, methods in document["paths"].items():
        for method, operation in methods.items():
            drive(path, method, operation)

    assert succeeded >= {"list_games", "get_game", "list_talk", "get_record", "get_review", "get_league", "rematch"}
