"""From the network to answers about regulators: their target sets, their table and their activity."""
