import csv
import io
from contextlib import suppress

import pytest
from hypothesis import given
from hypothesis import strategies as st

from splendor_pbem.address_lists import read_mailboxes
from splendor_pbem.refusals import Refusal
from tests.support.club import BO, CY


@pytest.mark.parametrize(
    ("pasted", "names"),
    [
        ("bo@example.org, cy@example.org", ["", ""]),
        ("BO@example.org;cy@example.org;", ["", ""]),
        (" bo@example.org\r\n\r\ncy@example.org.", ["", ""]),
        ("bo@example.org cy@example.org", ["", ""]),
        ("bo@example.org and cy@example.org", ["", ""]),
        ("bo@example.org，cy@example.org", ["", ""]),
        ('"Berg, Bo" <bo@example.org>, Cy <cy@example.org>', ["Berg, Bo", "Cy"]),
        ("To: Berg, Bo <bo@example.org>; 'cy@example.org' <cy@example.org>", ["Berg, Bo", ""]),
        ("- Bo: bo@example.org\n- cy@example.org (Cy)", ["Bo", "Cy"]),
        ("Bo\tbo@example.org\nCy (cy@example.org)", ["Bo", "Cy"]),
        ("bo@example.org <bo@example.org>, <mailto:cy@example.org>", ["", ""]),
        ("bo@example.org or cy@example.org", ["", ""]),
        ("bo@example.org/cy@example.org", ["", ""]),
        ("Bo bo@example.org / Cy cy@example.org", ["Bo", "Cy"]),
        ("bo@example.org Bo Berg\ncy@example.org - Cy", ["Bo Berg", "Cy"]),
        ("bo@example.org Bo, cy@example.org Cy", ["Bo", "Cy"]),
        ("bo@example.org Bo cy@example.org Cy", ["Bo", "Cy"]),
        ("<bo@example.org> Bo and <cy@example.org> Cy", ["Bo", "Cy"]),
        ("bo@example.org (Bo) and Cy cy@example.org", ["Bo", "Cy"]),
        ("bo@example.org Cy <cy@example.org>", ["", "Cy"]),
        ("Players:\n1. Bo & Al <bo@example.org>\n2) “Cy” <cy@example.org>", ["Bo & Al", "Cy"]),
        ('bo.berg <bo@example.org>, "Cy \\"C\\" O\'Neil"\r\n <cy@example.org>', ["bo.berg", 'Cy "C" O\'Neil']),
        ("Berg, Bo <bo@example.org>; Cole, Cy (Sales) <cy@example.org>", ["Berg, Bo", "Cole, Cy (Sales)"]),
        ("Bo [mailto:bo@example.org]; cy@example.org<mailto:cy@example.org>", ["Bo", ""]),
        ("bo@example.org, cy@example.org, Bo <BO@example.org>, Bo Berg <bo@example.org>", ["Bo", ""]),
        ("bo@example.org, Bo Berg\ncy@example.org", ["Bo Berg", ""]),
        ("Email\n<bo@example.org>\n<cy@example.org>", ["", ""]),
        ("Email\nbo@example.org\ncy@example.org", ["", ""]),
        ("\u3164 <bo@example.org>\n\u200bcy@example.org\xa0", ["", ""]),
        ("| Name | Email |\n|---|---|\n| Bo | bo@example.org |\n| Cy | cy@example.org |", ["Bo", "Cy"]),
        ('Name,Email,Street\n"Berg, Bo",bo@example.org,"1 High St\nLeeds"\n,cy@example.org,', ["Berg, Bo", ""]),
        ("姓\t名\t邮箱\n王\t博\tbo@example.org\n李\t明\tcy@example.org", ["王博", "李明"]),
    ],
)
def test_addresses_are_read_as_people_paste_them(pasted, names):
    assert read_mailboxes(pasted) == list(zip(names, (BO, CY), strict=True))


@pytest.mark.parametrize(
    "pasted", ["bo.example.org, cy@example.org", "cy@example.org, bo", "bo\nCy <cy@example.org>", "bo@example"]
)
def test_a_typo_in_a_pasted_list_is_named_rather_than_dropped(pasted):
    with pytest.raises(Refusal, match="“bo"):
        read_mailboxes(pasted)


def saved(rows, delimiter, quoting=csv.QUOTE_MINIMAL):
    csv.writer(text := io.StringIO(), delimiter=delimiter, quoting=quoting).writerows(rows)
    return text.getvalue()


@pytest.mark.parametrize("quoting", [csv.QUOTE_MINIMAL, csv.QUOTE_ALL], ids=["bare", "quoted"])
@pytest.mark.parametrize("delimiter", "\t,;")
@pytest.mark.parametrize(
    "rows",
    [
        [["Bo Berg", BO], ["Zoë Cole", CY]],
        [[BO, "Bo Berg"], ["", ""], [CY, "Zoë Cole"], []],
        [["1", "Bo", "Berg", BO, "2026-03-01"], ["2", "Zoë", "Cole", CY, "+44 20 7946 0000"]],
        [["Gem Club, 2026", ""], ["", ""], ["Bo Berg", BO], ["Zoë Cole", CY]],
        [["Email list"], ["Name", "Town", "E-mail address"], ["Bo Berg", "York", BO], ["Zoë Cole", "Bath", CY]],
        [["Last name", "EMAIL", "First name", "Paid"], ["Berg", BO, "Bo", "yes"], ["Cole", CY, "Zoë"]],
        [["", "Name", "Vorname", "E-Mail"], ["", "Berg", "Bo", BO], ["", "Cole", "Zoë", CY]],
        [["Who", "Email"], ["Bo Berg", BO], ["Zoë Cole", CY]],
    ],
    ids=["plain", "name-after", "two-names", "title", "headings", "last-first", "german", "unknown-heading"],
)
def test_rows_of_a_spreadsheet(rows, delimiter, quoting):
    assert read_mailboxes(saved(rows, delimiter, quoting)) == [("Bo Berg", BO), ("Zoë Cole", CY)]


def test_a_club_of_200_keeps_each_name_with_its_address():
    people = [(f"Member {number}", f"m{number}@example.org") for number in range(200)]

    assert read_mailboxes(saved([("Name", "Email"), *people], "\t")) == people
    assert read_mailboxes(", ".join(f"{name} <{address}>" for name, address in people)) == people


@pytest.mark.parametrize(
    ("pasted", "cause"),
    [
        (f"Al\t\nBo\t{BO}\nCy\t{CY}", "“Al” has no email address"),
        (f"Name,Email\nBo,{BO}\nAl,al.example.org", "“Al, al.example.org” has no email address"),
        (f"Name,Email,Parent\nBo,{BO},{CY}", "more than one email address"),
        (f'Name,Email\n"Bo,{BO}\nCy,{CY}', "quotation mark that is never closed"),
        (f"Bo\t{BO}\tYork", "which part of “Bo, bo@example.org, York” is the name"),
        (f"{BO} Al {CY}", "which name goes with which address"),
        (f"Bo {BO} Al", "which name goes with which address"),
        (f"{BO}, al, Cy <{CY}>", "“al” is not an email address"),
        (f"al and {CY}", "“al” is not an email address"),
        (f"al.example.org {CY}", "“al.example.org” is not an email address"),
        ("bo @example.org", "before the @ sign is missing"),
        (f"Bo Berg <{BO}>, Al Berg <{BO}>", "“Bo Berg” and “Al Berg” both have the address bo@example.org"),
    ],
)
def test_what_could_be_read_in_two_ways_is_refused_with_its_cause(pasted, cause):
    with pytest.raises(Refusal, match=cause):
        read_mailboxes(pasted)


@given(st.lists(st.sampled_from([f" {BO} ", f" {CY} ", "Al", "Email", " and ", *'\t\n\r\0 ,;|/"<>():\\'])).map("".join))
def test_no_address_is_dropped_without_a_word(pasted):
    with suppress(Refusal):
        assert {each.address for each in read_mailboxes(pasted)} == {each for each in (BO, CY) if each in pasted}
