"""The patch types, and the record of which manager owns which field. All of it works on manifests."""
