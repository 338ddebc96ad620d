"""The box on a site: its script, the data that the script loads, and the report on how it did."""
