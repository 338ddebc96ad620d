"""From text to terms, vectors and nearest neighbours, for pages and ads alike."""
