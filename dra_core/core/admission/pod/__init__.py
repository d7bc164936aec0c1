"""The rules for writing pods. `strategy` puts them in order, and `binding` stands alone."""
