"""One world per file. Every file here is found and registered on start-up."""
