"""What is predicted, for whom, and how they are split."""
