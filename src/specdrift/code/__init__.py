"""Source files and what a change did to them, as evidence, facts and probes all read them."""
