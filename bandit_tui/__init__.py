"""A terminal lab for exploration in reinforcement learning."""

__version__ = "0.1.0"
