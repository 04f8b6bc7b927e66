"""How each gem is told apart without its colour, in any language. None of these shapes has an emoji form."""

from splendor_pbem.rules import Colour

SYMBOLS = {Colour.WHITE: "◇", Colour.BLUE: "●", Colour.GREEN: "■", Colour.RED: "▲", Colour.BLACK: "✚", Colour.GOLD: "★"}
