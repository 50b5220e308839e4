"""The tables of an export. Each declares its columns once; every format and the codebook read them."""
