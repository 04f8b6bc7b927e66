"""How much of a mail we are willing to read. A reply with phone photos attached is well within all of it."""

from splendor_pbem.refusals import Refusal

MAX_BYTES = 40_000_000
#: The parser's time and memory grow with the lines. 40 MB of attachments have 520,000 to 620,000.
MAX_RAW_LINES = 700_000
#: Multiparts within multiparts. A signed reply with a logo and an attachment has five levels.
MAX_DEPTH = 12
MAX_PARTS = 200
#: The headers of the mail and of all its parts together.
MAX_HEADER_BYTES = 256_000
#: The text or the HTML of a mail, with the quoted mail but without embedded pictures.
#: A mail may pass this and the next four within a quote below its sender's words.
MAX_TEXT_CHARACTERS = 2_000_000
MAX_LINES = 10_000
#: Lines with words and no quote mark. Each may introduce a quote, which is slow to tell.
MAX_UNMARKED_LINES = 1_000
MAX_TAGS = 40_000
#: Spaces, slashes, quotes and ampersands in HTML. Each may start an attribute or an entity, which is slow to parse.
MAX_SEPARATORS = 300_000
#: What is left when the quoted mail is cut.
MAX_TYPED_CHARACTERS = 100_000
#: Keys, tokens or addresses of one kind.
MAX_CANDIDATES = 8
#: The people in To and Cc.
MAX_RECIPIENTS = 20


class Unreadable(Refusal):
    """The mail is past a limit, encrypted or damaged."""
