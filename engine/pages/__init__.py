"""What a page is called, what it says, and whether it may be published."""
