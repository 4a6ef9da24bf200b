"""Nim, as a class that draws itself, and tries all that an SVG must not be able to do."""


class Nim:
    def __init__(self):
        self.stones, self.mover = 5, 0

    def legal_moves(self):
        return [take for take in (1, 2) if take <= self.stones]

    def play(self, move):
        self.stones, self.mover = self.stones - move, 1 - self.mover

    def is_over(self):
        return self.stones == 0

    def scores(self):
        return (1, -1) if self.mover else (-1, 1)

    def svg(self):
        stones = (f'<circle cx="{10 * at + 5}" cy="5" r="4"/>' for at in range(self.stones))
        return f"""<svg viewBox="0 0 50 10" onload="console.error('it ran')">{"".join(stones)}
            <script>console.error('it ran')</script><image href="/asked-for"/>
            <style>@import "/asked-for";</style></svg>"""
