"""An invented shop, with its visits and ads, from a seeded generator."""
