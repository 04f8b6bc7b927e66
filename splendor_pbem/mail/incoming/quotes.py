"""Cutting from a reply what its sender did not type. Text that may be ours is dropped: it holds example moves."""

import re
from typing import NamedTuple

from splendor_pbem.mail.incoming.conventions import PATTERNS
from splendor_pbem.mail.incoming.introductions import with_introductions_marked
from splendor_pbem.mail.incoming.limits import Unreadable
from splendor_pbem.mail.incoming.lines import RULE, Line, Role
from splendor_pbem.mail.outgoing.rendering import FIRST_LINE

# Not within a sentence about the game.
_OUR_FIRST_LINE = re.compile(
    rf"^[\W_]*+(?i:{re.escape(FIRST_LINE)})|^(?![Ss]ay\b).*{re.escape(FIRST_LINE)}(?![!.,?]| [a-z])"
)
# Our mail is translated, so it is recognised by marks that have no language.
# A link with a key may be wrapped in a link scanner's.
_OUR_LINK = re.compile(r"(?:/|%2F|_)(?:m|confirm|back)(?:/|%2F|_)[a-z2-7]{32}", re.IGNORECASE)
_PREVIEW_PADDING = re.compile("\u200c ?\u200c ?\u200c")
_FIRST_SENTENCE = re.compile(r"[^a-z](?:.{8,200}?[.!](?= |$)|.{3,200}?[。！]|.{50})")
# Release 1.0's wording, for replies to the mails that it sent.
_RELEASE_1_0_EXAMPLE = re.compile(r"\breply\b.{0,30}(?:for example|such as):", re.IGNORECASE)
_RELEASE_1_0_PREVIEW = "Final points:"
_PREVIEW_LINES = 10
_FULL_LINE = 60
_SIGNATURE_MARKS = ("--", "—", "–")
_RUN_ON_SIGNATURE = re.compile(r"(?<=[^\s(])(?=Sent from |Get Outlook for )")
_PICTURE = re.compile(r"\[(?:cid|image):[^\[\]]{0,200}+\]|\ufffc")


class OwnWords(NamedTuple):
    text: str
    may_be_quoted: bool


def typed_text(lines: list[Line], subject: str) -> OwnWords:
    """Raises Unreadable if the sender's words may be in a part that was too long to read."""
    lines = with_introductions_marked(lines)
    is_whole = not lines or lines[-1].role is not Role.UNREAD
    lines = _above_our_mail(_above_unmarked_mail(lines), subject)
    lines = _above_rest_of_our_mail(_without_signatures(lines))
    typed = [line for line in lines if line.role is Role.TYPED and line.text]
    roles = [line.role for line in lines if not line.is_blank]
    if not is_whole and (not typed or roles[-2:] == [Role.TYPED, Role.UNREAD]):
        raise Unreadable("mail_too_much_text")
    rows = [line.text if line.role is Role.TYPED else "" for line in lines]
    rows = [_PICTURE.sub("", row).strip() for row in rows if not RULE.match(row)]
    text = re.sub(r"\n{3,}", "\n\n", _RUN_ON_SIGNATURE.sub("\n", "\n".join(rows))).strip()
    return OwnWords(text, bool(text) and (any(line.is_doubtful for line in typed) or _has_our_title(typed, subject)))


def _has_our_title(typed: list[Line], subject: str) -> bool:
    """Whether the text starts as the mail that it answers does, and goes on."""
    prefix = PATTERNS["reply_subject"].match(subject)
    return bool(prefix and len(typed) > 1 and typed[0].text == subject[prefix.end() :].strip())


def _above_unmarked_mail(lines: list[Line]) -> list[Line]:
    """An attribution with no marked quote under it is followed by the other mail itself."""
    is_announced = False
    for index, line in enumerate(lines):
        if line.role is Role.ORIGINAL or (line.role is Role.TYPED and line.text and is_announced):
            return lines[:index]
        if line.role is not Role.TYPED:
            is_announced = line.role is Role.ATTRIBUTION
    return lines


def _above_our_mail(lines: list[Line], subject: str) -> list[Line]:
    for index, line in enumerate(lines):
        if line.role is Role.TYPED and _starts_our_mail(line.text, lines[index + 1 : index + 2]):
            above = lines[: _start_of_preview(lines, index, subject)]
            # A sentence that touches our mail may be a preview that we did not recognise.
            if above and above[-1].text.endswith(tuple(".?!。？！")):
                above[-1] = above[-1]._replace(is_doubtful=True)
            return above
    return lines


def _starts_our_mail(text: str, below: list[Line]) -> bool:
    """Our first line may be wrapped, when a program has run it together with the preview."""
    rest = "".join(line.text[: len(FIRST_LINE) - 1] for line in below)
    is_wrapped = FIRST_LINE not in text and FIRST_LINE in f"{text} {rest}"
    return is_wrapped or bool(_OUR_FIRST_LINE.search(text) or _PREVIEW_PADDING.search(text))


def _start_of_preview(lines: list[Line], start: int, subject: str) -> int:
    """Our title and hidden preview come before our first line, and show once a mail program has dropped their tags.

    The title is the subject, and the preview repeats sentences from further down.
    """
    below = " ".join(line.text for line in lines[start + 1 :])
    above = [index for index in range(start) if lines[index].text][-_PREVIEW_LINES:]
    if _PREVIEW_PADDING.search(lines[start].text):
        # Padding ends the preview, whose words may be on the lines above.
        if above and not re.search(r"\w", lines[start].text):
            start = above[-1]
        while start and len(lines[start - 1].text) >= _FULL_LINE:
            start -= 1
    return min([start, *(index for index in above if _is_echo(lines[index].text, subject, below))])


def _is_echo(text: str, subject: str, below: str) -> bool:
    sentence = _FIRST_SENTENCE.match(text)
    is_title = len(text) > 8 and (f": {text}" in subject or f"：{text}" in subject)
    return is_title or text.startswith(_RELEASE_1_0_PREVIEW) or bool(sentence and f" {sentence[0]}" in below)


def _without_signatures(lines: list[Line]) -> list[Line]:
    """A signature above the quote ends there."""
    kept, in_signature = [], False
    for line in lines:
        in_signature = line.role is Role.TYPED and (in_signature or line.text in _SIGNATURE_MARKS)
        if not in_signature:
            kept.append(line)
    return kept


def _above_rest_of_our_mail(lines: list[Line]) -> list[Line]:
    """With the top of our mail deleted or marked, the rest starts at a rule or a quote, or else it is unclear where."""
    ours = next((index for index, line in enumerate(lines) if _is_ours(line)), None)
    if ours is None:
        return lines
    above = lines[:ours]
    for index, line in enumerate(above):
        if line.role is not Role.TYPED or RULE.match(line.text):
            return above[:index]
    first = next((line for line in above if line.text), None)
    return [first._replace(is_doubtful=True)] if first else []


def _is_ours(line: Line) -> bool:
    return line.role is Role.TYPED and bool(_OUR_LINK.search(line.text) or _RELEASE_1_0_EXAMPLE.search(line.text))
