"""From visits to a model that recommends, and the evaluation of such models."""
