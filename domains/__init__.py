"""The bundled domains: a folder each, with its rules file and example maps."""
