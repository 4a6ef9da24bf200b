"""m,n,k games: two sides place stones on an m by n board, and k in a row wins."""
