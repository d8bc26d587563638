"""Training the shipped weights and users' own. Only this package imports PyTorch."""
