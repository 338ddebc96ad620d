"""Files ads into the user's own categories: features -> votes -> choice, then groups for the rest."""
