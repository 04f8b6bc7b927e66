import re

import pytest
from msgspec.structs import replace

from splendor_pbem.i18n import ENGLISH
from splendor_pbem.mail.outgoing.board_mails import turn_mail
from splendor_pbem.mail.outgoing.links import Links
from tests.support.browser import barriers, chromium, scrolls_sideways
from tests.support.scenes import a_scene

pytestmark = pytest.mark.slow

SITE = "https://splendor.example.org"
LINKS = Links(f"{SITE}/m/key", SITE, SITE, takes_replies=True)
#: The words that are broken over two lines, or that run out of their table cell.
MISPLACED_WORDS = r"""() => {
  const found = [], walker = document.createTreeWalker(document.querySelector("table"), NodeFilter.SHOW_TEXT);
  while (walker.nextNode()) {
    const node = walker.currentNode, cell = node.parentElement.closest("td, th")?.getBoundingClientRect();
    for (const word of node.data.matchAll(/[\p{L}\p{N}\p{S}]+/gu)) {
      const range = new Range();
      range.setStart(node, word.index);
      range.setEnd(node, word.index + word[0].length);
      const boxes = [...range.getClientRects()];
      if (boxes.length > 1 || boxes.some((box) => box.left < cell.left || box.right > cell.right)) found.push(word[0]);
    }
  }
  return found;
}"""


@pytest.fixture(scope="module")
def page():
    with chromium() as browser:
        yield browser.new_page()


def show(page, html, width):
    page.set_viewport_size({"width": width, "height": 664})
    page.set_content(html)


@pytest.mark.parametrize("has_style_sheets", [True, False])
@pytest.mark.parametrize("turns", [0, 45, 98])
def test_at_320_px_no_word_breaks_or_leaves_its_cell(page, turns, has_style_sheets):
    scene = a_scene(4, turns, seed=36, names=("Maximiliane Schwarzenberger", "Bartholomew", "Ada", "Hermann"))
    html = turn_mail(scene, LINKS, ENGLISH).html

    show(page, html if has_style_sheets else re.sub(r"(?s)<style>.*?</style>", "", html), 320)

    assert page.evaluate(MISPLACED_WORDS) == []
    assert not scrolls_sideways(page)


@pytest.mark.parametrize(("players", "tallest"), [(2, 1800), (4, 2000)])
def test_on_a_phone_a_turn_is_short_and_opens_on_a_buy_and_a_take(page, players, tallest):
    scenes = (a_scene(players, turns) for turns in range(14 * players, 20 * players))
    mails = (turn_mail(replace(scene, wants_hints=True), LINKS, ENGLISH) for scene in scenes)

    show(page, next(mail.html for mail in mails if "/buy-" in mail.html), 390)

    assert page.evaluate("document.documentElement.scrollHeight") <= tallest
    for kind in ("buy", "take"):
        box = page.locator(f'a[href*="/{kind}-"]').first.bounding_box()
        assert box["y"] + box["height"] <= 480
    assert barriers(page) == []
