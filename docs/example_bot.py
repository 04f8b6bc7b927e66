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


def play(game_id: str) -> None:
    game = session.get(f"{API}/games/{game_id}", timeout=30).json()
    if game.get("your_turn"):
        # Put your own idea here. The rules library has legal_actions, with_defaults and apply.
        move = bots.choose("medium", position_from_json(game["position"]), seed=game["turn"])
        body = {"turn": game["turn"], "move": move_to_json(move)}
        session.post(f"{API}/games/{game_id}/moves", json=body, timeout=30)


seen = ""
while True:
    answer = session.get(f"{API}/games?limit=100", headers={"If-None-Match": seen}, timeout=30)
    if answer.status_code == 401:
        sys.exit(answer.json()["detail"])
    if answer.status_code == 200:
        seen = answer.headers["ETag"]
        for game in answer.json()["games"]:
            if game["invited"]:
                session.post(f"{API}/games/{game['id']}/invitation", json={"accept": True}, timeout=30)
            elif game["your_turn"]:
                play(game["id"])
    time.sleep(PAUSE)
