"""JointMC (Ayetiran 2020): class names, expanded with glosses, run as tf-idf queries."""
