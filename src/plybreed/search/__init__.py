"""A folder for each search, over the limits, clocks and results that they share."""
