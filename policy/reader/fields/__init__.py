"""Stage 5: the other values of a document: `settings`, `gates`, `logs`, and the `dates` of a checkpoint."""
