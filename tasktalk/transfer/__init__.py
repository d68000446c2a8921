"""Moving in and out: `formats` reads files, and the rest applies imports and writes exports."""
