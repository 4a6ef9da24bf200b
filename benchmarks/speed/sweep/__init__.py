"""Every feature through every interface, each beside a peer or the bare work inside it.

    python -m benchmarks.speed.sweep [--list] [--once] [--json FILE] [WORD...]

With words, it runs the rows whose titles hold them all. A row's *speed* is our rate over the rate
of what stands beside it, as the median of a few rounds in which the two take turns. The table
begins with the row that is furthest below its target.

Each module here but `rows` is an area, whose function `rows()` yields its `Row`s.
"""
