"""Using fitted models on new people: risks, invitation lists, equations, and a file to hand to another site."""
