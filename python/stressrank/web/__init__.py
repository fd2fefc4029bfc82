"""The web app and its JSON API, on a saved model."""
