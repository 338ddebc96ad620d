"""Groups ads into a tree, and labels its categories."""
