"""Replies as mail programs shape them. In each, ^ stands for what was typed and ~ for the quoted mail."""

import pytest

from splendor_pbem.mail.incoming import read_incoming
from splendor_pbem.mail.incoming.limits import MAX_LINES, MAX_TAGS, MAX_UNMARKED_LINES
from splendor_pbem.mail.outgoing.rendering import FIRST_LINE
from tests.support.raw_mails import KEY, a_mail, html, part

MOVE = "take red blue green"
US = "Splendor <games@example.org>"
US_HTML = "Splendor &lt;<a href='mailto:games@example.org'>games@example.org</a>&gt;"
WHEN = "On Tue, 3 Mar 2026 at 09:14"
LINK = f"https://splendor.example.org/m/{KEY}"
QUESTION = f"{FIRST_LINE}\n\nDid you mean reserve 3a? Reply\nyes\n\nundo\nresign\nstop\n\n{LINK}"
ORIGINALS = {"question": QUESTION, "trimmed": "reserve 3a", "chain": f"yes\n\n{WHEN}, {US} wrote:\n{QUESTION}"}
FULL_LINE = "> Nothing was played. If you would like to give up this game, then reply"

ATTRIBUTIONS = {
    "Gmail, wrapped in the address": f"{WHEN}, Splendor <\ngames@example.org> wrote:",
    "Gmail, wrapped before the bracket": f"{WHEN}, Splendor <games@example.org\n> wrote:",
    "Gmail, double-spaced": f"{WHEN} Splendor\n\n<\n\ngames@example.org\n\n>\n\nwrote:",
    "Gmail, wrapped in the date": f"On Tue, Mar 3,\n2026 at 9:14 AM {US} wrote:",
    "Gmail, old": f"2026-03-03 9:14 GMT+01:00 {US}:",
    "Gmail, older": f"2026/3/3 {US}",
    "Gmail, German": "Am Di., 3. März 2026 um 09:14 Uhr schrieb Splendor <\n\ngames@example.org\n>:",
    "Gmail, French": "Le mar. 3 mars 2026 à 09:14,\n\nSplendor\n\n<games@example.org\n> a écrit :",
    "Gmail, Spanish": "El mar, 3 mar 2026 a las 9:14, Splendor (<\ngames@example.org\n>) escribió:",
    "Gmail, Japanese": f"2026年3月3日(火) 9:14 {US}:",
    "Gmail, Welsh": "Ar Maw, 3 Maw 2026 am 09:14 ysgrifennodd\n\nSplendor <\ngames@example.org\n>:",
    "Apple Mail, with a mailto": f"{WHEN}, Splendor <games@example.org <mailto:games@example.org>\n> wrote:",
    "Thunderbird": "On 3/3/26 9:14 AM, Splendor wrote:",
    "mutt": "* Splendor [03/03/26 09:14]:",
    "Alpine": "On Tue, 3 Mar 2026, Splendor wrote:",
    "Roundcube": "On 2026-03-03 09:14,\n\nSplendor\n\nwrote:",
    "Tuta": "3 Mar 2026, 09:14 by games@example.org:",
    "Yandex": '03.03.2026, 09:14, "Splendor" <games@example.org>:',
    "Mail.ru": f"Вторник, 3 марта 2026, 9:14 +03:00 от {US}:",
    "FairEmail": f"3 Mar 2026 09:14:02 {US}:",
    "K-9": f"On 3 March 2026 09:14:02 CET, {US} wrote:",
    "Lotus Notes": f"{US}\n03/03/2026 09:14",
    "GroupWise": '"Splendor" <games@example.org> 3/3/2026 9:14 AM >>>',
    "date and name": "3 March 2026, Splendor",
    "name and date": "Splendor, Tue 3 Mar, 09:14",
    "weekday and name": "Tuesday 09:14 Splendor",
    "date, then name": "2026-03-03 09:14\n\nSplendor",
    "French date and name": "mardi 3 mars 2026 à 09:14, Splendor",
    "Chinese date and name": "2026年3月3日 上午9:14 Splendor",
    "date and the player": "03.03.2026 09:14, Ada White",
    "name and address": US,
    "no colon": "Splendor wrote",
}
TEXTS = {
    "Outlook, double-spaced": f"^\n\n \n\nFrom: {US}\n\n \n\nSent: 03 March 2026 09:14\n\nTo: Ada\n\n~",
    "Outlook, the player's own mail": "^\n\nFrom: Ada White\nSent: Tuesday\nTo: Splendor\n\n~",
    "Outlook, wrapped": "^\n\nFrom:\nSplendor\nSent:\nTuesday\n\n~",
    "Outlook for Mac": '^\n\nOn 03/03/2026, 09:14, "Splendor" <games@example.org> wrote:\n\n    ~',
    "Yahoo, run together": f"^ On Tuesday, March 3, 2026, 9:14 AM, {US} wrote: ~",
    "AOL": "^\n\nIn a message dated 3/3/2026 9:14:02 AM Eastern Standard Time,\ngames@example.org writes:\n\n~",
    "Samsung": f"^\n-------- Ursprüngliche Nachricht --------Von: {US} Datum: 03.03.26 09:14 An: Ada ~",
    "QQ": '^\n\n---原始邮件---\n发件人: "Splendor"<games@example.org>\n发送时间: 2026年3月3日\n\n~',
    "NetEase": "^\n\n---- Replied Message ----\n| From | Splendor<games@example.org> |\n~",
    "Naver": '^\n\n-----Original Message-----\nFrom: "Splendor"<games@example.org>\n~',
    "Orange": f"^\n\nenvoyé : 3 mars 2026 à 09:14\nde : {US}\nà : Ada\n\n~",
    "BlackBerry": "^\n\n  Original Message  \nFrom: games@example.org\n\n~",
    "Apple Mail, forwarding": "^\n\nAnfang der weitergeleiteten Nachricht:\n\n~",
    "only a subject": "^\n\nDate: 3 March 2026 09:14\n\n~",
    "on one line": "^\n\nSplendor wrote: ~",
}
PAGES = {
    "Gmail app": f'<div dir="auto">^</div><br><div class="gmail_quote gmail_quote_container">{WHEN}<br>~</div>',
    "iPhone": f'^<br><blockquote type="cite">{WHEN}, {US_HTML} wrote:<br></blockquote><blockquote>~</blockquote>',
    "Outlook app": '<div>^</div><div id="mail-editor-reference-message-container"><div>~</div></div>',
    "Outlook, a table": f"<p>^</p><table><tr><th>From:<td>{US_HTML}<tr><th>Sent:<td>Tuesday</table>~",
    "Windows Mail": f'<p>^</p><div style="border-top:solid #E1E1E1 1.0pt"><b>From: </b>{US_HTML}</div>~',
    "Yahoo app": f'^<p class="yahoo-quoted-begin">{WHEN}, {US_HTML} wrote:</p><blockquote>~</blockquote>',
    "Thunderbird, below": f'<div class="moz-cite-prefix">{WHEN}, Splendor<br>wrote:</div><blockquote>~</blockquote>^',
    "Samsung": '<div>^</div><div id="composer_signature">Galaxy</div><div>-------- Original message --------</div>~',
    "Proton": f'<div>^</div><div class="protonmail_quote">{WHEN}, {US_HTML} wrote:<blockquote>~</blockquote></div>',
    "GMX": f"<div>^</div><div><b>Gesendet:</b> 03.03.2026 um 09:14<br><b>Von:</b> {US_HTML}<br><b>An:</b> Ada</div>~",
    "QQ": "<div>^</div><div>------------------&nbsp;Original&nbsp;------------------</div><div>~</div>",
    "NetEase": '<div>^</div><div class="ntes-mailmaster-quote">~</div>',
    "Zoho": f'<div>^</div><div class="zmail_extra">---- {WHEN} <b>{US_HTML}</b> wrote ---<br>~</div>',
    "Fastmail": f'<div>{WHEN}, Splendor wrote:</div><blockquote id="qt">~</blockquote><div>^</div>',
    "Spark": f'<div>^</div><div name="messageReplySection">On 3 Mar 2026 at 09:14 +0000, {US_HTML}, wrote:<br>~</div>',
    "split by paragraphs": f"<p>^</p><p>{WHEN} Splendor</p><p>&lt;</p><p>games@example.org</p><p>&gt; wrote:</p>~",
}


def read(content):
    incoming = read_incoming(a_mail(content))
    assert incoming.kind == "reply"
    return incoming.text, incoming.may_be_quoted


def marked(text):
    return "> " + text.replace("\n", "\n> ")


@pytest.mark.parametrize("shape", [*ATTRIBUTIONS, *TEXTS])
def test_only_the_typed_words_of_a_text_are_read(shape):
    template = TEXTS.get(shape) or f"^\n\n{ATTRIBUTIONS[shape]}\n\n~"
    for original in ORIGINALS.values():
        for typed in (MOVE, "Yes", ""):
            assert read(template.replace("^", typed).replace("~", original)) == (typed, False)


@pytest.mark.parametrize("attribution", ATTRIBUTIONS.values(), ids=ATTRIBUTIONS)
def test_words_may_stand_above_below_or_within_a_marked_quote(attribution):
    quote = f"{attribution}\n{marked(ORIGINALS['chain'])}"
    for text in (f"{MOVE}\n{quote}", f"{quote}\n\n{MOVE}", f"{quote}\n{MOVE}\n> undo"):
        assert read(text) == (MOVE, False)


@pytest.mark.parametrize("template", PAGES.values(), ids=PAGES)
def test_only_the_typed_words_of_a_page_are_read(template):
    for original in ORIGINALS.values():
        quote = original.replace("<", "&lt;").replace("\n", "<br>")
        for typed in (MOVE, "Yes", ""):
            assert read(html(template.replace("^", typed).replace("~", quote))) == (typed, False)


@pytest.mark.parametrize(
    "above",
    [
        "3 March 2026, Ada White\n",
        "Ada White <ada@example.org>\n",
        "2026-03-03 09:14\n",
        "tiistai 3. maaliskuuta 2026 9.14 pelipalvelin\n",
        "Splendor\n",
        "Ada wrote\n",
        "Splendor ysgrifennodd:\n",
        "as somebody wrote:",
        "Thanks\n________________________________",
        "________________________________",
        "Your turn\n",
        f"> {WHEN}, {US} wrote:\n",
        f"> {FIRST_LINE}\n",
        FULL_LINE,
    ],
)
def test_words_that_may_be_a_quote_are_kept_and_doubted(above):
    text, may_be_quoted = read(f"{above}\nresign")
    assert text.endswith("resign")
    assert may_be_quoted


@pytest.mark.parametrize("text", ["Ada wrote: resign", f"resign\n\nstop\n{LINK}", f"Reply resign.\n{QUESTION}"])
def test_a_line_that_may_be_ours_is_doubted(text):
    assert read(text)[1]


@pytest.mark.parametrize(
    "typed",
    [
        "holiday until 4 January 2027",
        "4 January 2027",
        "new game\nbo@example.org\ncy@example.org",
        f"Hi Splendor,\n\n{MOVE}",
        f"Dear Splendor:\n{MOVE}",
        f"Splendor move:\n{MOVE}",
        f"Sorry, I was out until 18:30.\n{MOVE}",
        f"Happy 4th of July!\n{MOVE}",
        f"Happy New Year 2027\n{MOVE}",
        f"Happy 2027, Bo\n{MOVE}",
        f"{MOVE}\nSee you on 3 March 2026 at 19:00\nAda",
        f"{MOVE}\n\nAda White\nada@example.org\nOffice Mon-Fri 9:00-17:00\nExample Ltd",
        f"{MOVE}\n\nCopyright 2026 Example Ltd\nRegistered in England",
        f"{MOVE}\n\nAda White\nTel. 020 2055 0100\nExample Ltd",
        f"{MOVE}\n\nAda White\n12 Market Street\nLondon",
        f"{MOVE}\n\nAda White\nTel 01.23.45.67.89\nParis",
        "Take Red Blue Green",
    ],
)
def test_ordinary_words_are_not_doubted(typed):
    assert read(typed) == (typed, False)
    assert read(f"{typed}\n{WHEN}, {US} wrote:\n{marked(QUESTION)}") == (typed, False)


def test_an_unknown_verb_is_cut_where_a_quote_surely_follows():
    for quote in (QUESTION, marked("resign")):
        assert read(f"{MOVE}\n\nSplendor ysgrifennodd:\n{quote}") == (MOVE, False)


def test_a_rule_by_a_banner_or_a_footer_raises_no_doubt():
    rule = "_" * 30
    assert not read(f"{rule}\nCAUTION: external mail\n{rule}\n{MOVE}\n{rule}\nDo not pass this on.")[1]


@pytest.mark.parametrize("top", [FIRST_LINE.upper(), f"_{FIRST_LINE}_", FIRST_LINE.replace(" ", "\n", 1)])
def test_our_first_line_is_known_when_restyled(top):
    assert read(f"{MOVE}\n\n{top}\nresign") == (MOVE, False)


def test_a_quote_that_loses_its_marks_halfway_is_cut():
    assert read(f"{MOVE}\n\n> {FIRST_LINE}\n> Your turn\n\nresign\n{LINK}") == (MOVE, False)
    assert read(html(f"<div><blockquote>{FIRST_LINE}<br>Your turn</div>resign<br>{LINK}</blockquote>")) == ("", False)


@pytest.mark.parametrize(
    ("as_part", "chain"),
    [
        (part, "> resign\n" * (MAX_LINES + 1)),
        (part, f"From: {US}\n" + "resign\n" * MAX_UNMARKED_LINES),
        (html, "<blockquote>" + "<p>resign</p>" * (MAX_LINES + 1)),
        (html, "<blockquote>resign<br>" + "<b>resign</b>" * MAX_TAGS),
    ],
    ids=["marked", "unmarked", "lines", "tags"],
)
def test_a_chain_past_the_limits_hides_only_what_is_below_it(as_part, chain):
    assert read(as_part(f"{MOVE}\n{chain}")) == (MOVE, False)
    assert read_incoming(a_mail(as_part(f"{chain}</blockquote>\n{MOVE}"))).kind == "unreadable"
