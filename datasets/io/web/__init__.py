"""Downloads pages, politely and only from public addresses."""
