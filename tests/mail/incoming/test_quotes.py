import re
import textwrap
from html import unescape

import pytest

from splendor_pbem.i18n import ENGLISH
from splendor_pbem.mail.incoming import read_incoming
from splendor_pbem.mail.outgoing.board_mails import turn_mail
from splendor_pbem.mail.outgoing.links import Links
from splendor_pbem.mail.outgoing.rendering import FIRST_LINE
from tests.support.raw_mails import KEY, a_mail, html, multipart, part, typed_in
from tests.support.scenes import a_scene

SITE = "https://splendor.example.org"
LINKS = Links(f"{SITE}/m/{KEY}", f"{SITE}/games/g", f"{SITE}/games/g/replay", (), takes_replies=True)
OURS = turn_mail(a_scene(players=3, turns=20), LINKS, ENGLISH)
OUR_BODY = OURS.html[OURS.html.index("<body") :]
OTHER_MAIL = "Your turn\n\nreserve 1a\nsay quoted"
MOVE = "take 2 red"
US = "Splendor <games@example.org>"
WROTE = "On Tue, 3 Mar 2026 at 09:14, Splendor &lt;games@example.org&gt; wrote:"
HEADER_BLOCK = "<b>Från:</b> Splendor<br><b>Skickat:</b> den 3 mars 2026 09:14<br><b>Till:</b> Ada<br>"

ATTRIBUTIONS = [
    f"On Tue, Mar 3, 2026 at 9:14 AM {US} wrote:",
    f"On Tue, Mar 3, 2026 at 9:14 AM {US}\nwrote:",
    "On Tue, Mar 3, 2026 at 9:14 AM Splendor (Friday Gems) <\ngames@example.org>\nwrote:",
    f"On 3 Mar 2026, at 09:14, {FIRST_LINE} <games@example.org> wrote:",
    "Am 03.03.26 um 09:14 schrieb Splendor:",
    "Le mar. 3 mars 2026 à 09:14, Splendor <games@example.org> a\nécrit :",
    f"El mar, 3 mar 2026 a las 9:14, {US} escribió:",
    f"Op di 3 mrt 2026 om 09:14 schreef {US}:",
    "W dniu 3.03.2026 o 09:14, Splendor pisze:",
    f"ti 3.3.2026 klo 9.14 {US} kirjoitti:",
    f"{US} 于2026年3月3日周二 09:14写道：",
    f"2026년 3월 3일 (화) 오전 9:14, {US}님이 작성:",
    f"2026/03/03 9:14、{US}のメール:",
    f"\u202bבתאריך יום ג׳, 3 במרץ 2026 ב-9:14 מאת {US}:\u202c",
    f"Ar Maw, 3 Maw 2026 am 09:14 ysgrifennodd {US}",
    f"* {US} [2026-03-03 09:14]:",
    f"{US} writes:",
    f"---- On Tue, 03 Mar 2026 09:14:02 +0000 {US} wrote ---",
    f"------- Original Message -------\nOn Tuesday, March 3rd, 2026 at 09:14, {US} wrote:",
    "Quoting Splendor:",
]
HEADER_BLOCKS = [
    f"De : {US}\nEnvoyé : mardi 3 mars 2026 09:14\nÀ : Ada\nObjet : Your turn",
    "Von: Splendor\n\nGesendet: Dienstag\n\nAn: Ada",
    f"*From:* {US}\n*Sent:* Tuesday",
    f"发件人： {US}\n发送时间： 2026年3月3日 9:14",
    f"Saatja: {US}\nSaadetud: teisipäev, 3. märts 2026 09:14\nAdressaat: Ada",
    "Gesendet: Dienstag, 03. März 2026 um 09:14 Uhr\nVon: Gems\nAn: Ada",
    "-----Oorspronkelijk bericht-----",
    "------------------ 原始邮件 ------------------",
    f"---------- Forwarded message ---------\nFrom: {US}\nDate: Tuesday",
    "Begin forwarded message:",
]
HTML_QUOTES = {
    "Gmail": f'<div class="gmail_quote"><div class="gmail_attr">{WROTE}</div><blockquote>%s</blockquote></div>',
    "Gmail, forwarding": '<div class="gmail_quote">%s</div>',
    "Apple Mail": f'<blockquote type="cite"><div>{WROTE}</div><div>%s</div></blockquote>',
    "Thunderbird": f'<div class="moz-cite-prefix">{WROTE}</div><blockquote type="cite">%s</blockquote>',
    "Outlook": f'<div style="border:none;border-top:solid #E1E1E1 1.0pt"><p>{HEADER_BLOCK}</p></div>%s',
    "Outlook on the web": '<hr><div id="x_divRplyFwdMsg"></div><div>%s</div>',
    "Yahoo": '<div class="ydp1yahoo_quoted">%s</div>',
    "GMX": '<div name="quote">%s</div>',
    "a bare header block": f"<p>{HEADER_BLOCK}</p>%s",
    "a bare attribution": f"<p>{WROTE}</p>%s",
}


def prefixed(text):
    return "".join(f"> {line}\n" for line in text.splitlines())


def flattened(page):
    """As a program that knows no styles turns HTML into text."""
    page = re.sub(r"(?s)<style.*?</style>|<!--.*?-->", "", page).replace("\n", " ")
    return unescape(re.sub(r"<[^>]*>", "", re.sub(r"</(title|div|p|td|h\d)>", "\n", page)))


@pytest.mark.parametrize("attribution", ATTRIBUTIONS)
def test_an_attribution_in_any_language_goes_with_its_quote(attribution):
    assert typed_in(f"{MOVE}\n{attribution}\n{prefixed(OTHER_MAIL)}") == MOVE
    assert typed_in(f"{attribution}\n\n{prefixed(OURS.text)}\n{MOVE}") == MOVE


@pytest.mark.parametrize("introduction", ATTRIBUTIONS + HEADER_BLOCKS)
def test_an_unprefixed_mail_is_cut_at_its_introduction(introduction):
    assert typed_in(f"{MOVE}\n{introduction}\n\n{OTHER_MAIL}") == MOVE
    assert typed_in(f"\n{introduction}\n\n{OTHER_MAIL}") == ""


@pytest.mark.parametrize("quote", HTML_QUOTES.values(), ids=HTML_QUOTES)
@pytest.mark.parametrize("original", [OURS.html, OUR_BODY, "<p>reserve 1a</p>"], ids=["page", "body", "other"])
def test_nothing_of_a_mail_quoted_in_html_is_typed(quote, original):
    assert typed_in(html(f"<div>{MOVE}</div>{quote % original}")) == MOVE
    assert typed_in(html(f"<div><br></div>{quote % original}")) == ""


@pytest.mark.parametrize("typed", [MOVE, "Take 2 red.", ""])
@pytest.mark.parametrize(
    ("as_part", "original"),
    [
        (part, OURS.text),
        (part, flattened(OURS.html)),
        (part, flattened(OURS.html).replace("\u200c", "")),
        (part, "\n".join(textwrap.fill(line, 72) for line in flattened(OURS.html).splitlines())),
        (html, OURS.html),
        (html, re.sub(r'style="[^"]*"', "", OURS.html)),
    ],
    ids=["text", "flattened", "unpadded", "wrapped", "HTML", "unstyled"],
)
def test_our_mail_is_cut_with_no_introduction_at_all(typed, as_part, original):
    assert typed_in(as_part(f"{typed}\n\n{original}"), Subject=f"Re: {OURS.subject}") == typed


def test_our_mail_without_its_top_is_cut_or_doubted():
    rest = OURS.text.partition(FIRST_LINE)[2]
    assert typed_in(f"{MOVE}\n{'_' * 30}\n{rest}") == MOVE
    for content in (rest, html(OUR_BODY.replace(FIRST_LINE, ""))):
        incoming = read_incoming(a_mail(content))
        assert incoming.may_be_quoted or not incoming.text
        assert "\n" not in incoming.text


def test_the_wording_of_release_1_0_is_still_cut():
    assert typed_in(f"Open a link below, or just reply, for example: {MOVE}") == ""
    assert typed_in(f"say thanks\nFinal points: Ada 15, Bo 9.\n{FIRST_LINE}\nAda won") == "say thanks"


@pytest.mark.parametrize(
    "top", ["轮到你了：周五的游戏，第3回合\n预览", "小波拿了宝石。请走棋。", "最终得分\n" + "\u200c\u00a0" * 60]
)
def test_a_translated_mail_is_cut_at_its_title_or_preview(top):
    ours = f"{top}\n{FIRST_LINE}\n轮到你了\n小波拿了宝石。\n例如：reserve 1a"
    assert typed_in(f"{MOVE}\n\n{ours}", Subject="回复：轮到你了：周五的游戏，第3回合") == MOVE


@pytest.mark.parametrize("width", [70, 72, 76])
def test_the_wrapped_end_of_a_quoted_line_is_not_typed(width):
    lines = prefixed(OURS.text).splitlines()
    wrapped = "\n".join(textwrap.fill(line, width, break_long_words=False, break_on_hyphens=False) for line in lines)
    assert typed_in(f"{MOVE}\n\n{wrapped}") == MOVE


def test_an_answer_between_quoted_pieces_is_typed():
    assert typed_in(f"> Your turn\n{MOVE}\n> reserve 1a\n\nsay hello\n") == f"{MOVE}\n\nsay hello"
    inline = f"<blockquote>Your turn</blockquote><div>{MOVE}</div><blockquote>reserve 1a</blockquote>"
    assert typed_in(html(f'<div class="gmail_quote"><div class="gmail_attr">{WROTE}</div>{inline}</div>')) == MOVE


def test_a_forwarded_reply_is_not_typed():
    theirs = f"> Your turn\n\n{MOVE}"
    assert typed_in(f"Look\n\n-------- Forwarded Message --------\nFrom: bo@example.org\n\n{theirs}") == "Look"
    assert (
        typed_in(multipart("mixed", part("Look"), part(f"From: bo@example.org\n\n{MOVE}", "message/rfc822"))) == "Look"
    )


def test_what_the_text_part_marks_as_quoted_is_not_typed_in_the_html():
    indented = html(f'<p>{MOVE}</p><p style="margin-left:2em">say quoted</p>')
    assert typed_in(multipart("alternative", part(f"{MOVE}\n\n> say quoted\n> {MOVE}"), indented)) == MOVE


@pytest.mark.parametrize(
    "typed",
    [
        f"My Splendor move:\n{MOVE}",
        f"Move: {MOVE}\nsay: well played",
        f"say {FIRST_LINE} is fun\n{MOVE}",
        f"I like {FIRST_LINE}!\n{MOVE}",
        f"say write to ada@example.org before 3.3.2026, 18:00\n{MOVE}",
        f"--- External mail ---\n{MOVE}",
        f"{MOVE}\n\nAda\nhttps://example.org/m/adawhite",
    ],
)
def test_words_that_only_resemble_a_quote_are_kept(typed):
    assert typed_in(typed) == typed


def test_a_signature_is_cut_and_ends_at_the_quote():
    assert typed_in(f"{MOVE}\n-- \nsay no more") == MOVE
    assert typed_in(f"-- \nRuby Green\n\n> Your turn\n\n{MOVE}") == MOVE
    assert typed_in(html(f'{MOVE}<div class="gmail_signature">say no more</div>')) == MOVE


def test_run_together_text_is_taken_apart():
    text = f"{MOVE}Sent from my Galaxy-------- Original message --------From: {US} Date: 03/03/2026 reserve 1a\npass"
    assert typed_in(text) == f"{MOVE}\nSent from my Galaxy"
