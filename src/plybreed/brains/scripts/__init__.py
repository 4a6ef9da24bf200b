"""The script language (docs/explanations/evolution.md). Each game supplies its own sensors."""
