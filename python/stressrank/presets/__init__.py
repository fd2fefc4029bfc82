"""A species' public files, described in YAML. docs/presets.md gives the format."""
