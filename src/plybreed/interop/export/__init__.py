"""Players for use without plybreed.

Each brain is first written as a `Graph` of a few array operations. One graph then serves both as
an ONNX model and as the evaluation of a Python file that needs only NumPy.
"""
