"""Which pages may be published, judged by how people reached them and by what the server answered."""
