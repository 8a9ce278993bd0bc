"""The front ends: the inspector and the headless commands."""
