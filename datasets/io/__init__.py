"""What all readers share: packing, encodings, tables, HTML and the web."""
