"""Results drawn as lines of styled text, for the app and for `run` alike."""
