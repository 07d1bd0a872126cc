"""An OpenAI-compatible endpoint that answers only with verified programs."""
