"""Training: recipes, run folders, and the methods that breed players."""
