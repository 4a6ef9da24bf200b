"""Evolution: one loop whose pairing, selection and variation are parts named by a recipe."""
