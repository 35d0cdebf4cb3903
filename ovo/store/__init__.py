"""Everything that is kept in the data folder. docs/formats.md describes the files."""
