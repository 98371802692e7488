"""From the models' opinions to findings for the queue."""
