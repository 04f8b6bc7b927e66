"""The review of a finished game: winning chances by turn, a grade for each move, and the turns that decided it."""
