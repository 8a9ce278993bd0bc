"""The one measure of how ordinary a text is. Costs are negative log probabilities, in nats."""
