"""Games on disk: PGN, PDN and PSQ files, files of openings, and opening books."""
