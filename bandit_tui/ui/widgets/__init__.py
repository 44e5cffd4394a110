"""The widgets. They show the AppState, and send it commands."""
