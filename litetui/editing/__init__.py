"""What editing needs that is not a widget."""
