"""Human studies: their tasks on the annotation engine, and their results."""
