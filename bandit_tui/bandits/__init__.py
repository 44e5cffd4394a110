"""Multi-armed bandits: problems, agents and the engine that steps them."""
