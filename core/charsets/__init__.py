"""The encodings: their names, tables, decoders and encoder."""
