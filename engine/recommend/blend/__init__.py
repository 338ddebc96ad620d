"""The blend: the network's posterior and counts of pairs, weighed as a site's own held-out visits suggest."""
