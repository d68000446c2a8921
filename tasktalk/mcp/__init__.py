"""Tasks and lists as tools for other programs' models, by the Model Context Protocol."""
