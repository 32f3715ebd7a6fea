"""The steps on either side of rewriting: raw text into trees, and trees into the input of a model."""
