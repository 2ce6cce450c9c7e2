"""The parts of the reader. Each format yields a `RawTable`, and one set of rules gives its cells their meaning."""
