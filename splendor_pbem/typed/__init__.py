"""Reading a reply as people type it. A clear order is a move, a likely one a proposal, and chat is neither."""

from splendor_pbem.typed.reading import read_typed
from splendor_pbem.typed.results import Reading, Request

__all__ = ["Reading", "Request", "read_typed"]
