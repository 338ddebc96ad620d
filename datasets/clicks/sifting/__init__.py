"""The first stage: what each line is. It looks at one block at a time."""
