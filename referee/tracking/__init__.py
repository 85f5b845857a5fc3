"""From plain observations of the table to events. No pixels and no models."""
