"""An evaluation that is a sparse sum: features, tables, patterns and a small network."""
