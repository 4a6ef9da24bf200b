"""International draughts and English checkers, which share one set of kernels."""
