"""The functions of the Python API: they take texts and objects alike, and call the layers below."""
