"""The checks that code makes: how they are written, where they are, and their copies."""
