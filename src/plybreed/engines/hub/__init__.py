"""The Hub protocol, for international draughts."""
