"""Players for use without plybreed.

`bots` makes a player and its rules into a program of the kernels in `entries`, which
`native.shipping` links for the web, for C or for Python. For ONNX, a brain alone becomes a `Graph`.
"""
