"""A bot that plays all your games: python example_bot.py https://splendor.example.org, with SPLENDOR_TOKEN set."""

import os
import sys
import time

import requests

from splendor_pbem import bots
from splendor_pbem.rules import move_to_json, position_from_json

API = f"{sys.argv[1]}/api/v1"
PAUSE = float(os.environ.get("PAUSE", "20"))
session = requests.Session()
session.headers["Authorization"] = f"Bearer {os.environ['SPLENDOR_TOKEN']}"


def call(method: str, path: str, **options: object) -> requests.Response:
    answer = session.request(method, API + path, timeout=30, **options)
    answer.raise_for_status()
    return answer


def play(game_id: str) -> None:
    game = call("GET", f"/games/{game_id}").json()
    # Put your own idea here. The rules library has legal_actions, with_defaults and apply.
    move = bots.choose("medium", position_from_json(game["position"]), seed=game["turn"])
    call("POST", f"/games/{game_id}/moves", json={"turn": game["turn"], "move": move_to_json(move)})


seen = ""
while True:
    try:
        listing = call("GET", "/games?limit=100", headers={"If-None-Match": seen})
        for game in listing.json()["games"] if listing.status_code == 200 else []:
            if game["invited"]:
                call("POST", f"/games/{game['id']}/invitation", json={"accept": True})
            elif game["your_turn"]:
                play(game["id"])
        seen = listing.headers["ETag"]
    except requests.RequestException as fault:
        print(fault, file=sys.stderr)
    time.sleep(PAUSE)
