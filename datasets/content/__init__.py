"""Turns what a site already has into `SiteContent`.

`reading` tells each source's kind, and leaves it to `tables` (feeds too), `wordpress`, `sitemaps`,
`saved_pages` or `markdown`. The last finds its files' addresses through `generators` and `permalinks`.
`marks` says which fields of a table or of front matter keep a page from the public.
"""
