"""Step 2: keeps people's page views. It looks at one block of lines at a time."""
