"""Google Cloud's speech services. Importing these modules needs the `google` extra."""
