"""Ways to get a method's scores for a data set."""
