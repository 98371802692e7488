"""What the templates use: filters, drawings and plots."""
